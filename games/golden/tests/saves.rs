//! Saves of the tank games from every released schema. They must load for ever, under any later rules.

use tanks::internals::{Edition, Screen, Tanks, decide};
use tickwright::Sim;
use tickwright::file::GameFile;

#[test]
fn saves_of_schema_1_load_and_play_on() {
    let saves = [
        (Edition::Reboot, &include_bytes!("../saves/reboot-1.save")[..], (1, 6, 26_600)),
        (Edition::ZeroDay, include_bytes!("../saves/zero-day-1.save"), (2, 6, 30_800)),
    ];
    for (edition, bytes, (players, stage, score)) in saves {
        let mut sim = Sim::load(Tanks::new(edition), &GameFile::from_bytes(bytes).unwrap()).unwrap();
        let world = sim.world();
        assert_eq!(
            (world.screen(), sim.players(), world.stage(), world.score()),
            (Screen::Play, players, stage, score)
        );
        for _ in 0..900 {
            sim.step(&[0, 1].map(|player| decide(player, sim.world())));
        }
        assert!(sim.world().score() > score);
    }
}
