//! What it costs to store a heavy world, and to look into a large save.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use shove::rules::Shove;
use shove::world::World;
use tickwright::internals::encode;
use tickwright::{Frame, Rate, Runner};
use tickwright_canvas::Canvas;
use tickwright_window::{Play, Storage, View, Window};

use crate::measure::{cpu_seconds, in_turns, output};
use crate::party;
use crate::swarm::SWARM;
use crate::table::{Line, Target};

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for bodies in party::BODIES {
        let sim = party::start(bodies)?;
        let world = sim.world();
        let mut theirs = Vec::new();
        let ours = encode(world)?;
        ciborium::into_writer(world, &mut theirs)?;
        let encoding = in_turns(41, |side| match side {
            0 => cpu_seconds(|| Ok(encode(world)?)),
            _ => cpu_seconds(|| {
                let mut bytes = Vec::new();
                Ok(ciborium::into_writer(world, &mut bytes).map(|()| bytes)?)
            }),
        })?;
        let decoding = in_turns(41, |side| match side {
            0 => cpu_seconds(|| Ok(ours.read::<World>()?)),
            _ => cpu_seconds(|| Ok(ciborium::from_reader::<World, _>(&theirs[..])?)),
        })?;
        let size = format!("{bodies} bodies in {} kB", ours.as_bytes().len() / 1000);
        let mut add = |work: &str, peer, seconds: [f64; 2], target| {
            lines.push(Line::new(
                format!("{work}, {size}, µs"),
                peer,
                seconds.map(|time| time * 1e6),
                target,
            ));
        };
        add("Encoding", "ciborium", encoding.middle(), Target::Ratio(1.0));
        add("Decoding", "ciborium", decoding.middle(), Target::Ratio(1.0));
        let [added, encoded, whole] = autosave(bodies)?;
        add("What an autosave adds to a frame", "an encode", [added, encoded], Target::Ratio(1.0));
        add("The same", "a checked save", [added, whole], Target::None);
    }
    lines.push(inspect()?);
    Ok(lines)
}

struct Blank;

impl View<Shove> for Blank {
    fn draw(&self, _: Frame<'_, Shove>, _: &mut Canvas) {}
}

/// For the median of seven saves: what it adds to the frame before it, one encode of that world, and a whole save of it.
fn autosave(bodies: u16) -> Result<[f64; 3]> {
    let folder = tempfile::tempdir()?;
    let play = Play::new(Runner::new(party::start(bodies)?), Blank).autosave(Storage::folder(folder.path()));
    let mut window = Window::new("Shove", [320.0, 180.0]).headless(play);
    let written = || fs::metadata(folder.path().join("auto.save")).and_then(|file| file.modified()).ok();
    let mut saves = Vec::new();
    let mut last_frame = 0.0;
    while saves.len() < 7 {
        ensure!(window.app().runner().steps() < 20_000, "the game does not save");
        let before = written();
        let frame = cpu_seconds(|| {
            window.update(Rate::HZ_60.time_of(1));
            Ok(())
        })?;
        if written() != before {
            let sim = window.app().runner().sim();
            saves.push([
                frame - last_frame,
                cpu_seconds(|| Ok(encode(sim.world())?))?,
                cpu_seconds(|| Ok(sim.save()?))?,
            ]);
        }
        last_frame = frame;
    }
    saves.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    Ok(saves[saves.len() / 2])
}

fn inspect() -> Result<Line> {
    let folder = tempfile::tempdir()?;
    let [save, report] = ["large.save", "peak"].map(|name| folder.path().join(name));
    SWARM.start(1_050_000).save_to(&save)?;
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    output(Command::new(env!("CARGO")).current_dir(root).args([
        "build",
        "--release",
        "--package",
        "tickwright-cli",
    ]))?;
    let mut time = Command::new("time");
    time.args(["--format=%M", "--output"]).arg(&report).arg(format!("{root}/target/release/tickwright"));
    output(time.arg("inspect").arg(&save))?;
    let peak: f64 = fs::read_to_string(report)?.trim().parse().context("`time` gave no peak")?;
    let megabytes = [peak * 1024.0, fs::metadata(save)?.len() as f64].map(|bytes| bytes / 1e6);
    Ok(Line::new("Peak memory of `tickwright inspect`, MB", "the file", megabytes, Target::Ratio(4.0)))
}
