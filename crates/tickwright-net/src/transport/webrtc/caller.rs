//! The task that keeps a room open or calls its host, and passes signals between the server and the links.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::channel::mpsc;
use futures::{FutureExt, StreamExt, select_biased};
use futures_timer::Delay;
use matchbox_socket::{PeerId, PeerRequest, RtcIceServerConfig};
use tickwright::{Error, ErrorKind, Result};

use super::exchange::Exchange;
use super::link::{Handle, Link};
use super::server::{Event, Server};
use super::{Room, platform};
use crate::random::random;

pub(super) const HOST: usize = 0;
const RETRY: Duration = Duration::from_secs(1);
/// A host that was started in the same moment, or whose server has restarted, is about to open the room.
const JOIN_RETRIES: u32 = 2;
/// A host waits for this many before it tells of a server that has gone.
const QUIET_RETRIES: u32 = 8;
/// The server speaks every 10 seconds.
const SERVER_SILENCE: Duration = Duration::from_secs(30);
/// More than a room holds. Each has its own sockets and, on a desktop, a thread.
const MOST_LINKS: usize = 32;

pub(super) fn start(room: Room, is_host: bool, exchange: Exchange) {
    let mut caller = Caller { room, is_host, exchange: exchange.clone(), links: BTreeMap::new(), guests: 0 };
    let watched = exchange.clone();
    let work = async move {
        select_biased! {
            () = watched.closed().fuse() => Ok(()),
            outcome = async { if is_host { caller.host().await } else { caller.join().await } }.fuse() => outcome,
        }
    };
    platform::spawn(work, move |outcome| {
        if let Err(error) = outcome {
            exchange.set_failure(Some(error));
        }
    });
}

struct Caller {
    room: Room,
    is_host: bool,
    exchange: Exchange,
    links: BTreeMap<PeerId, Handle>,
    /// How many have called so far, which gives each its address.
    guests: usize,
}

impl Caller {
    async fn host(&mut self) -> Result<()> {
        let key = Some(random());
        let mut call = Ok(Server::call(&self.room, key).await?);
        let mut failures = 0;
        loop {
            match call {
                Ok((server, welcome)) => {
                    failures = 0;
                    self.exchange.set_failure(None);
                    self.attend(server, welcome.ice, None).await;
                }
                Err(error) if failures == QUIET_RETRIES => self.exchange.set_failure(Some(error)),
                Err(_) => failures += 1,
            }
            Delay::new(RETRY).await;
            call = Server::call(&self.room, key).await;
        }
    }

    async fn join(&mut self) -> Result<()> {
        let mut retries = 0..JOIN_RETRIES;
        loop {
            match Server::call(&self.room, None).await {
                Ok((server, welcome)) => {
                    self.attend(server, welcome.ice, Some(welcome.host)).await;
                    return Ok(());
                }
                Err(error) if error.kind() == ErrorKind::Disconnected && retries.next().is_some() => {
                    Delay::new(RETRY).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Returns when the server has gone or, for a guest, is of no more use. Links that are made live on without it.
    async fn attend(&mut self, mut server: Server, mut ice: RtcIceServerConfig, host: Option<PeerId>) {
        let (outbox, mut requests) = mpsc::unbounded();
        if let Some(host) = host {
            self.link(host, HOST, &ice, &outbox);
        }
        // A guest's requests end with its only link, and it then gives up its place in the room.
        let outbox = self.is_host.then_some(outbox);
        let mut silence = Delay::new(SERVER_SILENCE);
        loop {
            let event = select_biased! {
                request = requests.next() => {
                    let Some(request) = request else { break };
                    server.send(&request).await;
                    continue;
                }
                event = server.next().fuse() => event,
                () = (&mut silence).fuse() => None,
            };
            silence.reset(SERVER_SILENCE);
            match (event, &outbox) {
                (None | Some(Event::Refused(_)), _) => break,
                (Some(Event::KeepAlive), _) => server.send(&PeerRequest::KeepAlive).await,
                (Some(Event::Ice(fresh)), _) => ice = fresh.into(),
                (Some(Event::NewPeer(guest)), Some(outbox)) => {
                    self.guests += 1;
                    self.link(guest, self.guests, &ice, outbox);
                }
                (Some(Event::PeerLeft(peer)), _) => {
                    if let Some(link) = self.links.get_mut(&peer) {
                        link.cut_off();
                    }
                }
                (Some(Event::Signal { sender, data }), _) => {
                    if let Some(link) = self.links.get_mut(&sender) {
                        link.signal(data);
                    }
                }
                _ => {}
            }
        }
        for link in self.links.values_mut() {
            link.cut_off();
        }
    }

    fn link(
        &mut self,
        peer: PeerId,
        address: usize,
        ice: &RtcIceServerConfig,
        outbox: &mpsc::UnboundedSender<PeerRequest>,
    ) {
        self.links.retain(|_, link| !link.has_ended());
        if self.links.len() >= MOST_LINKS {
            return;
        }
        let (exchange, is_host) = (self.exchange.clone(), self.is_host);
        let link = Link { peer, address, is_host, ice: ice.clone(), exchange: exchange.clone() };
        let (handle, work) = link.open(outbox.clone());
        self.links.insert(peer, handle);
        platform::spawn(work, move |outcome| match (exchange.disconnect(address), outcome) {
            (_, Err(error)) if !is_host => exchange.set_failure(Some(error)),
            // The session tells of a guest who was in it.
            (false, Err(error)) => {
                exchange.warn(Error::new(error.kind(), format!("a guest could not join: {error}")))
            }
            _ => {}
        });
    }
}
