//! Runs the measurements in `compare/`, a workspace of its own that holds the peers.

use std::process::Command;

use anyhow::Result;

use crate::chore;

/// tickwright-net's own benchmark, which prints a table of its own.
const ROLLBACK: &str = "rollback";

/// Measures the named rows, or all of them.
pub(crate) fn run(names: &[String]) -> Result<()> {
    let (rollback, rows): (Vec<_>, Vec<_>) =
        names.iter().partition(|name| name.eq_ignore_ascii_case(ROLLBACK));
    if names.is_empty() || !rows.is_empty() {
        let mut cargo = Command::new("cargo");
        cargo.args(["run", "--release", "--manifest-path", "compare/Cargo.toml", "--package", "rows", "--"]);
        chore::run(cargo.args(rows))?;
    }
    if names.is_empty() || !rollback.is_empty() {
        let mut cargo = Command::new("cargo");
        cargo.args(["bench", "--package", "tickwright-net", "--bench", ROLLBACK, "--", "--instructions"]);
        chore::run(&mut cargo)?;
    }
    Ok(())
}
