//! A match under way. Packets are only noted as they come; all that follows from them happens once a frame.

mod agreement;
mod desync;
mod engine;
mod inputs;
mod sequence;
mod shown;
mod timeline;

use std::io::Write;
use std::time::Duration;

use tickwright::{Clock, Frame, InputSource, MAX_PLAYERS, Rate, Result, Snapshot, Storable};

pub use desync::Desync;

use crate::ending::{Stop, check_neighbours};
use crate::lobby::{Start, send_seat};
use crate::status::Meter;
use crate::wire::{Body, Check, Dropped, Fetch, Goodbye, HOST, Letter, Play, Post, Reason, serve};
use crate::{MAX_PACKET_BYTES, Options, Status, Transport};
use agreement::{Agreement, moments_needed};
use desync::Inquiry;
use engine::{Engine, Order};
use inputs::Inputs;
use sequence::Sequence;
use timeline::Timeline;

/// A play packet without its changes and messages takes no more than this.
const PLAY_HEADER_BYTES: usize = 48;
const WAITING_AFTER: Duration = Duration::from_millis(500);
/// A peer slows by this share for each step that it is ahead, and hurries likewise. The measure lags by about
/// half a second, so a firmer hand would overshoot.
const NUDGE: f64 = 0.015;
const MOST_NUDGES: i32 = 6;

pub(crate) struct Match<G: Storable> {
    pub(crate) options: Options,
    pub(crate) rate: Rate,
    pub(crate) desync: Option<Desync>,
    player: usize,
    engine: Engine,
    inputs: Inputs<G>,
    timeline: Timeline<G>,
    agreement: Agreement,
    sequences: [Sequence; MAX_PLAYERS],
    has_begun: bool,
    /// A step has been pulled from the clock, and its input taken, but it could not run yet.
    is_step_owed: bool,
    inquiry: Option<Inquiry>,
    /// The save that a peer last asked for, and its position.
    served: Option<(u32, Vec<u8>)>,
}

impl<G: Storable> Match<G> {
    pub(crate) fn new(Start { sim, rate, options }: Start<G>, player: usize) -> Result<Self> {
        Ok(Self {
            options,
            rate,
            desync: None,
            player,
            engine: Engine::new(player, sim.players(), rate, options)?,
            inputs: Inputs::new(sim.game(), player, sim.players(), options),
            timeline: Timeline::new(sim, rate, moments_needed(options)),
            agreement: Agreement::default(),
            sequences: Default::default(),
            has_begun: false,
            is_step_owed: false,
            inquiry: None,
            served: None,
        })
    }

    pub(crate) fn game(&self) -> &G {
        self.timeline.sim().game()
    }

    pub(crate) fn confirmed(&self) -> &Snapshot<G> {
        self.timeline.snapshot(self.timeline.confirmed)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.timeline.snapshot(self.timeline.current).steps()
    }

    pub(crate) fn agreed(&self) -> u32 {
        self.timeline.agreed
    }

    pub(crate) fn ping(&self) -> Duration {
        self.engine.ping()
    }

    pub(crate) fn set_last_step(&mut self, step: u64) {
        self.timeline.set_last_step(step);
    }

    pub(crate) fn record(&mut self, sink: Box<dyn Write + Send + Sync>) {
        self.timeline.record(sink);
    }

    pub(crate) fn stop_recording(&mut self) -> Result<()> {
        self.timeline.finish_recording();
        self.timeline.take_recording_error().map_or(Ok(()), Err)
    }

    /// Leaves the picture and the replay on the confirmed step.
    pub(crate) fn close(&mut self) {
        self.timeline.cut_at(self.timeline.confirmed);
        self.timeline.finish_recording();
        self.end_frame();
    }

    pub(crate) fn is_stepping(&self) -> bool {
        self.has_begun && self.inquiry.is_none()
    }

    pub(crate) fn status<T: Transport>(&self, post: &Post<T>) -> Status {
        let silent = post.peers.iter().find(|peer| post.silence(peer) >= WAITING_AFTER);
        match silent {
            _ if self.inquiry.is_some() => Status::Ending,
            _ if !self.has_begun => Status::Connecting,
            Some(peer) => Status::Waiting { player: peer.player },
            None => Status::Playing,
        }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.timeline.presenter.begin_frame();
    }

    pub(crate) fn end_frame(&mut self) {
        self.timeline.end_frame();
    }

    pub(crate) fn latest_frame(&self, clock: &Clock) -> Frame<'_, G> {
        self.timeline.frame(if self.is_step_owed || clock.is_paused() { 1.0 } else { clock.alpha() })
    }

    pub(crate) fn receive<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        from: &T::Address,
        letter: &Letter<'_>,
        is_ending: bool,
    ) -> Result<(), Dropped> {
        let sender = match (letter.sender, letter.body) {
            (Some(sender), _) => sender,
            (None, Body::Fetch(_) | Body::Ready) => return Err(post.turn_away(from, letter)),
            (None, _) => return Err(Dropped::Stranger),
        };
        match letter.body {
            Body::Play(play) => return self.receive_play(post, sender, &play, is_ending),
            Body::Ready if post.is_host() => send_seat(post, sender, 0, self.options),
            Body::Sums { first, sums } if !post.is_host() && self.inquiry.is_none() && !is_ending => {
                self.inquiry = Inquiry::from_sums(&mut self.timeline, self.player, (first, sums), post.now);
            }
            Body::Fetch(fetch) if fetch.position > 0 => self.receive_fetch(post, sender, &fetch)?,
            Body::Chunk(chunk) if chunk.position > 0 => {
                let inquiry = self.inquiry.as_mut().filter(|inquiry| [HOST, inquiry.guest].contains(&sender));
                inquiry.ok_or(Dropped::Stale)?.receive(&chunk)?;
            }
            Body::Sums { .. } => {}
            // The handshake's repeats, which prove nothing about the match.
            _ => return Ok(()),
        }
        post.mark_heard(sender);
        Ok(())
    }

    fn receive_play<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        sender: usize,
        play: &Play<'_>,
        is_ending: bool,
    ) -> Result<(), Dropped> {
        let (from, to) = (usize::from(play.from), usize::from(play.to));
        if post.peer_mut(from).is_none() || (sender != HOST && sender != from) || from == to {
            return Err(Dropped::Damaged);
        }
        if to != self.player {
            if !post.is_host() || post.peer_mut(to).is_none() {
                return Err(Dropped::Damaged);
            }
            post.send(to, &Body::Play(*play));
            return Ok(());
        }
        if !self.sequences[from].is_fresh(play.sequence) {
            return Err(Dropped::Stale);
        }
        if !is_ending && self.inquiry.is_none() {
            self.inputs.receive(play)?;
            self.engine.deliver(from, play.messages)?;
            self.agreement.receive(from, play.check);
        }
        post.mark_heard(from);
        Ok(())
    }

    fn receive_fetch<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        sender: usize,
        fetch: &Fetch<'_>,
    ) -> Result<(), Dropped> {
        let is_kept = (self.timeline.agreed..=self.timeline.confirmed).contains(&fetch.position);
        let inquiry = self.inquiry.as_mut().filter(|_| is_kept).ok_or(Dropped::Stale)?;
        if sender == inquiry.guest {
            inquiry.narrow_to(fetch.position);
        }
        let save = match &mut self.served {
            Some((position, save)) if *position == fetch.position => save,
            served => {
                let save = self.timeline.save(fetch.position).map_err(|_| Dropped::Stale)?;
                &mut served.insert((fetch.position, save)).1
            }
        };
        post.send(sender, &serve(save, fetch)?);
        Ok(())
    }

    /// Acts on what has been heard, and stops if the match is over.
    pub(crate) fn review<T: Transport>(&mut self, post: &mut Post<T>) -> Result<(), Stop> {
        if let Some(inquiry) = &mut self.inquiry {
            let Some(desync) = inquiry.poll(&mut self.timeline, post, self.options.timeout())? else {
                return Ok(());
            };
            let position = inquiry.position;
            return Err(self.stop_for(desync, position));
        }
        let goodbye = post.neighbours().iter().find_map(|peer| peer.goodbye);
        if let Some(Goodbye { agreed, .. }) = goodbye.filter(|_| !post.is_host()) {
            self.agreement.receive(HOST, Check::Progress { confirmed: agreed, agreed });
        }
        if let Some((guest, position)) = self.agreement.judge(&mut self.timeline, self.player)? {
            self.inquiry = Some(Inquiry::suspect(guest, position, post.now));
            return Ok(());
        }
        if self.timeline.agreed >= self.timeline.end.max(1) {
            return Err(Stop::AS_PLANNED);
        }
        if let Some(Goodbye { player, reason: Reason::Desync { position }, .. }) = goodbye {
            let hearsay = self.inquiry.insert(Inquiry::suspect(player.into(), position, post.now));
            let desync = hearsay.report(&mut self.timeline, self.player, None);
            return Err(self.stop_for(desync, position));
        }
        check_neighbours(post, self.options.timeout())
    }

    fn stop_for(&mut self, desync: Desync, position: u32) -> Stop {
        let desync = self.desync.insert(desync);
        Stop::desync(desync.guest(), position, desync.to_string())
    }

    /// Runs the steps that the clock has due, and sends this frame's packets.
    pub(crate) fn play<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        clock: &mut Clock,
        source: &mut impl InputSource<G>,
    ) -> Result<()> {
        if self.inquiry.is_some() {
            return Ok(());
        }
        self.engine.begin_frame(post.now);
        while self.has_begun && (self.is_step_owed || clock.next_step().is_some()) {
            if !std::mem::replace(&mut self.is_step_owed, true) {
                self.take_input(source, clock)?;
            }
            if !self.try_step(clock, &mut post.meter)? {
                post.meter.stats.stalls += 1;
                clock.stall();
                break;
            }
            self.is_step_owed = false;
        }
        self.engine.end_frame();
        self.has_begun |= self.engine.is_running();
        let speed = 1.0 - NUDGE * f64::from(self.engine.steps_ahead().clamp(-MOST_NUDGES, MOST_NUDGES));
        clock.set_speed(speed)?;
        self.send(post)
    }

    /// Asks the source once for each step, however long that step then waits: so a stall loses no press.
    fn take_input(&mut self, source: &mut impl InputSource<G>, clock: &Clock) -> Result<()> {
        let leads_to = self.timeline.current + self.options.delay() + 1;
        if leads_to == 1 {
            return Ok(());
        }
        let sim = self.timeline.sim();
        let input =
            (leads_to <= self.timeline.end).then(|| source.local_input(self.player, sim.world(), clock));
        self.inputs.set_next(sim.game(), input)
    }

    fn try_step(&mut self, clock: &mut Clock, meter: &mut Meter) -> Result<bool> {
        let Self { engine, inputs, timeline, .. } = self;
        let Some(bit) = inputs.queue_next().filter(|_| timeline.has_room()) else { return Ok(false) };
        let before = timeline.current;
        let confirmed = engine.advance(bit, |order| match order {
            Order::Rewind { position } => timeline.rewind(position).map(|depth| meter.count_rollback(depth)),
            Order::Step { bits } => timeline.step(bits, inputs, clock),
        })?;
        timeline.confirm(confirmed, inputs, clock)?;
        Ok(timeline.current > before)
    }

    fn send<T: Transport>(&mut self, post: &mut Post<T>) -> Result<()> {
        let from = self.player;
        for to in (0..self.timeline.sim().players()).filter(|to| *to != from) {
            let check = self.agreement.check(&mut self.timeline, from, to)?;
            let (received, (skipped, changes)) = (self.inputs.count(to), self.inputs.backlog(to));
            self.engine.collect(to, MAX_PACKET_BYTES - PLAY_HEADER_BYTES - changes.len(), |messages| {
                let sequence = self.sequences[to].next();
                let play = Play {
                    from: from as u8,
                    to: to as u8,
                    sequence,
                    check,
                    received,
                    skipped,
                    changes,
                    messages,
                };
                post.send(to, &Body::Play(play));
            });
        }
        Ok(())
    }
}
