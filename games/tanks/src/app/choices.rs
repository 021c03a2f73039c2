//! The volume and low latency can be set in the options and in the settings file, which is the player's alone to write.
//! Whichever was changed last counts. To tell which, each choice is stored with what the file said at the time.

use std::fmt::Display;
use std::str::FromStr;

use serde::Deserialize;
use tickwright_window::shell::{Notices, Settings as Stored};
use tickwright_window::{Host, Storage};

use super::{Settings, documents};

/// Where the first release kept the volume.
pub(super) const OLD_FILE_NAME: &str = "choices.json";

#[derive(Default, Deserialize)]
struct OldChoices {
    volume: Option<OldVolume>,
}

/// Both from 0 to 100.
#[derive(Deserialize)]
struct OldVolume {
    chosen: u8,
    setting: u8,
}

#[derive(Debug)]
pub(super) struct Choices {
    stored: Stored,
    volume: f32,
    low_latency: bool,
}

impl Choices {
    /// Gives the window the values that count.
    pub(super) fn apply(storage: &Storage, file: &Settings, host: &mut Host, notices: &mut Notices) -> Self {
        let mut stored = Stored::new(storage);
        notices.check(stored.load());
        let old = documents::read::<OldChoices>(storage, OLD_FILE_NAME, notices);
        let old_volume = notices.check(old).and_then(|old| old.volume);
        let old_volume = old_volume.filter(|old| old.setting == file.volume).map(|old| share(old.chosen));

        let volume = match stored.get::<f32>(Stored::VOLUME) {
            Some(_) => later_of(&stored, Stored::VOLUME, share(file.volume)),
            None => old_volume.unwrap_or(share(file.volume)),
        };
        let low_latency = later_of(&stored, Stored::LOW_LATENCY, file.low_latency);
        host.set_volume(volume);
        host.set_low_latency(low_latency);
        if file.fullscreen {
            host.set_fullscreen(true);
        }
        Self { stored, volume: host.volume(), low_latency }
    }

    /// Notes what the player has just changed in the options, and returns whether that was the volume.
    pub(super) fn follow(&mut self, file: &Settings, host: &Host, notices: &mut Notices) -> bool {
        if self.low_latency != host.low_latency() {
            self.low_latency = host.low_latency();
            self.note(Stored::LOW_LATENCY, file.low_latency, notices);
        }
        let is_volume_changed = self.volume != host.volume();
        if is_volume_changed {
            self.volume = host.volume();
            self.note(Stored::VOLUME, share(file.volume), notices);
        }
        is_volume_changed
    }

    fn note(&mut self, name: &str, in_file: impl Display, notices: &mut Notices) {
        notices.check(self.stored.set(&name_in_file(name), in_file));
    }
}

fn later_of<T: FromStr + PartialEq>(stored: &Stored, name: &str, in_file: T) -> T {
    let is_file_unchanged = stored.get::<T>(&name_in_file(name)).is_some_and(|then| then == in_file);
    stored.get(name).filter(|_| is_file_unchanged).unwrap_or(in_file)
}

fn name_in_file(name: &str) -> String {
    format!("{name}_in_file")
}

fn share(percent: u8) -> f32 {
    f32::from(percent.min(100)) / 100.0
}
