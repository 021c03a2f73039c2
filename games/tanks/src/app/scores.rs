//! Each game's high scores. A run has one line at most, however often it is rewound or loaded again.

use std::cmp::Reverse;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tickwright_window::Storage;

use super::Notices;
use super::documents::{self, Unknown};
use crate::rules::{Edition, World};
use crate::view::{HighScore, View};

#[derive(Default, Serialize, Deserialize)]
struct Table {
    scores: Vec<Line>,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Serialize, Deserialize)]
struct Line {
    score: u32,
    stage: usize,
    /// As text, because not every reader of JSON keeps all 64 bits of a number.
    #[serde(default)]
    run: String,
    #[serde(flatten)]
    unknown: Unknown,
}

pub(super) fn load(storage: &Storage, edition: Edition, notices: &mut Notices) -> Result<Vec<HighScore>> {
    Ok(documents::read::<Table>(storage, &file_name(edition), notices)?.shown())
}

/// Enters a run's score if it earns a place, and returns the table. It is read afresh, since another window
/// may have added to it.
pub(super) fn enter(
    storage: &Storage,
    edition: Edition,
    world: &World,
    notices: &mut Notices,
) -> Result<Vec<HighScore>> {
    let mut table: Table = documents::read(storage, &file_name(edition), notices)?;
    let score = world.score();
    let stage = world.stage();
    let run = format!("{:016x}", world.run_id());
    if score > table.scores.iter().find(|line| line.run == run).map_or(0, |line| line.score) {
        table.scores.retain(|line| line.run != run);
        let places = table.scores.len().max(View::HIGH_SCORES);
        table.scores.push(Line { score, stage, run, unknown: Unknown::new() });
        table.scores.sort_by_key(|line| Reverse(line.score));
        table.scores.truncate(places);
        documents::write(storage, &file_name(edition), &table)?;
    }
    Ok(table.shown())
}

impl Table {
    fn shown(&self) -> Vec<HighScore> {
        self.scores.iter().map(|&Line { score, stage, .. }| HighScore { score, stage }).collect()
    }
}

pub(super) fn file_name(edition: Edition) -> String {
    format!("{}-scores.json", edition.name())
}
