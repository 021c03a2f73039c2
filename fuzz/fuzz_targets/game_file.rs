//! Any bytes, as a save or a replay: an error or a game, never a panic, a hang or a world that depends on the
//! way to it.

#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use serde::{Deserialize, Serialize};
use tickwright::file::GameFile;
use tickwright::{Checksum, Game, Pad, Playback, Rng, Sim, Step, Timer};

/// Takes the name and part of the world of the game that wrote the fixtures, which seed the corpus.
struct Arena;

#[derive(Clone, Serialize, Deserialize)]
struct World {
    shots_fired: u32,
    spawn: Timer,
    rng: Rng,
}

impl Game for Arena {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.shots_fired ^= world.spawn.advance(step.duration()) ^ world.rng.next_u32();
        world.shots_fired ^= step.input(step.players() - 1).pointer()[0].to_bits();
    }

    fn name(&self) -> &str {
        "arena"
    }
}

/// Makes each chunk's CRC right, as far as the chunks can be followed.
fn repair_crcs(file: &mut [u8]) -> Option<()> {
    let (mut crc, mut start, mut at) = (crc32fast::Hasher::new(), 0, 10);
    loop {
        let digits = file.get(at + 1..)?.iter().take(3).position(|byte| byte & 0x80 == 0)? + 1;
        let length =
            file[at + 1..][..digits].iter().rfold(0, |length, digit| length << 7 | usize::from(digit & 0x7f));
        let end = at + 1 + digits + length;
        crc.update(file.get(start..end)?);
        file.get_mut(end..end + 4)?.copy_from_slice(&crc.clone().finalize().to_le_bytes());
        (start, at) = (end + 4, end + 4);
    }
}

fuzz_target!(|data: &[u8]| {
    let mut bytes = data.to_vec();
    repair_crcs(&mut bytes);
    let Ok(file) = GameFile::from_bytes(&bytes) else { return };
    let middle = file.end() / 2;
    assert!(file.position_at(file.time_at(middle)) >= middle);
    assert!(
        file.differences(&file, 5).is_ok_and(|differences| differences.is_empty())
            || file.world().read::<World>().is_err()
    );
    Sim::load(Arena, &file).map(|mut sim| sim.step(&[])).ok();

    let Ok(mut playback) = Playback::new(Arena, file) else { return };
    playback.frame(Duration::from_millis(40));
    playback.seek(middle);
    let first_time = Checksum::of(playback.sim().world()).ok();
    playback.verify().ok();
    playback.seek(middle);
    assert_eq!(Checksum::of(playback.sim().world()).ok(), first_time);
});
