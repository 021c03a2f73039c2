//! `tanks render`: a replay as a GIF or a PNG.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::film::Film;
use super::output::{print, tell};
use super::paths::keep_apart;
use super::replay;

/// Draw a replay as an animated GIF, or one moment of it as a PNG, with no window
#[derive(Debug, Args)]
pub(super) struct Render {
    /// The replay
    file: PathBuf,
    /// The picture to write: a name that ends in .gif or .png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Where to begin, in seconds of game time; the moment of a PNG [default: the start]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    from: Option<Duration>,
    /// Where to end, in seconds of game time; the moment of a PNG without --from [default: the end]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    to: Option<Duration>,
    /// How many pixels wide each pixel of the game is
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=8))]
    scale: u8,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("write seconds from the start, such as 12 or 7.5")
}

impl Render {
    pub(super) fn execute(self) -> Result<()> {
        keep_apart([("--output", self.output.clone())], [("the replay", self.file.clone())])?;
        let playback = replay::open(&self.file)?;
        let file = playback.file();
        let from = self.from.unwrap_or_default();
        let to = self.to.unwrap_or(Duration::MAX);
        let length = file.time_at(file.end());
        ensure!(from <= to, "--from {from:?} is after --to {to:?}");
        ensure!(from <= length, "--from {from:?} is past the end: the replay lasts {length:.2?}");
        let (first, last) = (file.position_at(from), file.position_at(to));

        let mut film = Film::new(playback, self.scale);
        match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => film.write_gif(first..=last, &self.output)?,
            Some("png") => film.write_png(if self.from.is_some() { first } else { last }, &self.output)?,
            _ => bail!("{}: the name must end in .gif or .png", self.output.display()),
        }
        for warning in [film.playback().file().fault(), film.playback().divergence()].into_iter().flatten() {
            tell(format_args!("warning: {warning}"));
        }
        print(format_args!("wrote {}", self.output.display()))
    }
}
