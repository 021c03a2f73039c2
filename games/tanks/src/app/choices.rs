//! The volume that was chosen in the menu. It is kept apart, because the settings file is the player's alone
//! to write. Whichever of the two was changed last counts.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tickwright_window::Storage;

use super::documents::{self, Unknown};
use super::{Notices, Settings};

pub(super) const FILE_NAME: &str = "choices.json";
const FULL: u8 = 100;

#[derive(Default, Serialize, Deserialize)]
struct Choices {
    volume: Option<Volume>,
    #[serde(flatten)]
    unknown: Unknown,
}

/// Both from 0 to 100.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Volume {
    chosen: u8,
    /// What the settings said when it was chosen.
    setting: u8,
}

impl Volume {
    pub(super) fn load(storage: &Storage, settings: &Settings, notices: &mut Notices) -> Self {
        let choices = documents::read::<Choices>(storage, FILE_NAME, notices);
        let stored = notices.check(choices).and_then(|choices| choices.volume);
        let setting = settings.volume;
        stored.filter(|volume| volume.setting == setting).unwrap_or(Self { chosen: setting, setting })
    }

    pub(super) fn level(self) -> u8 {
        self.chosen.min(FULL)
    }

    pub(super) fn share(self) -> f32 {
        f32::from(self.level()) / f32::from(FULL)
    }

    /// The new level holds for now even if it cannot be stored.
    pub(super) fn choose(&mut self, level: u8, storage: &Storage, notices: &mut Notices) -> Result<()> {
        self.chosen = level.min(FULL);
        let choices = Choices { volume: Some(*self), ..documents::read(storage, FILE_NAME, notices)? };
        documents::write(storage, FILE_NAME, &choices)
    }
}
