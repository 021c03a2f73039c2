//! What `tanks` does where it cannot open a window: the bot plays, and the game is written as a GIF.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Runner};

use super::film::Film;
use super::output::{print, tell};
use super::paths::{Named, keep_apart};
use super::run::{self, FRAME_AT_60_FPS};
use super::{Setup, replay};

const STEPS: u64 = 20 * 60;
const GIF: &str = "tanks-demo.gif";

pub(super) fn play(setup: &Setup, settings: Option<Named>, why_no_window: impl Display) -> Result<()> {
    tell(format_args!("{why_no_window}, so the bot plays a demo"));
    keep_apart([("the demo", GIF.into())].into_iter().chain(setup.output()), settings)?;
    let mut runner = Runner::new(setup.start.sim()?);
    let recording = MemoryFile::new();
    runner.record(recording.clone())?;
    run::play(&mut runner, STEPS, &[FRAME_AT_60_FPS]);
    runner.stop_recording()?;
    if let Some(mut file) = setup.record_file()? {
        file.write_all(&recording.bytes())?;
    }

    Film::new(replay::play(GameFile::from_bytes(&recording.bytes())?)?, 2)
        .write_gif(0..=STEPS, Path::new(GIF))?;
    let world = runner.sim().world();
    print(format_args!(
        "{STEPS} steps, score {}, checksum {}; wrote {GIF}",
        world.best_score(),
        Checksum::of(world)?
    ))
}
