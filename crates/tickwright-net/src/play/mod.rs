//! A match under way.

mod admission;
mod desync;
mod election;
mod exchange;
mod log;
mod pace;
mod pause;
mod picture;
mod rollback;
mod shown;
mod successors;

use std::time::Duration;

use tickwright::file::ReplayOutput;
use tickwright::{
    Clock, Frame, InputSource, MAX_PLAYERS, Problem, Rate, Result, RunAhead, Seat, Sim, Snapshot, Storable,
};

pub use desync::Desync;
pub(crate) use election::{Election, Outcome};

use crate::ending::{LINGER, Stop, check_peers};
use crate::lobby::{Claims, GameId, Start};
use crate::wire::{Connections, Goodbye, HOST, News, PauseRequest, Reason};
use crate::{Options, Status, Transport};
use admission::Admission;
use desync::Inquiry;
use log::Log;
use pace::Trail;
use rollback::Rollback;
use successors::Successors;

const WAITING_AFTER: Duration = Duration::from_millis(500);
/// A guest keeps the logs for so many confirmed steps, in case it has to pass them on for a host that has gone.
const KEPT_STEPS: u32 = 512;
/// So many known steps may wait for the next frame's rollback. More could overrun the ring.
const MOST_UNCONFIRMABLE: u32 = 8;

pub(crate) struct Match<G: Storable> {
    pub(crate) options: Options,
    pub(crate) rate: Rate,
    pub(crate) desync: Option<Desync>,
    game: GameId,
    log: Log<G>,
    rollback: Rollback<G>,
    admission: Admission,
    successors: Successors,
    /// On a server: the position that its clock has reached. It never guesses, so its world trails behind that.
    due: u32,
    /// What the host tells, or last told.
    news: News,
    pause_request: PauseRequest,
    trail: Trail,
    starts_at: Option<Duration>,
    next_delay_change: Duration,
    /// The time and the position of the last packets.
    last_sent: (Duration, u32),
    /// A step has been pulled from the clock, and its input taken, but it could not run yet.
    is_step_owed: bool,
    inquiry: Option<Inquiry>,
    is_closed: bool,
}

impl<G: Storable> Match<G> {
    pub(crate) fn new<T: Transport>(
        Start { sim, rate, options, position }: Start<G>,
        claims: Claims,
        lobby_seats: usize,
        connections: &Connections<T>,
    ) -> Self {
        let mut game = Self {
            options,
            rate,
            desync: None,
            game: GameId::new(sim.game(), rate),
            log: Log::new(sim.players(), position, options.patience().is_none()),
            rollback: Rollback::new(sim, position, rate, options),
            admission: Admission::default(),
            successors: Successors::new(lobby_seats),
            due: 0,
            pause_request: PauseRequest::default(),
            trail: Trail::default(),
            news: News::default(),
            starts_at: None,
            next_delay_change: Duration::ZERO,
            last_sent: (Duration::ZERO, u32::MAX),
            is_step_owed: false,
            inquiry: None,
            is_closed: false,
        };
        if connections.is_host {
            game.admission.claims = claims;
            game.open_seats(connections);
        }
        game
    }

    pub(crate) fn into_sim(self) -> Sim<G> {
        self.rollback.into_sim()
    }

    /// Who has had each seat.
    pub(crate) fn claims(&self) -> &Claims {
        &self.admission.claims
    }

    /// On the host: ends the match for all, on the last step for which it has given its input.
    pub(crate) fn end_for_all(&mut self) {
        let last = self.log.frontier().max(self.present()).min(self.rollback.end);
        self.news.last = Some(last);
        self.news.paused_by = None;
        self.rollback.end_at(last);
    }

    /// The position by which the peers keep pace.
    fn present(&self) -> u32 {
        self.due.max(self.rollback.current)
    }

    /// The game, the seats and the options of a lobby that follows this match.
    pub(crate) fn next_lobby(&self) -> (GameId, usize, Options) {
        (self.game.clone(), self.successors.lobby_seats, self.options)
    }

    /// For a peer that must fetch the world again. After a desync, its replay keeps only the steps that were agreed.
    pub(crate) fn take_recording(&mut self, is_in_sync: bool) -> Option<ReplayOutput> {
        self.rollback.take_recording(if is_in_sync { self.rollback.confirmed } else { self.rollback.agreed })
    }

    pub(crate) fn step_number(&self, position: u32) -> u64 {
        self.rollback.step_number(position)
    }

    pub(crate) fn game(&self) -> &G {
        self.rollback.sim().game()
    }

    pub(crate) fn confirmed(&self) -> &Snapshot<G> {
        self.rollback.snapshot(self.rollback.confirmed)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.rollback.snapshot(self.rollback.current).steps()
    }

    pub(crate) fn agreed(&self) -> u32 {
        self.rollback.agreed
    }

    /// When a peer last took evidence of a desync from here.
    pub(crate) fn last_served(&self) -> Option<Duration> {
        self.inquiry.as_ref().map(|inquiry| inquiry.progressed_at)
    }

    pub(crate) fn set_last_step(&mut self, step: u64) {
        self.rollback.set_last_step(step);
    }

    pub(crate) fn record(&mut self, output: ReplayOutput) {
        self.rollback.record(output);
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.rollback.is_recording()
    }

    pub(crate) fn flush_recording(&mut self) -> Result<()> {
        self.rollback.flush_recording();
        self.rollback.recording_error.clone().map_or(Ok(()), Err)
    }

    pub(crate) fn stop_recording(&mut self) -> Result<()> {
        self.rollback.finish_recording();
        self.rollback.recording_error.take().map_or(Ok(()), Err)
    }

    pub(crate) fn keep_history(&mut self, budget: usize) -> Result<()> {
        self.rollback.sim_mut().keep_history(budget)
    }

    /// The simulation that holds the history, and the confirmed step.
    pub(crate) fn past(&mut self) -> (&mut Sim<G>, u64) {
        let confirmed = self.confirmed().steps();
        (self.rollback.sim_mut(), confirmed)
    }

    /// The next failure of its recording or its history.
    pub(crate) fn poll(&mut self) -> Option<Problem> {
        self.rollback.new_recording_error().map(Problem::Recording).or_else(|| self.rollback.sim_mut().poll())
    }

    /// Leaves the picture and the replay on the confirmed step.
    pub(crate) fn close(&mut self) {
        self.is_closed = true;
        self.rollback.finish_recording();
        self.rollback.end_at(self.rollback.confirmed);
        self.rollback.run_ahead = None;
    }

    pub(crate) fn is_stepping(&self, now: Duration) -> bool {
        self.starts_at.is_some_and(|start| start <= now) && self.inquiry.is_none()
    }

    /// Whether a press would reach a step.
    pub(crate) fn takes_input(&self) -> bool {
        self.log.has_own()
    }

    pub(crate) fn status<T: Transport>(&self, connections: &Connections<T>) -> Status {
        let is_arriving = connections.seats.first().is_some() && !self.takes_input();
        let awaited = match connections.is_host {
            true => self.awaited_player(connections),
            false => self.awaited_player(connections).or(self.news.silent.map(usize::from)),
        };
        let is_server_silent = connections.is_dedicated
            && !connections.is_host
            && connections.peers[HOST].silence(connections.now) >= WAITING_AFTER;
        match (awaited, self.news.paused_by) {
            _ if self.inquiry.is_some() => Status::Ending,
            _ if connections.is_electing || is_server_silent => Status::Reconnecting,
            (Some(player), _) if !connections.seats.contains(player) => Status::Waiting { player },
            (_, Some(player)) => Status::Paused { player: player.into() },
            _ if !self.is_stepping(connections.now) || is_arriving => Status::Connecting,
            _ => Status::Playing,
        }
    }

    /// A neighbour for whom the match waits.
    fn awaited_player<T: Transport>(&self, connections: &Connections<T>) -> Option<usize> {
        if connections.is_host && self.options.patience().is_some() {
            return None;
        }
        connections.peers.iter().find_map(|peer| match peer.silence(connections.now) {
            _ if self.waits_for(peer) && !self.is_paused() => peer.present_player(),
            silence => peer.player().filter(|_| silence >= WAITING_AFTER),
        })
    }

    pub(crate) fn begin_frame(&mut self, elapsed: Duration, glide: Duration) {
        let picture = &mut self.rollback.picture;
        picture.presenter.begin_frame();
        picture.presenter.glide(elapsed);
        picture.glide = glide;
    }

    pub(crate) fn latest_frame(&self, clock: &Clock) -> Frame<'_, G> {
        self.rollback.frame(if self.is_step_owed || clock.is_paused() { 1.0 } else { clock.alpha() })
    }

    /// Acts on what has been heard, and stops if the match is over.
    pub(crate) fn review<T: Transport>(&mut self, connections: &mut Connections<T>) -> Result<(), Stop> {
        if let Some(inquiry) = &mut self.inquiry {
            let Some(desync) = inquiry.poll(&mut self.rollback, connections, self.options.timeout())? else {
                return Ok(());
            };
            let position = inquiry.position;
            return Err(self.stop_for(desync, position));
        }
        while let Some((index, position)) = self.compare(connections) {
            if connections.is_dedicated {
                self.resend_world(connections, index, position);
                continue;
            }
            let Some(player) = connections.peers[index].player() else {
                self.give_up(connections, index, Reason::Desync { position });
                if connections.peers.get(index).is_some_and(|peer| peer.goodbye.is_some()) {
                    break;
                }
                continue;
            };
            self.inquiry = Some(Inquiry::suspect(player, position, connections.now));
            return Ok(());
        }
        if self.rollback.is_over() {
            return Err(Stop::FINISHED);
        }
        self.begin_when_ready(connections);
        if connections.is_host {
            self.disconnect_lost_guests(connections);
            self.choose_successors(connections);
        } else if self.has_lost_host(connections) {
            return Ok(());
        }
        match connections.peers.iter().find_map(|peer| Some((peer.goodbye?, peer.silence(connections.now)))) {
            // A guest that is behind may yet see the end.
            Some((Goodbye { agreed, .. }, silence))
                if !connections.is_host && self.rollback.confirmed < agreed && silence < LINGER =>
            {
                Ok(())
            }
            Some((Goodbye { player, reason: Reason::Desync { position }, .. }, _))
                if usize::from(player) < MAX_PLAYERS =>
            {
                let inquiry = self.inquiry.insert(Inquiry::suspect(player.into(), position, connections.now));
                let desync = inquiry.report(&mut self.rollback, connections, None);
                Err(self.stop_for(desync, position))
            }
            _ => check_peers(connections, self.options.timeout()),
        }
    }

    fn stop_for(&mut self, desync: Desync, position: u32) -> Stop {
        let desync = self.desync.insert(desync);
        Stop::desync(desync.guest(), position, desync.to_string())
    }

    /// Corrects wrong guesses, and runs the steps that the clock has due.
    pub(crate) fn play<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        clock: &mut Clock,
        source: &mut (impl InputSource<G> + ?Sized),
    ) -> Result<()> {
        if !self.is_stepping(connections.now) {
            return Ok(());
        }
        self.rollback.picture.set_lateness(self.log.lateness(self.rollback.confirmed));
        if self.log.has_news || self.rollback.unconfirmable(self.log.known()) > 0 {
            self.correct(connections, clock)?;
        }
        if connections.is_host && connections.is_dedicated {
            self.serve_due_steps(connections, clock)?;
        } else {
            self.run_due_steps(connections, clock, source)?;
        }
        self.rollback.confirm(self.log.known(), Some(clock))?;
        if connections.is_host {
            self.admit_late_guests(connections);
            self.follow_ping(connections);
            self.news.confirmed = self.rollback.confirmed;
            self.news.agreed = self.rollback.agreed;
            self.news.silent = self.awaited_player(connections).map(|player| player as u8);
        } else {
            self.catch_up(connections, clock)?;
        }
        if self.rollback.lacking_on_show().is_some() {
            connections.meter.count_rollback(self.rollback.correct(&self.log, clock, false)?);
        }
        let guests = if connections.is_host { &connections.peers[..] } else { &[] };
        let kept = if self.options.migrates() && !connections.is_host { KEPT_STEPS } else { 0 };
        let unneeded = self.rollback.confirmed.saturating_sub(kept);
        self.log.forget(|log| guests.iter().fold(unneeded, |all, guest| all.min(guest.has[log])));
        self.rollback.look_ahead(&self.log, clock, connections.seats, source);
        clock.set_speed(self.speed(connections))
    }

    fn correct<T: Transport>(&mut self, connections: &mut Connections<T>, clock: &mut Clock) -> Result<()> {
        self.log.has_news = false;
        let is_step_coming = (self.is_step_owed || clock.steps_due() > 0)
            && self.rollback.current < self.log.known() + self.prediction(connections);
        connections.meter.count_rollback(self.rollback.correct(&self.log, clock, is_step_coming)?);
        Ok(())
    }

    /// A spectator and a match in lockstep show no guesses, and the next step would be one.
    pub(crate) fn set_run_ahead<T: Transport>(&mut self, connections: &Connections<T>, is_on: bool) {
        let is_on = is_on && self.prediction(connections) > 0 && !self.is_closed;
        if is_on != self.rollback.run_ahead.is_some() {
            self.rollback.run_ahead = is_on.then(RunAhead::default);
        }
    }

    fn run_due_steps<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        clock: &mut Clock,
        source: &mut (impl InputSource<G> + ?Sized),
    ) -> Result<()> {
        while !self.rollback.is_over() && (self.is_step_owed || clock.next_step().is_some()) {
            // The source is asked once for each step, however long that step then waits: so a stall loses no press.
            if !std::mem::replace(&mut self.is_step_owed, true) {
                self.take_input(source, clock)?;
            }
            let next = self.rollback.current + 1;
            if connections.is_host {
                self.close_logs(connections, next);
            }
            if self.rollback.unconfirmable(self.log.known()) > MOST_UNCONFIRMABLE {
                self.correct(connections, clock)?;
            }
            self.rollback.confirm(self.log.known(), Some(clock))?;
            if next > self.log.known() + self.prediction(connections) || self.is_link_overloaded(connections)
            {
                connections.meter.stats.stalls += 1;
                clock.stall();
                break;
            }
            self.rollback.advance(&self.log, Some(clock))?;
            self.is_step_owed = false;
        }
        Ok(())
    }

    /// A server shows nothing, so it runs each step only once, when all of its input is known.
    fn serve_due_steps<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        clock: &mut Clock,
    ) -> Result<()> {
        while !self.rollback.is_over() && clock.next_step().is_some() {
            if self.is_link_overloaded(connections) {
                connections.meter.stats.stalls += 1;
                clock.stall();
                break;
            }
            self.due += 1;
            self.close_logs(connections, self.due);
            while self.rollback.current < self.due.min(self.log.known()) {
                self.rollback.advance(&self.log, Some(clock))?;
                self.rollback.confirm(self.log.known(), Some(clock))?;
            }
        }
        Ok(())
    }

    fn take_input(&mut self, source: &mut (impl InputSource<G> + ?Sized), clock: &Clock) -> Result<()> {
        let sim = self.rollback.sim();
        let leads_to = self.rollback.current + self.delay() + 1;
        self.log.skip_to(sim.game(), leads_to - u32::from(leads_to <= self.rollback.end));
        self.log.give(sim.game(), leads_to, |local, player| {
            source.input(Seat::online(player, local), sim.world(), clock)
        })
    }
}
