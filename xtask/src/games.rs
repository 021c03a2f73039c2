//! Builds the tank games for the browser.

use std::path::Path;

use anyhow::Result;

use crate::{site, wasm};

/// Writes `games/`: static files that work from any folder of any host.
pub(crate) fn build(site: &Path) -> Result<()> {
    let module = wasm::build("tanks")?;
    let folder = site.join("games");
    site::replace(&folder, &crate::root().join("games/tanks/web/page"))?;
    wasm::bind(&module, &folder)
}
