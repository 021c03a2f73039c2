//! A game whose rules have changed, and whose old replays still play: it keeps the old rules, and the file chooses.

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Game, Playback, Result, Sim, Step};

/// Version 2 made a jump lower.
const LATEST_RULES: u32 = 2;

struct Climb {
    rules: u32,
}

impl Game for Climb {
    type World = u32;
    type Input = bool;
    type Effect = ();

    fn update(&self, height: &mut u32, step: &mut Step<Self>) {
        let jump = if self.rules < 2 { 5 } else { 3 };
        *height += if *step.input(0) { jump } else { 0 };
    }

    fn rules_version(&self) -> u32 {
        self.rules
    }
}

/// A replay from a later release gets the latest rules, and so is refused with both versions named.
fn watch(replay: GameFile) -> Result<Playback<Climb>> {
    Playback::new(Climb { rules: replay.rules_version().min(LATEST_RULES) }, replay)
}

fn record_two_jumps(rules: u32) -> Result<GameFile> {
    let mut sim = Sim::new(Climb { rules }, 0);
    let file = MemoryFile::new();
    sim.record(file.clone())?;
    for jumps in [true, false, true] {
        sim.step(&[jumps]);
    }
    sim.stop_recording()?;
    GameFile::from_bytes(&file.bytes())
}

fn height_in_replay(rules: u32) -> Result<u32> {
    let mut playback = watch(record_two_jumps(rules)?)?;
    playback.verify()?;
    Ok(*playback.sim().world())
}

fn main() -> Result<()> {
    for rules in 1..=LATEST_RULES {
        println!("under rules {rules}, two jumps reach {}", height_in_replay(rules)?);
    }
    Ok(())
}

#[test]
fn each_replay_plays_under_its_own_rules() {
    let heights = [1, 2, 3].map(|rules| height_in_replay(rules).map_err(|error| error.kind()));
    assert_eq!(heights, [Ok(10), Ok(6), Err(tickwright::ErrorKind::WrongVersion)]);
}
