//! What a frame costs in a session, beside bare fortress-rollback on the same game and link.
//!
//! `cargo bench -p tickwright-net` measures time. With `-- --instructions` it counts under valgrind instead.
//!
//! The world is 1 kB and its update nearly free, so all that is measured is overhead. The engine runs as its
//! own examples do, with no checksum on worlds or packets.

use std::hint::black_box;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fortress_rollback::network::codec;
use fortress_rollback::{
    Config, DesyncDetection, FortressRequest, Message, NonBlockingSocket, PlayerHandle, ProtocolConfig,
    SessionBuilder, SessionState,
};
use serde::{Deserialize, Serialize};
use tickwright::{Game, Rate, Sim, Step};
use tickwright_net::{Conditions, LinkEnd, Options, Session, SimulatedLink, Transport};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const WARM_UP: u32 = 600;
const FRAMES: u32 = 1000;
/// The names of the cases, and how many steps each frame runs again.
const CASES: [(&str, u32); 2] = [("8-step rollback", 8), ("no rollback", 0)];

static UPDATES: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Default, Serialize, Deserialize)]
struct World([[u32; 32]; 8]);

fn update(world: &mut World, inputs: [u32; 2]) {
    UPDATES.fetch_add(1, Ordering::Relaxed);
    let first = &mut world.0[0][0];
    *first = first.wrapping_mul(31).wrapping_add(inputs[0] ^ inputs[1] << 8);
}

struct Mixer;

impl Game for Mixer {
    type World = World;
    type Input = u32;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        update(world, [*step.input(0), *step.input(1)]);
    }
}

impl Config for Mixer {
    type Input = u32;
    type State = World;
    type Address = usize;
}

/// Runs one peer's frame on an input.
type Peer = Box<dyn FnMut(u32)>;

fn session(player: usize, end: LinkEnd) -> Peer {
    let mut session = if player == 0 {
        let sim = Sim::new(Mixer, World::default()).with_players(2).unwrap();
        Session::host(sim, Options::rollback().with_delay(0).unwrap(), end).unwrap()
    } else {
        Session::join([Mixer], Rate::HZ_60, end, 0)
    };
    Box::new(move |input| {
        black_box(session.frame(FRAME, &mut |_, _: &World| input));
    })
}

struct Socket(LinkEnd, Vec<u8>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        self.1.clear();
        codec::encode_append(message, &mut self.1).unwrap();
        self.0.send(to, &self.1);
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let next = || {
            self.1.clear();
            self.0.receive(&mut self.1).map(|from| (from, codec::decode_message(&self.1).unwrap().0))
        };
        std::iter::from_fn(next).collect()
    }
}

fn bare_engine(player: usize, end: LinkEnd) -> Peer {
    let now = Arc::new(Mutex::new(Instant::now()));
    let clock = Arc::clone(&now);
    let protocol = ProtocolConfig {
        clock: Some(Arc::new(move || *clock.lock().unwrap())),
        ..ProtocolConfig::deterministic(1)
    };
    let builder = SessionBuilder::<Mixer>::new()
        .with_max_prediction_window(17)
        .with_desync_detection_mode(DesyncDetection::Off)
        .with_protocol_config(protocol);
    let builder =
        builder.add_local_player(player).unwrap().add_remote_player(1 - player, 1 - player).unwrap();
    let mut engine = builder.start_p2p_session(Socket(end, Vec::new())).unwrap();
    let mut world = World::default();
    Box::new(move |input| {
        *now.lock().unwrap() += FRAME;
        if engine.current_state() != SessionState::Running {
            return engine.poll_remote_clients();
        }
        engine.add_local_input(PlayerHandle::new(player), input).unwrap();
        for request in engine.advance_frame().unwrap() {
            match request {
                FortressRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(world.clone()), None);
                }
                FortressRequest::LoadGameState { cell, .. } => world = cell.load().unwrap(),
                FortressRequest::AdvanceFrame { inputs } => update(&mut world, [inputs[0].0, inputs[1].0]),
            }
        }
        black_box(&world);
    })
}

#[inline(never)]
fn measured(frames: &mut dyn FnMut()) {
    frames();
}

/// The nanoseconds that one peer's frame takes. Packets take 8 frames, and an input that changes is mispredicted.
fn run(is_bare: bool, depth: u32) -> f64 {
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(FRAME * 8));
    let mut peers = [0, 1].map(|player| if is_bare { bare_engine } else { session }(player, link.add_end()));
    let mut play = |frames: u32| {
        for frame in 0..frames {
            link.advance(FRAME);
            for peer in peers.iter_mut() {
                peer(if depth > 0 { frame % 100 } else { 1 });
            }
        }
    };
    play(WARM_UP);
    UPDATES.store(0, Ordering::Relaxed);
    let start = Instant::now();
    measured(&mut || play(FRAMES));
    let spent = start.elapsed();
    assert_eq!(
        UPDATES.load(Ordering::Relaxed),
        2 * FRAMES * (depth + 1),
        "not the rollbacks that were meant"
    );
    spent.as_nanos() as f64 / f64::from(2 * FRAMES)
}

fn best_time(is_bare: bool, depth: u32) -> f64 {
    (0..30).map(|_| run(is_bare, depth)).fold(f64::INFINITY, f64::min)
}

fn instructions(is_bare: bool, depth: u32) -> f64 {
    let profile = format!("--callgrind-out-file={}/rollback.callgrind", env!("CARGO_TARGET_TMPDIR"));
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=rollback::measured", &profile])
        .arg(std::env::current_exe().unwrap())
        .args(["--once", &is_bare.to_string(), &depth.to_string()])
        .output()
        .expect("counting instructions needs valgrind");
    let log = String::from_utf8_lossy(&output.stderr);
    let count = log
        .split_once("Collected :")
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<f64>().ok());
    count.filter(|count| output.status.success() && *count > 0.0).expect(&log) / f64::from(2 * FRAMES)
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, is_bare, depth] = &arguments[..]
        && flag == "--once"
    {
        run(is_bare.parse().unwrap(), depth.parse().unwrap());
        return;
    }
    let counts = arguments.iter().any(|argument| argument == "--instructions");
    println!(
        "| {} a frame | Bare engine | Session | Ratio |",
        if counts { "Instructions" } else { "Nanoseconds" }
    );
    for (name, depth) in CASES {
        let [bare, ours] =
            [true, false].map(|is_bare| if counts { instructions } else { best_time }(is_bare, depth));
        println!("| {name} | {bare:.0} | {ours:.0} | {:.2} |", ours / bare);
    }
}
