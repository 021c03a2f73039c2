//! Any bytes, as a save or a replay: an error or a game, never a panic, a hang or a world that depends on the
//! way to it.

#![no_main]

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, join_replays};
use tickwright::{Checksum, ErrorKind, Game, Pad, Playback, Rng, Sim, Step, Stored, Timer};

/// Takes the name and the fields of the game that wrote the fixtures, which seed the corpus.
struct Arena {
    schema: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct World {
    ships: Vec<f32>,
    enemies: Vec<Anything>,
    shots_fired: u32,
    spawn: Timer,
    rng: Rng,
    #[serde(default)]
    seen: HashSet<u8>,
    /// Makes a copy of the world play on differently from the world.
    #[serde(skip)]
    since_load: u32,
}

impl Game for Arena {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.since_load += 1;
        world.seen.insert((world.shots_fired ^ world.since_load) as u8 % 8);
        world.shots_fired = world.shots_fired.wrapping_add(world.since_load);
        world.shots_fired ^= world.spawn.advance(step.duration()) ^ world.rng.next_u32();
        world.shots_fired ^= step.input(step.players() - 1).pointer()[0].to_bits();
    }

    fn name(&self) -> &str {
        "arena"
    }

    fn schema_version(&self) -> u32 {
        self.schema
    }

    fn migrate(&self, _: u32, world: &Stored) -> tickwright::Result<World> {
        world.read()
    }
}

/// Reads nearly anything, and by most of the ways that a type can ask.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Anything {
    Leaf(Leaf),
    List(Vec<Option<Anything>>),
    Map(BTreeMap<String, Anything>),
    Integer(i64),
    Float(f64),
    Text(String),
    Unit,
}

#[derive(Clone, Serialize, Deserialize)]
enum Leaf {
    A,
    B(Option<Box<Leaf>>),
    C(char, u128),
    D { e: f32 },
}

/// Makes each chunk's CRC right, as far as the chunks can be followed.
fn repair_crcs(file: &mut [u8]) -> Option<()> {
    let mut crc = crc32fast::Hasher::new();
    let mut start = 0;
    let mut at = 10;
    loop {
        let digits = file.get(at + 1..)?.iter().take(3).position(|byte| byte & 0x80 == 0)? + 1;
        let length =
            file[at + 1..][..digits].iter().rfold(0, |length, digit| length << 7 | usize::from(digit & 0x7f));
        let end = at + 1 + digits + length;
        crc.update(file.get(start..end)?);
        file.get_mut(end..end + 4)?.copy_from_slice(&crc.clone().finalize().to_le_bytes());
        start = end + 4;
        at = end + 4;
    }
}

fuzz_target!(|data: &[u8]| {
    if let Ok(stored) = Stored::from_bytes(data) {
        stored.read::<Anything>().map(|value| Stored::new(&value)).ok();
        stored.read::<Vec<Leaf>>().map(|value| Stored::new(&value)).ok();
        assert!(stored.differences(&stored, 1).is_ok_and(|differences| differences.is_empty()));
    }
    let mut bytes = data.to_vec();
    repair_crcs(&mut bytes);
    let Ok(file) = GameFile::from_bytes(&bytes) else { return };
    if let (Ok(joined), None) = (join_replays(&bytes, &bytes), file.fault()) {
        let joined = GameFile::from_bytes(&joined).unwrap();
        let is_too_long = joined.fault().is_some_and(|fault| fault.kind() == ErrorKind::TooLarge);
        assert!(is_too_long || joined.end() == 2 * file.end());
    }
    let middle = file.end() / 2;
    assert!(file.position_at(file.time_at(middle)) >= middle);
    assert!(
        file.differences(&file, 5).is_ok_and(|differences| differences.is_empty())
            || file.world().read::<World>().is_err()
    );
    let game = || Arena { schema: 1 + data.len() as u32 % 2 };
    Sim::load(game(), &file).map(|mut sim| sim.step(&[])).ok();

    let Ok(mut playback) = Playback::new(game(), file) else { return };
    playback.frame(Duration::from_millis(40));
    playback.seek(middle);
    let first_time = Checksum::of(playback.sim().world()).ok();
    playback.verify().ok();
    playback.seek(middle);
    assert_eq!(Checksum::of(playback.sim().world()).ok(), first_time);
    if !playback.compares_checksums() && playback.rewrite().is_ok() {
        playback.verify().unwrap();
        playback.seek(middle);
        assert_eq!(Checksum::of(playback.sim().world()).ok(), first_time);
    }
});
