//! Plays the golden replays. They are never recorded anew: a change that breaks one needs a new rules version,
//! with the old rules kept beside it.

use shove::rules::Shove;
use tanks::internals::{Edition, Tanks};
use tickwright::file::GameFile;
use tickwright::{Checksum, Error, ErrorKind, Playback, Result, Storable};

macro_rules! replays {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../replays/", $name, ".replay")))),+]
    };
}

const REPLAYS: [(&str, &[u8]); 5] =
    replays!("reboot-fixed", "reboot-capped", "zero-day-fixed", "zero-day-capped", "shove");

/// A line for each replay: its name, then its last step and checksum or what went wrong.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn report() -> String {
    REPLAYS
        .map(|(name, bytes)| format!("{name}: {}\n", play(bytes).unwrap_or_else(|error| error.to_string())))
        .concat()
}

fn play(bytes: &[u8]) -> Result<String> {
    let file = GameFile::from_bytes(bytes)?;
    if file.game() == "shove" {
        return verify(Shove, file);
    }
    let edition = Edition::named(file.game()).ok_or(Error::new(ErrorKind::WrongGame, "not a tank game"))?;
    verify(Tanks::new(edition), file)
}

fn verify(game: impl Storable, file: GameFile) -> Result<String> {
    let mut playback = Playback::new(game, file)?;
    playback.verify()?;
    Ok(format!("step {}, checksum {}", playback.sim().steps(), Checksum::of(playback.sim().world())?))
}

#[test]
fn the_golden_replays_end_on_their_checksums() {
    assert!(report().lines().eq(include_str!("../checksums.txt").lines()), "{}", report());
}
