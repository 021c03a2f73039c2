//! One caller's stay, from its request for a room to its last message.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use axum::extract::ws::{Message, WebSocket};
use futures::StreamExt;
use futures::stream::SplitStream;
use matchbox_protocol::{JsonPeerRequest, PeerId};
use matchbox_signaling::{NoCallbacks, SignalingState, SignalingTopology, WsStateMeta};
use serde::Serialize;
use tokio::time::{interval_at, timeout};

use crate::limits;
use crate::rooms::{Member, Refusal, Rooms};

const VERSION: &str = "v1";
const LONGEST_NAME: usize = 32;
/// A connection that is closed with bytes unread is reset, and the refusal may be lost with it.
const LINGER: Duration = Duration::from_secs(1);

/// The STUN and TURN servers that the players are told of.
#[derive(Serialize)]
pub(crate) struct Ice {
    pub(crate) urls: Vec<String>,
    pub(crate) user: String,
    pub(crate) password: String,
}

/// What is said besides matchbox's own events.
#[derive(Serialize)]
enum Event<'a> {
    Welcome {
        host: PeerId,
        ice: &'a Ice,
    },
    Refused(Refusal),
    /// It is answered. A hidden tab's timers are too slow to send one unasked.
    KeepAlive,
}

#[derive(Clone)]
pub(crate) struct Server(Arc<(Mutex<Rooms>, Ice)>);

impl SignalingState for Server {}

impl Server {
    pub(crate) fn new(ice: Ice) -> Self {
        Self(Arc::new((Mutex::default(), ice)))
    }

    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the room's code.
    fn admit<'a>(&self, path: &'a str, member: &Member) -> Result<&'a str, Refusal> {
        let is_name = |name: &str| {
            (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let (code, host) = match path.splitn(5, '.').collect::<Vec<_>>()[..] {
            [VERSION, "host", code, key] if is_name(code) && is_name(key) => {
                (code, self.rooms().open(code, key, member)?)
            }
            [VERSION, "join", code] => (code, self.rooms().join(code, member)?),
            [VERSION, ..] => return Err(Refusal::Malformed),
            _ => return Err(Refusal::OtherVersion),
        };
        member.tell(Event::Welcome { host, ice: &self.0.1 });
        Ok(code)
    }

    async fn attend(
        &self,
        code: &str,
        member: &Member,
        heard: &mut SplitStream<WebSocket>,
    ) -> Result<(), Refusal> {
        let mut beat = interval_at((Instant::now() + limits::KEEP_ALIVE).into(), limits::KEEP_ALIVE);
        let mut messages = limits::MESSAGES;
        loop {
            let message = tokio::select! {
                message = heard.next() => message,
                () = member.sender.closed() => None,
                _ = beat.tick() => {
                    member.tell(Event::KeepAlive);
                    continue;
                }
            };
            let text = match message {
                None | Some(Err(_) | Ok(Message::Close(_))) => return Ok(()),
                _ if !messages.spend(1, Instant::now()) => return Err(Refusal::TooFast),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                Some(Ok(Message::Binary(_))) => return Err(Refusal::Malformed),
                Some(Ok(Message::Text(text))) if text.len() > limits::MESSAGE_BYTES => {
                    return Err(Refusal::TooLarge);
                }
                Some(Ok(Message::Text(text))) => text,
            };
            if let JsonPeerRequest::Signal { receiver, data } =
                text.parse().map_err(|_| Refusal::Malformed)?
            {
                self.rooms().pass_on(code, member.id, receiver, data);
            }
        }
    }
}

/// A host with its guests around it.
pub(crate) struct Star;

#[async_trait]
impl SignalingTopology<NoCallbacks, Server> for Star {
    async fn state_machine(visit: WsStateMeta<NoCallbacks, Server>) {
        let WsStateMeta { room: path, peer_id: id, sender, mut receiver, state: server, .. } = visit;
        let member = Member { id, sender };
        let stay = async {
            let code = server.admit(&path, &member)?;
            let outcome = server.attend(code, &member, &mut receiver).await;
            server.rooms().leave(code, id);
            outcome
        };
        if let Err(refusal) = stay.await {
            member.tell(Event::Refused(refusal));
            member.sender.send(Ok(Message::Close(None))).ok();
            timeout(LINGER, async { while let Some(Ok(_)) = receiver.next().await {} }).await.ok();
        }
    }
}
