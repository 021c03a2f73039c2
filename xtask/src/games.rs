//! Builds the games for the browser.

use std::path::Path;

use anyhow::Result;

use crate::{chore, wasm};

/// Writes `games/`, `racer/`, `shove/` and `debugger/`: static files that work from any folder of any host.
pub(crate) fn build(site: &Path) -> Result<()> {
    for (package, folder) in
        [("tanks", "games"), ("racer", "racer"), ("shove", "shove"), ("planted", "debugger")]
    {
        let (module, folder) = (wasm::build(package)?, site.join(folder));
        chore::replace(&folder, &chore::root().join("games").join(package).join("web/page"))?;
        wasm::bind(&module, &folder)?;
    }
    Ok(())
}
