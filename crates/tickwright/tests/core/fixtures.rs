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
