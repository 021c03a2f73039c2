//! Where two files part ways, found without the game's code.

use std::fmt;

use super::column::LENGTHS;
use super::tape::Tape;
use super::{GameFile, StoredSnapshot};
use crate::{Difference, Result, Stored};

/// One way in which two [`GameFile`]s differ. It prints as a line for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileDifference {
    step: Option<u64>,
    text: String,
}

impl FileDifference {
    /// The step at which it shows; `None` for a difference of the files as a whole.
    pub fn step(&self) -> Option<u64> {
        self.step
    }
}

impl fmt::Display for FileDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl GameFile {
    /// How this file differs from `other`: in its header, in up to `max_fields` fields of the first world and,
    /// between replays, at the first differing input and the first differing checksum. Empty if they are equal.
    pub fn differences(&self, other: &Self, max_fields: usize) -> Result<Vec<FileDifference>> {
        let mut found = Found(Vec::new());
        found.unless_equal(None, "kind", self.kind(), other.kind());
        found.unless_equal(
            None,
            "game",
            self.game().escape_debug().to_string(),
            other.game().escape_debug().to_string(),
        );
        found.unless_equal(None, "rules version", self.rules_version(), other.rules_version());
        found.unless_equal(None, "schema version", self.schema_version(), other.schema_version());
        found.snapshots(self.tape.start(), other.tape.start(), max_fields)?;
        if self.step_at(0) == other.step_at(0) {
            found.first_input(&self.tape, &other.tape, max_fields)?;
            found.first_checksum(&self.tape, &other.tape);
        }
        found.unless_equal(None, "steps played", self.end(), other.end());
        Ok(found.0)
    }
}

struct Found(Vec<FileDifference>);

impl Found {
    fn unless_equal<T: PartialEq + fmt::Display>(
        &mut self,
        step: Option<u64>,
        what: &str,
        left: T,
        right: T,
    ) {
        if left != right {
            self.0.push(FileDifference { step, text: format!("{what}: {left} != {right}") });
        }
    }

    fn fields(&mut self, step: u64, place: &str, fields: Vec<Difference>) {
        let line = |field| FileDifference { step: Some(step), text: format!("step {step}{place}: {field}") };
        self.0.extend(fields.into_iter().map(line));
    }

    fn snapshots(&mut self, left: &StoredSnapshot, right: &StoredSnapshot, max_fields: usize) -> Result<()> {
        let step = Some(left.steps);
        self.players(step, left, right);
        self.unless_equal(step, "step number", left.steps, right.steps);
        self.fields(left.steps, "", left.world.differences(&right.world, max_fields)?);
        for (player, (ours, theirs)) in left.inputs.iter().zip(&right.inputs).enumerate() {
            self.fields(
                left.steps,
                &format!(", input of player {}", player + 1),
                ours.differences(theirs, 1)?,
            );
        }
        Ok(())
    }

    /// Compares who plays, and on which time step.
    fn players(&mut self, step: Option<u64>, left: &StoredSnapshot, right: &StoredSnapshot) {
        self.unless_equal(step, "time step", left.timestep, right.timestep);
        self.unless_equal(step, "players", left.inputs.len(), right.inputs.len());
        for player in 0..left.inputs.len().min(right.inputs.len()) {
            let [here, there] = [left, right].map(|snapshot| match snapshot.roster.place(player) {
                Some(data) => format!("present with \"{}\"", data.escape_ascii()),
                None => "absent".into(),
            });
            self.unless_equal(step, &format!("player {}", player + 1), here, there);
        }
    }

    fn first_input(&mut self, left: &Tape, right: &Tape, max_fields: usize) -> Result<()> {
        let known = self.0.len();
        // Inputs can only begin to differ where one of them changes.
        let mut changes: Vec<u32> =
            left.changes().chain(right.changes()).filter(|at| *at < left.len().min(right.len())).collect();
        changes.sort_unstable();
        changes.dedup();
        for position in changes {
            let step = left.step_at(position + 1);
            match (position, left.cut_at(position), right.cut_at(position)) {
                (0, ..) | (_, None, None) => {}
                (_, Some(ours), Some(theirs)) if ours.back_to.or(theirs.back_to).is_none() => {
                    self.snapshots(left.snapshot_of(ours), right.snapshot_of(theirs), max_fields)?;
                }
                (_, Some(ours), Some(theirs)) => {
                    self.unless_equal(Some(step), "step rewound to", ours.steps, theirs.steps);
                    self.players(Some(step), left.snapshot_of(ours), right.snapshot_of(theirs));
                }
                _ => self.0.push(FileDifference {
                    step: Some(step),
                    text: format!("before step {step}: only one replay loads or rewinds"),
                }),
            }
            for column in
                left.columns_at(position).filter(|column| right.columns_at(position).contains(column))
            {
                let [ours, theirs] = [left, right].map(|tape| tape.columns[column].at(position));
                if ours != theirs {
                    let place = if column == LENGTHS {
                        ", length in µs".into()
                    } else {
                        format!(", input of player {column}")
                    };
                    self.fields(
                        step,
                        &place,
                        Stored::from_bytes(ours)?.differences(&Stored::from_bytes(theirs)?, 1)?,
                    );
                }
            }
            if self.0.len() > known {
                break;
            }
        }
        Ok(())
    }

    fn first_checksum(&mut self, left: &Tape, right: &Tape) {
        let mut agreed = 0;
        for end in left.interval_ends() {
            let Some((ours, theirs)) = left.checksum_at(end).zip(right.checksum_at(end)) else { continue };
            if ours != theirs {
                let (first, last) = (left.step_at(agreed + 1), left.step_at(end));
                return self.unless_equal(
                    Some(last),
                    &format!("checksum after steps {first} to {last}"),
                    ours,
                    theirs,
                );
            }
            agreed = end;
        }
    }
}
