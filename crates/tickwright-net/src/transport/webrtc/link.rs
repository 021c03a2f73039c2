//! The connection to one peer. Each has a matchbox socket of its own, so that a failure in one ends no other.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::channel::{mpsc, oneshot};
use futures::{FutureExt, StreamExt, future, select_biased};
use futures_timer::Delay;
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    PeerEvent, PeerId, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig, SignalingError, Signaller,
    SignallerBuilder, WebRtcSocket,
};
use tickwright::{Error, ErrorKind, Result};

use super::exchange::Exchange;
use super::platform;

/// Matchbox would try for ever. The host gives up first, or it would only see its guest leave.
const HOSTS_PATIENCE: Duration = Duration::from_secs(10);
const GUESTS_PATIENCE: Duration = Duration::from_secs(12);
/// Longer than the server keeps a room without its host.
const HOST_AWAY: Duration = Duration::from_secs(240);
const HEARTBEAT: Duration = Duration::from_secs(1);
/// In heartbeats. A browser never closes a link whose peer has vanished.
const LONGEST_SILENCE: u32 = 30;
/// For the last packets to get out.
const LINGER: Duration = Duration::from_millis(200);
/// A handshake takes two, and one for each of the peer's addresses.
const MOST_SIGNALS: usize = 128;

pub(super) struct Link {
    pub(super) peer: PeerId,
    pub(super) address: usize,
    pub(super) is_host: bool,
    pub(super) ice: RtcIceServerConfig,
    pub(super) exchange: Exchange,
}

/// Brings a link what the server says of its peer.
pub(super) struct Handle {
    peer: PeerId,
    events: mpsc::UnboundedSender<PeerEvent>,
    signals: usize,
    reachable: Option<oneshot::Sender<()>>,
    /// It is dropped at the first signal.
    unheard: Option<oneshot::Sender<()>>,
}

impl Handle {
    pub(super) fn signal(&mut self, data: PeerSignal) {
        self.unheard = None;
        if self.signals < MOST_SIGNALS {
            self.signals += 1;
            self.events.unbounded_send(PeerEvent::Signal { sender: self.peer, data }).ok();
        }
    }

    /// No more signals will come, which ends a handshake but not a link that is made.
    pub(super) fn cut_off(&mut self) {
        self.reachable = None;
    }

    pub(super) fn has_ended(&self) -> bool {
        self.events.is_closed()
    }
}

impl Link {
    /// The work ends well only when the exchange closes.
    pub(super) fn open(
        self,
        requests: mpsc::UnboundedSender<PeerRequest>,
    ) -> (Handle, impl Future<Output = Result<()>>) {
        let ((sender, events), (reachable, cut_off)) = (mpsc::unbounded(), oneshot::channel());
        if self.is_host {
            sender.unbounded_send(PeerEvent::NewPeer(self.peer)).ok();
        }
        let (unheard, first_signal) = oneshot::channel();
        let handle = Handle {
            peer: self.peer,
            events: sender,
            signals: 0,
            reachable: Some(reachable),
            unheard: Some(unheard),
        };
        let work = async move {
            let (socket, matchbox) = WebRtcSocket::builder("")
                .ice_server(self.ice.clone())
                .add_unreliable_channel()
                .signaling_keep_alive_interval(None)
                .signaller_builder(Arc::new(Once(Mutex::new(Some(Signals { events, requests })))))
                .build();
            select_biased! {
                () = self.exchange.closed().then(|()| Delay::new(LINGER)).fuse() => Ok(()),
                failure = platform::drive(matchbox, &self.ice).fuse() => Err(failure.unwrap_or_else(|| self.lost())),
                failure = self.carry(socket, first_signal, cut_off).fuse() => Err(failure),
            }
        };
        (handle, work)
    }

    async fn carry(
        &self,
        mut socket: WebRtcSocket,
        first_signal: oneshot::Receiver<()>,
        cut_off: oneshot::Receiver<()>,
    ) -> Error {
        let (sender, mut packets) = socket.take_channel(0).expect("it was built with one").split();
        let mut changes = socket.fuse();
        select_biased! {
            change = changes.next() => if change != Some((self.peer, PeerState::Connected)) {
                return self.lost();
            },
            _ = cut_off.fuse() => {
                return disconnected(format!("{} or the room server went away while connecting", self.other()));
            }
            failure = self.give_up(first_signal).fuse() => return failure,
        }
        self.exchange.connect(self.address, self.peer, sender);
        let mut heartbeat = Delay::new(HEARTBEAT);
        loop {
            select_biased! {
                packet = packets.next() => match packet {
                    Some((_, packet)) => self.exchange.deliver(self.address, &packet),
                    None => return self.lost(),
                },
                _ = changes.next() => return self.lost(),
                () = (&mut heartbeat).fuse() => {
                    heartbeat.reset(HEARTBEAT);
                    if self.exchange.beat(self.address) > LONGEST_SILENCE {
                        return self.lost();
                    }
                }
            }
        }
    }

    /// A guest's patience begins with the host's offer, since the host may be away.
    async fn give_up(&self, first_signal: oneshot::Receiver<()>) -> Error {
        if self.is_host {
            Delay::new(HOSTS_PATIENCE).await;
            return self.no_path();
        }
        select_biased! {
            _ = first_signal.fuse() => Delay::new(GUESTS_PATIENCE).await,
            () = Delay::new(HOST_AWAY).fuse() => return disconnected("the room's host has not come back".into()),
        }
        self.no_path()
    }

    fn other(&self) -> &'static str {
        if self.is_host { "the guest" } else { "the host" }
    }

    fn lost(&self) -> Error {
        disconnected(format!("the connection to {} has closed", self.other()))
    }

    fn no_path(&self) -> Error {
        let advice = if self.ice.urls.iter().any(|url| url.starts_with("turn")) {
            "check the room server's TURN server and its secret"
        } else {
            "between these networks the room server must name a TURN server"
        };
        disconnected(format!("there is no path to {}: {advice}", self.other()))
    }
}

fn disconnected(message: String) -> Error {
    Error::new(ErrorKind::Disconnected, message)
}

/// Stands in for matchbox's own connection to a server. It never ends: matchbox panics if one does in mid-handshake.
#[derive(Debug)]
struct Signals {
    events: mpsc::UnboundedReceiver<PeerEvent>,
    requests: mpsc::UnboundedSender<PeerRequest>,
}

#[cfg_attr(not(target_arch = "wasm32"), async_trait)]
#[cfg_attr(target_arch = "wasm32", async_trait(?Send))]
impl Signaller for Signals {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        self.requests.unbounded_send(request).ok();
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        match self.events.next().await {
            Some(event) => Ok(event),
            None => future::pending().await,
        }
    }
}

#[derive(Debug)]
struct Once(Mutex<Option<Signals>>);

#[cfg_attr(not(target_arch = "wasm32"), async_trait)]
#[cfg_attr(target_arch = "wasm32", async_trait(?Send))]
impl SignallerBuilder for Once {
    async fn new_signaller(&self, _: Option<u16>, _: String) -> Result<Box<dyn Signaller>, SignalingError> {
        let signals = self.0.lock().ok().and_then(|mut signals| signals.take());
        Ok(Box::new(signals.expect("matchbox asks once")))
    }
}
