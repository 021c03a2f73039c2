//! Up to 16 machines and perhaps a server, on one encrypted link and one virtual clock. Each records all that it plays.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Game, Pad, Playback, Rate, Rng, Sim, Step, Stick};
use tickwright_net::{
    Conditions, Encrypted, LinkEnd, Options, Party, Server, ServerEvent, Session, SimulatedLink, Status,
};

use crate::raid::Button::{Fire, Quit};
use crate::table::FRAME;

const CODE: &str = "OPEN-SESAME";
/// Machines run their frames at so many moments within one.
const PHASES: usize = 4;

pub(crate) type End = Encrypted<LinkEnd>;
pub(crate) type Hands = fn(usize, &World) -> Pad;

/// A game in which every input, coming and going leaves a mark.
#[derive(Clone, Default)]
pub(crate) struct Fair {
    /// This copy of the game goes wrong in each step whose number is a multiple of it.
    pub(crate) glitch: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) steps: u64,
    trail: u64,
    pub(crate) presses: [u32; 16],
    /// For each player, a name for each coming, and a dot for each going.
    pub(crate) book: [String; 16],
    /// A load changes the order in which its slots are used again.
    mice: SlotMap<DefaultKey, u64>,
}

impl Game for Fair {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.steps = step.number();
        world.trail ^= u64::from(self.glitch.is_some_and(|every| world.steps.is_multiple_of(every)));
        for (player, book) in world.book.iter_mut().enumerate() {
            match (step.is_present(player), book.is_empty() || book.ends_with('.')) {
                (true, true) => *book += &format!("+{}", String::from_utf8_lossy(step.data(player))),
                (false, false) => book.push('.'),
                _ => {}
            }
            world.presses[player] += u32::from(step.pressed(player, Fire));
            let lean = step.input(player).stick(Stick::Left)[0].to_bits();
            let mark =
                u64::from(step.held(player, Fire)) + 2 * u64::from(step.is_present(player)) + u64::from(lean);
            world.trail = world.trail.wrapping_mul(31).wrapping_add(mark);
            if step.pressed(player, Quit) {
                step.quit();
            }
        }
        match world.mice.keys().nth(Rng::new(world.steps).below(12) as usize) {
            Some(key) => drop(world.mice.remove(key)),
            None => drop(world.mice.insert(world.steps)),
        }
    }
}

pub(crate) fn fair(seats: usize) -> tickwright::Result<Sim<Fair>> {
    Sim::new(Fair::default(), World::default()).with_players(seats)
}

/// Each player taps 3 to 6 times a second, on a beat of their own.
pub(crate) fn tapping(player: usize, world: &World) -> Pad {
    let is_down = (world.steps + 3 * player as u64) % (10 + player as u64 * 2 / 3) < 4;
    if is_down { Pad::default().with(Fire) } else { Pad::default() }
}

pub(crate) fn named(name: &str) -> Party {
    Party::default().with_data(name).unwrap()
}

pub(crate) struct Machine {
    pub(crate) session: Session<Fair, End>,
    pub(crate) address: usize,
    pub(crate) replay: MemoryFile,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_frozen: bool,
    last_frame: Duration,
}

pub(crate) struct Crowd {
    pub(crate) link: SimulatedLink,
    /// It is at address 0.
    pub(crate) server: Option<Server<Fair, End>>,
    pub(crate) events: Vec<ServerEvent>,
    pub(crate) machines: Vec<Machine>,
    pub(crate) hands: Hands,
    pub(crate) now: Duration,
}

impl Crowd {
    fn new(seed: u64, conditions: Conditions) -> (Self, End) {
        let link = SimulatedLink::new(seed, conditions);
        let end = Encrypted::host(link.add_end()).with_code(CODE).unwrap();
        let (events, machines) = (Vec::new(), Vec::new());
        (Self { link, server: None, events, machines, hands: tapping, now: Duration::ZERO }, end)
    }

    /// A host called `0`, and guests called `1` and up, who are all playing. Their numbers are their names.
    pub(crate) fn hosted(seed: u64, conditions: Conditions, options: Options, machines: usize) -> Self {
        let (mut crowd, end) = Self::new(seed, conditions);
        let host = Session::host(fair(16).unwrap(), options.with_drop_in(1).unwrap(), end).unwrap();
        crowd.add(host.with_party(named("0")).unwrap());
        crowd.fill(1..machines);
        crowd
    }

    /// A server, which is `made` ready, and no guests.
    pub(crate) fn served(conditions: Conditions, made: impl FnOnce(End) -> Server<Fair, End>) -> Self {
        let (mut crowd, end) = Self::new(1, conditions);
        crowd.server = Some(made(end));
        crowd
    }

    pub(crate) fn fill(&mut self, names: std::ops::Range<usize>) {
        for name in names {
            self.join(Fair::default(), named(&name.to_string()), 0);
            self.run_until_all(Status::Playing);
        }
        self.run_for(1.0);
    }

    pub(crate) fn join(&mut self, game: Fair, party: Party, host: usize) {
        let end = Encrypted::join(self.link.add_end(), host).with_code(CODE).unwrap();
        self.add(Session::join([game], Rate::HZ_60, end, End::HOST).with_party(party).unwrap());
    }

    fn add(&mut self, mut session: Session<Fair, End>) {
        let (address, replay) = (session.transport().inner().address(), MemoryFile::new());
        session.record(replay.clone()).unwrap();
        self.machines.push(Machine {
            session,
            address,
            replay,
            warnings: Vec::new(),
            is_frozen: false,
            last_frame: self.now,
        });
    }

    /// It goes with no goodbye.
    pub(crate) fn kill(&mut self, index: usize) {
        self.cut_off(index, true);
        self.machines.remove(index);
    }

    pub(crate) fn cut_off(&self, index: usize, is_cut: bool) {
        let outage = is_cut.then(|| Conditions::perfect().with_loss(1.0));
        self.link.set_conditions_of(self.machines[index].address, outage);
    }

    pub(crate) fn session(&mut self, index: usize) -> &mut Session<Fair, End> {
        &mut self.machines[index].session
    }

    pub(crate) fn hosts(&self) -> Vec<usize> {
        (0..self.machines.len()).filter(|index| self.machines[*index].session.is_host()).collect()
    }

    pub(crate) fn frame(&mut self) {
        assert!(self.now.as_secs() < 600, "stuck: {:?} {:?}", self.statuses(), self.errors());
        if let Some(server) = &mut self.server {
            server.frame(FRAME).unwrap();
            self.events.extend(std::iter::from_fn(|| server.poll()));
        }
        for phase in 0..PHASES {
            self.link.advance(FRAME / PHASES as u32);
            self.now += FRAME / PHASES as u32;
            for machine in self.machines.iter_mut().filter(|it| it.address % PHASES == phase && !it.is_frozen)
            {
                let elapsed = self.now - std::mem::replace(&mut machine.last_frame, self.now);
                machine.session.frame(elapsed, &mut self.hands);
                machine.warnings.extend(machine.session.take_warning().map(|warning| warning.to_string()));
            }
        }
    }

    /// Returns how many seconds that took.
    pub(crate) fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) -> f32 {
        let start = self.now;
        while !is_done(self) {
            self.frame();
        }
        (self.now - start).as_secs_f32()
    }

    pub(crate) fn run_for(&mut self, seconds: f32) {
        let end = self.now + Duration::from_secs_f32(seconds);
        self.run_until(|crowd| crowd.now >= end);
    }

    pub(crate) fn run_until_all(&mut self, status: Status) -> f32 {
        self.run_until(|crowd| crowd.machines.iter().all(|machine| machine.session.status() == status))
    }

    pub(crate) fn statuses(&self) -> Vec<Status> {
        self.machines.iter().map(|machine| machine.session.status()).collect()
    }

    pub(crate) fn errors(&self) -> Vec<String> {
        let error = |machine: &Machine| machine.session.error().map(ToString::to_string).unwrap_or_default();
        self.machines.iter().map(error).collect()
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.machines.iter().flat_map(|machine| machine.warnings.clone()).collect()
    }

    /// Plays on for a second and quits. All must end on one world, with replays that lead there.
    pub(crate) fn finish(&mut self) -> World {
        self.run_for(1.0);
        let hands = std::mem::replace(&mut self.hands, |_, _| Pad::default().with(Quit));
        self.run_until_all(Status::Ended);
        self.hands = hands;
        assert_eq!(self.errors().concat(), "");
        let world = self.session(0).confirmed().unwrap().world().clone();
        let checksum = Checksum::of(&world).unwrap();
        for machine in &self.machines {
            assert_eq!(Checksum::of(machine.session.confirmed().unwrap().world()).unwrap(), checksum);
            assert_eq!(end_of(&machine.replay.bytes()), checksum);
        }
        world
    }
}

/// Verifies a whole replay, and returns the checksum of its last world.
pub(crate) fn end_of(replay: &[u8]) -> Checksum {
    let file = GameFile::from_bytes(replay).unwrap();
    assert!(file.fault().is_none(), "{:?}", file.fault());
    let mut playback = Playback::new(Fair::default(), file).unwrap();
    playback.verify().unwrap();
    Checksum::of(playback.sim().world()).unwrap()
}
