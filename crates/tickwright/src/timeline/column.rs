//! One value for each position, kept as runs.

#[derive(Clone, Copy, Debug)]
struct Run {
    start: u32,
    value: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    runs: Vec<Run>,
    /// The values end to end. A value's handle is its index in `ends`.
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Column {
    /// Stores a value, and returns its handle.
    pub(crate) fn keep(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }

    pub(crate) fn value(&self, handle: u32) -> &[u8] {
        let start = handle.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start as usize..self.ends[handle as usize] as usize]
    }

    /// Makes a stored value hold from `position` on, which must be past every earlier run's start.
    pub(crate) fn start_run(&mut self, position: u32, handle: u32) {
        if self.runs.last().is_none_or(|run| run.value != handle) {
            self.runs.push(Run { start: position, value: handle });
        }
    }

    pub(super) fn set_from(&mut self, position: u32, value: &[u8]) {
        if self.runs.last().is_none_or(|run| self.value(run.value) != value) {
            let handle = self.keep(value);
            self.start_run(position, handle);
        }
    }

    /// The value for the step that leaves `position`; empty before the first run.
    pub(crate) fn at(&self, position: u32) -> &[u8] {
        let begun = self.runs.partition_point(|run| run.start <= position);
        self.runs[..begun].last().map_or(&[], |run| self.value(run.value))
    }

    /// Each run's first position and value.
    pub(super) fn runs(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.runs.iter().map(|run| (run.start, self.value(run.value)))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.ends.len() as u32).map(|handle| self.value(handle))
    }

    pub(super) fn truncate(&mut self, length: u32) {
        self.runs.truncate(self.runs.partition_point(|run| run.start < length));
        self.ends.truncate(self.runs.iter().map(|run| run.value as usize + 1).max().unwrap_or(0));
        self.bytes.truncate(self.ends.last().map_or(0, |end| *end as usize));
    }

    /// The positions from `first` up to `end`, renumbered from 0.
    pub(super) fn slice(&self, first: u32, end: u32) -> Self {
        let mut slice = Self::default();
        if first < end {
            slice.set_from(0, self.at(first));
            self.runs()
                .filter(|(start, _)| *start > first)
                .for_each(|(start, value)| slice.set_from(start - first, value));
        }
        slice
    }

    /// The memory that its contents take, in bytes. Its buffers may hold as much again in reserve.
    pub(super) fn size(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.ends[..]) + self.bytes.len()
    }
}
