//! A session's frame: it reads packets, moves to the next phase if it is time to, plays and sends.

use std::time::Duration;

use tickwright::{Frame, InputSource, Problem, Result, Storable, Timestep};

use super::{Phase, Session};
use crate::Transport;
use crate::ending::{Ending, Stop};
use crate::lobby::{Start, answer_hello};
use crate::play::Match;
use crate::wire::{Body, Dropped, HOST, Reason};

/// A flood of packets must not keep a frame from ending.
const PACKETS_PER_FRAME: usize = 1024;
/// Longer than any timeout, and short enough that time never overflows.
const LONGEST_FRAME: Duration = Duration::from_secs(2 * 3600);

impl<G: Storable, T: Transport> Session<G, T> {
    /// Lets `elapsed` pass: reads packets, corrects wrong guesses, runs the steps that fall due and sends
    /// packets. Returns what to draw, once there is a match.
    ///
    /// `input` is asked once a step for each player at this machine.
    pub fn frame(
        &mut self,
        elapsed: Duration,
        input: &mut (impl InputSource<G> + ?Sized),
    ) -> Option<Frame<'_, G>> {
        self.connections.begin_frame(elapsed.min(LONGEST_FRAME));
        if let Phase::Playing(game) = &mut self.phase {
            game.begin_frame(elapsed, self.glide);
            game.set_run_ahead(&self.connections, self.runs_ahead);
            self.clock.set_timestep(Timestep::fixed(game.rate));
        }
        self.receive_all();
        if self.ending.is_none()
            && let Err(stop) = self.review()
        {
            self.stop(stop);
        }

        let is_on = self.ending.is_none() && self.election.is_none();
        let is_stepping = is_on
            && self.game_on().is_some_and(|game| {
                game.is_stepping(self.connections.now)
                    && !game.is_paused()
                    && !game.is_buffering(&self.connections)
            });
        input.set_paused(!(is_stepping && self.game_on().is_some_and(Match::takes_input)));
        self.clock.set_paused(!is_stepping);
        self.clock.advance(elapsed);
        if let (Phase::Playing(game), true) = (&mut self.phase, is_on) {
            game.play(&mut self.connections, &mut self.clock, input)
                .unwrap_or_else(|error| self.stop(error.into()));
        }
        let mut last_needed = None;
        // A host that has ended goes on sending, for a guest that is behind.
        if let Phase::Playing(game) = &mut self.phase {
            let is_heard = match &self.ending {
                Some(ending) => self.connections.is_host && !ending.is_over,
                None => self.election.is_none() || self.connections.peers[HOST].goodbye.is_none(),
            };
            if is_heard {
                game.send(&mut self.connections);
            }
            last_needed = game.last_served();
        }
        if let Some(ending) = &mut self.ending {
            ending.poll(&mut self.connections, last_needed);
        }
        self.connections.send_chunks();
        self.latest_frame()
    }

    fn receive_all(&mut self) {
        let mut packet = std::mem::take(&mut self.packet);
        for _ in 0..PACKETS_PER_FRAME {
            packet.clear();
            let Some(from) = self.connections.transport.receive(&mut packet) else { break };
            if !packet.is_empty()
                && let Err(dropped) = self.receive(&from, &packet)
            {
                self.connections.count(dropped);
            }
        }
        self.packet = packet;
    }

    fn receive(&mut self, from: &T::Address, bytes: &[u8]) -> Result<(), Dropped> {
        let connections = &mut self.connections;
        let packet = connections.open(from, bytes)?;
        if let (Body::Goodbye(goodbye), Some(sender)) = (packet.body, packet.sender) {
            connections.peers[sender].heard = Some(connections.now);
            // A host's last word is that it has left, whichever of its goodbyes comes last.
            let said = &mut connections.peers[sender].goodbye;
            if said.is_none_or(|said| !said.is_leaving_of_host()) {
                *said = Some(goodbye);
            }
            return Ok(());
        }
        if self.receive_migration(from, &packet)? {
            return Ok(());
        }
        let connections = &mut self.connections;
        match &mut self.phase {
            Phase::Hosting(hosting) => hosting.receive(connections, &self.claims, from, &packet),
            Phase::Joining(joining) => joining.receive(connections, &packet),
            Phase::Playing(game) => game.receive(connections, from, &packet),
            Phase::Abandoned => {
                if let (Body::Hello { call, .. }, true) = (packet.body, connections.is_host) {
                    answer_hello(connections, from, call, None);
                }
                Ok(())
            }
        }
    }

    fn review(&mut self) -> Result<(), Stop> {
        match &mut self.phase {
            Phase::Hosting(hosting) => {
                if let Some(start) = hosting.poll(&mut self.connections, &self.claims) {
                    self.begin(start);
                }
            }
            Phase::Joining(joining) => {
                if let Some(start) = joining.poll(&mut self.connections, self.wait)? {
                    self.spare_games = std::mem::take(&mut joining.games);
                    self.begin(start);
                }
            }
            Phase::Playing(game) if self.election.is_none() => game.review(&mut self.connections)?,
            _ => {}
        }
        self.review_host()?;
        // In a match, silence tells of it.
        self.connections
            .transport
            .failure()
            .filter(|_| self.game_on().is_none())
            .map_or(Ok(()), |error| Err(error.into()))
    }

    fn begin(&mut self, start: Start<G>) {
        let lobby_seats = self.hosted.as_ref().map_or(0, |(_, seats, _)| *seats);
        let mut game = Box::new(Match::new(start, self.claims.clone(), lobby_seats, &self.connections));
        game.set_last_step(self.last_step);
        if let Some(Err(error)) = self.history_budget.map(|budget| game.keep_history(budget)) {
            self.problems.push(Problem::History(error));
        }
        if let Some(reporter) = &self.reporter {
            reporter.follow_sim(game.past().0);
        }
        self.phase = Phase::Playing(game);
        self.record_match();
    }

    pub(super) fn stop(&mut self, stop: Stop) {
        self.leave_election();
        self.former_host = None;
        if matches!(stop.reason, Reason::Left | Reason::Failed) {
            self.make_way();
        }
        let (agreed, patience) = match &mut self.phase {
            Phase::Playing(game) => {
                game.close();
                (game.agreed(), game.options.timeout())
            }
            phase => {
                if let Phase::Joining(joining) = std::mem::replace(phase, Phase::Abandoned) {
                    self.spare_games = joining.games;
                }
                (0, Duration::ZERO)
            }
        };
        self.end_waiting_recording();
        self.clock.set_paused(true);
        self.ending = Some(Ending::new(&self.connections, stop, agreed, patience));
    }
}
