//! Lists the commands' flags and JSON keys, by running them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::surface::Listing;
use crate::target;

/// Command lines that between them print every key. Later ones read the files of earlier ones.
const JSON_SAMPLES: [(&str, &str); 4] = [
    ("tanks", "run --steps 60 --record run.replay"),
    ("tanks", "verify run.replay"),
    ("tickwright", "inspect run.replay"),
    ("tickwright", "frames frames.csv"),
];
/// Two streams and a hitch, so that no list in the JSON is empty.
const CAPTURE: &str = "Application,MsBetweenPresents\ndwm.exe,16\ngame.exe,16\ngame.exe,90\ngame.exe,16\n";

pub(crate) fn listings() -> Result<[(&'static str, Listing); 2]> {
    let mut build = Command::new("cargo");
    crate::run(
        build
            .args(["build", "--quiet", "--package=tanks", "--package=tickwright-cli", "--target-dir"])
            .arg(target()),
    )?;
    let folder = target().join("surface/samples");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("frames.csv"), CAPTURE)?;
    Ok([
        ("tanks-command", listing("tanks", &folder)?),
        ("tickwright-command", listing("tickwright", &folder)?),
    ])
}

fn listing(program: &str, folder: &Path) -> Result<Listing> {
    let output = |arguments: &str| -> Result<String> {
        let mut command = Command::new(target().join("debug").join(program));
        let output =
            command.args(arguments.split_whitespace()).current_dir(folder).stderr(Stdio::inherit()).output();
        Ok(String::from_utf8(output.with_context(|| format!("cannot run {program}"))?.stdout)?)
    };
    let mut listing = Listing::new();
    let help = output("-h")?;
    let subcommands = section(&help, "Commands:").filter_map(|line| line.split_whitespace().next());
    for subcommand in subcommands.filter(|name| *name != "help").chain([""]) {
        let (name, help) = (format!("{program} {subcommand}"), output(&format!("{subcommand} -h"))?);
        for line in section(&help, "Arguments:").chain(section(&help, "Options:")) {
            let form = line.trim().split("  ").next().unwrap_or_default();
            listing.insert(format!("{} {form}", name.trim_end()));
        }
    }
    for (_, arguments) in JSON_SAMPLES.into_iter().filter(|(name, _)| *name == program) {
        let json = serde_json::from_str(&output(&format!("{arguments} --json"))?).context(arguments)?;
        let subcommand = arguments.split(' ').next().unwrap_or_default();
        add_keys(&mut listing, &format!("{program} {subcommand} --json: "), &json);
    }
    Ok(listing)
}

/// The lines under a heading of clap's short help.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty())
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
