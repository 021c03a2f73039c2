//! Limits on connections, which hold before any message is read: how many, how often, how many bytes and how idle.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv6Addr};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutStream;

use crate::limits::{self, Allowance};

/// Counts connections: each holds a clone for as long as it lasts.
#[derive(Clone, Default)]
struct Tally(Arc<()>);

impl Tally {
    fn count(&self) -> usize {
        Arc::strong_count(&self.0) - 1
    }
}

#[derive(Default)]
struct Callers {
    all: Tally,
    by_address: HashMap<IpAddr, (Tally, Allowance)>,
    swept_at: Option<Instant>,
}

impl Callers {
    fn admit(&mut self, caller: IpAddr, now: Instant) -> Option<[Tally; 2]> {
        if self.swept_at.is_none_or(|then| now - then > limits::KEEP_ALIVE) {
            self.swept_at = Some(now);
            self.by_address.retain(|_, (open, calls)| open.count() > 0 || !calls.is_whole(now));
        }
        if self.all.count() >= limits::CONNECTIONS {
            return None;
        }
        let household = match caller.to_canonical() {
            // A proxy on this machine calls for everyone, and has limits of its own.
            proxy if proxy.is_loopback() => return Some([self.all.clone(), Tally::default()]),
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let (open, calls) = self.by_address.entry(household).or_insert((Tally::default(), limits::CALLS));
        (open.count() < limits::CONNECTIONS_PER_ADDRESS && calls.spend(1, now))
            .then(|| [self.all.clone(), open.clone()])
    }
}

pub(crate) struct Gate {
    listener: TcpListener,
    callers: Callers,
}

impl Gate {
    pub(crate) fn new(listener: TcpListener) -> Self {
        Self { listener, callers: Callers::default() }
    }

    pub(crate) async fn accept(&mut self) -> Connection {
        loop {
            let Ok((stream, caller)) = self.listener.accept().await else {
                // The system may have run out of files, and asking again at once would not help.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let Some(counted) = self.callers.admit(caller.ip(), Instant::now()) else { continue };
            stream.set_nodelay(true).ok();
            let mut stream = TimeoutStream::new(stream);
            stream.set_read_timeout(Some(limits::SILENCE));
            stream.set_write_timeout(Some(limits::KEEP_ALIVE));
            return Connection { stream: Box::pin(stream), bytes: limits::BYTES, _counted: counted };
        }
    }
}

pub(crate) struct Connection {
    stream: Pin<Box<TimeoutStream<TcpStream>>>,
    /// Counted here, since a message of empty fragments never ends.
    bytes: Allowance,
    _counted: [Tally; 2],
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context, into: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = into.filled().len();
        ready!(self.stream.as_mut().poll_read(task, into))?;
        if self.bytes.spend(into.filled().len() - before, Instant::now()) {
            return Poll::Ready(Ok(()));
        }
        into.set_filled(before);
        Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream.as_mut().poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(task)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_household_has_64_connections_and_one_call_a_second_and_is_then_forgotten() {
        let (mut callers, start) = (Callers::default(), Instant::now());
        let mut call = |address: &str, seconds| {
            callers.admit(address.parse().unwrap(), start + Duration::from_secs(seconds))
        };
        let held: Vec<_> = (0..99).filter_map(|device| call(&format!("2001:db8::{device}"), 0)).collect();
        assert_eq!(held.len(), 64);
        assert!(call("2001:db8::1", 3).is_none());
        assert!(call("2001:db8:0:1::1", 3).is_some());
        drop(held);
        assert_eq!((0..9).filter(|_| call("2001:db8::1", 3).is_some()).count(), 3);

        assert_eq!((0..99).filter(|_| call("192.0.2.1", 3).is_some()).count(), 64);
        assert!(call("::ffff:192.0.2.1", 3).is_none());
        assert!(call("::ffff:192.0.2.2", 3).is_some());

        let proxied: Vec<_> = (0..9000).filter_map(|_| call("127.0.0.1", 99)).collect();
        assert_eq!((proxied.len(), callers.by_address.len()), (8192, 0));
    }
}
