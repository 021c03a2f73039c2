//! A browser: tasks run between the page's events. A panic there cannot be caught, so `guard.js` keeps from matchbox
//! all that it would panic on.

use std::future::poll_fn;

use futures::{FutureExt, SinkExt, StreamExt, select_biased};
use matchbox_socket::{MessageLoopFuture, RtcIceServerConfig};
use tickwright::{Error, ErrorKind, Result};
use wasm_bindgen::prelude::*;
use ws_stream_wasm::{WsErr, WsMessage, WsMeta, WsStream};

#[wasm_bindgen(module = "/src/transport/webrtc/guard.js")]
extern "C" {
    type Guard;
    #[wasm_bindgen(constructor, catch)]
    fn new(urls: Vec<String>, user: Option<&str>, password: Option<&str>) -> Result<Guard, JsValue>;
    #[wasm_bindgen(method)]
    fn enter(this: &Guard);
    #[wasm_bindgen(method)]
    fn leave(this: &Guard);
    #[wasm_bindgen(method, catch)]
    async fn failure(this: &Guard) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Guard);
}

/// Runs `work` in the background, and gives its outcome to `done`.
pub(super) fn spawn(
    work: impl Future<Output = Result<()>> + 'static,
    done: impl FnOnce(Result<()>) + 'static,
) {
    wasm_bindgen_futures::spawn_local(work.map(done));
}

/// Matchbox leaves its connection open, with handlers that panic once their task has gone.
struct Closing(Guard);

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Runs matchbox until it ends, and returns any failure.
pub(super) async fn drive(mut matchbox: MessageLoopFuture, ice: &RtcIceServerConfig) -> Option<Error> {
    let guarded = async {
        let guard =
            Closing(Guard::new(ice.urls.clone(), ice.username.as_deref(), ice.credential.as_deref())?);
        let run = poll_fn(|task| {
            guard.0.enter();
            let progress = matchbox.poll_unpin(task);
            guard.0.leave();
            progress
        });
        select_biased! {
            failure = guard.0.failure().fuse() => failure,
            outcome = run.fuse() => outcome.map_err(|error| error.to_string().into()),
        }
    };
    let cause = guarded.await.err()?.as_string().unwrap_or_default();
    Some(Error::new(ErrorKind::Io, format!("WebRTC has failed: {cause}")))
}

/// A page cannot wait.
pub(super) fn wait_for_last_packets() {}

pub(super) struct Socket {
    stream: WsStream,
    longest: usize,
}

impl Socket {
    /// A message of more than `longest` bytes ends the connection.
    pub(super) async fn connect(url: &str, longest: usize) -> Result<Self, String> {
        let (_, stream) = WsMeta::connect(url, None).await.map_err(|error| match error {
            // Such as a ws:// server for an https:// page.
            WsErr::Unknown(refusal) => refusal,
            // A browser keeps the cause from the page.
            _ => "it is down, busy, or not at that address".into(),
        })?;
        Ok(Self { stream, longest })
    }

    pub(super) async fn next(&mut self) -> Option<String> {
        loop {
            if let WsMessage::Text(text) = self.stream.next().await? {
                return (text.len() <= self.longest).then_some(text);
            }
        }
    }

    pub(super) async fn send(&mut self, text: String) {
        self.stream.send(WsMessage::Text(text)).await.ok();
    }
}
