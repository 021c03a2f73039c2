//! Runs the measurements in `compare/`, a workspace of its own that holds the peers.

use std::process::Command;

use anyhow::Result;

/// Measures the named rows, or all of them.
pub(crate) fn run(rows: &[String]) -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--release", "--manifest-path", "compare/Cargo.toml", "--package", "rows", "--"]);
    crate::run(cargo.args(rows))
}
