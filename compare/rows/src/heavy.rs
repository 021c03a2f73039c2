//! What a frame of a match costs with a heavy world, beside GGRS. Both compare checksums every 8 steps.

use std::cell::Cell;
use std::hint::black_box;
use std::marker::PhantomData;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ggrs::{
    Config, DesyncDetection, GgrsEvent, GgrsRequest, Message, NonBlockingSocket, PlayerType,
    PredictRepeatLast, SessionBuilder, SessionState,
};
use serde::{Deserialize, Serialize, Serializer};
use tickwright::{Checksum, Game, Pad, Rate, Sim, Snapshot, Step, Stick, Storable};
use tickwright_net::{Conditions, LinkEnd, Options, Session, SimulatedLink, Transport};

use crate::measure::cpu_seconds;
use crate::party;
use crate::table::{Line, Target};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const CHECK_EVERY: i32 = 8;
const WARM_UP: u64 = 60;
const FRAMES: u32 = 240;
/// For how many steps an input is held, and the most work that a frame should then be.
const CASES: [(&str, u32, f64); 2] = [("every frame rolls back", 1, 14.5), ("3 changes a second", 20, 4.1)];
const PEERS: [&str; 2] = ["GGRS", "GGRS, sparse"];

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (case, period, most) in CASES {
        let counted = || Ok(Sim::new(Counter, Counted(0)).with_players(2)?);
        let [ours, theirs @ ..] = compare(counted, |world| world.0, period, count_work)?;
        let work = format!("Updates, clones and walks a frame, {case}");
        lines.push(Line::new(&work, "the aim", [ours, most], Target::Ratio(1.0)));
        for (peer, theirs) in PEERS.into_iter().zip(theirs) {
            lines.push(Line::new(&work, peer, [ours, theirs], Target::None));
        }
        for bodies in party::BODIES {
            let micros = |frames: Frames<'_>| Ok(1e6 * cpu_seconds(frames)?);
            let [ours, theirs @ ..] = compare(|| party::start(bodies), |world| world.age, period, micros)?;
            for (peer, theirs) in PEERS.into_iter().zip(theirs) {
                let work = format!("A frame with {bodies} bodies, {case}, µs");
                lines.push(Line::new(work, peer, [ours, theirs], Target::Ratio(1.1)));
            }
        }
    }
    Ok(lines)
}

/// Runs one peer's frame, and returns its step.
type Peer = Box<dyn FnMut() -> Result<u64>>;
type Frames<'a> = &'a mut dyn FnMut() -> Result<()>;

struct Match {
    link: SimulatedLink,
    peers: [Peer; 2],
}

impl Match {
    fn frame(&mut self) -> Result<u64> {
        self.link.advance(FRAME);
        Ok(self.peers[0]()?.min(self.peers[1]()?))
    }
}

/// One peer's cost for a step's frame: ours, then GGRS's without and with sparse saving. They take turns of ten steps.
fn compare<G: Storable<Input = Pad, World: Send + Sync> + Clone + 'static>(
    start: impl Fn() -> Result<Sim<G>>,
    age: fn(&G::World) -> u32,
    period: u32,
    cost: impl Fn(Frames<'_>) -> Result<f64>,
) -> Result<[f64; 3]> {
    let steer = move |world: &G::World| 1 + age(world) / period;
    let mut matches = Vec::new();
    for side in 0..3 {
        let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.17));
        let peer = |player| match side {
            0 => session(start()?, player, link.add_end(), steer),
            _ => ggrs(start()?, player, link.add_end(), steer, side == 2),
        };
        matches.push(Match { peers: [peer(0)?, peer(1)?], link });
    }
    let mut goal = start()?.steps() + WARM_UP;
    let mut costs = [0.0; 3];
    for turn in 0..=FRAMES / 10 {
        for (played, total) in matches.iter_mut().zip(&mut costs) {
            let spent = cost(&mut || {
                for _ in 0..10_000 {
                    if played.frame()? >= goal {
                        return Ok(());
                    }
                }
                bail!("a match stands still on step {}", played.frame()?)
            })?;
            *total += if turn == 0 { 0.0 } else { spent };
        }
        goal += 10;
    }
    Ok(costs.map(|total| total / f64::from(2 * FRAMES)))
}

/// Each number from 1 up leans the stick a little further round.
fn pad(player: usize, number: u32) -> Pad {
    let angle = 0.3 * number as f32 + player as f32;
    let lean = if number == 0 { 0.0 } else { 0.3 };
    Pad::default().with_stick(Stick::Left, [lean * angle.cos(), lean * angle.sin()])
}

fn session<G: Storable<Input = Pad> + Clone + 'static>(
    sim: Sim<G>,
    player: usize,
    end: LinkEnd,
    steer: impl Fn(&G::World) -> u32 + 'static,
) -> Result<Peer> {
    let mut session = match player {
        0 => Session::host(sim, Options::rollback(), end)?,
        _ => Session::join([sim.game().clone()], Rate::HZ_60, end, 0),
    };
    Ok(Box::new(move || {
        black_box(session.frame(FRAME, &mut |player, world: &G::World| pad(player, steer(world))));
        session.error().map_or(Ok(session.steps()), |error| Err(error.clone().into()))
    }))
}

struct Ggrs<G>(PhantomData<fn() -> G>);

impl<G: Game<Input = Pad, World: Send + Sync> + 'static> Config for Ggrs<G> {
    /// GGRS needs an input of a fixed size, so it sends the number that stands for a pad.
    type Input = u32;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot<G>;
    type Address = usize;
}

struct Socket(LinkEnd, Vec<u8>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        self.1.clear();
        ciborium::into_writer(message, &mut self.1).expect("a message can be encoded");
        self.0.send(to, &self.1);
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let next = || {
            self.1.clear();
            let from = self.0.receive(&mut self.1)?;
            Some((from, ciborium::from_reader(&self.1[..]).expect("the link damages nothing")))
        };
        std::iter::from_fn(next).collect()
    }
}

/// It has our input delay, and hashes only the worlds whose checksums it may send.
fn ggrs<G: Storable<Input = Pad, World: Send + Sync> + 'static>(
    mut sim: Sim<G>,
    player: usize,
    end: LinkEnd,
    steer: impl Fn(&G::World) -> u32 + 'static,
    is_sparse: bool,
) -> Result<Peer> {
    let mut session = SessionBuilder::<Ggrs<G>>::new()
        .with_max_prediction_window(17)
        .with_input_delay(2)
        .with_sparse_saving_mode(is_sparse)
        .with_desync_detection_mode(DesyncDetection::On { interval: CHECK_EVERY as u32 })
        .with_disconnect_timeout(Duration::from_secs(3600))
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(1 - player), 1 - player)?
        .start_p2p_session(Socket(end, Vec::new()))?;
    let mut last_hashed = 0;
    Ok(Box::new(move || {
        if session.current_state() != SessionState::Running {
            session.poll_remote_clients();
            return Ok(0);
        }
        let before = sim.steps();
        session.add_local_input(player, steer(sim.world()))?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let is_due =
                        if is_sparse { frame >= last_hashed + CHECK_EVERY } else { frame % CHECK_EVERY == 0 };
                    let checksum = is_due.then(|| Checksum::of(sim.world())).transpose()?;
                    last_hashed = if is_due { frame } else { last_hashed };
                    cell.save(frame, Some(sim.snapshot().clone()), checksum.map(|sum| sum.to_u64().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    sim.restore(&*cell.data().context("no saved world")?)
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    _ = sim.step(&[0, 1].map(|player| pad(player, inputs[player].0)))
                }
            }
        }
        ensure!(
            !session.events().any(|event| matches!(event, GgrsEvent::DesyncDetected { .. })),
            "GGRS desynced"
        );
        if sim.steps() == before {
            // Its first inputs get through only when they are sent again, which goes by the real clock.
            std::thread::sleep(FRAME);
        }
        Ok(sim.steps())
    }))
}

thread_local! {
    static WORK: Cell<u32> = const { Cell::new(0) };
}

fn count() {
    WORK.set(WORK.get() + 1);
}

fn count_work(frames: Frames<'_>) -> Result<f64> {
    WORK.set(0);
    frames().map(|()| WORK.get().into())
}

/// A world that counts its clones and walks. It holds its number of steps.
#[derive(Deserialize)]
#[serde(transparent)]
struct Counted(u32);

impl Clone for Counted {
    fn clone(&self) -> Self {
        count();
        Self(self.0)
    }
}

impl Serialize for Counted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        count();
        self.0.serialize(serializer)
    }
}

#[derive(Clone)]
struct Counter;

impl Game for Counter {
    type World = Counted;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut Counted, _: &mut Step<Self>) {
        count();
        world.0 += 1;
    }
}
