//! Lists the commands' flags and JSON keys, by running them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::chore::{cargo, run, target};

/// The lines of a file in `surface/`.
pub(crate) type Listing = BTreeSet<String>;

/// Two streams, a hitch and display times, so that no list or object in the JSON is empty.
const CAPTURE: &str = "Application,FrameTime,DisplayedTime\ndwm,16,16\ngame,16,16\ngame,90,90\ngame,16,16\n";

pub(crate) fn listings() -> Result<[(&'static str, Listing); 3]> {
    run(cargo("build", &target()).args(["--quiet", "--workspace", "--exclude=xtask"]))?;
    fs::create_dir_all(folder())?;
    fs::write(folder().join("frames.csv"), CAPTURE)?;

    let mut tanks = flags("tanks")?;
    let mut host = command("tanks host 127.0.0.1:0 --bot --steps 10 --wait 60 --json");
    let mut host = host.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let notice = host.stderr.as_mut().and_then(|notices| BufReader::new(notices).lines().next());
    let notice = notice.context("the host did not say where it is")??;
    let join = format!("tanks join {} --bot --steps 10", notice.rsplit(' ').next().unwrap_or_default());
    tanks.extend(keys(&[&join, "tanks run --steps 60 --record run.replay", "tanks verify run.replay"])?);
    add_keys(&mut tanks, "tanks host --json: ", &serde_json::from_slice(&host.wait_with_output()?.stdout)?);

    let mut tickwright = flags("tickwright")?;
    tickwright.extend(keys(&["tickwright inspect run.replay", "tickwright frames frames.csv"])?);
    Ok([
        ("tanks-command", tanks),
        ("tickwright-command", tickwright),
        ("tickwright-rooms-command", flags("tickwright-rooms")?),
    ])
}

fn folder() -> PathBuf {
    target().join("surface/samples")
}

fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(target().join("debug").join(words.next().unwrap_or_default()));
    command.args(words).current_dir(folder());
    command
}

fn output(line: &str) -> Result<String> {
    Ok(String::from_utf8(command(line).output().with_context(|| format!("cannot run {line}"))?.stdout)?)
}

/// The arguments and options in the short help of a command, and of its subcommands.
fn flags(name: &str) -> Result<Listing> {
    let mut listing = Listing::new();
    for line in output(&format!("{name} -h"))?.lines().filter(|line| line.starts_with("  ")) {
        match line.trim().split("  ").next().unwrap_or_default() {
            // An argument that may be left out may still be given.
            form if form.starts_with('[') => listing.extend(
                [form, &form.replace('[', "<").replace(']', ">")].map(|form| format!("{name} {form}")),
            ),
            form if form.starts_with(['-', '<']) => listing.extend([format!("{name} {form}")]),
            word if word != "help" && !word.contains(' ') => {
                listing.extend(flags(&format!("{name} {word}"))?)
            }
            _ => {}
        }
    }
    Ok(listing)
}

fn keys(lines: &[&str]) -> Result<Listing> {
    let mut listing = Listing::new();
    for line in lines {
        let json =
            serde_json::from_str(&output(&format!("{line} --json"))?).with_context(|| line.to_string())?;
        let name: Vec<_> = line.split(' ').take(2).collect();
        add_keys(&mut listing, &format!("{} --json: ", name.join(" ")), &json);
    }
    Ok(listing)
}

fn add_keys(listing: &mut Listing, path: &str, value: &Value) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_keys(listing, &format!("{path}[]"), item)),
        // A world's keys are its game's.
        Value::Object(entries) if !path.ends_with(".world") => {
            for (key, value) in entries {
                listing.insert(format!("{path}.{key}"));
                add_keys(listing, &format!("{path}.{key}"), value);
            }
        }
        _ => {}
    }
}
