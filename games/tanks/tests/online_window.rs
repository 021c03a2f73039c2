//! Two players' windows on a simulated link.

#![cfg(feature = "window")]

use std::time::Duration;

use tanks::internals::{Edition, Online, Screen, Settings, Tanks, World, decide};
use tempfile::TempDir;
use tickwright::{Key, Rate, Sim};
use tickwright_net::{Conditions, LinkEnd, Options, Session, SimulatedLink};
use tickwright_window::{Headless, Storage};

const FRAME: Duration = Duration::from_nanos(16_666_667);

struct Windows {
    link: SimulatedLink,
    both: [Headless<Online<LinkEnd>>; 2],
    folders: [TempDir; 2],
}

impl Windows {
    /// The bot plays `head_start` steps before the match.
    fn new(guest_plays: &[Edition], head_start: u32) -> Self {
        let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.08));
        let mut sim = Sim::new(Tanks::new(Edition::ZeroDay), World::new(1, 2)).with_players(2).unwrap();
        for _ in 0..head_start {
            sim.step(&[0, 1].map(|player| decide(player, sim.world())));
        }
        let host = Session::host(sim, Options::rollback(), link.add_end()).unwrap();
        let guest =
            Session::join(guest_plays.iter().copied().map(Tanks::new), Rate::HZ_60, link.add_end(), 0);
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let both = [(host, &folders[0]), (guest, &folders[1])].map(|(session, folder)| {
            let storage = Storage::folder(folder.path());
            let app = Online::new(session, Edition::Reboot, "HERE:7".into(), Settings::default(), storage);
            app.window().headless(app)
        });
        Self { link, both, folders }
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.link.advance(FRAME);
            self.both.iter_mut().for_each(|window| window.update(FRAME));
        }
    }

    fn banners(&self) -> [String; 2] {
        self.both
            .each_ref()
            .map(|window| window.app().banner().map_or(String::new(), |(top, rest)| format!("{top}: {rest}")))
    }

    fn screens(&self) -> [Screen; 2] {
        self.both.each_ref().map(|window| window.app().session().confirmed().unwrap().world().screen())
    }
}

#[test]
fn the_banners_follow_a_match_from_the_lobby_through_an_outage_to_a_goodbye() {
    let mut windows = Windows::new(&Edition::ALL, 0);
    windows.run(1);
    assert_eq!(
        windows.banners(),
        [
            "WAITING: FOR 1 MORE PLAYER TO JOIN HERE:7\n\nPLAYER 1 IS HERE\n\nESC GIVES UP",
            "CONNECTING: TO HERE:7\nESC GIVES UP"
        ]
    );
    windows.run(60);
    assert_eq!(windows.banners(), ["", ""]);

    windows.link.set_conditions(Conditions::perfect().with_loss(1.0));
    windows.run(60);
    assert_eq!(windows.banners()[0], "WAITING: FOR PLAYER 2, WHO IS NOT ANSWERING");
    windows.link.set_conditions(Conditions::perfect());

    // One press is a habit, and two are a choice.
    for frames in [200, 20] {
        windows.both[1].tap(Key::Escape);
        windows.run(frames);
        assert_eq!(windows.banners(), ["", ""]);
    }
    windows.both[1].tap(Key::Escape);
    windows.run(20);
    assert_eq!(windows.banners()[0], "MATCH OVER: PLAYER 2 LEFT THE MATCH\nESC CLOSES");
    assert_eq!(windows.both.each_ref().map(Headless::has_quit), [false, true]);
}

#[test]
fn an_absent_players_tank_waits_off_the_field_and_a_run_is_lost_without_it() {
    let game = Tanks::new(Edition::Reboot);
    let mut sim = Sim::new(game.clone(), game.world_at_stage(1, 1, 2)).with_players(2).unwrap();
    let second = |sim: &Sim<Tanks>| serde_json::to_value(sim.world()).unwrap()["players"][1].clone();
    sim.set_presence(1, None);
    (0..200).for_each(|_| _ = sim.step(&[]));
    assert!(second(&sim)["respawn"].is_object() && second(&sim)["lives"] == 3, "{}", second(&sim));
    sim.set_presence(1, Some(b""));
    (0..40).for_each(|_| _ = sim.step(&[]));
    assert!(second(&sim)["respawn"].is_null());
    (0..2).for_each(|player| sim.set_presence(player, None));
    sim.step(&[]);
    assert_eq!(sim.world().screen(), Screen::Lost);
}

#[test]
fn a_guest_with_another_game_is_shown_why() {
    let mut windows = Windows::new(&[Edition::Reboot], 0);
    windows.run(30);
    assert!(windows.banners()[1].starts_with("CANNOT JOIN: THE HOST PLAYS THE GAME \"ZERO-DAY\""));
}

#[test]
fn the_guests_fire_key_leaves_the_title_on_both_machines() {
    let mut windows = Windows::new(&Edition::ALL, 0);
    windows.run(150);
    assert_eq!(windows.screens(), [Screen::Title; 2]);
    windows.both[1].tap(Key::Space);
    windows.run(30);
    assert!(!windows.screens().contains(&Screen::Title));
}

#[test]
fn the_end_of_a_run_enters_the_same_score_on_both_machines() {
    let mut windows = Windows::new(&Edition::ALL, 900);
    windows.run(90);
    while windows.screens() != [Screen::GameOver; 2] {
        assert!(windows.both[0].app().session().steps() < 30_000);
        windows.run(10);
    }
    let score = windows.both[0].app().session().confirmed().unwrap().world().score();
    for folder in windows.folders {
        let table = std::fs::read(folder.path().join("zero-day-scores.json")).unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&table).unwrap()["scores"][0]["score"], score);
    }
}
