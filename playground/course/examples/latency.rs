use std::time::Duration;
use tickwright::{Clock, Rate, Result, Timestep, pacing::LateStart};

const HZ: u32 = 60;
const RATE: u32 = 60;
const WORK: Duration = Duration::from_millis(3);

fn main() -> Result<()> {
    let refresh = Duration::from_secs_f64(1.0 / f64::from(HZ));
    let mut clock = Clock::new(Timestep::fixed(Rate::hz(RATE)?));
    let mut late = LateStart::new(Rate::hz(HZ)?);
    let mut late_lead = refresh;

    // One frame for each refresh. Only a frame with a step can
    // act on a press.
    let mut acting = Vec::new();
    for shown in (1..=2 * HZ).map(|n| refresh * n) {
        let start = late.begin_frame(shown - refresh);
        late.end_frame(start + WORK);
        late_lead = shown - start;

        clock.advance(refresh);
        while clock.next_step().is_some() {}
        if clock.frame_steps() > 0 {
            acting.push(shown);
        }
    }

    // How long before its refresh each loop reads the input.
    for (name, lead) in [
        ("read, then wait", 2 * refresh - WORK),
        ("wait, then read", refresh),
        ("late start", late_lead),
    ] {
        let latency = |n: u64| {
            let press = Duration::from_micros(100_050 + n * 100);
            let shown = acting.iter().find(|&&at| at >= press + lead);
            *shown.expect("a later frame") - press
        };
        let sum: Duration = (0..10_000).map(latency).sum();
        let ms = (sum / 10_000).as_secs_f64() * 1000.0;
        println!("{name}: {ms:.1} ms on average");
    }
    Ok(())
}
