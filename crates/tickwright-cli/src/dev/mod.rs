//! `tickwright dev`: builds a game whenever its source changes, and swaps the new build in for the running one.

mod cargo;
mod game;
mod sources;

use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use tickwright::internals::dev::Order;

pub(crate) use self::cargo::print_launch;
use self::cargo::{Build, Launch, Project};
use self::game::Game;
use self::sources::Sources;
use crate::terminal::printable;

const WATCH_PERIOD: Duration = Duration::from_millis(100);

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// What you would give `cargo run`, such as `-p my-game --release -- --seed 1`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "CARGO RUN ARGUMENTS")]
    words: Vec<String>,
}

impl Options {
    /// clap drops a `--` that comes first, which cargo needs.
    fn words(&self) -> Vec<String> {
        let is_dropped = std::env::args_os().nth(2).is_some_and(|word| word == "--");
        is_dropped.then(|| "--".into()).into_iter().chain(self.words.iter().cloned()).collect()
    }
}

/// It ends when the game's window is closed.
pub(crate) fn run(options: &Options) -> Result<ExitCode> {
    let project = Project::find(&options.words())?;
    let mut sources = Sources::new(project.folders.clone(), project.workspace_manifest.clone());
    let mut game: Option<Game> = None;
    loop {
        order(&game, Order::Building);
        let build = project.build()?;
        if game.as_mut().is_some_and(Game::is_closed) {
            return Ok(ExitCode::SUCCESS);
        }
        match build {
            Build::Done(launch) => {
                sources.add_those_of(&launch.program);
                swap(&mut game, &launch, &project)?;
            }
            // Without an error in the source, no change to it will help.
            Build::Failed(None) if game.is_none() => return Ok(ExitCode::FAILURE),
            Build::Failed(error) => {
                say("the build has failed; save a fix to try again");
                order(
                    &game,
                    Order::Failed(error.unwrap_or_else(|| "The build has failed: see the terminal.".into())),
                );
            }
        }
        while !sources.have_changed() {
            if game.as_mut().is_some_and(Game::is_closed) {
                return Ok(ExitCode::SUCCESS);
            }
            if game.as_mut().is_some_and(Game::has_just_crashed) {
                say("the game has crashed; save a fix to start it again");
            }
            std::thread::sleep(WATCH_PERIOD);
        }
    }
}

/// The old game stays on show until the new one has drawn, and goes on if that fails to.
fn swap(running: &mut Option<Game>, launch: &Launch, project: &Project) -> Result<()> {
    let built_at = Instant::now();
    if running.as_mut().is_some_and(|old| old.is_running(launch)) {
        order(running, Order::Play);
        return Ok(());
    }
    // A game that does not answer is taken to have no debugger, and so is the next build.
    let answers = running.as_mut().is_none_or(Game::can_hand_over);
    let mut new = Game::prepare(&project.scratch)?;
    let handed_over = running.as_mut().map(|old| old.hand_over(&new));
    new.start(launch)?;
    if running.is_none() {
        say("watching for changes");
    } else if answers && !new.wait_until_shown() {
        say("the new build has ended as it started, so the old one goes on");
        order(running, Order::Failed("The new build has ended as it started: see the terminal.".into()));
        return Ok(());
    }
    match handed_over {
        Some(Ok(())) => say(&format!("swapped in {:.2} s", built_at.elapsed().as_secs_f64())),
        Some(Err(cause)) => say(&format!("started a new game, because {cause:#}")),
        None => {}
    }
    *running = Some(new);
    Ok(())
}

fn order(game: &Option<Game>, order: Order) {
    if let Some(game) = game {
        game.link.set_order(order);
    }
}

fn say(text: &str) {
    writeln!(std::io::stderr(), "tickwright dev: {}", printable(text)).ok();
}
