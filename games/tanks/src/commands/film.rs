//! Draws a replay on the CPU, as one picture or a GIF.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tickwright::Playback;
use tickwright::file::{write_atomically, write_atomically_with};
use tickwright_canvas::{Canvas, GifWriter, Image};

use crate::rules::Tanks;
use crate::view::View;

/// 50 fps, the most that browsers show of a GIF.
const FRAME: Duration = Duration::from_millis(20);
/// Sparks last less than this, so playing it first puts them in the picture.
const RUN_UP: Duration = Duration::from_secs(2);

pub(super) struct Film {
    playback: Playback<Tanks>,
    view: View,
    canvas: Canvas,
    scale: f32,
}

impl Film {
    pub(super) fn new(playback: Playback<Tanks>, scale: u8) -> Self {
        Self {
            view: View::new(playback.sim().game()),
            playback,
            canvas: Canvas::new(View::SIZE),
            scale: scale.into(),
        }
    }

    pub(super) fn playback(&self) -> &Playback<Tanks> {
        &self.playback
    }

    pub(super) fn write_png(&mut self, position: u64, path: &Path) -> Result<()> {
        self.wind_to(position);
        Ok(write_atomically(path, &self.picture()?.to_png())?)
    }

    pub(super) fn write_gif(&mut self, positions: RangeInclusive<u64>, path: &Path) -> Result<()> {
        let (first, last) = positions.into_inner();
        Ok(write_atomically_with(path, |file| self.stream_gif(first, last, file).map_err(io::Error::other))?)
    }

    fn stream_gif(&mut self, first: u64, last: u64, file: &mut File) -> Result<()> {
        let style = ProgressStyle::with_template("drawing {wide_bar} {percent}%, {eta} left")?;
        let progress = ProgressBar::new(last - first).with_style(style).with_finish(ProgressFinish::AndClear);
        self.wind_to(first);
        let mut picture = self.picture()?;
        let mut gif = GifWriter::new(BufWriter::new(file), picture.size())?;
        while self.playback.position() < last {
            gif.add(picture, FRAME)?;
            self.view.update(&self.playback.frame(FRAME));
            picture = self.picture()?;
            progress.set_position(self.playback.position() - first);
        }
        gif.add(picture, FRAME)?;
        Ok(gif.finish()?.flush()?)
    }

    /// Stops exactly on `position`, with the view as it would be after playing there.
    fn wind_to(&mut self, position: u64) {
        let file = self.playback.file();
        self.playback.seek(file.position_at(file.time_at(position).saturating_sub(RUN_UP)));
        self.view.update(&self.playback.latest_frame());
        while self.playback.position() < position {
            self.playback.clock_mut().single_step();
            self.view.update(&self.playback.frame(Duration::ZERO));
        }
        self.playback.clock_mut().set_paused(false);
    }

    fn picture(&mut self) -> Result<Image> {
        self.view.draw(&self.playback.latest_frame(), &mut self.canvas);
        Ok(self.canvas.render(self.scale)?)
    }
}
