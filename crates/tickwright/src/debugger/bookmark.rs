//! All of the open debugger that is not its run, so that it outlasts a reload or a new build.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Edit, Field, Model};
use crate::file::GameFile;
use crate::{Result, Storable};

type Path = Vec<(u64, String)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub origin: u64,
    position: u64,
    field: Path,
    looped: Option<(u64, u64)>,
    #[serde(default)]
    is_playing: bool,
    #[serde(default)]
    watched: Option<Path>,
    /// The position of each, with a save of any cut that it replaced.
    #[serde(default)]
    edits: Vec<(u64, Option<Vec<u8>>)>,
}

impl<G: Storable> Model<G> {
    /// With a mark of the caller's own.
    pub fn bookmark(&self, origin: u64) -> Bookmark {
        Bookmark {
            origin,
            position: self.goal,
            field: self.tree.selected().0.clone(),
            looped: self.looped.clone().map(RangeInclusive::into_inner),
            is_playing: self.is_playing() && self.looped.is_some(),
            watched: self.watched().map(|field| field.0.clone()),
            edits: self.edits.iter().map(|edit| (edit.at, edit.former_save.clone())).collect(),
        }
    }

    pub fn return_to(&mut self, game: &G, bookmark: Bookmark) {
        self.go_to(bookmark.position);
        self.tree.reveal(Field(bookmark.field));
        self.looped = bookmark.looped.map(|(first, last)| first..=last);
        self.set_playing(bookmark.is_playing);
        // The hash is taken once the moment on show has been reached.
        self.run.watched = bookmark.watched.map(|path| (Field(path), 0));
        for (at, former_save) in bookmark.edits {
            match self.read_edit(game, at, former_save) {
                Ok(Some(edit)) => self.edits.push(edit),
                // Edits are undone from the last, so those before it are out of reach too.
                _ => self.edits.clear(),
            }
        }
        self.saver.first_edit = self.first_edit();
    }

    fn read_edit(&mut self, game: &G, at: u64, former_save: Option<Vec<u8>>) -> Result<Option<Edit<G>>> {
        if !self.run.cuts.contains_key(&at) || (at == 0 && former_save.is_none()) {
            return Ok(None);
        }
        let mut former = None;
        if let Some(save) = &former_save {
            let file = GameFile::from_bytes(save)?;
            former = Some(self.run.new_cut(file.saved_snapshot(game)?, file.timestep(), None));
        }
        Ok(Some(Edit { at, former, former_save }))
    }
}
