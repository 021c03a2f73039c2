//! The `tanks` command.

mod commands;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::Arguments::parse().execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            commands::output::tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
