use std::time::Duration;
use tickwright::{Clock, Latch, Rate, Result, Timestep, actions};

const TAPS: [u32; 8] = [130, 380, 615, 870, 1120, 1345, 1590, 1830];
const TAP_MS: u32 = 40;

actions! { enum Button { Fire } }

fn main() -> Result<()> {
    let mut clock = Clock::new(Timestep::fixed(Rate::hz(10)?));
    let mut latch = Latch::new();
    let (mut was_down, mut was_held) = (false, false);
    let (mut polled, mut latched) = (0, 0);

    for ms in 1..=2000 {
        let down = TAPS.iter().any(|&t| (t..t + TAP_MS).contains(&ms));
        latch.set_button(Button::Fire, down, None);

        clock.advance(Duration::from_millis(1));
        while clock.next_step().is_some() {
            let held = latch.take(&clock).held(Button::Fire);
            polled += u32::from(down && !was_down);
            latched += u32::from(held && !was_held);
            (was_down, was_held) = (down, held);
        }
    }
    let taps = TAPS.len();
    println!(
        "{taps} taps: polling saw {polled}, the latch saw {latched}"
    );
    Ok(())
}
