//! The container: a signature, then chunks. Each CRC covers the whole file so far, so a chunk that is changed,
//! lost, repeated or moved fails at that very place.

use crc32fast::Hasher;

use super::MAX_FILE_BYTES;
use super::wire::{Bytes, put_sized};
use crate::{Error, ErrorKind, Result};

/// The high byte and the line ends give away a transfer that took the file for text.
const MAGIC: [u8; 8] = *b"\x89TKW\r\n\x1a\n";
/// Each version only adds to the one before, so one reader reads them all.
pub(super) const VERSION: u16 = 3;

pub(super) const HEADER: u8 = b'H';
pub(super) const SNAPSHOT: u8 = b'S';
pub(super) const INTERVAL: u8 = b'I';
/// A rewind to a step that the file holds.
pub(super) const BACK: u8 = b'B';
/// The first snapshot of another recording, which goes on where the one before it ends.
pub(super) const JOIN: u8 = b'J';
/// A cut to a snapshot, whose world may be one that the recording has stored before.
pub(super) const LOAD: u8 = b'L';
/// A cut to the present world or its copy, with another time step or other players.
pub(super) const CHANGE: u8 = b'C';
/// An interval whose last step panicked, so that it has no checksum.
pub(super) const PANICKED: u8 = b'P';
pub(super) const END: u8 = b'E';
/// What a bug report says.
pub(super) const REPORT: u8 = b'r';
/// A snapshot on the way, in a report that has not been checked.
pub(super) const LATER_WORLD: u8 = b'w';
/// A reader keeps this many of the optional chunks.
const MOST_EXTRAS: usize = 8;

#[derive(Debug)]
pub(super) struct ChunkWriter {
    /// What has not been handed on yet.
    pub(super) bytes: Vec<u8>,
    crc: Hasher,
}

impl ChunkWriter {
    pub(super) fn new(version: u16) -> Self {
        let bytes = [&MAGIC[..], &version.to_le_bytes()].concat();
        let mut crc = Hasher::new();
        crc.update(&bytes);
        Self { bytes, crc }
    }

    pub(super) fn put(&mut self, kind: u8, payload: &[u8]) {
        let start = self.bytes.len();
        self.bytes.push(kind);
        put_sized(&mut self.bytes, payload);
        self.crc.update(&self.bytes[start..]);
        self.bytes.extend(self.crc.clone().finalize().to_le_bytes());
    }
}

pub(super) struct ChunkReader<'a> {
    rest: Bytes<'a>,
    crc: Hasher,
    /// The optional chunks that it has passed, each with its kind.
    pub(super) extras: Vec<(u8, &'a [u8])>,
}

/// Where a reader stood, for a file that grows.
#[derive(Debug)]
pub(super) struct Place {
    pub(super) offset: usize,
    crc: Hasher,
}

impl<'a> ChunkReader<'a> {
    pub(super) fn new(file: &'a [u8]) -> Result<Self> {
        if file.is_empty() {
            return Err(Error::new(ErrorKind::WrongFormat, "the file is empty"));
        }
        if !file.iter().zip(MAGIC).all(|(byte, expected)| *byte == expected) {
            return Err(Error::new(ErrorKind::WrongFormat, "the file is not a tickwright save or replay"));
        }
        if file.len() > MAX_FILE_BYTES {
            let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let mut rest = Bytes(file);
        let signature @ [.., low, high] = rest.array::<10>().ok_or_else(cut_short)?;
        let version = u16::from_le_bytes([low, high]);
        if !(1..=VERSION).contains(&version) {
            let message = format!(
                "the file has format version {version}, but this program reads versions 1 to {VERSION}"
            );
            return Err(Error::new(ErrorKind::WrongVersion, message));
        }
        let mut crc = Hasher::new();
        crc.update(&signature);
        Ok(Self { rest, crc, extras: Vec::new() })
    }

    /// The next chunk's kind and payload. Kinds in lower case are optional extras, and are passed over.
    pub(super) fn next(&mut self) -> Result<(u8, &'a [u8])> {
        loop {
            let start = self.rest.0;
            let [kind] = self.rest.array().ok_or_else(cut_short)?;
            let payload = self.rest.sized(MAX_FILE_BYTES).ok_or_else(cut_short)?;
            self.crc.update(&start[..start.len() - self.rest.0.len()]);
            if self.rest.array().ok_or_else(cut_short)? != self.crc.clone().finalize().to_le_bytes() {
                return Err(damaged());
            }
            if !kind.is_ascii_lowercase() {
                return Ok((kind, payload));
            }
            if self.extras.len() < MOST_EXTRAS {
                self.extras.push((kind, payload));
            }
        }
    }

    /// The payload of the next chunk, which must be of this kind.
    pub(super) fn expect(&mut self, wanted: u8) -> Result<&'a [u8]> {
        let (kind, payload) = self.next()?;
        if kind == wanted { Ok(payload) } else { Err(damaged()) }
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest.0.is_empty()
    }

    pub(super) fn place_in(&self, file: &[u8]) -> Place {
        Place { offset: file.len() - self.rest.0.len(), crc: self.crc.clone() }
    }

    pub(super) fn resume(file: &'a [u8], place: &Place) -> Result<Self> {
        let rest = Bytes(file.get(place.offset..).ok_or_else(cut_short)?);
        Ok(Self { rest, crc: place.crc.clone(), extras: Vec::new() })
    }
}

/// A copy of a replay that is still being recorded, marked as ending where it stands. Without the mark, it would
/// open as cut short. One that has ended is copied as it is.
///
/// ```
/// use tickwright::file::{GameFile, MemoryFile, whole_copy};
/// # use tickwright::{Game, Sim, Step};
/// # struct Count;
/// # impl Game for Count {
/// #     type World = u32; type Input = (); type Effect = ();
/// #     fn update(&self, count: &mut u32, _: &mut Step<Self>) { *count += 1 }
/// # }
/// let (mut sim, file) = (Sim::new(Count, 0), MemoryFile::new());
/// sim.record(file.clone())?;
/// sim.step(&[]);
///
/// sim.flush_recording()?;
/// let so_far = GameFile::from_bytes(&whole_copy(&file.bytes())?)?;
/// assert!(so_far.end() == 1 && so_far.fault().is_none());
/// # Ok::<(), tickwright::Error>(())
/// ```
pub fn whole_copy(replay: &[u8]) -> Result<Vec<u8>> {
    let mut chunks = ChunkReader::new(replay)?;
    let mut last_kind = chunks.next()?.0;
    while !chunks.is_at_end() {
        last_kind = chunks.next()?.0;
    }
    let mut copy = ChunkWriter { bytes: replay.to_vec(), crc: chunks.crc };
    if is_play(last_kind) {
        copy.put(END, &[]);
    }
    Ok(copy.bytes)
}

/// Whether a chunk is one after which a replay can go on.
pub(super) fn is_play(kind: u8) -> bool {
    matches!(kind, SNAPSHOT | JOIN | LOAD | CHANGE | BACK | INTERVAL)
}

fn cut_short() -> Error {
    Error::new(ErrorKind::CutShort, "the file is cut short")
}

pub(super) fn damaged() -> Error {
    Error::new(ErrorKind::Damaged, "the file is damaged")
}
