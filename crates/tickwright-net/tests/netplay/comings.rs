//! Matches that players and spectators come to, leave and come back to.

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Bindings, Checksum, Controls, Event, Game, Key, Pad, Playback, Rate, Rng, Sim, Step};
use tickwright_net::{Conditions, Options, Party, Session, Status};

use crate::raid::Button::Fire;
use crate::table::{Table, both_modes, millis, one_way};

#[derive(Clone)]
struct Inn;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct World {
    steps: u64,
    trail: u64,
    presses: [u32; 4],
    /// Each player's comings and goings: a name for each coming, and a dot for each going.
    book: [String; 4],
    /// A load changes the order in which its slots are used again.
    mice: SlotMap<DefaultKey, u64>,
}

impl Game for Inn {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.steps = step.number();
        for (player, book) in world.book.iter_mut().enumerate() {
            match (step.is_present(player), book.is_empty() || book.ends_with('.')) {
                (true, true) => *book += &format!("+{}", String::from_utf8_lossy(step.data(player))),
                (false, false) => book.push('.'),
                _ => {}
            }
            assert!(step.is_present(player) || !step.held(player, Fire));
            world.presses[player] += u32::from(step.pressed(player, Fire));
            let mark = u64::from(step.held(player, Fire)) + 2 * u64::from(step.is_present(player));
            world.trail = world.trail.wrapping_mul(31).wrapping_add(mark);
        }
        match world.mice.keys().nth(Rng::new(world.steps).below(12) as usize) {
            Some(key) => drop(world.mice.remove(key)),
            None => drop(world.mice.insert(world.steps)),
        }
    }
}

fn inn(seats: usize) -> Sim<Inn> {
    Sim::new(Inn, World::default()).with_players(seats).unwrap()
}

fn drumming(player: usize, world: &World) -> Pad {
    if world.steps % (10 + 3 * player as u64) == 5 { Pad::default().with(Fire) } else { Pad::default() }
}

fn named(name: &str) -> Party {
    Party::default().with_data(name).unwrap().with_secret(format!("{name}'s secret")).unwrap()
}

fn open(options: Options) -> Options {
    options.with_drop_in(1).unwrap().with_spectators(2).unwrap().with_timeout(3.0).unwrap()
}

impl Table<Inn> {
    fn call(&mut self, party: Party) {
        self.add(Session::join([Inn], Rate::HZ_60, self.link.add_end(), 0).with_party(party).unwrap());
    }

    fn welcome(&mut self, party: Party) -> Status {
        self.call(party);
        let status = |table: &Self| table.peers.last().unwrap().session.status();
        self.run_until(&mut drumming, |table| matches!(status(table), Status::Playing | Status::Ended));
        self.run_for(millis(1500), &mut drumming);
        status(self)
    }

    fn book(&self) -> [String; 4] {
        self.peers[0].session.confirmed().unwrap().world().book.clone()
    }

    /// Plays on, and returns the world on which all end.
    fn finish(&mut self, steps: u64) -> World {
        let last = self.session(0).steps() + steps;
        self.set_last_step(last);
        self.run_until_all(Status::Ended, &mut drumming);
        assert_eq!(self.errors(), vec![None; self.peers.len()]);
        let world = self.peers[0].session.confirmed().unwrap().world().clone();
        for peer in &self.peers {
            let own = peer.session.confirmed().unwrap();
            assert_eq!((own.steps(), Checksum::of(own.world()).ok()), (last, Checksum::of(&world).ok()));
        }
        world
    }
}

#[test]
fn two_hundred_matches_with_joins_drops_rejoins_and_spectators_equal_their_offline_runs() {
    let mut returns = 0;
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let conditions =
            one_way(rng.range(10..120) as u64).with_jitter(0.03).with_loss(rng.between(0.0, 0.2));
        let options =
            open([Options::rollback(), Options::lockstep().with_delay(10).unwrap()][seed as usize % 2]);
        let options = if seed % 4 < 2 { options } else { options.with_patience(8).unwrap() };
        let options = options.with_max_delay(if seed % 8 < 4 { 0 } else { 14 }).unwrap();
        let conditions = conditions.with_damage(0.01).with_duplication(0.02).with_reordering(0.02);
        let (mut table, mut replays) =
            (Table::of_host(seed, conditions, inn(4), options), vec![MemoryFile::new()]);
        table.session(0).record(replays[0].clone()).unwrap();
        for _ in 0..10 {
            let name = *rng.pick(&["a", "b", "c", "watcher"]).unwrap();
            let party =
                if name == "watcher" { Party::spectator().with_secret(name).unwrap() } else { named(name) };
            match table.peers.iter().position(|peer| peer.session.party().secret() == party.secret()) {
                Some(index) => {
                    if rng.chance(0.6) {
                        table.kill(index)
                    } else {
                        drop(table.peers.remove(index))
                    }
                    replays.remove(index);
                }
                None => {
                    table.call(party);
                    replays.push(MemoryFile::new());
                    let peer = table.peers.last_mut().unwrap();
                    peer.frame_time = millis(*rng.pick(&[7, 17, 33]).unwrap());
                    peer.session.record(replays.last().unwrap().clone()).unwrap();
                }
            }
            table.run_for(millis(rng.range(100..2500) as u64), &mut drumming);
        }
        table.run_until_all(Status::Playing, &mut drumming);
        let world = table.finish(120);
        returns += world.book.iter().filter(|book| book.contains(".+")).count();

        // A playback is an offline run of the recorded inputs and comings.
        for replay in replays {
            let mut offline = Playback::new(Inn, GameFile::from_bytes(&replay.bytes()).unwrap()).unwrap();
            offline.verify().unwrap();
            offline.seek(u64::MAX);
            assert_eq!(Checksum::of(offline.sim().world()).ok(), Checksum::of(&world).ok(), "seed {seed}");
        }
    }
    assert!(returns > 100, "{returns}");
}

#[test]
fn a_dropped_players_seat_is_kept_for_their_secret_and_one_that_was_left_is_free() {
    for options in both_modes() {
        let mut table = Table::of_host(1, one_way(20), inn(3), open(options));
        assert_eq!(["a", "b"].map(|name| table.welcome(named(name))), [Status::Playing; 2]);
        table.kill(1);
        table.run_for(millis(1000), &mut drumming);
        assert_eq!(table.session(1).status(), Status::Waiting { player: 1 });
        table.run_for(millis(2500), &mut drumming);
        assert_eq!(table.welcome(named("c").with_data("a").unwrap()), Status::Ended);
        assert_eq!(table.error(2), "the host's match is full");

        table.peers.truncate(1);
        assert_eq!(["c", "a"].map(|name| table.welcome(named(name))), [Status::Playing; 2]);
        let world = table.finish(60);
        assert_eq!(world.book, ["+", "+a.+a", "+b.+c", ""]);
        assert!(world.presses[1] > 10 && world.presses[3] == 0);
    }
}

#[test]
fn a_guest_who_was_cut_off_rejoins_on_the_same_transport() {
    let mut table = Table::of_host(1, one_way(20), inn(2), open(Options::rollback()));
    table.welcome(named("a"));
    table.link.set_conditions_of(1, Some(Conditions::perfect().with_loss(1.0)));
    table.run_for(millis(8000), &mut drumming);
    assert_eq!(table.error(1), "the host stopped answering, or this machine has lost its connection");
    assert_eq!(table.book()[1], "+a.");
    table.link.set_conditions_of(1, None);
    table.session(1).rejoin([Inn], Rate::HZ_60).unwrap();
    table.run_until_all(Status::Playing, &mut drumming);
    assert_eq!(table.finish(60).book[1], "+a.+a");
}

#[test]
fn without_drop_in_the_hosts_leaving_ends_the_match_with_whole_replays() {
    let options = Options::rollback().with_spectators(1).unwrap();
    let (mut table, file) = (Table::of_host(1, one_way(20), inn(2), options), MemoryFile::new());
    table.call(named("a"));
    table.session(1).record(file.clone()).unwrap();
    table.welcome(Party::spectator());
    table.session(0).leave();
    table.run_for(millis(200), &mut drumming);
    assert_eq!([1, 2].map(|index| table.error(index)), ["the host left the match"; 2]);
    Playback::new(Inn, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap().verify().unwrap();
}

#[test]
fn a_spectator_never_holds_up_play_and_catches_up_after_an_outage() {
    for options in both_modes() {
        let mut table = Table::new(1, one_way(20), inn(2), options.with_spectators(1).unwrap());
        assert_eq!(
            [Party::spectator(), Party::spectator(), Party::default()].map(|party| table.welcome(party)),
            [Status::Playing, Status::Ended, Status::Ended]
        );
        table.peers.truncate(3);
        let (before, stalls) = (table.session(0).steps(), table.session(0).stats().stalls);
        table.link.set_conditions_of(2, Some(Conditions::perfect().with_loss(1.0)));
        table.run_for(millis(5000), &mut drumming);
        assert!(table.session(0).steps() >= before + 299 && table.session(0).stats().stalls == stalls);
        table.link.set_conditions_of(2, None);
        table.run_for(millis(500), &mut drumming);
        assert!(
            table.session(2).steps() + 16 > table.session(0).steps() && table.session(2).player().is_none()
        );
        table.finish(30);
    }
}

#[test]
fn with_patience_one_bad_link_stalls_nobody_else_and_loses_no_press() {
    let paces = [Options::rollback(), Options::rollback().with_patience(8).unwrap()].map(|options| {
        let mut table = Table::new(1, one_way(30), inn(3), options);
        table.run_until_all(Status::Playing, &mut drumming);
        table.link.set_conditions_of(2, Some(one_way(300).with_jitter(0.2).with_loss(0.5)));
        let mut given = [0; 4];
        let mut taps = |player: usize, _: &World| {
            given[player] += 1;
            if given[player] % 8 == 1 && given[player] < 400 {
                Pad::default().with(Fire)
            } else {
                Pad::default()
            }
        };
        table.run_for(millis(20_000), &mut taps);
        let pace = table.session(1).steps() / 20;
        table.link.set_conditions_of(2, None);
        table.run_for(millis(10_000), &mut taps);
        assert_eq!(table.session(0).confirmed().unwrap().world().presses, [50, 50, 50, 0]);
        pace
    });
    assert!(paces[0] < 45 && paces[1] >= 59, "{paces:?}");
}

#[test]
fn the_delay_follows_the_ping_up_and_down() {
    let options = Options::lockstep().with_delay(1).unwrap().with_max_delay(12).unwrap();
    let mut table = Table::new(1, one_way(5), inn(2), options);
    for (trip, delays) in [(120, 9..=10), (400, 12..=12), (5, 2..=4)] {
        table.link.set_conditions(one_way(trip));
        table.run_for(millis(12_000), &mut drumming);
        assert!(
            table.peers.iter().all(|peer| delays.contains(&peer.session.stats().delay)),
            "{:?}",
            table.session(1).stats()
        );
    }
    table.finish(30);
}

#[test]
fn two_players_at_each_machine_have_their_own_keys() {
    let link = tickwright_net::SimulatedLink::new(1, one_way(20));
    let couple = || Party::players(2).unwrap();
    let host =
        Session::host(inn(4), Options::rollback(), link.add_end()).unwrap().with_party(couple()).unwrap();
    let mut table = Table { link, peers: Vec::new(), now: millis(0) };
    table.add(host);
    table.call(couple().with_data("b").unwrap());
    let mut keyboards =
        [(); 2].map(|()| Controls::new(Bindings::new().bind(Fire, Key::A).bind_for(1, Fire, Key::B)));
    for frame in 0..400 {
        for key in
            [(100, Key::B), (121, Key::A), (141, Key::A), (161, Key::B)].iter().filter(|(at, _)| *at == frame)
        {
            for down in [true, false] {
                keyboards[frame % 2].handle(Event::Key(key.1, down));
            }
        }
        table.frame(&mut keyboards[frame % 2]);
    }
    assert_eq!(table.session(1).local_players().collect::<Vec<_>>(), [2, 3]);
    assert_eq!(
        (table.book(), table.session(0).confirmed().unwrap().world().presses),
        (["+", "+", "+b", "+b"].map(String::from), [0, 1, 2, 1])
    );
}

#[test]
fn a_rematch_keeps_the_seats_whoever_asks_first() {
    let mut table = Table::new(1, one_way(20).with_loss(0.1), inn(3), Options::rollback());
    table.finish(60);
    let seats = [1, 2].map(|index| table.session(index).player());
    let last = if seats[0] == Some(2) { 1 } else { 2 };
    table.session(last).rejoin([Inn], Rate::HZ_60).unwrap();
    table.run_for(millis(1000), &mut drumming);
    table.session(0).rematch(inn(3), Options::lockstep()).unwrap();
    table.run_for(millis(1000), &mut drumming);
    table.session(3 - last).rejoin([Inn], Rate::HZ_60).unwrap();
    assert_eq!(table.finish(90).steps, 90);
    assert_eq!([1, 2].map(|index| table.session(index).player()), seats);
    assert!(table.session(1).rematch(inn(2), Options::rollback()).is_err());
}
