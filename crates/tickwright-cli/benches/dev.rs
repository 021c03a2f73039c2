//! How long `tickwright dev` takes from the end of a build to the new picture, after a minute of the tutorial's game.
//! Beside it is the time for the same program to start with no run, which any restart costs.
//!
//! The game is a crate of its own, with cargo's default debug profile. It needs a display and xdotool:
//! `xvfb-run -a cargo bench -p tickwright-cli --bench dev`

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

const SWAPS: u32 = 7;

fn main() -> Result<()> {
    let repository = fs::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let game = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hopper");
    fs::create_dir_all(game.join("src"))?;
    for name in ["main.rs", "rules.rs", "view.rs", "tests.rs", "round.replay"] {
        fs::copy(repository.join("tutorial/src").join(name), game.join("src").join(name))?;
    }
    fs::copy(repository.join("Cargo.lock"), game.join("Cargo.lock"))?;
    let manifest = fs::read_to_string(repository.join("tutorial/Cargo.toml"))?;
    let (_, dependencies) = manifest.split_once("[dependencies]").context("the tutorial has none")?;
    let dependencies = dependencies.replace("../crates", &format!("{}/crates", repository.display()));
    let package = "[package]\nname = \"hopper\"\nedition = \"2024\"\n[workspace]\n[dependencies]";
    fs::write(game.join("Cargo.toml"), format!("{package}{dependencies}"))?;

    let mut dev = Command::new(env!("CARGO_BIN_EXE_tickwright"));
    let mut dev = dev.arg("dev").current_dir(&game).stderr(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(dev.stderr.take().context("no output")?).lines().map_while(Result::ok);
    lines.find(|line| line.ends_with("watching for changes")).context("the game did not start")?;

    let mut rules = fs::read_to_string(game.join("src/rules.rs"))?;
    let mut median_swap = || -> Result<f64> {
        let mut seconds = Vec::new();
        for _ in 0..SWAPS {
            rules = rules.replace("JUMP_SPEED: f32 = ", "JUMP_SPEED: f32 = 1.0 + ");
            fs::write(game.join("src/rules.rs"), &rules)?;
            let swap =
                lines.find_map(|line| line.split_once("swapped in ")?.1.strip_suffix(" s")?.parse().ok());
            seconds.push(swap.context("no swap")?);
        }
        seconds.sort_by(f64::total_cmp);
        Ok(seconds[seconds.len() / 2])
    };
    // The debugger holds the game on its first step.
    xdotool(
        "sleep 1 search --sync --onlyvisible --name ^Hopper$ windowfocus --sync sleep 1 key F2 sleep 0.2 key Home",
    )?;
    let restart = median_swap()?;
    xdotool(
        "sleep 1 search --sync --onlyvisible --name ^Hopper$ windowfocus --sync sleep 1 key F2 sleep 0.2 key Return keydown space",
    )?;
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(60) {
        xdotool(&format!("mousemove {} 100 click 1", 50 + start.elapsed().as_millis() % 400))?;
        thread::sleep(Duration::from_millis(300));
    }
    xdotool("keyup space")?;
    let swap = median_swap()?;
    println!("from the end of the build to the picture, the median of {SWAPS}:");
    println!("  on the first step  {restart:.2} s\n  after a minute     {swap:.2} s");

    xdotool("sleep 1 search --onlyvisible --name ^Hopper$ windowkill")?;
    dev.kill()?;
    dev.wait()?;
    Ok(())
}

fn xdotool(words: &str) -> Result<()> {
    let status = Command::new("xdotool").args(words.split(' ')).status().context("cannot run xdotool")?;
    ensure!(status.success(), "xdotool {words} has failed");
    Ok(())
}
