//! All that the game's frames and the background's tasks share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::FutureExt;
use futures::channel::{mpsc, oneshot};
use futures::future::Shared;
use matchbox_socket::{Packet, PeerId};
use tickwright::Error;

use crate::MAX_PACKET_BYTES;

/// Of each peer, so that one who floods a host crowds out nobody else.
const WAITING_PACKETS: usize = 256;
/// A peer that has missed this many heartbeats is not worth calling on the same link.
const DOUBTFUL_SILENCE: u32 = 3;

struct Line {
    peer: PeerId,
    sender: mpsc::UnboundedSender<(PeerId, Packet)>,
    waiting: usize,
    /// In heartbeats.
    silence: u32,
}

#[derive(Default)]
struct State {
    lines: BTreeMap<usize, Line>,
    inbox: VecDeque<(usize, Vec<u8>)>,
    last_address: usize,
    /// The highest address that has had a line.
    last_connected: Option<usize>,
    /// Whether the server has this machine as the room's host.
    is_room_held: bool,
    /// What the server calls this machine as a guest. One that becomes the host must not answer its own call.
    own_id: Option<PeerId>,
    failure: Option<Error>,
    warning: Option<Error>,
}

#[derive(Clone)]
pub(super) struct Exchange {
    state: Arc<Mutex<State>>,
    closed: Shared<oneshot::Receiver<()>>,
}

impl Exchange {
    /// It closes when the sender is dropped. New addresses follow `last_address`.
    pub(super) fn open(last_address: usize) -> (Self, oneshot::Sender<()>) {
        let (open, closed) = oneshot::channel();
        let state = Arc::new(Mutex::new(State { last_address, ..State::default() }));
        (Self { state, closed: closed.shared() }, open)
    }

    pub(super) async fn closed(&self) {
        self.closed.clone().await.ok();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn new_address(&self) -> usize {
        let mut state = self.state();
        state.last_address += 1;
        state.last_address
    }

    pub(super) fn is_room_held(&self) -> bool {
        self.state().is_room_held
    }

    pub(super) fn set_room_held(&self, is_held: bool) {
        self.state().is_room_held = is_held;
    }

    pub(super) fn own_id(&self) -> Option<PeerId> {
        self.state().own_id
    }

    pub(super) fn set_own_id(&self, id: Option<PeerId>) {
        self.state().own_id = id;
    }

    pub(super) fn connect(
        &self,
        address: usize,
        peer: PeerId,
        sender: mpsc::UnboundedSender<(PeerId, Packet)>,
    ) {
        let mut state = self.state();
        state.last_connected = state.last_connected.max(Some(address));
        state.lines.insert(address, Line { peer, sender, waiting: 0, silence: 0 });
    }

    /// Returns whether it was connected.
    pub(super) fn disconnect(&self, address: usize) -> bool {
        self.state().lines.remove(&address).is_some()
    }

    pub(super) fn has_peers(&self) -> bool {
        !self.state().lines.is_empty()
    }

    pub(super) fn is_connected(&self, address: usize) -> bool {
        self.state().lines.contains_key(&address)
    }

    /// For the newest address.
    pub(super) fn has_been_connected(&self, address: usize) -> bool {
        self.state().last_connected >= Some(address)
    }

    pub(super) fn hears(&self, address: usize) -> bool {
        self.state().lines.get(&address).is_some_and(|line| line.silence < DOUBTFUL_SILENCE)
    }

    pub(super) fn send(&self, to: usize, packet: &[u8]) {
        if let Some(line) = self.state().lines.get(&to) {
            line.sender.unbounded_send((line.peer, Packet::copy_from_slice(packet))).ok();
        }
    }

    /// Tells a peer that this one is still there, and returns for how many heartbeats it has been silent.
    pub(super) fn beat(&self, address: usize) -> u32 {
        self.send(address, &[]);
        self.state().lines.get_mut(&address).map_or(0, |line| {
            line.silence += 1;
            line.silence
        })
    }

    pub(super) fn deliver(&self, from: usize, packet: &[u8]) {
        let State { lines, inbox, .. } = &mut *self.state();
        let Some(line) = lines.get_mut(&from) else { return };
        line.silence = 0;
        if !packet.is_empty() && line.waiting < WAITING_PACKETS {
            line.waiting += 1;
            // One byte too many is enough for the session to count it as oversized.
            inbox.push_back((from, packet[..packet.len().min(MAX_PACKET_BYTES + 1)].to_vec()));
        }
    }

    pub(super) fn receive(&self, packet: &mut Vec<u8>) -> Option<usize> {
        let mut state = self.state();
        let (from, bytes) = state.inbox.pop_front()?;
        state.lines.entry(from).and_modify(|line| line.waiting = line.waiting.saturating_sub(1));
        packet.extend(bytes);
        Some(from)
    }

    /// Nothing has failed for as long as a peer is connected.
    pub(super) fn failure(&self) -> Option<Error> {
        let state = self.state();
        state.failure.clone().filter(|_| state.lines.is_empty())
    }

    pub(super) fn set_failure(&self, failure: Option<Error>) {
        self.state().failure = failure;
    }

    pub(super) fn warn(&self, warning: Error) {
        self.state().warning = Some(warning);
    }

    pub(super) fn take_warning(&self) -> Option<Error> {
        self.state().warning.take()
    }
}
