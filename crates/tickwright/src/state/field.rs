//! One field of a world, which can be read without a look at the others.

use std::fmt;

use serde::Serialize;

use super::fields::{Id, Part, Token, Visitor, visit};

/// The way to a field. It prints as `enemies[3].x`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field(pub(crate) Vec<(u64, String)>);

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    /// Of all that the field holds. 0 if it is absent.
    pub(crate) hash: u64,
    pub(crate) number: Option<f64>,
}

impl Field {
    /// The same in every build.
    pub fn id(&self) -> u64 {
        self.0.last().map_or(0, |(id, _)| *id)
    }

    pub(crate) fn read<T: Serialize>(&self, world: &T) -> Reading {
        let mut probe = Probe { field: self, depth: 0, reading: Reading::default() };
        visit(world, &mut probe).map_or(Reading::default(), |()| probe.reading)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text: String =
            self.0.iter().skip(usize::from(self.0.len() > 1)).map(|(_, part)| &**part).collect();
        f.write_str(text.trim_start_matches('.'))
    }
}

struct Probe<'a> {
    field: &'a Field,
    depth: usize,
    reading: Reading,
}

impl Visitor for Probe<'_> {
    #[inline]
    fn enter(&mut self, _: Part<'_>, id: Id) -> bool {
        let is_on_the_way = self.field.0.get(self.depth).is_none_or(|(wanted, _)| *wanted == id.field);
        self.depth += usize::from(is_on_the_way);
        is_on_the_way
    }

    #[inline]
    fn value(&mut self, token: Token<'_>, id: Id) {
        if self.depth >= self.field.0.len() {
            self.reading.hash = self.reading.hash.wrapping_add(token.hash_at(id));
        }
        if self.depth == self.field.0.len() {
            self.reading.number = token.number();
        }
    }

    #[inline]
    fn leave(&mut self) {
        self.depth -= 1;
    }
}
