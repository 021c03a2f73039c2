//! Sorts a capture's frames by who presented them, and picks the game's.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use anyhow::{Result, bail};
use csv::ByteRecord;
use serde::Serialize;

use super::column::cell;
use super::header::Header;
use super::stream::{Frame, Stream};
use crate::terminal::grouped;

const MAX_STREAMS: usize = 10_000;
const MAX_NAME_BYTES: usize = 1024;
/// How many names an error lists.
const NAMES_SHOWN: usize = 10;
/// They present beside any game, often more frames than it does.
const NOT_GAMES: [&str; 12] = [
    "dwm",
    "csrss",
    "explorer",
    "searchhost",
    "shellexperiencehost",
    "textinputhost",
    "gamebar",
    "steamwebhelper",
    "nvidia overlay",
    "presentmon",
    "capframex",
    "<error>",
];

/// Each part is empty if the file lacks it.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct StreamName {
    pub(crate) process: String,
    pub(crate) process_id: String,
    pub(crate) swap_chain: String,
}

impl StreamName {
    /// Letter case and `.exe` do not matter. A process id or swap chain tells namesakes apart.
    pub(super) fn answers_to(&self, wanted: &str) -> bool {
        [&self.process, &self.process_id, &self.swap_chain].iter().any(|part| stem(part) == stem(wanted))
    }
}

impl fmt::Display for StreamName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.process.is_empty() { "an unnamed process" } else { &self.process })
    }
}

fn stem(process: &str) -> String {
    process.trim().to_lowercase().trim_end_matches(".exe").to_owned()
}

/// The streams that were not chosen and their numbers of frames, busiest first.
pub(super) type Others = Vec<(StreamName, usize)>;

pub(super) struct Streams {
    places: [Option<usize>; 3],
    streams: Vec<(StreamName, Stream)>,
    by_key: HashMap<Vec<u8>, usize>,
    key: Vec<u8>,
}

impl Streams {
    pub(super) fn new(header: &Header) -> Self {
        let places = ["application", "processid", "swapchainaddress"].map(|name| header.place(name));
        Self { places, streams: Vec::new(), by_key: HashMap::new(), key: Vec::new() }
    }

    pub(super) fn push(&mut self, row: &ByteRecord, frame: Frame) -> Result<()> {
        let parts = self.places.map(|place| place.map_or(&[][..], |place| cell(row, place)));
        self.key.clear();
        for part in parts {
            self.key.extend(part.iter().map(u8::to_ascii_lowercase).chain([b'\n']));
        }
        if let Some(&known) = self.by_key.get(&self.key) {
            self.streams[known].1.push(frame);
            return Ok(());
        }
        if self.streams.len() == MAX_STREAMS {
            bail!("there are over {} streams; are the columns shifted?", grouped(MAX_STREAMS as u64));
        }
        if self.key.len() > MAX_NAME_BYTES {
            bail!("the process, its id and its swap chain take over {MAX_NAME_BYTES} bytes");
        }
        let [process, process_id, swap_chain] = parts.map(|part| String::from_utf8_lossy(part).into_owned());
        self.by_key.insert(self.key.clone(), self.streams.len());
        let mut stream = Stream::default();
        stream.push(frame);
        self.streams.push((StreamName { process, process_id, swap_chain }, stream));
        Ok(())
    }

    /// The busiest stream of the process wanted, or else of anything that may be a game; then the others.
    pub(super) fn choose(self, wanted: Option<&str>) -> Result<(StreamName, Stream, Others)> {
        let mut streams = self.streams;
        if streams.is_empty() {
            bail!("there is a header but no frames");
        }
        streams.sort_by_key(|(_, stream)| Reverse(stream.ms.len()));
        let chosen = match wanted.filter(|_| self.places[0].is_some()) {
            Some(wanted) => (streams.iter().position(|(name, _)| name.answers_to(wanted)))
                .ok_or_else(|| not_found(wanted, streams.iter().map(|(name, _)| name)))?,
            None => (streams.iter().position(|(name, _)| !NOT_GAMES.contains(&&*stem(&name.process))))
                .unwrap_or(0),
        };
        let (name, stream) = streams.remove(chosen);
        Ok((name, stream, streams.into_iter().map(|(name, other)| (name, other.ms.len())).collect()))
    }
}

pub(super) fn not_found<'a>(wanted: &str, names: impl Iterator<Item = &'a StreamName>) -> anyhow::Error {
    let mut shown = Vec::new();
    for name in names.map(StreamName::to_string) {
        if shown.len() < NAMES_SHOWN && !shown.contains(&name) {
            shown.push(name);
        }
    }
    anyhow::anyhow!("there are no frames from {wanted}; it has {}", shown.join(", "))
}
