//! Sessions on one simulated link and one virtual clock, each at its own frame rate.

use std::time::Duration;

use tickwright::{Frame, InputSource, Rate, Sim, Storable};
use tickwright_net::{Conditions, LinkEnd, Options, Session, SimulatedLink, Status};

pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);
/// A match that has not done what is awaited by then never will.
const PATIENCE: Duration = Duration::from_secs(600);

pub(crate) fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn one_way(delay: u64) -> Conditions {
    Conditions::perfect().with_delay(millis(delay))
}

pub(crate) fn both_modes() -> [Options; 2] {
    [Options::rollback(), Options::lockstep()]
}

pub(crate) struct Peer<G: Storable> {
    pub(crate) session: Session<G, LinkEnd>,
    pub(crate) frame_time: Duration,
    /// How much faster than true its clock runs.
    pub(crate) skew: f64,
    pub(crate) next_frame: Duration,
    pub(crate) effects: Vec<G::Effect>,
}

pub(crate) struct Table<G: Storable> {
    pub(crate) link: SimulatedLink,
    /// The host, at address 0, and then the guests in their order of arrival at the table.
    pub(crate) peers: Vec<Peer<G>>,
    pub(crate) now: Duration,
}

impl<G: Storable + Clone> Table<G> {
    /// A host, and a guest with the same game for every other seat.
    pub(crate) fn new(seed: u64, conditions: Conditions, sim: Sim<G>, options: Options) -> Self {
        let (game, players) = (sim.game().clone(), sim.players());
        let mut table = Self::of_host(seed, conditions, sim, options);
        for _ in 1..players {
            table.join(game.clone());
        }
        table
    }

    pub(crate) fn of_host(seed: u64, conditions: Conditions, sim: Sim<G>, options: Options) -> Self {
        let mut table =
            Self { link: SimulatedLink::new(seed, conditions), peers: Vec::new(), now: Duration::ZERO };
        table.add(Session::host(sim, options, table.link.add_end()).unwrap());
        table
    }

    pub(crate) fn join(&mut self, game: G) {
        self.add(Session::join([game], Rate::HZ_60, self.link.add_end(), 0));
    }

    pub(crate) fn add(&mut self, session: Session<G, LinkEnd>) {
        let next_frame = self.now + millis(4) * self.peers.len() as u32;
        self.peers.push(Peer { session, frame_time: FRAME, skew: 0.0, next_frame, effects: Vec::new() });
    }

    /// It goes with no goodbye.
    pub(crate) fn kill(&mut self, index: usize) {
        std::mem::forget(self.peers.remove(index));
    }

    pub(crate) fn session(&mut self, index: usize) -> &mut Session<G, LinkEnd> {
        &mut self.peers[index].session
    }

    /// Runs the next frame of whichever peer is due, and returns that peer's index and frame.
    pub(crate) fn frame(&mut self, input: &mut impl InputSource<G>) -> (usize, Option<Frame<'_, G>>) {
        assert!(
            self.now < PATIENCE,
            "stuck: {:?}",
            self.peers.iter().map(|peer| &peer.session).collect::<Vec<_>>()
        );
        let (index, peer) =
            self.peers.iter_mut().enumerate().min_by_key(|(_, peer)| peer.next_frame).unwrap();
        self.link.advance(peer.next_frame - self.now);
        self.now = peer.next_frame;
        peer.next_frame += peer.frame_time;
        let frame = peer.session.frame(peer.frame_time.mul_f64(1.0 + peer.skew), input);
        peer.effects.extend(frame.iter().flat_map(|frame| frame.effects()).cloned());
        (index, frame)
    }

    pub(crate) fn run_until(&mut self, input: &mut impl InputSource<G>, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.frame(input);
        }
    }

    pub(crate) fn run_for(&mut self, span: Duration, input: &mut impl InputSource<G>) {
        let end = self.now + span;
        self.run_until(input, |table| table.now >= end);
    }

    pub(crate) fn run_until_all(&mut self, status: Status, input: &mut impl InputSource<G>) {
        self.run_until(input, |table| table.peers.iter().all(|peer| peer.session.status() == status));
    }

    pub(crate) fn set_last_step(&mut self, step: u64) {
        for peer in self.peers.iter_mut() {
            peer.session.set_last_step(step);
        }
    }

    /// Plays to a step, and returns the world on which all peers end.
    pub(crate) fn play_to(&mut self, step: u64, input: &mut impl InputSource<G>) -> G::World
    where
        G::World: PartialEq + std::fmt::Debug,
    {
        self.set_last_step(step);
        self.run_until_all(Status::Ended, input);
        assert_eq!(self.errors(), vec![None; self.peers.len()]);
        let world = self.peers[0].session.confirmed().unwrap().world();
        for Peer { session, .. } in &self.peers {
            assert_eq!(session.confirmed().map(|last| (last.steps(), last.world())), Some((step, world)));
            assert_eq!(session.latest_frame().unwrap().current(), world);
        }
        world.clone()
    }

    pub(crate) fn errors(&self) -> Vec<Option<String>> {
        self.peers.iter().map(|peer| peer.session.error().map(ToString::to_string)).collect()
    }

    pub(crate) fn error(&self, index: usize) -> String {
        self.errors().swap_remove(index).unwrap_or_default()
    }
}
