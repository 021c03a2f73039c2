//! The CPU time of a frame of 10,000 sprites, from the `sprites` program on a virtual display.
//!
//! Both sides go through the same Mesa OpenGL driver. Told to draw nothing, it leaves what a machine with a
//! GPU would spend on its CPU: the calls, the batching and the submission.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::measure::{build, in_turns, output};
use crate::table::{Line, Target};

pub fn row() -> Result<Vec<Line>> {
    let program = build("sprites")?;
    Ok(vec![
        Line::new("Submitting 10,000 sprites, µs", "macroquad", times(&program, false)?, Target::Ratio(1.0)),
        Line::new("The same, also drawn by llvmpipe, µs", "macroquad", times(&program, true)?, Target::None),
    ])
}

fn times(program: &Path, draws: bool) -> Result<[f64; 2]> {
    let rounds = in_turns(5, |side| {
        let mut xvfb = Command::new("xvfb-run");
        // The screen on which tickwright's window opens at the same 640 × 360 as macroquad's.
        xvfb.args(["--auto-servernum", "--server-args=-screen 0 800x450x24"]).arg(program);
        xvfb.args([["tickwright", "macroquad"][side], if draws { "30" } else { "500" }]);
        xvfb.env("WGPU_BACKEND", "gl")
            .env("GALLIUM_NOOP", (!draws).to_string())
            .env_remove("WAYLAND_DISPLAY");
        // With its helper thread, the driver that draws nothing crashes in `glBufferSubData`.
        xvfb.env("GALLIUM_THREAD", "0");
        Ok(output(&mut xvfb)?.lines().last().context("the sprites program printed no time")?.parse()?)
    })?;
    Ok(rounds.middle())
}
