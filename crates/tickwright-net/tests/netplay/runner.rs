//! A runner that goes online and comes back.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::{GameFile, MemoryFile, whole_copy};
use tickwright::{Checksum, Game, Mode, Playback, Problem, Rate, Rng, Runner, Sim, Step, Timestep};
use tickwright_net::{Conditions, LinkEnd, Netplay, Options, Session, SimulatedLink};

const FRAME: Duration = Duration::from_millis(20);

/// It emits the checksum of each world. The name tells two games apart.
#[derive(Clone)]
struct Swarm(&'static str);

#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    enemies: SlotMap<DefaultKey, u8>,
    rng: Rng,
    mix: u64,
}

impl Game for Swarm {
    type World = World;
    type Input = u8;
    type Effect = Checksum;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        let orders = step.input(0) + 4 * step.input(1);
        world.mix = world.mix.wrapping_mul(31).wrapping_add(orders.into());
        match world.enemies.keys().nth(world.rng.below(24) as usize) {
            Some(key) => drop(world.enemies.remove(key)),
            None => drop(world.enemies.insert(orders)),
        }
        step.emit(Checksum::of(world).unwrap());
    }

    fn name(&self) -> &str {
        self.0
    }

    fn timestep(&self) -> Timestep {
        Timestep::fixed(rate())
    }
}

fn rate() -> Rate {
    Rate::hz(50).unwrap()
}

/// A host and a guest, each with a game of their own.
struct Friends {
    link: SimulatedLink,
    runners: [Runner<Swarm>; 2],
    frames: u32,
}

impl Friends {
    fn new() -> Self {
        let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.09).with_loss(0.05));
        Self {
            link,
            runners: [(); 2].map(|()| Runner::new(Sim::new(Swarm("swarm"), World::default()))),
            frames: 0,
        }
    }

    fn meet(&mut self) {
        let (here, there) = (self.link.add_end(), self.link.add_end());
        self.runners[1].join(there, here.address()).unwrap();
        self.runners[0].host(2, Options::rollback(), here).unwrap();
    }

    fn session(&mut self, peer: usize) -> &mut Session<Swarm, LinkEnd> {
        self.runners[peer].session_mut().unwrap()
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frames += 1;
            self.link.advance(FRAME);
            let frame = self.frames;
            for runner in &mut self.runners {
                runner.frame(FRAME, &mut |player: usize, _: &World| {
                    (frame / (7 + 4 * player as u32) % 4) as u8
                });
            }
        }
    }

    /// Ends the match as planned, and returns the checksum of its last world.
    fn finish_match(&mut self) -> Checksum {
        let last_step = self.runners[0].steps() + 30;
        for peer in 0..2 {
            self.session(peer).set_last_step(last_step);
        }
        self.play(200);
        assert!(self.runners.iter().all(|runner| runner.is_finished() && runner.steps() == last_step));
        on_show(&self.runners[0])
    }

    fn problems(&mut self, peer: usize) -> Vec<Problem> {
        std::iter::from_fn(|| self.runners[peer].poll()).collect()
    }
}

fn on_show(runner: &Runner<Swarm>) -> Checksum {
    Checksum::of(runner.latest_frame().current()).unwrap()
}

/// The checksum after each step of a replay, which must verify.
fn worlds_in(replay: &[u8]) -> Vec<Checksum> {
    let mut playback = Playback::new(Swarm("swarm"), GameFile::from_bytes(replay).unwrap()).unwrap();
    playback.verify().unwrap();
    playback.seek(0);
    let mut worlds = Vec::new();
    while !playback.is_finished() {
        worlds.extend(playback.frame(FRAME).effects());
    }
    worlds
}

#[test]
fn one_recording_holds_the_live_game_a_match_a_rematch_and_the_live_game_again() {
    let (mut friends, files) = (Friends::new(), [(); 2].map(|()| MemoryFile::new()));
    for (runner, file) in friends.runners.iter_mut().zip(&files) {
        runner.record(file.clone()).unwrap();
    }
    friends.play(80);
    let mut marks = vec![on_show(&friends.runners[0])];
    friends.meet();
    friends.play(150);
    marks.push(friends.finish_match());

    let sim = friends.runners[0].fork().with_players(2).unwrap();
    friends.session(0).rematch(sim, Options::lockstep()).unwrap();
    friends.session(1).rejoin([Swarm("swarm")], rate()).unwrap();
    friends.play(150);
    marks.push(friends.finish_match());

    friends.runners.iter_mut().for_each(Runner::resume);
    assert_eq!((friends.runners[1].mode(), on_show(&friends.runners[1])), (Mode::Live, marks[0]));
    friends.play(70);
    marks.push(on_show(&friends.runners[0]));
    assert!(friends.problems(0).is_empty() && friends.problems(1).is_empty());
    friends.runners[0].stop_recording().unwrap();
    drop(friends);
    for file in files {
        let worlds = worlds_in(&file.bytes());
        let places: Vec<_> =
            marks.iter().map(|mark| worlds.iter().position(|world| world == mark).unwrap()).collect();
        assert!(places.is_sorted() && (places[0], places[3]) == (79, worlds.len() - 1), "{places:?}");
    }
}

#[test]
fn in_mid_match_a_recording_begins_flushes_and_ends_as_it_does_offline() {
    let (mut friends, [stopped, dropped]) = (Friends::new(), [(); 2].map(|()| MemoryFile::new()));
    friends.meet();
    friends.play(100);
    friends.runners[0].record(dropped.clone()).unwrap();
    friends.runners[1].record(stopped.clone()).unwrap();
    friends.play(130);
    friends.runners[1].flush_recording().unwrap();
    let flushed = worlds_in(&whole_copy(&stopped.bytes()).unwrap());
    friends.play(40);
    friends.runners[1].stop_recording().unwrap();
    let whole = worlds_in(&stopped.bytes());
    assert!(flushed.len() > 60 && whole.len() > flushed.len() + 30 && whole.starts_with(&flushed));

    friends.play(40);
    drop(friends);
    assert!(worlds_in(&dropped.bytes()).contains(whole.last().unwrap()));
}

#[test]
fn a_hosted_simulation_goes_on_with_its_recording_and_ends_it_if_nobody_comes() {
    for has_guest in [true, false] {
        let (mut friends, file) = (Friends::new(), MemoryFile::new());
        let mut sim = friends.runners[0].fork().with_players(2).unwrap();
        sim.record(file.clone()).unwrap();
        for _ in 0..40 {
            sim.step(&[1, 2]);
        }
        let mut last = sim.effects()[0];
        let (here, there) = (friends.link.add_end(), friends.link.add_end());
        let address = here.address();
        friends.runners[0].play_online(Session::host(sim, Options::rollback(), here).unwrap());
        if has_guest {
            friends.runners[1].join(there, address).unwrap();
            friends.play(100);
            last = friends.finish_match();
        }
        friends.runners[0].resume();
        let worlds = worlds_in(&file.bytes());
        assert_eq!((worlds.len() > 100, worlds.last()), (has_guest, Some(&last)));
    }
}

#[test]
fn a_match_of_another_game_is_left_out_of_the_recording_and_that_is_reported() {
    let (mut friends, file) = (Friends::new(), MemoryFile::new());
    friends.runners[0] = Runner::new(Sim::new(Swarm("other"), World::default()));
    friends.runners[1].record(file.clone()).unwrap();
    friends.play(20);
    let (here, there) = (friends.link.add_end(), friends.link.add_end());
    friends.runners[1].play_online(Session::join([Swarm("other")], rate(), there, here.address()));
    friends.runners[0].host(2, Options::rollback(), here).unwrap();
    friends.play(100);
    assert_eq!(friends.runners[1].game().0, "other");
    let problems = friends.problems(1);
    assert!(matches!(&problems[..], [Problem::Recording(error)] if error.to_string().contains("one game")));
    friends.runners[1].resume();
    friends.play(20);
    friends.runners[1].stop_recording().unwrap();
    assert_eq!(worlds_in(&file.bytes()).len(), 40);
}

#[test]
fn a_full_disk_and_a_host_who_leaves_are_each_reported_once_when_they_happen() {
    struct SmallDisk(u32);
    impl Write for SmallDisk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self.0.checked_sub(1).ok_or_else(|| io::Error::other("no space left"))?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut friends = Friends::new();
    friends.runners[1].record(SmallDisk(3)).unwrap();
    friends.meet();
    friends.play(300);
    let texts = |problems: Vec<Problem>| problems.iter().map(Problem::to_string).collect::<Vec<_>>();
    assert_eq!(texts(friends.problems(1)), ["the recording stopped: no space left"]);
    friends.runners[0].resume();
    friends.play(100);
    assert_eq!(texts(friends.problems(1)), ["the host left the match"]);
    friends.runners[1].resume();
    friends.play(100);
    assert_eq!(texts(friends.problems(1)), [""; 0]);
    assert!(friends.runners[1].stop_recording().is_err());
}

#[test]
fn a_match_refuses_a_rewind_a_seek_and_a_load() {
    let mut friends = Friends::new();
    friends.meet();
    friends.play(50);
    let runner = &mut friends.runners[0];
    let save = GameFile::from_bytes(&runner.sim().save().unwrap()).unwrap();
    let errors =
        [runner.rewind(1.0), runner.seek(0), runner.load(&save)].map(|it| it.unwrap_err().to_string());
    assert_eq!(
        errors,
        ["rewind", "seek a step", "load a save"].map(|it| format!("cannot {it} in an online match"))
    );
    assert!(runner.clock().is_online() && !runner.is_finished());
}

#[test]
fn the_live_picture_stays_until_the_match_begins_with_a_jump() {
    let mut friends = Friends::new();
    friends.runners[1].frame(FRAME * 5, &mut |_, _: &World| 3);
    let live = on_show(&friends.runners[1]);
    friends.meet();
    let mut jumps = Vec::new();
    for _ in 0..100 {
        friends.play(1);
        let guest = &friends.runners[1];
        if guest.shows_live_game() {
            assert!(on_show(guest) == live && guest.latest_frame().effects().is_empty());
        }
        if guest.latest_frame().jumped() {
            jumps.push(guest.shows_live_game());
        }
    }
    assert_eq!(jumps, [false]);
}

#[test]
fn a_clip_in_a_match_ends_on_the_picture_has_every_correction_and_disturbs_nothing() {
    let (mut friends, file) = (Friends::new(), MemoryFile::new());
    friends.runners[1].keep_history(1 << 20).unwrap();
    friends.meet();
    let refusal = friends.runners[1].clip(2.0).unwrap_err().to_string();
    assert_eq!(refusal, "there is nothing to make a clip of: the match has not begun");
    friends.play(100);
    // This makes every peer go on from a copy of the world, which the clips must cross.
    friends.runners[0].record(file.clone()).unwrap();
    friends.play(60);

    let mut clips = Vec::new();
    for _ in 0..30 {
        friends.play(5);
        let guest = &mut friends.runners[1];
        let (mut clip, mut worlds) = (guest.clip(2.0).unwrap(), Vec::new());
        while !clip.is_finished() {
            worlds.extend_from_slice(clip.frame(FRAME).effects());
        }
        assert_eq!((worlds.len(), worlds.last()), (100, Some(&on_show(guest))));
        clips.push(worlds);
    }
    assert!(friends.session(1).stats().rollbacks > 10);
    friends.finish_match();
    friends.runners[0].stop_recording().unwrap();
    let agreed = worlds_in(&file.bytes());
    assert!(clips.iter().all(|worlds| agreed.contains(&worlds[80])) && friends.problems(1).is_empty());
}
