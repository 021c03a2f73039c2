//! Two players' windows on a simulated link.

#![cfg(feature = "window")]

use std::time::Duration;

use tanks::internals::{Edition, Online, Screen, Sequel, Settings, Tanks, World, decide};
use tempfile::TempDir;
use tickwright::{Key, Rate, Sim, Timestep};
use tickwright_net::{Conditions, LinkEnd, Netplay, Options, Session, SimulatedLink};
use tickwright_window::{Headless, Play, Storage};

const FRAME: Duration = Duration::from_nanos(16_666_667);

struct Rematch;

impl Sequel<LinkEnd> for Rematch {
    fn again(&mut self, session: &mut Session<Tanks, LinkEnd>) -> anyhow::Result<()> {
        let sim = self.new_match(2)?;
        match session.player() {
            Some(0) => Ok(session.rematch(sim, Options::rollback())?),
            _ => Ok(session.rejoin(Edition::ALL.map(Tanks::new), Rate::HZ_60)?),
        }
    }

    fn new_match(&mut self, players: usize) -> tickwright::Result<Sim<Tanks>> {
        let sim = Sim::new(Tanks::new(Edition::Reboot), World::new(2, players));
        sim.with_timestep(Timestep::fixed(Rate::HZ_60)).with_players(players)
    }
}

struct Windows {
    link: SimulatedLink,
    both: [Headless<Play<Tanks, Online<LinkEnd>>>; 2],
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
            let (window, play) = Online::open(
                session,
                Rematch,
                Edition::Reboot,
                "HERE:7".into(),
                Settings::default(),
                storage,
            );
            window.headless(play)
        });
        Self { link, both, folders }
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.link.advance(FRAME);
            for window in &mut self.both {
                window.update(FRAME);
            }
        }
    }

    fn banners(&self) -> [String; 2] {
        self.both.each_ref().map(|window| {
            window.app().shell().banner().map_or(String::new(), |(top, rest)| format!("{top}: {rest}"))
        })
    }

    fn screens(&self) -> [Screen; 2] {
        [0, 1].map(|peer| self.session(peer).confirmed().unwrap().world().screen())
    }

    fn session(&self, peer: usize) -> &Session<Tanks, LinkEnd> {
        self.both[peer].app().runner().session().unwrap()
    }

    /// Taps each key for a few frames.
    fn keys(&mut self, peer: usize, keys: &[Key]) {
        for &key in keys {
            self.both[peer].tap(key);
            self.run(20);
        }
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

    windows.run(200);
    windows.keys(1, &[Key::P, Key::P, Key::Escape, Key::Up]);
    assert_eq!(windows.banners(), ["", ""]);
    windows.keys(1, &[Key::Enter]);
    assert_eq!(windows.banners()[0], "MATCH OVER: PLAYER 2 LEFT THE MATCH\nESC CLOSES   ENTER PLAYS AGAIN");
    assert_eq!(windows.both.each_ref().map(Headless::has_quit), [false, true]);
}

#[test]
fn after_an_outage_has_ended_the_match_enter_plays_another_of_the_other_game() {
    let mut windows = Windows::new(&Edition::ALL, 0);
    let editions =
        |windows: &Windows| windows.both.each_ref().map(|window| window.app().runner().game().edition());
    windows.run(60);
    windows.link.set_conditions(Conditions::perfect().with_loss(1.0));
    windows.run(30 * 60);
    assert!(
        windows.banners().iter().all(|banner| banner.starts_with("MATCH OVER")),
        "{:?}",
        windows.banners()
    );
    assert_eq!(editions(&windows), [Edition::ZeroDay; 2]);

    windows.link.set_conditions(Conditions::perfect());
    windows.keys(0, &[Key::Enter]);
    windows.keys(1, &[Key::Enter]);
    windows.run(60);
    assert_eq!((windows.banners(), editions(&windows)), (["", ""].map(String::from), [Edition::Reboot; 2]));
}

#[test]
fn an_absent_players_tank_waits_off_the_field_and_a_run_is_lost_without_it() {
    let game = Tanks::new(Edition::Reboot);
    let mut sim = Sim::new(game.clone(), game.world_at_stage(1, 1, 2)).with_players(2).unwrap();
    let second = |sim: &Sim<Tanks>| serde_json::to_value(sim.world()).unwrap()["players"][1].clone();
    sim.set_presence(1, None);
    for _ in 0..200 {
        sim.step(&[]);
    }
    assert!(second(&sim)["respawn"].is_object() && second(&sim)["lives"] == 3, "{}", second(&sim));
    sim.set_presence(1, Some(b""));
    for _ in 0..40 {
        sim.step(&[]);
    }
    assert!(second(&sim)["respawn"].is_null());
    sim.set_presence(0, None);
    sim.set_presence(1, None);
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
        assert!(windows.session(0).steps() < 30_000);
        windows.run(10);
    }
    let score = windows.session(0).confirmed().unwrap().world().score();
    for folder in windows.folders {
        let table = std::fs::read(folder.path().join("zero-day-scores.json")).unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&table).unwrap()["scores"][0]["score"], score);
    }
}
