//! Moves a save in chunks. The receiver asks for what it lacks, so the sender keeps no state for it.

use std::collections::VecDeque;
use std::time::Duration;

use tickwright::{Error, ErrorKind, Result};

use super::congestion::{Congestion, MOST_AT_ONCE};
use super::{Body, Chunk, Connections, Dropped, Fetch};
use crate::Transport;

/// The largest save that a match can start from, in bytes.
const MAX_SAVE_BYTES: usize = 8 << 20;
const CHUNK_BYTES: usize = 1152;

pub(crate) fn check_size(save: &[u8]) -> Result<()> {
    if save.len() > MAX_SAVE_BYTES {
        let (size, limit) = (save.len(), MAX_SAVE_BYTES >> 20);
        let message = format!("the world takes {size} bytes as a save, and a match can send {limit} MiB");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

/// Sends a peer the chunks of `save` that it asks for, and returns the highest index among them.
pub(crate) fn serve<T: Transport>(
    connections: &mut Connections<T>,
    peer: usize,
    save: &[u8],
    fetch: &Fetch<'_>,
) -> Option<u16> {
    let mut highest = None;
    for index in fetch.chunks.as_chunks().0.iter().take(MOST_AT_ONCE).map(|index| u16::from_le_bytes(*index))
    {
        // The first request is made before the length is known.
        let Some(bytes) = save.chunks(CHUNK_BYTES).nth(index.into()) else { continue };
        let chunk = Chunk { save: fetch.save, stamp: fetch.stamp, index, total: save.len() as u32, bytes };
        if !connections.queue_chunk(peer, chunk) {
            break;
        }
        highest = highest.max(Some(index));
    }
    highest
}

/// The chunks that one packet has asked for.
struct Request {
    sent_at: Duration,
    asked: usize,
    unanswered: Vec<u16>,
}

/// A peer's save, as far as it has arrived.
pub(crate) struct Download {
    pub(crate) save: u32,
    bytes: Vec<u8>,
    /// For each chunk. It is empty until the first tells the length.
    is_here: Vec<bool>,
    chunks_here: usize,
    /// Those to ask for next.
    wanted: VecDeque<u16>,
    requests: VecDeque<Request>,
    congestion: Congestion,
    /// When it began, or last got a new chunk.
    pub(crate) progressed_at: Duration,
}

fn stamp(time: Duration) -> u32 {
    time.as_millis() as u32
}

impl Download {
    pub(crate) fn new(save: u32, now: Duration) -> Self {
        Self {
            save,
            bytes: Vec::new(),
            is_here: Vec::new(),
            chunks_here: 0,
            wanted: (0..Congestion::FIRST_WINDOW as u16).collect(),
            requests: VecDeque::new(),
            congestion: Congestion::new(now),
            progressed_at: now,
        }
    }

    /// From 0 to 1.
    pub(crate) fn progress(&self) -> f32 {
        self.chunks_here as f32 / self.is_here.len().max(1) as f32
    }

    pub(crate) fn receive(&mut self, chunk: &Chunk<'_>, now: Duration) -> Result<(), Dropped> {
        let total = chunk.total as usize;
        if chunk.save != self.save {
            return Err(Dropped::Stale);
        }
        if self.bytes.is_empty() && (1..=MAX_SAVE_BYTES).contains(&total) {
            self.set_length(total);
        }
        let is_same_save = total == self.bytes.len();
        let place = self.bytes.chunks_mut(CHUNK_BYTES).nth(chunk.index.into());
        let place = place.filter(|place| is_same_save && place.len() == chunk.bytes.len());
        place.ok_or(Dropped::Damaged)?.copy_from_slice(chunk.bytes);
        for request in self.requests.iter_mut().filter(|request| stamp(request.sent_at) == chunk.stamp) {
            request.unanswered.retain(|index| *index != chunk.index);
        }
        if !std::mem::replace(&mut self.is_here[usize::from(chunk.index)], true) {
            self.chunks_here += 1;
            self.progressed_at = now;
            let round_trip = Duration::from_millis(stamp(now).wrapping_sub(chunk.stamp).into());
            self.congestion.note_chunk(round_trip, now);
        }
        Ok(())
    }

    fn set_length(&mut self, total: usize) {
        let chunks = total.div_ceil(CHUNK_BYTES);
        self.bytes = vec![0; total];
        self.is_here = vec![false; chunks];
        self.wanted.retain(|&index| usize::from(index) < chunks);
        self.wanted.extend(Congestion::FIRST_WINDOW as u16..chunks as u16);
        for request in &mut self.requests {
            request.unanswered.retain(|&index| usize::from(index) < chunks);
            request.asked = request.unanswered.len();
        }
    }

    /// The whole save, once it is here. Until then, asks `peer` for more of it.
    pub(crate) fn poll<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        peer: usize,
    ) -> Option<&[u8]> {
        if self.chunks_here > 0 && self.chunks_here == self.is_here.len() {
            return Some(&self.bytes);
        }
        let now = connections.now;
        self.give_up_late_requests(now);
        let in_flight = self.requests.iter().map(|request| request.unanswered.len()).sum();
        let allowed = self.congestion.allowance(in_flight, now);
        let mut chunks = Vec::new();
        while chunks.len() < allowed
            && let Some(index) = self.wanted.pop_front()
        {
            // It may have come after its request was given up.
            if self.is_here.get(usize::from(index)) != Some(&true) {
                chunks.push(index);
            }
        }
        if !chunks.is_empty() {
            let indexes: Vec<u8> = chunks.iter().flat_map(|index| index.to_le_bytes()).collect();
            connections
                .send(peer, &Body::Fetch(Fetch { save: self.save, stamp: stamp(now), chunks: &indexes }));
            self.congestion.note_request(chunks.len());
            self.requests.push_back(Request { sent_at: now, asked: chunks.len(), unanswered: chunks });
        }
        None
    }

    fn give_up_late_requests(&mut self, now: Duration) {
        let patience = self.congestion.patience();
        while let Some(request) = self
            .requests
            .pop_front_if(|request| request.unanswered.is_empty() || now - request.sent_at >= patience)
        {
            self.congestion.note_outcome(request.asked, request.unanswered.len(), now);
            for index in request.unanswered {
                self.wanted.push_front(index);
            }
        }
    }
}
