//! Builds with `cargo run` itself, so that its arguments mean just what they always do. Cargo is told to start the game
//! through this command, which only prints how it would have.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Options;

/// The crates whose feature `debugger` lets a game keep its run.
const FRONT_ENDS: [&str; 2] = ["tickwright-window", "bevy_tickwright"];

pub(super) struct Project {
    pub(super) folders: Vec<PathBuf>,
    pub(super) workspace_manifest: PathBuf,
    /// Where each game process gets a folder.
    pub(super) scratch: PathBuf,
    features: Vec<String>,
    words: Vec<String>,
}

pub(super) enum Build {
    Done(Launch),
    /// With the compiler's first error, if there is one.
    Failed(Option<String>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub(super) program: PathBuf,
    pub(super) arguments: Vec<String>,
    /// Cargo adds to it, such as where shared libraries and assets are.
    pub(super) environment: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    kind: Option<String>,
}

/// A line of cargo's output.
#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Launch(Launch),
    Compiler { message: Diagnostic },
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: u64,
    is_primary: bool,
}

impl Project {
    pub(super) fn find(words: &[String]) -> Result<Self> {
        let target = value_of(words, "--target", None);
        ensure!(target.is_none(), "`tickwright dev` runs the game on this machine, so it takes no --target");
        let mut cargo = cargo();
        cargo.args(["metadata", "--format-version=1", "--no-deps"]).stderr(Stdio::inherit());
        if let Some(manifest) = value_of(words, "--manifest-path", None) {
            cargo.args(["--manifest-path", manifest]);
        }
        let output = cargo.output().context("cannot run cargo")?;
        ensure!(output.status.success(), "run `tickwright dev` in your game's folder");
        let metadata: Metadata = serde_json::from_slice(&output.stdout)?;

        let named = value_of(words, "--package", Some("-p")).and_then(|spec| spec.split('@').next());
        let is_chosen = |package: &&Package| match named {
            Some(name) => package.name == name,
            None => metadata.workspace_default_members.contains(&package.id),
        };
        let mut folders = Vec::new();
        let mut features = Vec::new();
        for package in metadata.packages.iter().filter(is_chosen) {
            folders.extend(package.manifest_path.parent().map(PathBuf::from));
            for used in package
                .dependencies
                .iter()
                .filter(|used| used.kind.is_none() && FRONT_ENDS.contains(&&*used.name))
            {
                features.push(format!("--features={}/debugger", used.rename.as_ref().unwrap_or(&used.name)));
            }
        }
        Ok(Self {
            folders,
            workspace_manifest: metadata.workspace_root.join("Cargo.toml"),
            scratch: metadata.target_directory.join("tickwright-dev"),
            features,
            words: words.to_vec(),
        })
    }

    /// The compiler's messages go to standard error, as cargo would print them.
    pub(super) fn build(&self) -> Result<Build> {
        // A JSON list of text is TOML too.
        let runner = serde_json::to_string(&(std::env::current_exe()?, "dev-runner"))?;
        let format = if std::io::stderr().is_terminal() { "json-diagnostic-rendered-ansi" } else { "json" };
        let mut cargo = cargo();
        cargo.args(["run", "--message-format", format, "--config"]);
        cargo.arg(format!("target.'cfg(all())'.runner={runner}")).args(&self.features).args(&self.words);
        let mut cargo = cargo.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;

        let mut build = Build::Failed(None);
        for line in BufReader::new(cargo.stdout.take().context("cargo has no output")?).split(b'\n') {
            match serde_json::from_slice(&line?) {
                Ok(Line::Launch(launch)) => build = Build::Done(launch),
                Ok(Line::Compiler { message }) => {
                    write!(std::io::stderr(), "{}", message.rendered.as_deref().unwrap_or_default()).ok();
                    if message.level == "error" && matches!(build, Build::Failed(None)) {
                        build = Build::Failed(Some(message.summary()));
                    }
                }
                Err(_) => {}
            }
        }
        cargo.wait()?;
        Ok(build)
    }
}

impl Diagnostic {
    fn summary(&self) -> String {
        match self.spans.iter().find(|span| span.is_primary) {
            Some(span) => format!("{}:{}: {}", span.file_name, span.line_start, self.message),
            None => self.message.clone(),
        }
    }
}

pub(crate) fn print_launch(options: &Options, out: &mut impl Write) -> Result<ExitCode> {
    let (program, arguments) = options.words.split_first().context("no program is named")?;
    let variables = std::env::vars_os();
    let environment =
        variables.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let launch = Launch {
        program: std::path::absolute(program)?,
        arguments: arguments.to_vec(),
        environment: environment.collect(),
    };
    writeln!(out, "{}", serde_json::to_string(&launch)?)?;
    Ok(ExitCode::SUCCESS)
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The value of one of cargo's own options, in any of the forms that cargo takes.
fn value_of<'a>(words: &'a [String], long: &str, short: Option<&str>) -> Option<&'a str> {
    let own = words.split(|word| word == "--").next()?;
    own.iter().enumerate().find_map(|(index, word)| {
        if word == long || Some(&**word) == short {
            return own.get(index + 1).map(String::as_str);
        }
        let joined = word.strip_prefix(long).and_then(|rest| rest.strip_prefix('='));
        joined.or_else(|| Some(word.strip_prefix(short?)?.trim_start_matches('=')))
    })
}
