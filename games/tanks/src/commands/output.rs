//! Results go to standard output, and all else to standard error. A reader that has gone away is no error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// Prints a line of the result.
pub(super) fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a warning, an error or progress. If even that fails, there is nobody left to tell.
pub(super) fn tell(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}
