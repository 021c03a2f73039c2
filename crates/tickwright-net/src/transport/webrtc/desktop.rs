//! A desktop: each task has a thread, and a panic in matchbox ends only its task.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use async_tungstenite::WebSocketStream;
use async_tungstenite::smol::{ConnectStream, connect_async_with_config};
use async_tungstenite::tungstenite::Message;
use async_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use async_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use futures::{FutureExt, StreamExt};
use matchbox_socket::{MessageLoopFuture, RtcIceServerConfig};
use tickwright::{Error, ErrorKind, Result};

/// Runs `work` in the background, and gives its outcome to `done`.
pub(super) fn spawn(
    work: impl Future<Output = Result<()>> + Send + 'static,
    done: impl FnOnce(Result<()>) + Send + 'static,
) {
    // A thread that cannot start must leave `done` here.
    let (hand_over, handed) = mpsc::channel::<Box<dyn FnOnce(Result<()>) + Send>>();
    let thread = thread::Builder::new().name("tickwright-webrtc".into()).spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| futures::executor::block_on(work)));
        handed.recv().map(|done| done(outcome.unwrap_or_else(|panic| Err(explain(panic.downcast_ref())))))
    });
    match thread {
        Ok(_) => _ = hand_over.send(Box::new(done)),
        Err(error) => done(Err(error.into())),
    }
}

fn explain(panic: Option<&String>) -> Error {
    let panic = panic
        .map_or("no reason is given", |text| text.split_once(" value: ").map_or(text, |(_, cause)| cause));
    // It may quote a peer.
    let cause: String = panic.chars().filter(|letter| !letter.is_control()).take(120).collect();
    Error::new(ErrorKind::Io, format!("WebRTC has failed: {cause}"))
}

/// Runs matchbox until it ends, and returns any failure.
pub(super) async fn drive(matchbox: MessageLoopFuture, _: &RtcIceServerConfig) -> Option<Error> {
    matchbox.await.err().map(|error| explain(Some(&error.to_string())))
}

pub(super) fn wait_for_last_packets() {
    thread::sleep(Duration::from_millis(100));
}

pub(super) struct Socket(WebSocketStream<ConnectStream>);

impl Socket {
    /// A message of more than `longest` bytes ends the connection.
    pub(super) async fn connect(url: &str, longest: usize) -> Result<Self, String> {
        let limits = WebSocketConfig::default().max_message_size(Some(longest)).max_frame_size(Some(longest));
        let connected = connect_async_with_config(url, Some(limits)).await;
        connected.map(|(stream, _)| Self(stream)).map_err(|error| error.to_string().replace("IO error: ", ""))
    }

    pub(super) async fn next(&mut self) -> Option<String> {
        loop {
            if let Message::Text(text) = self.0.next().await?.ok()? {
                return Some(text.as_str().into());
            }
        }
    }

    pub(super) async fn send(&mut self, text: String) {
        self.0.send(Message::text(text)).await.ok();
    }
}

/// The server then knows that this is no broken connection, and closes a host's room at once.
impl Drop for Socket {
    fn drop(&mut self) {
        self.0.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).now_or_never();
    }
}
