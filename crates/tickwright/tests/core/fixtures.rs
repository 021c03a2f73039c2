//! Files of every released format version. They must open for ever, so they are never made anew.

use tickwright::file::GameFile;
use tickwright::{Checksum, Sim};

use crate::arena::{self, Arena};

#[test]
fn a_version_1_save_loads_and_plays_on() {
    let file = GameFile::from_bytes(include_bytes!("../fixtures/v1.save")).unwrap();
    let mut sim = Sim::load(Arena, &file).unwrap();
    assert_eq!((sim.steps(), sim.players(), Checksum::of(sim.world()).ok()), (100, 2, file.checksum()));
    assert_eq!(arena::play(&mut sim, 100)[99].to_string(), "01b6da13d088fa3b");
}

#[test]
fn version_1_replays_play_as_recorded() {
    let replays = [
        (&include_bytes!("../fixtures/v1-fixed.replay")[..], "ca559a01e8378fd2"),
        (include_bytes!("../fixtures/v1-capped.replay"), "33cb23d532699feb"),
    ];
    for (bytes, checksum) in replays {
        let mut playback = arena::playback(bytes);
        playback.verify().unwrap();
        assert_eq!((playback.position(), playback.sim().steps()), (250, 140));
        assert_eq!(Checksum::of(playback.sim().world()).unwrap().to_string(), checksum);
    }
}

#[test]
fn a_version_2_save_tells_every_kind_of_nothing_apart() {
    let file = GameFile::from_bytes(include_bytes!("../fixtures/v2.save")).unwrap();
    let world = ((), Some(()), Some(None::<u8>), None::<u8>, u128::MAX, -1_i128 << 100);
    assert_eq!((file.world().read().ok(), file.checksum()), (Some(world), Checksum::of(&world).ok()));
}

#[test]
fn a_version_2_replay_plays_through_its_rewinds() {
    let mut playback = arena::playback(include_bytes!("../fixtures/v2.replay"));
    playback.verify().unwrap();
    assert_eq!(
        [101, 141, 171, 221, 250].map(|position| playback.file().step_at(position)),
        [71, 21, 8, 41, 70]
    );
    assert_eq!(Checksum::of(playback.sim().world()).unwrap().to_string(), "7b490d73c7075909");
}
