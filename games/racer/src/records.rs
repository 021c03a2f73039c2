//! What is kept between launches.

use std::error::Error;

use serde::{Deserialize, Serialize};
use tickwright::Stored;
use tickwright_window::Storage;

const FILE: &str = "records.cbor";
const PLACES: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct Records {
    /// The best first.
    pub times: Vec<(f64, String)>,
    /// The best lap's replay.
    pub ghost: Vec<u8>,
    pub bindings: String,
    /// Of the music, and of the effects.
    pub volumes: Option<[f32; 2]>,
}

impl Records {
    pub fn read(storage: &Storage) -> Result<Self, Box<dyn Error>> {
        let Some(bytes) = storage.read(FILE)? else { return Ok(Self::default()) };
        Stored::from_bytes(&bytes).and_then(|stored| stored.read()).or_else(|damage| {
            storage.write("records.damaged", &bytes)?;
            Err(format!("{FILE} is damaged, and is kept as records.damaged: {damage}").into())
        })
    }

    pub fn write(&self, storage: &Storage) -> Result<(), Box<dyn Error>> {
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
