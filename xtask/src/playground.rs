//! Builds the playground: the box, the course and the site's front page.

use std::{path::Path, process::Command};

use anyhow::Result;

use crate::chore::{NPM, root, run};
use crate::wasm;

/// Writes `box/`, `learn/` and `index.html` into `site`. Of the Rust, it compiles only the core.
pub(crate) fn build(site: &Path) -> Result<()> {
    if packages_are_stale() {
        run(Command::new(NPM).args(["ci", "--no-audit", "--no-fund"]))?;
    }
    let toolkit = wasm::build("tickwright-toolkit")?;
    run(Command::new("node").arg("playground/site/build.mjs").arg(site).arg(toolkit))
}

/// npm writes its own record last, so one that is older than the lock file is of another install.
fn packages_are_stale() -> bool {
    let modified = |file| root().join(file).metadata().and_then(|file| file.modified()).ok();
    modified("node_modules/.package-lock.json") < modified("package-lock.json")
}
