//! What a build leaves behind, so that the next can name the first step and field that differ.
//!
//! Worlds are too large to keep. So for each group of fields, such as `enemies[*].x`, a trail has two sums: of their
//! hashes, and of each hash times a weight of its field. If one field differs, the second sum is off by the first's
//! difference times that weight, which names it. A step holds only the groups that it changed.

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use serde::Serialize;

use crate::Result;
use crate::state::field::Field;
use crate::state::fields::{Id, Part, Token, Visitor, visit};

/// A browser stores about 5 MB in all.
const MOST_BYTES: usize = if cfg!(target_family = "wasm") { 1 << 20 } else { 48 << 20 };
const MOST_NAMED: usize = 4;
/// In place of a group's index, it ends a step.
const END: u16 = u16::MAX;

type Sums = [u32; 2];

fn weight(id: Id) -> u32 {
    (id.field >> 32) as u32 | 1
}

#[derive(Default)]
pub(crate) struct Trail {
    /// For each change: the group's index, its id if that index is new, and its sums.
    pub(crate) bytes: Vec<u8>,
    /// How many worlds the bytes are of.
    pub(crate) worlds: u64,
    indexes: HashMap<u64, usize, FixedState>,
    /// Each with its id, its sums, and those last written.
    groups: Vec<(u64, Sums, Option<Sums>)>,
}

impl Visitor for Trail {
    #[inline]
    fn value(&mut self, token: Token<'_>, id: Id) {
        let index = *self.indexes.entry(id.group).or_insert(self.groups.len());
        if index == self.groups.len() {
            self.groups.push((id.group, [0; 2], None));
        }
        let (hash, [plain, weighted]) = (token.hash_at(id) as u32, &mut self.groups[index].1);
        *plain = plain.wrapping_add(hash);
        *weighted = weighted.wrapping_add(hash.wrapping_mul(weight(id)));
    }
}

impl Trail {
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() > MOST_BYTES || self.groups.len() > END.into()
    }

    pub(crate) fn push<T: Serialize>(&mut self, world: &T) -> Result<()> {
        for (_, sums, _) in &mut self.groups {
            *sums = [0; 2];
        }
        visit(world, self)?;
        if self.is_full() {
            return Ok(());
        }
        for (index, (id, sums, written)) in self.groups.iter_mut().enumerate() {
            let former = written.replace(*sums);
            if former != *written {
                self.bytes.extend((index as u16).to_le_bytes());
                self.bytes.extend(former.is_none().then(|| id.to_le_bytes()).into_iter().flatten());
                self.bytes.extend(sums.map(u32::to_le_bytes).as_flattened());
            }
        }
        self.bytes.extend(END.to_le_bytes());
        self.worlds += 1;
        Ok(())
    }

    /// Keeps only so many worlds.
    pub(crate) fn truncate(&mut self, worlds: u64) {
        if worlds >= self.worlds {
            return;
        }
        let mut reader = TrailReader::new(std::mem::take(&mut self.bytes));
        for _ in 0..worlds {
            reader.advance();
        }
        reader.bytes.truncate(reader.read);
        *self = Self {
            bytes: reader.bytes,
            worlds,
            indexes: reader.groups.iter().enumerate().map(|(index, (id, _))| (*id, index)).collect(),
            groups: reader.groups.into_iter().map(|(id, sums)| (id, sums, Some(sums))).collect(),
        };
    }

    /// The first few fields in which the world that was pushed last differs from the old one. A group that only one
    /// of them has is a field that was added or removed, or lies in one that differs.
    pub(crate) fn differences<T: Serialize>(&self, old: &TrailReader, world: &T) -> Vec<Field> {
        let gaps = old.groups.iter().filter_map(|(id, theirs)| {
            let ours = self.groups[*self.indexes.get(id)?].1;
            let is_in_both = ours != [0; 2] && *theirs != [0; 2];
            (is_in_both && ours != *theirs).then(|| (*id, [0, 1].map(|i| ours[i].wrapping_sub(theirs[i]))))
        });
        let mut namer = Namer { gaps: gaps.collect(), path: Vec::new(), found: Vec::new() };
        if !namer.gaps.is_empty() {
            visit(world, &mut namer).ok();
        }
        namer.found.into_iter().map(|(_, field)| field).take(MOST_NAMED).collect()
    }
}

pub(crate) struct TrailReader {
    bytes: Vec<u8>,
    read: usize,
    groups: Vec<(u64, Sums)>,
}

impl TrailReader {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, read: 0, groups: Vec::new() }
    }

    pub(crate) fn has_more(&self) -> bool {
        self.read < self.bytes.len()
    }

    /// Reads a step, if one is left.
    pub(crate) fn advance(&mut self) -> Option<()> {
        while let Some(index) = Some(u16::from_le_bytes(self.take()?)).filter(|index| *index != END) {
            if usize::from(index) == self.groups.len() {
                let id = u64::from_le_bytes(self.take()?);
                self.groups.push((id, [0; 2]));
            }
            self.groups.get_mut(usize::from(index))?.1 = [self.take()?, self.take()?].map(u32::from_le_bytes);
        }
        Some(())
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.read += N;
        self.bytes.get(self.read - N..)?.first_chunk().copied()
    }
}

struct Namer {
    /// By how much each group's sums are off.
    gaps: HashMap<u64, Sums, FixedState>,
    /// Each level's id and text, and whether it is an index or a key.
    path: Vec<(u64, String, bool)>,
    found: Vec<(u64, Field)>,
}

impl Visitor for Namer {
    fn enter(&mut self, part: Part<'_>, id: Id) -> bool {
        self.path.push((id.field, part.text(), id.is_item));
        true
    }

    fn value(&mut self, _: Token<'_>, id: Id) {
        let Some([plain, weighted]) = self.gaps.get(&id.group) else { return };
        let is_alone = plain.wrapping_mul(weight(id)) == *weighted;
        let known = self.found.iter().position(|(group, _)| *group == id.group);
        if is_alone || known.is_none() {
            let text =
                |text: &str, is_item: bool| if is_item && !is_alone { "[*]".into() } else { text.into() };
            let field =
                Field(self.path.iter().map(|(id, part, is_item)| (*id, text(part, *is_item))).collect());
            match known {
                Some(known) => self.found[known].1 = field,
                None => self.found.push((id.group, field)),
            }
        }
    }

    fn leave(&mut self) {
        self.path.pop();
    }
}
