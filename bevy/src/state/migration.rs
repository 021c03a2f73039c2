//! Reads a type as an earlier version of the game has stored it.

use std::sync::Arc;

use super::kind::{Read, Section};

pub(super) type Convert = Arc<dyn Fn(&mut dyn erased_serde::Deserializer) -> Read + Send + Sync>;

#[derive(Clone)]
pub(super) struct Migration {
    /// The last schema version that it is for.
    pub(super) until: u32,
    pub(super) name: String,
    /// The section and Rust's name of today's type, and the way to it. There is none for a type that is gone.
    pub(super) successor: Option<(Section, &'static str, Convert)>,
}

/// Of those that apply to a name in a file, the one for the earliest versions.
pub(super) fn find<'a>(all: &'a [Migration], version: u32, section: u8, name: &str) -> Option<&'a Migration> {
    let is_in_section = |it: &Migration| it.successor.as_ref().is_none_or(|(own, ..)| *own as u8 == section);
    all.iter()
        .filter(|it| version <= it.until && it.name == name && is_in_section(it))
        .min_by_key(|it| it.until)
}
