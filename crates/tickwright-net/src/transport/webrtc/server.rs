//! A connection to the room server, in the messages that `docs/reference/rooms.md` specifies.

use std::time::Duration;

use futures::future::{Either, select};
use futures_timer::Delay;
use matchbox_socket::{PeerId, PeerRequest, PeerSignal, RtcIceServerConfig};
use serde::Deserialize;
use tickwright::{Error, ErrorKind, Result};

use super::Room;
use super::platform::Socket;

const VERSION: &str = "v1";
const WELCOME_WAIT: Duration = Duration::from_secs(5);
/// The server's limit, and room for what it wraps a message in.
const LONGEST_MESSAGE: usize = 17 << 10;

#[derive(Deserialize)]
pub(super) enum Event {
    IdAssigned(PeerId),
    Welcome { host: PeerId, ice: Ice },
    Ice(Ice),
    Refused(String),
    KeepAlive,
    NewPeer(PeerId),
    PeerLeft(PeerId),
    Signal { sender: PeerId, data: PeerSignal },
}

#[derive(Deserialize)]
pub(super) struct Ice {
    urls: Vec<String>,
    user: String,
    password: String,
}

impl From<Ice> for RtcIceServerConfig {
    fn from(Ice { urls, user, password }: Ice) -> Self {
        Self { urls, username: Some(user), credential: Some(password) }
    }
}

/// What a caller wants of a room. A host's key lets it come back to its own.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Host {
        key: u64,
    },
    /// To host it in place of one who has gone, or does not answer the server.
    Succeed {
        key: u64,
    },
    Join,
}

pub(super) struct Welcome {
    pub(super) id: Option<PeerId>,
    pub(super) host: PeerId,
    pub(super) ice: RtcIceServerConfig,
}

pub(super) struct Server(Socket);

impl Server {
    pub(super) async fn call(room: &Room, request: Request) -> Result<(Self, Welcome)> {
        let (url, symbols) = (&room.server, room.code.symbols());
        let request = match request {
            Request::Host { key } => format!("host.{symbols}.{key:x}"),
            Request::Succeed { key } => format!("succeed.{symbols}.{key:x}"),
            Request::Join => format!("join.{symbols}"),
        };
        let unreachable = |cause: &str| {
            Error::new(ErrorKind::Io, format!("cannot reach the room server at {url}: {cause}"))
        };
        let call = Box::pin(async {
            let socket = Socket::connect(&format!("{url}/{VERSION}.{request}"), LONGEST_MESSAGE).await;
            let mut server = Self(socket.map_err(|cause| unreachable(&cause))?);
            let mut id = None;
            loop {
                match server.next().await.ok_or_else(|| unreachable("it has hung up"))? {
                    Event::IdAssigned(assigned) => id = Some(assigned),
                    Event::Welcome { host, ice } => {
                        return Ok((server, Welcome { id, host, ice: ice.into() }));
                    }
                    Event::Refused(reason) => return Err(refusal(room, &reason)),
                    _ => {}
                }
            }
        });
        match select(Delay::new(WELCOME_WAIT), call).await {
            Either::Left(_) => Err(unreachable("no tickwright-rooms has answered there")),
            Either::Right((outcome, _)) => outcome,
        }
    }

    /// `None` once the connection has ended. What is not understood is passed over: a later server may say more.
    pub(super) async fn next(&mut self) -> Option<Event> {
        loop {
            if let Ok(event) = serde_json::from_str(&self.0.next().await?) {
                return Some(event);
            }
        }
    }

    /// A failure shows in `next`.
    pub(super) async fn send(&mut self, request: &PeerRequest) {
        self.0.send(serde_json::to_string(request).expect("every request is JSON")).await;
    }
}

fn refusal(room: &Room, reason: &str) -> Error {
    let (kind, message) = match reason {
        "NoRoom" => (
            ErrorKind::Disconnected,
            format!("there is no {room}: check the code, and that its host is still there"),
        ),
        "RoomFull" => (ErrorKind::TooLarge, format!("{room} is full")),
        "CodeTaken" => (ErrorKind::Invalid, format!("{room} already has a host")),
        "ServerFull" => (ErrorKind::TooLarge, "the room server has no free room".into()),
        "OtherVersion" => {
            (ErrorKind::WrongVersion, "the room server is of another version than this game".into())
        }
        _ => (ErrorKind::Io, "the room server has refused this game".into()),
    };
    Error::new(kind, message)
}
