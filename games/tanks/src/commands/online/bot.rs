//! The bot plays a match in real time, so that its partner may be a person.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::json;
use tickwright::{Checksum, Game};
use tickwright_net::{Status, Transport};

use super::Match;
use crate::commands::output::{print, tell};

/// A packet waits for the next frame, so frames are shorter than steps.
const FRAME: Duration = Duration::from_millis(4);

/// Plays until the session has ended. It fails only if the match has not begun after `wait`.
pub(super) fn play(
    session: &mut Match<impl Transport>,
    last_step: Option<u64>,
    wait: Option<Duration>,
) -> Result<()> {
    session.set_last_step(last_step.unwrap_or(u64::MAX));
    let start = Instant::now();
    let mut status = session.status();
    let mut last_frame = start;
    let mut is_announced = false;
    let mut host = session.hosts_player();
    while status != Status::Ended {
        thread::sleep(FRAME);
        let now = Instant::now();
        session.frame(now - std::mem::replace(&mut last_frame, now), &mut crate::bot::decide);
        if let Some(warning) = session.take_warning() {
            tell(format_args!("warning: {warning}"));
        }
        session.set_ready(true);
        if std::mem::replace(&mut host, session.hosts_player()) != host && is_announced {
            tell(format_args!("player {} is now the host", host.unwrap_or(0) + 1));
        }
        let has_begun = session.steps() > 0;
        match (std::mem::replace(&mut status, session.status()), status) {
            (_, Status::Connecting | Status::Lobby | Status::Gathering { .. } | Status::Waiting { .. })
                if !has_begun =>
            {
                if let Some(wait) = wait.filter(|wait| now - start >= *wait) {
                    let why = match status {
                        Status::Lobby => "the host did not start the match",
                        Status::Gathering { .. } => "players were missing",
                        _ => "no host answered",
                    };
                    bail!("{why} for {wait:?}; check the address and the firewall, or raise --wait");
                }
            }
            (_, Status::Playing) if !std::mem::replace(&mut is_announced, true) => announce(session),
            (Status::Playing, Status::Waiting { player }) => {
                tell(format_args!("waiting for player {}", player + 1))
            }
            _ => {}
        }
    }
    Ok(())
}

fn announce(session: &Match<impl Transport>) {
    if let (Some(game), Some(options)) = (session.game(), session.options()) {
        let mode = if options.prediction() == 0 { "in lockstep" } else { "with rollback" };
        let (name, delay) = (game.name(), options.delay());
        match session.player() {
            Some(player) => {
                tell(format_args!("playing {name} as player {}, {mode} and a delay of {delay}", player + 1))
            }
            None => tell(format_args!("watching {name}")),
        }
    }
}

/// Prints the confirmed world that the match ended on.
pub(super) fn report(session: &Match<impl Transport>, json: bool) -> Result<()> {
    let last = session.confirmed().context("the match never began")?;
    let steps = last.steps();
    let score = last.world().best_score();
    let checksum = Checksum::of(last.world())?.to_string();
    let player = session.player().map(|player| player + 1);
    let rollbacks = session.stats().rollbacks;
    if json {
        print(
            json!({ "steps": steps, "score": score, "checksum": checksum, "player": player, "rollbacks": rollbacks }),
        )
    } else {
        print(format_args!(
            "{steps} steps with {rollbacks} rollbacks, best score {score}, checksum {checksum}"
        ))
    }
}
