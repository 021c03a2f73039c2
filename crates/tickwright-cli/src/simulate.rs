//! `tickwright simulate`: the real clock, run over a capture.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use tickwright::{Clock, Rate, Timestep};

use crate::capture::Capture;
use crate::terminal::{self, counted, grouped, ms, printable, short, time};

/// A change in the picture's pace that a player can see.
const JOLT_MS: f32 = 1.0;
/// Keeps a change of exactly that from counting through rounding.
const ROUNDING_MS: f32 = 0.001;

#[derive(Debug, clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Options {
    /// Any file that `tickwright frames` reads
    file: PathBuf,
    /// The process whose frames to use, by name, id or swap chain
    #[arg(long, value_name = "NAME")]
    process: Option<String>,
    /// Steps a second: 60, 59.94 or 60000/1001
    #[arg(long, value_name = "HZ", default_value = "60")]
    rate: Rate,
    /// Smooth the frame times, as the window does
    #[arg(long)]
    smooth: bool,
    /// The display's refresh rate, as a hint for --smooth
    #[arg(long, value_name = "HZ")]
    refresh: Option<Rate>,
    /// The most time that one frame may count [default: 250]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    clamp_ms: Option<Duration>,
    /// The most steps that one frame may run [default: 1024]
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,
    /// Game time per real time
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    speed: f64,
    /// Print only CSV, a row for each frame: frame,elapsed_ms,steps,alpha,dropped_ms
    #[arg(long)]
    trace: bool,
}

fn milliseconds(text: &str) -> Result<Duration> {
    let ms = text.parse().ok().filter(|ms| (0.0..=f64::MAX).contains(ms));
    Ok(duration(ms.context("give a positive number of milliseconds")?))
}

fn duration(ms: f64) -> Duration {
    Duration::from_nanos((ms * 1e6).round() as u64)
}

impl Options {
    fn clock(&self) -> Result<Clock> {
        let mut clock = Clock::new(Timestep::fixed(self.rate));
        clock.set_smoothing(self.smooth);
        clock.set_refresh_hint(self.refresh);
        clock.set_speed(self.speed).context("--speed")?;
        if let Some(clamp) = self.clamp_ms {
            clock.set_clamp(clamp).context("--clamp-ms")?;
        }
        if let Some(max_steps) = self.max_steps {
            clock.set_max_steps(max_steps).context("--max-steps")?;
        }
        Ok(clock)
    }
}

/// What one frame came to.
struct Outcome {
    elapsed: Duration,
    steps: u64,
    alpha: f64,
    dropped: Duration,
}

pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<ExitCode> {
    let mut clock = options.clock()?;
    if options.refresh.is_some() && !options.smooth {
        terminal::warn("--refresh has no effect without --smooth");
    }
    let capture = Capture::open(&options.file, options.process.as_deref())?;
    let frames = || capture.ms.iter().copied().map(duration);
    let ours = frames().map(|elapsed| {
        clock.advance(elapsed);
        while clock.next_step().is_some() {}
        Outcome {
            elapsed,
            steps: clock.frame_steps().into(),
            alpha: clock.alpha().into(),
            dropped: clock.dropped(),
        }
    });

    if options.trace {
        writeln!(out, "frame,elapsed_ms,steps,alpha,dropped_ms")?;
        for (number, Outcome { elapsed, steps, alpha, dropped }) in (1_u64..).zip(ours) {
            writeln!(out, "{number},{:.6},{steps},{alpha:.7},{:.6}", ms(elapsed), ms(dropped))?;
        }
    } else {
        let seen = [
            Seen::of(ours, &capture, options),
            Seen::of(plain_accumulator(frames(), options), &capture, options),
        ];
        describe(out, options, &capture, &seen)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The textbook loop: no clamp, no limit, no smoothing.
fn plain_accumulator(
    frames: impl Iterator<Item = Duration>,
    options: &Options,
) -> impl Iterator<Item = Outcome> {
    let rate = options.rate;
    let mut total = Duration::ZERO;
    let mut done = 0;
    frames.map(move |elapsed| {
        total += elapsed;
        let due = total.as_nanos() as f64 * f64::from(rate.steps()) * options.speed
            / (f64::from(rate.seconds()) * 1e9);
        let steps = due as u64 - std::mem::replace(&mut done, due as u64);
        Outcome { elapsed, steps, alpha: due.fract(), dropped: Duration::ZERO }
    })
}

/// What a player would have seen.
#[derive(Default)]
struct Seen {
    steps: u64,
    /// Frames that ran 0, 1, 2 and more steps.
    frames_with: [u64; 4],
    most_steps: u64,
    dropped: Duration,
    /// The 95th percentile of how much the picture's advance differs from the time since the last picture or, if
    /// that is unknown, from the advance before.
    judder_ms: f32,
    jolts: u64,
    /// The furthest that the picture was from the time given, less the time dropped.
    offset_ms: f64,
}

impl Seen {
    fn of(outcomes: impl Iterator<Item = Outcome>, capture: &Capture, options: &Options) -> Self {
        let step_ms = 1000.0 / options.rate.as_hz();
        let mut seen = Self::default();
        let mut changes = Vec::new();
        let mut wall = Duration::ZERO;
        let mut last_drawn = 0.0;
        let mut last_advance = None::<f64>;
        for (index, frame) in outcomes.enumerate() {
            seen.steps += frame.steps;
            seen.frames_with[frame.steps.min(3) as usize] += 1;
            seen.most_steps = seen.most_steps.max(frame.steps);
            seen.dropped += frame.dropped;
            wall += frame.elapsed;

            let drawn = (seen.steps as f64 + frame.alpha) * step_ms;
            let offset = drawn - (ms(wall) - ms(seen.dropped)) * options.speed;
            seen.offset_ms = seen.offset_ms.max(offset.abs());

            let shown = capture.shown.as_ref().map(|shown| shown[index] * options.speed);
            if shown != Some(0.0) {
                let advance = drawn - std::mem::replace(&mut last_drawn, drawn);
                let due = last_advance.replace(advance).map(|before| shown.unwrap_or(before));
                changes.extend(due.map(|due| (advance - due).abs() as f32));
            }
        }
        // Frames of one length come out a millisecond apart when they are rounded, and each is still within one.
        let is_rounded = capture.shown.is_none() && capture.ms.iter().all(|ms| ms.fract() == 0.0);
        let visible = JOLT_MS + ROUNDING_MS + f32::from(is_rounded) * options.speed as f32;
        seen.jolts = changes.iter().filter(|&&change| change > visible).count() as u64;
        if !changes.is_empty() {
            let rank = changes.len() * 95 / 100;
            seen.judder_ms = *changes.select_nth_unstable_by(rank, f32::total_cmp).1;
        }
        seen
    }
}

fn describe(out: &mut impl Write, options: &Options, capture: &Capture, seen: &[Seen; 2]) -> Result<()> {
    let process = capture.process.as_ref().map_or(String::new(), |process| format!("{process}, "));
    let frames = counted(capture.ms.len(), "frame");
    let span = time(capture.ms.iter().sum());
    let file = options.file.display();
    let rate = short(options.rate.as_hz());
    writeln!(
        out,
        "{}\n",
        printable(&format!("{file}: {process}{frames} in {span}, at {rate} steps a second"))
    )?;

    let row = |label: &str, value: &dyn Fn(&Seen) -> String| {
        vec![label.to_owned(), value(&seen[0]), value(&seen[1])]
    };
    let ours = if options.smooth { "smoothed clock" } else { "clock" };
    let rows = [
        ["", ours, "plain accumulator"].map(str::to_owned).to_vec(),
        row("Steps", &|seen| grouped(seen.steps)),
        row("Frames with no step", &|seen| grouped(seen.frames_with[0])),
        row("Frames with 1 step", &|seen| grouped(seen.frames_with[1])),
        row("Frames with 2 steps", &|seen| grouped(seen.frames_with[2])),
        row("Frames with more", &|seen| grouped(seen.frames_with[3])),
        row("Most steps in a frame", &|seen| grouped(seen.most_steps)),
        row("Time dropped", &|seen| format!("{:.2} ms", ms(seen.dropped))),
        row("Judder", &|seen| format!("{:.2} ms", seen.judder_ms)),
        row("Jolts", &|seen| grouped(seen.jolts)),
        row("Furthest from the wall clock", &|seen| format!("{:.2} ms", seen.offset_ms)),
    ];
    terminal::table(out, &rows)?;
    let meaning = match capture.shown {
        Some(_) => {
            "Judder is how far the picture's advance is from the time since the last picture on screen,\n\
             at the 95th percentile; a jolt is an error of over 1 ms."
        }
        None => {
            "Judder is how much the picture's advance changes from one frame to the next, at the\n\
             95th percentile; a jolt is a change of over 1 ms, or 2 if the list is in whole milliseconds.\n\
             Under vsync, a player sees both."
        }
    };
    Ok(writeln!(out, "\n{meaning}")?)
}
