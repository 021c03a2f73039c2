//! What is kept between launches.

use std::error::Error;

use serde::{Deserialize, Serialize};
use tickwright::{Checksum, Stored};
use tickwright_window::Storage;
use tickwright_window::shell::Settings;

const FILE: &str = "records.cbor";
const PLACES: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct Records {
    /// The best first.
    pub times: Vec<(f64, String)>,
    /// The best lap's replay.
    pub ghost: Vec<u8>,
    /// The first release kept its settings here.
    bindings: String,
    /// Of the music, and of the effects.
    volumes: Option<[f32; 2]>,
}

impl Records {
    pub fn read(storage: &Storage) -> Result<Self, Box<dyn Error>> {
        let Some(bytes) = storage.read(FILE)? else { return Ok(Self::default()) };
        Stored::from_bytes(&bytes).and_then(|stored| stored.read()).or_else(|damage| {
            let mut name = String::from("records.damaged");
            if storage.read(&name)?.is_some_and(|earlier| earlier != bytes) {
                name = format!("{name}-{}", Checksum::of(&bytes)?);
            }
            storage.write(&name, &bytes)?;
            storage.remove(FILE)?;
            Err(format!("{FILE} is damaged, and is kept as {name}: {damage}").into())
        })
    }

    /// Takes the first release's keys and volumes over, unless the player has chosen others since.
    pub fn copy_settings_to(&self, settings: &mut Settings) -> Result<(), tickwright_window::Error> {
        let Some([music, effects]) = self.volumes else { return Ok(()) };
        settings.load()?;
        let values = [
            (Settings::MUSIC_VOLUME, music.to_string()),
            (Settings::VOLUME, effects.to_string()),
            (Settings::BINDINGS, self.bindings.clone()),
        ];
        for (name, value) in values {
            if settings.get::<String>(name).is_none() {
                settings.set(name, value)?;
            }
        }
        Ok(())
    }

    /// Takes in the laps that another window has stored.
    pub fn merge_stored(&mut self, storage: &Storage) -> Result<(), Box<dyn Error>> {
        let stored = Self::read(storage)?;
        if stored.times.first().is_some_and(|theirs| self.times.first().is_none_or(|ours| theirs.0 < ours.0))
        {
            self.ghost = stored.ghost;
        }
        let mut unmatched = vec![true; self.times.len()];
        for (seconds, name) in stored.times {
            match (0..unmatched.len()).find(|&place| unmatched[place] && self.times[place].0 == seconds) {
                Some(place) => {
                    unmatched[place] = false;
                    if self.times[place].1.is_empty() {
                        self.times[place].1 = name;
                    }
                }
                None => self.times.push((seconds, name)),
            }
        }
        self.times.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.times.truncate(PLACES);
        Ok(())
    }

    pub fn write(&mut self, storage: &Storage) -> Result<(), Box<dyn Error>> {
        self.merge_stored(storage)?;
        Ok(storage.write(FILE, Stored::new(self)?.as_bytes())?)
    }

    /// Enters a time with no name yet, and returns its place if it earns one.
    pub fn enter(&mut self, seconds: f64) -> Option<usize> {
        let place = self.times.partition_point(|(other, _)| *other <= seconds);
        self.times.insert(place, (seconds, String::new()));
        self.times.truncate(PLACES);
        (place < PLACES).then_some(place)
    }
}
