//! Measures tickwright beside its peers, and prints one table. `cargo xtask compare` runs it.

mod avian;
mod bevy_clocks;
mod clock;
mod debugger;
mod display;
mod ecs;
mod explorer;
mod heavy;
mod judder;
mod latency;
mod limiter;
mod measure;
mod party;
mod presses;
mod recording;
mod rewind;
mod saves;
mod scaling;
mod sprites;
mod swarm;
mod table;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use table::{Line, Table};

type Row = fn() -> Result<Vec<Line>>;

const ROWS: [(&str, Row); 16] = [
    ("clock", clock::bare),
    ("runner", clock::in_runner),
    ("presses", presses::row),
    ("judder", judder::row),
    ("latency", latency::row),
    ("limiter", limiter::row),
    ("recording", recording::row),
    // Its peak would count the memory that the allocator keeps after the rows with large worlds.
    ("explorer", explorer::row),
    ("rewind", rewind::row),
    ("heavy", heavy::row),
    ("saves", saves::row),
    ("debugger", debugger::row),
    ("ecs", ecs::row),
    ("avian", avian::row),
    ("sprites", sprites::row),
    ("scaling", scaling::row),
];

fn main() -> Result<ExitCode> {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, work, frames] = &names[..]
        && flag == measure::COUNT_FLAG
    {
        clock::run(work, frames.parse()?)?;
        return Ok(ExitCode::SUCCESS);
    }

    let known = ROWS.map(|(name, _)| name);
    if names.is_empty() {
        names.extend(known.map(String::from));
    }
    let find = |name: &String| {
        let row = ROWS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        row.with_context(|| format!("there is no row {name:?}: choose among {}", known.join(", ")))
    };
    let mut table = Table::default();
    let mut status = ExitCode::SUCCESS;
    for (name, row) in names.iter().map(find).collect::<Result<Vec<_>>>()? {
        eprintln!("measuring {name}");
        match row() {
            Ok(lines) => table.0.extend(lines),
            Err(error) => {
                eprintln!("cannot measure {name}: {error:#}");
                status = ExitCode::FAILURE;
            }
        }
    }
    match write!(io::stdout(), "{table}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}
