//! The task that keeps a room open or calls its host, and passes signals between the server and the links.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::channel::{mpsc, oneshot};
use futures::{FutureExt, StreamExt, select_biased};
use futures_timer::Delay;
use matchbox_socket::{PeerId, PeerRequest, RtcIceServerConfig};
use tickwright::{Error, ErrorKind, Result};

use super::exchange::Exchange;
use super::link::{Handle, Link};
use super::server::{Event, Request, Server};
use super::{Room, platform};
use crate::random::random;

const RETRY: Duration = Duration::from_secs(1);
/// A host that was started in the same moment, or whose server has restarted, is about to open the room.
const JOIN_RETRIES: u32 = 2;
const ELECTION_RETRY: Duration = Duration::from_millis(250);
const ELECTION_RETRIES: u32 = 24;
/// A host waits for this many before it tells of a server that has gone.
const QUIET_RETRIES: u32 = 8;
/// The server speaks every 10 seconds.
const SERVER_SILENCE: Duration = Duration::from_secs(30);
/// More than a room holds. Each has its own sockets and, on a desktop, a thread.
const MOST_LINKS: usize = 48;

#[derive(Clone, Copy)]
pub(super) enum Role {
    Host,
    /// It takes the room once that has no host.
    Successor,
    /// It calls the host, and gives it this address.
    Guest(usize),
    /// The same, while the room changes hosts.
    Voter(usize),
}

/// Dropping it ends the talk with the server. Links that are made live on.
pub(super) struct Task {
    _alive: oneshot::Sender<()>,
}

pub(super) fn start(room: &Room, role: Role, exchange: &Exchange) -> Task {
    let is_host = matches!(role, Role::Host | Role::Successor);
    let mut caller =
        Caller { room: room.clone(), is_host, exchange: exchange.clone(), links: BTreeMap::new() };
    let (watched, exchange) = (exchange.clone(), exchange.clone());
    let (alive, dropped) = oneshot::channel();
    let work = async move {
        select_biased! {
            () = watched.closed().fuse() => Ok(()),
            _ = dropped.fuse() => Ok(()),
            outcome = caller.act_as(role).fuse() => outcome,
        }
    };
    platform::spawn(work, move |outcome| {
        if let Err(error) = outcome {
            exchange.set_failure(Some(error));
        }
    });
    Task { _alive: alive }
}

struct Caller {
    room: Room,
    is_host: bool,
    exchange: Exchange,
    links: BTreeMap<PeerId, Handle>,
}

impl Caller {
    async fn act_as(&mut self, role: Role) -> Result<()> {
        match role {
            Role::Host | Role::Successor => self.host(matches!(role, Role::Successor)).await,
            Role::Guest(address) | Role::Voter(address) => {
                self.join(address, matches!(role, Role::Voter(_))).await
            }
        }
    }

    async fn host(&mut self, is_successor: bool) -> Result<()> {
        let key = random();
        let mut request = if is_successor { Request::Succeed { key } } else { Request::Host { key } };
        let mut failures = None;
        loop {
            match (Server::call(&self.room, request).await, failures) {
                (Ok((server, welcome)), _) => {
                    request = Request::Host { key };
                    failures = Some(0);
                    self.exchange.set_failure(None);
                    self.exchange.set_room_held(true);
                    self.attend(server, welcome.ice, None).await;
                    self.exchange.set_room_held(false);
                }
                (Err(error), None) if !is_successor => return Err(error),
                (Err(error), None | Some(QUIET_RETRIES)) => self.exchange.set_failure(Some(error)),
                (Err(_), Some(count)) => failures = Some(count + 1),
            }
            Delay::new(if failures.is_some() { RETRY } else { ELECTION_RETRY }).await;
        }
    }

    async fn join(&mut self, address: usize, is_voter: bool) -> Result<()> {
        let (mut retries, retry) =
            if is_voter { (0..ELECTION_RETRIES, ELECTION_RETRY) } else { (0..JOIN_RETRIES, RETRY) };
        loop {
            match Server::call(&self.room, Request::Join).await {
                Ok((server, welcome)) => {
                    self.exchange.set_own_id(welcome.id);
                    self.attend(server, welcome.ice, Some((welcome.host, address))).await;
                    // A voter may have found the former host on its way out.
                    if !is_voter || self.exchange.has_been_connected(address) || retries.next().is_none() {
                        return Ok(());
                    }
                }
                Err(error) if error.kind() == ErrorKind::Disconnected && retries.next().is_some() => {}
                Err(error) => return Err(error),
            }
            Delay::new(retry).await;
        }
    }

    /// Returns when the server has gone or, for a guest, is of no more use. Links that are made live on without it.
    async fn attend(
        &mut self,
        mut server: Server,
        mut ice: RtcIceServerConfig,
        host: Option<(PeerId, usize)>,
    ) {
        let (outbox, mut requests) = mpsc::unbounded();
        if let Some((host, address)) = host {
            self.link(host, address, &ice, &outbox);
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
                (Some(Event::NewPeer(guest)), Some(outbox)) if Some(guest) != self.exchange.own_id() => {
                    self.link(guest, self.exchange.new_address(), &ice, outbox);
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
            // A guest that has become the host has no more use for its former links.
            _ if !is_host && exchange.is_room_held() => {}
            (_, Err(error)) if !is_host => exchange.set_failure(Some(error)),
            // The session tells of a guest who was in it.
            (false, Err(error)) => {
                exchange.warn(Error::new(error.kind(), format!("a guest could not join: {error}")))
            }
            _ => {}
        });
    }
}
