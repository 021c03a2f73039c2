//! The rollback engine, on virtual time and with its messages in our packets. No other file names its types.
//!
//! It decides which steps run, which run again and which are confirmed. All that it knows of an input is one
//! bit, which flips whenever the input is not the predicted one: see [`super::inputs`].

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fortress_rollback::network::codec;
use fortress_rollback::{
    Config, DesyncDetection, FortressError, FortressRequest, Message, NonBlockingSocket, P2PSession,
    PlayerHandle, ProtocolConfig, SessionBuilder, SessionState, SyncConfig,
};
use tickwright::{Error, ErrorKind, MAX_PLAYERS, Rate, Result};
use web_time::Instant;

use crate::Options;
use crate::wire::{Dropped, items, put_item};

/// Silence is the session's business.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

struct Bits;

impl Config for Bits {
    /// 0 or 255, whose runs the engine compresses.
    type Input = u8;
    /// The timeline keeps the worlds.
    type State = ();
    /// A player's number.
    type Address = usize;
}

/// What the engine asks of the timeline.
pub(super) enum Order {
    Rewind { position: u32 },
    Step { bits: [bool; MAX_PLAYERS] },
}

#[derive(Default)]
struct Mail {
    incoming: Vec<(usize, Message)>,
    /// A list of items for each player.
    outgoing: [Vec<u8>; MAX_PLAYERS],
}

#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<Mail>>);

impl Mailbox {
    fn open(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &Message, player: &usize) {
        // It fails only when memory runs out, and the receiver drops what was written.
        put_item(&mut self.open().outgoing[*player], |list| codec::encode_append(message, list)).ok();
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.open().incoming)
    }
}

pub(super) struct Engine {
    session: P2PSession<Bits>,
    player: PlayerHandle,
    mailbox: Mailbox,
    nanos: Arc<AtomicU64>,
    has_polled: bool,
}

impl Engine {
    pub(super) fn new(player: usize, players: usize, rate: Rate, options: Options) -> Result<Self> {
        let (mailbox, nanos) = (Mailbox::default(), Arc::new(AtomicU64::new(0)));
        // An `Instant` can be made in no other way. Only differences from it are ever used.
        let (origin, virtual_nanos) = (Instant::now(), Arc::clone(&nanos));
        let now = move || origin + Duration::from_nanos(virtual_nanos.load(Ordering::Relaxed));
        // The engine's own lockstep, a window of 0, forgets the inputs that later packets are encoded against,
        // and so reads one packet each round trip. A window of 1 predicts nothing either.
        let window = options.prediction() + 1;
        let protocol = ProtocolConfig {
            // An input may wait for its acknowledgement for a lead each way.
            input_history_multiplier: (2 * options.lead()).div_ceil(window) as usize + 1,
            pending_output_limit: 256,
            protocol_rng_seed: Some(player as u64),
            clock: Some(Arc::new(now)),
            ..ProtocolConfig::default()
        };
        // Confirmation travels only with inputs, so a stalled peer must soon send them again.
        let resend = rate.time_of(1).clamp(Duration::from_millis(10), Duration::from_millis(100));
        let sync = SyncConfig {
            num_sync_packets: 1,
            sync_retry_interval: Duration::from_millis(50),
            sync_timeout: None,
            running_retry_interval: resend * 3 / 2,
            keepalive_interval: resend * 3 / 2,
        };
        let start = || {
            let mut builder = SessionBuilder::<Bits>::new()
                .with_num_players(players)?
                .with_fps(rate.as_hz().ceil() as usize)?
                .with_input_delay(options.delay() as usize)?
                .with_max_prediction_window(window as usize)
                .with_desync_detection_mode(DesyncDetection::Off)
                .with_disconnect_notify_delay(NEVER)
                .with_disconnect_timeout(NEVER)
                .with_protocol_config(protocol)
                .with_sync_config(sync)
                .add_local_player(player)?;
            for other in (0..players).filter(|other| *other != player) {
                builder = builder.add_remote_player(other, other)?;
            }
            builder.start_p2p_session(mailbox.clone())
        };
        let session = start().map_err(failed)?;
        Ok(Self { session, player: PlayerHandle::new(player), mailbox, nanos, has_polled: false })
    }

    pub(super) fn begin_frame(&mut self, now: Duration) {
        self.nanos.store(now.as_nanos() as u64, Ordering::Relaxed);
        self.has_polled = false;
    }

    /// Reads the mail and answers it, unless [`advance`](Self::advance) has done so in this frame.
    pub(super) fn end_frame(&mut self) {
        if !self.has_polled {
            self.session.poll_remote_clients();
        }
        self.session.events().for_each(drop);
    }

    /// Whether it has found its peers, and none of them has made it give up.
    pub(super) fn is_running(&self) -> bool {
        self.session.current_state() == SessionState::Running
    }

    /// Corrects the past, then runs a step if the peers are not too far behind. Returns the confirmed
    /// position. If no new step ran, the same `bit` must be given again.
    pub(super) fn advance(&mut self, bit: bool, mut obey: impl FnMut(Order) -> Result<()>) -> Result<u32> {
        self.has_polled = true;
        self.session.add_local_input(self.player, if bit { u8::MAX } else { 0 }).map_err(failed)?;
        for request in self.session.advance_frame().map_err(failed)? {
            match request {
                FortressRequest::SaveGameState { cell, frame } => drop(cell.save(frame, None, None)),
                FortressRequest::LoadGameState { frame, .. } => {
                    obey(Order::Rewind { position: frame.as_i32() as u32 })?;
                }
                FortressRequest::AdvanceFrame { inputs } => {
                    let bits =
                        std::array::from_fn(|player| inputs.get(player).is_some_and(|(bit, _)| *bit != 0));
                    obey(Order::Step { bits })?;
                }
            }
        }
        Ok(self.session.confirmed_frame().as_i32().saturating_add(1).max(0) as u32)
    }

    /// How many steps this peer runs ahead of the slowest, averaged over half a second.
    pub(super) fn steps_ahead(&self) -> i32 {
        self.session.frames_ahead()
    }

    pub(super) fn ping(&self) -> Duration {
        let peers =
            self.session.remote_player_handles_iter().flat_map(|peer| self.session.peer_metrics(peer));
        Duration::from_millis(peers.map(|peer| peer.ping_ms as u64).max().unwrap_or(0))
    }

    pub(super) fn deliver(&mut self, from: usize, messages: &[u8]) -> Result<(), Dropped> {
        let mut mail = self.mailbox.open();
        items(messages).try_for_each(|(bytes, _)| {
            mail.incoming.push((from, codec::decode_message(bytes).map_err(|_| Dropped::Damaged)?.0));
            Ok(())
        })
    }

    /// Hands over the messages for a player, in lists of at most `room` bytes.
    pub(super) fn collect(&mut self, to: usize, room: usize, mut send: impl FnMut(&[u8])) {
        let outgoing = &mut self.mailbox.open().outgoing[to];
        let mut rest = &outgoing[..];
        while let Some((_, end)) = items(rest).take_while(|(_, end)| *end <= room).last() {
            send(&rest[..end]);
            rest = &rest[end..];
        }
        outgoing.clear();
    }
}

fn failed(error: FortressError) -> Error {
    Error::new(ErrorKind::Disconnected, format!("the rollback engine cannot go on: {error}"))
}
