//! What the player has chosen in the options.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use tickwright::Stored;

use super::save_slot::numbered;
use crate::{Error, Storage};

const NAME: &str = "settings.cbor";
const MOST_DAMAGED: usize = 3;

/// Named values that outlast a launch. The [menus](crate::Menus) keep theirs here, and a game can add its own.
///
/// Each is written as soon as it is set. The others stay as they are in storage, so neither a second window nor an older
/// build loses any.
#[derive(Debug)]
pub struct Settings {
    storage: Storage,
    values: BTreeMap<String, String>,
}

impl Settings {
    /// Their name in storage.
    pub const NAME: &str = NAME;
    /// The volume of effects, from 0 to 1.
    pub const VOLUME: &str = "volume";
    /// The volume of music, from 0 to 1.
    pub const MUSIC_VOLUME: &str = "music_volume";
    /// `true` or `false`.
    pub const FULLSCREEN: &str = "fullscreen";
    /// `true` or `false`.
    pub const LOW_LATENCY: &str = "low_latency";
    /// The bindings, [as text](tickwright::Bindings::to_text).
    pub const BINDINGS: &str = "bindings";

    /// Those in `settings.cbor`. It has none until it is [loaded](Self::load) or one is set.
    pub fn new(storage: &Storage) -> Self {
        Self { storage: storage.clone(), values: BTreeMap::new() }
    }

    pub(crate) fn storage(&self) -> &Storage {
        &self.storage
    }

    /// Reads them. A damaged file is moved to `settings.cbor.damaged`, and the error says so.
    pub fn load(&mut self) -> Result<(), Error> {
        let Some(bytes) = self.storage.read(NAME)? else { return Ok(()) };
        match Stored::from_bytes(&bytes).and_then(|stored| stored.read()) {
            Ok(values) => self.values = values,
            Err(damage) => {
                let names: Vec<String> = numbered(format!("{NAME}.damaged"), MOST_DAMAGED).collect();
                self.storage.push_front(&names, &bytes, |_| false)?;
                self.storage.remove(NAME)?;
                return Err(Error::file("read", NAME, format_args!("{damage}. It is kept as {}", names[0])));
            }
        }
        Ok(())
    }

    /// A value, if it has been set and is of this type.
    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        self.values.get(name)?.parse().ok()
    }

    /// Sets a value and stores it.
    pub fn set(&mut self, name: &str, value: impl Display) -> Result<(), Error> {
        let loaded = self.load();
        self.values.insert(name.to_owned(), value.to_string());
        // A file that could not be read must not be written over.
        loaded?;
        self.storage.write(NAME, Stored::new(&self.values)?.as_bytes())
    }
}
