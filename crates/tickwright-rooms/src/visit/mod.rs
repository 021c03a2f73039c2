//! One caller's stay, from its request for a room to its last message.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use matchbox_protocol::JsonPeerRequest;
use tokio::io::{self, AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, interval, interval_at, sleep_until, timeout};
use tokio_tungstenite::tungstenite::handshake::server::Request;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, accept_hdr_async_with_config};

use crate::ice::IceServers;
use crate::limits;
use crate::rooms::{Event, Outbox, Refusal, Rooms};

const VERSION: &str = "v1";
const LONGEST_NAME: usize = 32;
const READ_BUFFER_BYTES: usize = 4096;
/// A connection that is closed with bytes unread is reset, and the refusal may be lost with it.
const LINGER: Duration = Duration::from_secs(1);

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin {}

impl<S: AsyncRead + AsyncWrite + Unpin> Stream for S {}

/// How a stay has ended.
#[derive(Clone, Copy)]
enum End {
    Goodbye,
    /// The connection has broken, or its page was closed, reloaded or frozen.
    Lost,
    Refused(Refusal),
}

#[derive(Clone)]
pub(crate) struct Server(Arc<Mutex<Rooms>>);

impl Server {
    /// It must be made inside the runtime.
    pub(crate) fn start(ice: IceServers) -> Self {
        let server = Self(Arc::new(Mutex::new(Rooms::new(ice))));
        let swept = server.clone();
        tokio::spawn(async move {
            let mut beat = interval(limits::KEEP_ALIVE);
            loop {
                beat.tick().await;
                swept.rooms().close_abandoned();
            }
        });
        server
    }

    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn visit(self, stream: impl Stream) {
        let Some((mut socket, path)) = accept(stream).await else { return };
        let (sender, mut events) = mpsc::unbounded_channel();
        let outbox = Outbox(sender);
        let end = match self.admit(&path, &outbox).await {
            Ok(code) => {
                let end = self.attend(code, &outbox, &mut events, &mut socket).await;
                self.rooms().leave(code, &outbox, !matches!(end, End::Lost));
                end
            }
            Err(refusal) => End::Refused(refusal),
        };
        timeout(LINGER, hang_up(socket, end)).await.ok();
    }

    /// Returns the room's code.
    async fn admit<'a>(&self, path: &'a str, caller: &Outbox) -> Result<&'a str, Refusal> {
        let is_name = |name: &str| {
            (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        match path.splitn(5, '.').collect::<Vec<_>>()[..] {
            [VERSION, "host", code, key] if is_name(code) && is_name(key) => {
                self.rooms().open(code, key, caller).map(|()| code)
            }
            [VERSION, "succeed", code, key] if is_name(code) && is_name(key) => {
                let deadline = self.rooms().ask_host(code);
                if let Some(deadline) = deadline {
                    sleep_until(deadline).await;
                }
                self.rooms().succeed(code, key, caller).map(|()| code)
            }
            [VERSION, "join", code] => self.rooms().join(code, caller).map(|()| code),
            [VERSION, ..] => Err(Refusal::Malformed),
            _ => Err(Refusal::OtherVersion),
        }
    }

    async fn attend(
        &self,
        code: &str,
        outbox: &Outbox,
        events: &mut mpsc::UnboundedReceiver<String>,
        socket: &mut WebSocketStream<impl Stream>,
    ) -> End {
        let mut beat = interval_at(Instant::now() + limits::KEEP_ALIVE, limits::KEEP_ALIVE);
        let mut messages = limits::MESSAGES;
        loop {
            let message = tokio::select! {
                biased;
                Some(event) = events.recv() => match socket.send(Message::text(event)).await {
                    Ok(()) => continue,
                    Err(_) => return End::Lost,
                },
                _ = beat.tick() => {
                    outbox.tell(Event::KeepAlive);
                    continue;
                }
                message = socket.next() => message,
            };
            let text = match message {
                Some(Err(Error::Capacity(_))) => return End::Refused(Refusal::TooLarge),
                Some(Ok(Message::Close(Some(frame)))) if frame.code == CloseCode::Normal => {
                    return End::Goodbye;
                }
                None | Some(Err(_) | Ok(Message::Close(_))) => return End::Lost,
                _ if !messages.spend(1, Instant::now().into()) => return End::Refused(Refusal::TooFast),
                Some(Ok(Message::Text(text))) => text,
                Some(Ok(Message::Binary(_))) => return End::Refused(Refusal::Malformed),
                Some(Ok(_)) => continue,
            };
            match text.parse() {
                Ok(JsonPeerRequest::Signal { receiver, data }) => {
                    self.rooms().pass_on(code, outbox, receiver, data)
                }
                Ok(JsonPeerRequest::KeepAlive) => self.rooms().note_answer(code, outbox),
                Err(_) => return End::Refused(Refusal::Malformed),
            }
        }
    }
}

/// Returns the socket, and the path that was asked for.
async fn accept<S: Stream>(stream: S) -> Option<(WebSocketStream<S>, String)> {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(limits::MESSAGE_BYTES))
        .max_message_size(Some(limits::MESSAGE_BYTES));
    let mut path = String::new();
    let note_path = |request: &Request, response| {
        path = request.uri().path().trim_start_matches('/').into();
        Ok(response)
    };
    let socket =
        timeout(limits::HANDSHAKE, accept_hdr_async_with_config(stream, note_path, Some(config))).await;
    Some((socket.ok()?.ok()?, path))
}

async fn hang_up(mut socket: WebSocketStream<impl Stream>, end: End) {
    if let End::Refused(refusal) = end {
        let text = serde_json::to_string(&Event::Refused(refusal)).expect("every event is JSON");
        socket.send(Message::text(text)).await.ok();
    }
    socket.close(None).await.ok();
    if matches!(end, End::Refused(_)) {
        io::copy(socket.get_mut(), &mut io::sink()).await.ok();
    }
}

#[cfg(test)]
mod tests;
