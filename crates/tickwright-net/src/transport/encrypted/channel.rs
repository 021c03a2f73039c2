//! One connection's keys. It reads no datagram twice, in whatever order they come.

use snow::StatelessTransportState;

use super::datagram::{self, HEADER_BYTES, Kind};

const COUNTER_BYTES: usize = 4;
const TAG_BYTES: usize = 16;
/// A datagram may be this many behind the newest. A download sends some hundreds in the time that one can be held up.
const WINDOW: usize = 1024;

pub(super) struct Channel {
    id: u32,
    keys: StatelessTransportState,
    sent: u32,
    /// For each remainder of a counter, the highest one that has been read.
    read: Box<[u32; WINDOW]>,
    buffer: Vec<u8>,
}

pub(super) enum Unread {
    /// It has come before, or is far too late.
    Copy,
    Forged,
}

impl Channel {
    pub(super) fn new(id: u32, keys: StatelessTransportState) -> Self {
        Self { id, keys, sent: 0, read: Box::new([0; WINDOW]), buffer: Vec::new() }
    }

    /// The datagram to send. `None` once the counter has run out, which takes two years of play.
    pub(super) fn encrypt(&mut self, kind: Kind, contents: &[u8]) -> Option<&[u8]> {
        self.sent = self.sent.checked_add(1)?;
        let header = datagram::header(kind, self.id);
        self.buffer.clear();
        self.buffer.extend(header);
        self.buffer.extend(self.sent.to_le_bytes());
        self.buffer.resize(HEADER_BYTES + COUNTER_BYTES + contents.len() + TAG_BYTES, 0);
        let encrypted = &mut self.buffer[HEADER_BYTES + COUNTER_BYTES..];
        self.keys.write_message_with_additional_data(self.sent.into(), &header, contents, encrypted).ok()?;
        Some(&self.buffer)
    }

    /// Replaces `contents` with those of a datagram's body.
    pub(super) fn decrypt(&mut self, kind: Kind, body: &[u8], contents: &mut Vec<u8>) -> Result<(), Unread> {
        let (counter, encrypted) = body.split_first_chunk().ok_or(Unread::Forged)?;
        let counter = u32::from_le_bytes(*counter);
        let highest = &mut self.read[counter as usize % WINDOW];
        if counter <= *highest {
            return Err(Unread::Copy);
        }
        contents.resize(encrypted.len().checked_sub(TAG_BYTES).ok_or(Unread::Forged)?, 0);
        let header = datagram::header(kind, self.id);
        self.keys
            .read_message_with_additional_data(counter.into(), &header, encrypted, contents)
            .map_err(|_| Unread::Forged)?;
        *highest = counter;
        Ok(())
    }
}
