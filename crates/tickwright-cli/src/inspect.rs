//! `tickwright inspect`: what is in a save or replay, without the game's code.

use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeSeed;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};
use tickwright::file::{FileKind, GameFile, Report, ReportCause};
use tickwright::{Rate, Stored};

use crate::excerpt::{Excerpt, Reader, WIDE_INTEGER};
use crate::outline::outline;
use crate::terminal::{self, grouped, ms, printable, time};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// A save or a replay
    file: PathBuf,
    /// Print one JSON object, with the whole world
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Contents<'a> {
    kind: String,
    game: &'a str,
    rules_version: u32,
    schema_version: u32,
    timestep: &'static str,
    rate_hz: Option<f64>,
    cap_ms: Option<f64>,
    players: usize,
    start_step: u64,
    steps: u64,
    duration_ms: f64,
    checksum: Option<String>,
    fault: Option<String>,
    report: Option<&'a Report>,
    world: &'a Stored,
}

/// A replay with a cut or damaged end is shown as far as it is sound, and fails the command.
pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<ExitCode> {
    let file = GameFile::open(&options.file)?;
    let contents = Contents {
        kind: file.kind().to_string(),
        game: file.game(),
        rules_version: file.rules_version(),
        schema_version: file.schema_version(),
        timestep: if file.timestep().rate().is_some() { "fixed" } else { "capped" },
        rate_hz: file.timestep().rate().map(Rate::as_hz),
        cap_ms: file.timestep().cap().map(ms),
        players: file.players(),
        start_step: file.step_at(0),
        steps: file.end(),
        duration_ms: ms(file.time_at(file.end())),
        checksum: file.checksum().map(|checksum| checksum.to_string()),
        // That a report ends in a panic is no fault of the file.
        fault: file
            .fault()
            .filter(|_| file.report().is_none() || file.checksum().is_some())
            .map(ToString::to_string),
        report: file.report(),
        world: file.world(),
    };
    if options.json {
        write_json(&contents, Numbers::Plain, &mut *out)?;
        writeln!(out)?;
    } else {
        describe(out, &contents, &file)?;
    }
    if let Some(fault) = &contents.fault {
        terminal::warn(fault);
    }
    Ok(if contents.fault.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn describe(out: &mut impl Write, contents: &Contents<'_>, file: &GameFile) -> Result<()> {
    let world = outline(&excerpt(contents.world)?);
    let is_replay = file.kind() == FileKind::Replay;
    let mut line = |label: &str, value: &str| writeln!(out, "{label:<11}{}", printable(value));
    line("Kind", &contents.kind)?;
    line("Game", contents.game)?;
    line("Versions", &format!("rules {}, schema {}", contents.rules_version, contents.schema_version))?;
    line("Time step", &file.timestep().to_string())?;
    line("Players", &contents.players.to_string())?;
    line(
        if is_replay { "Starts at" } else { "Saved at" },
        &format!("step {}", grouped(contents.start_step)),
    )?;
    if is_replay {
        line("Steps", &format!("{} ({})", grouped(contents.steps), time(contents.duration_ms)))?;
    }
    line("Checksum", contents.checksum.as_deref().unwrap_or("none: the last step panicked"))?;
    if let Some(report) = contents.report {
        let step = grouped(file.step_at(file.end()));
        let cause = match report.cause {
            ReportCause::UpdatePanic => format!("update panicked in step {step}"),
            ReportCause::OtherPanic => format!("other code than update panicked after step {step}"),
            ReportCause::Desync => format!("a desync in step {step}"),
            _ => format!("the player asked for it after step {step}"),
        };
        line("Report", &cause)?;
        if !report.message.is_empty() {
            line("Message", &report.message)?;
        }
        line("Build", if report.version.is_empty() { "not named" } else { &report.version })?;
        line("Platform", &report.platform)?;
        let verdict = match report.reproduces {
            Some(true) => "as recorded, on the player's machine",
            Some(false) => "differently, even on the player's machine",
            None => "not tried: the game has not been started since",
        };
        line("Plays", verdict)?;
    }
    writeln!(out, "\n{}", if is_replay { "The world at the start:" } else { "The world:" })?;
    Ok(world.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?)
}

fn write_json(value: &impl Serialize, numbers: Numbers, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    value.serialize(&mut Serializer::with_formatter(&mut out, numbers))?;
    out.flush()
}

/// The world's JSON goes through a pipe, so that it is never whole in memory.
fn excerpt(world: &Stored) -> Result<Excerpt> {
    let (reader, writer) = io::pipe()?;
    std::thread::scope(|scope| {
        // A failure to write shows as JSON that is cut short.
        scope.spawn(|| write_json(world, Numbers::ForOutline, writer));
        Ok(Reader(&mut 0).deserialize(&mut serde_json::Deserializer::from_reader(BufReader::new(reader)))?)
    })
}

enum Numbers {
    Plain,
    ForOutline,
}

impl Numbers {
    fn write_wide<W: Write + ?Sized>(&self, out: &mut W, number: impl std::fmt::Display) -> io::Result<()> {
        match self {
            Self::Plain => write!(out, "{number}"),
            Self::ForOutline => write!(out, "\"{WIDE_INTEGER}{number}\""),
        }
    }
}

impl Formatter for Numbers {
    fn write_u128<W: Write + ?Sized>(&mut self, out: &mut W, number: u128) -> io::Result<()> {
        self.write_wide(out, number)
    }

    fn write_i128<W: Write + ?Sized>(&mut self, out: &mut W, number: i128) -> io::Result<()> {
        self.write_wide(out, number)
    }

    /// A file does not say which width a float had, and 0.1 reads better than 0.10000000149011612.
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        match number as f32 {
            narrow if f64::from(narrow) == number && narrow.abs() < 1e7 && narrow.fract() != 0.0 => {
                CompactFormatter.write_f32(out, narrow)
            }
            _ => CompactFormatter.write_f64(out, number),
        }
    }
}
