//! The time from a key event to the refresh that takes the first picture showing it, under a compositor whose
//! vsync blocks. Both ends are read from the Wayland protocol's own log.

#[path = "../../../games/tanks/tests/window/sway.rs"]
mod sway;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::measure::build;
use crate::table::{Line, Target};
use sway::{Process, Sway};

const TAPS: u32 = 100;
const PEERS: [(&str, &str); 3] =
    [("macroquad", "macroquad"), ("bevy", "Bevy"), ("framepace", "bevy_framepace")];

pub fn row() -> Result<Vec<Line>> {
    let program = build("latency")?;
    let mut lines = Vec::new();
    for hz in [60, 144] {
        let [usual, low] = ["tickwright", "low-latency"].map(|side| measure(&program, side, hz));
        let (usual, low) = (usual?, low?);
        for rate in [20, 30] {
            let slow = measure(&program, &format!("low-latency {rate}"), hz)?;
            let work = format!("{hz} Hz: low latency with {rate} steps a second, ms");
            lines.push(Line::new(work, "60 steps", [slow.ms, low.ms], Target::Ratio(1.15)));
        }
        for (side, peer) in PEERS {
            let theirs = measure(&program, side, hz).with_context(|| peer)?;
            let mut add = |what: &str, figures, target| {
                lines.push(Line::new(format!("{hz} Hz: {what}"), peer, figures, target));
            };
            add("key to picture, ms", [usual.ms, theirs.ms], Target::None);
            add("the same with low latency", [low.ms, theirs.ms], Target::Ratio(0.75));
            add("a frame with low latency, ms", [low.frame_ms, theirs.frame_ms], Target::Ratio(1.02));
        }
    }
    Ok(lines)
}

struct Latency {
    ms: f64,
    frame_ms: f64,
}

fn measure(program: &Path, side: &str, hz: u32) -> Result<Latency> {
    let folder = tempfile::tempdir()?;
    // Small, so that software rendering fits in a refresh.
    let sway = Sway::start(folder.path(), &format!("160x112@{hz}Hz")).context("cannot start sway")?;
    let start = |command: &mut Command, log: &str| -> Result<Process> {
        sway.connect(command);
        Ok(Process(command.env("WAYLAND_DEBUG", "1").stderr(File::create(folder.path().join(log))?).spawn()?))
    };
    // wtype puts its first key in the place of Escape, so that one is the same by place and by meaning.
    let taps: String =
        (0..TAPS).map(|n| format!("-P Escape -s {} -p Escape -s {} ", 83 + n % 17, 71 + n % 13)).collect();
    let mut keys =
        start(Command::new("wtype").args(format!("-s 5000 {taps} -s 500").split_whitespace()), "keys")?;
    let game = start(Command::new(program).args(side.split(' ')), "game")?;
    keys.0.wait()?;
    drop(game);
    let [keys, game] = ["keys", "game"].map(|log| fs::read_to_string(folder.path().join(log)));
    read(&keys?, &game?)
}

/// The times in ms of the lines that hold `mark`.
fn times<'a>(log: &'a str, mark: &'a str) -> impl Iterator<Item = f64> {
    log.lines()
        .filter(move |line| line.contains(mark))
        .filter_map(|line| line.strip_prefix('[')?.split_once(']')?.0.trim().parse().ok())
}

fn read(keys: &str, game: &str) -> Result<Latency> {
    let sent: Vec<f64> = times(keys, ".key(").collect();
    let shown = game
        .split("drawn\n")
        .skip(1)
        .filter_map(|rest| times(rest.split_once(".attach(")?.1, ".done(").next());
    let shown: Vec<f64> = shown.collect();
    let counts = (sent.len(), shown.len());
    ensure!(
        counts.0 > 1 && counts.0 == counts.1,
        "{} key events were sent, and {} shown",
        counts.0,
        counts.1
    );
    let span = sent[0]..sent[sent.len() - 1];
    Ok(Latency {
        ms: shown.iter().zip(&sent).map(|(shown, sent)| shown - sent).sum::<f64>() / sent.len() as f64,
        frame_ms: (span.end - span.start)
            / times(game, ".attach(").filter(|at| span.contains(at)).count() as f64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_shown_by_the_refresh_after_the_picture_that_draws_it() {
        let keys = "[ 10.0] -> k@1.key(0)\n[ 50.0] -> k@1.key(0)\n";
        let game = "[ 12.0] s.attach(\n[ 16.0] c.done(\ndrawn\n[ 17.0] c.done(\n[ 18.0] s.attach(\n[ 32.0] c.done(\n\
                    drawn\n[ 51.0] s.attach(\n[ 64.0] c.done(\n";
        let latency = read(keys, game).unwrap();
        assert_eq!((latency.ms, latency.frame_ms), (18.0, 20.0));
        assert!(read(keys, "").is_err());
    }
}
