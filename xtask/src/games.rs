//! Builds the games for the browser.

use std::path::Path;

use anyhow::Result;

use crate::{chore, wasm};

/// Each game's package, and its folder in the site.
const GAMES: [(&str, &str); 4] =
    [("tanks", "games"), ("racer", "racer"), ("shove", "shove"), ("planted", "debugger")];

pub(crate) fn packages() -> [&'static str; 4] {
    GAMES.map(|(package, _)| package)
}

/// Builds the `named` packages, or else all, into static files that work from any folder of any host.
pub(crate) fn build(site: &Path, named: &[String]) -> Result<()> {
    for (package, folder) in GAMES {
        if !named.is_empty() && !named.iter().any(|name| name == package) {
            continue;
        }
        let module = wasm::build(package)?;
        let folder = site.join(folder);
        chore::replace(&folder, &chore::root().join("games").join(package).join("web/page"))?;
        wasm::bind(&module, &folder)?;
    }
    Ok(())
}
