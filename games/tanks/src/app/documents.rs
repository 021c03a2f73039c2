//! Small JSON documents in storage. One that cannot be understood is set aside, never written over.

use anyhow::{Result, bail};
use serde::{Serialize, de::DeserializeOwned};
use tickwright_window::Storage;

use super::Notices;

/// The fields that a later version has added. They are written back as they were found.
pub(super) type Unknown = serde_json::Map<String, serde_json::Value>;

const MOST_SET_ASIDE: u32 = 100;

/// A document that is missing or damaged reads as the default. After an error it must not be written.
pub(super) fn read<T>(storage: &Storage, name: &str, notices: &mut Notices) -> Result<T>
where
    T: DeserializeOwned + Default,
{
    let Some(bytes) = storage.read(name)? else { return Ok(T::default()) };
    serde_json::from_slice(&bytes).or_else(|damage| {
        let aside = set_aside(storage, name, &bytes)?;
        notices.warn(format_args!("{name} is damaged ({damage}); it is kept as {aside}"));
        Ok(T::default())
    })
}

pub(super) fn write(storage: &Storage, name: &str, document: &impl Serialize) -> Result<()> {
    Ok(storage.write(name, (serde_json::to_string_pretty(document)? + "\n").as_bytes())?)
}

/// Moves a document to a name that is not yet taken, and returns that name.
fn set_aside(storage: &Storage, name: &str, bytes: &[u8]) -> Result<String> {
    for aside in (1..=MOST_SET_ASIDE).map(|number| format!("{name}.damaged-{number}")) {
        if storage.read(&aside)?.is_none() {
            storage.write(&aside, bytes)?;
            storage.remove(name)?;
            return Ok(aside);
        }
    }
    bail!("{} is damaged: repair or remove it", storage.path(name).display())
}
