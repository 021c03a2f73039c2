//! The game's side of `tickwright dev`: it hands its run to the next build, and takes up that of the last.

use std::fmt;

use super::Model;
use super::catch_up::CatchUp;
use super::ends::{follow, run_of};
use super::handover::{Handover, Notes, inputs_of};
use crate::dev_link::{DevLink, Order, State};
use crate::file::write_save;
use crate::timeline::trail::Trail;
use crate::{Checksum, Error, Game, Result, Runner, Snapshot, Storable};

pub struct LiveEdit<G: Game> {
    link: DevLink,
    first: Snapshot<G>,
    order: Order,
    updates: u64,
    catch_up: Option<CatchUp<G>>,
    /// A run in which this build panics. The next build gets all of it, and not only the steps up to there.
    unfinished: Option<Handover>,
    /// What a person should be told next.
    pub news: Option<String>,
}

/// What is to be done in this frame.
#[derive(Debug)]
pub enum Turn<G: Game> {
    /// The game or its debugger goes on as usual.
    Play,
    /// It stands still.
    Wait,
    /// It has just been put where the last build was, and goes on from there.
    Resume,
    /// The debugger opens on this.
    Debug(Box<Model<G>>),
}

impl<G: Storable> LiveEdit<G> {
    /// Call it before the game's first step.
    pub fn start(link: DevLink, runner: &mut Runner<G>) -> Self {
        let first = runner.sim.snapshot().clone();
        let mut news = None;
        let mut catch_up = None;
        if link.incoming().exists() {
            match Handover::read(&link.incoming())
                .and_then(|run| CatchUp::new(runner.sim.game(), &first, run))
            {
                Ok(job) => catch_up = Some(job),
                Err(error) => news = Some(format!("This is a new game: {error}.")),
            }
        }
        link.set_state(State::Running);
        Self { link, first, order: Order::Play, updates: 0, catch_up, unfinished: None, news }
    }

    /// Call it first in each frame, with the debugger's `model` if that is open. A long run is replayed while it
    /// `has_time`, unless a person `skips` that.
    pub fn update(
        &mut self,
        runner: &mut Runner<G>,
        model: Option<&Model<G>>,
        skips: bool,
        has_time: &dyn Fn() -> bool,
    ) -> Turn<G> {
        self.updates += 1;
        // The first update has been drawn by now.
        if self.updates == 2 {
            self.link.set_state(State::Shown);
        }
        if model.is_none() {
            follow(runner);
            if let Some(run) = run_of(runner) {
                run.trail.get_or_insert_with(Trail::default);
            }
        }
        let former = std::mem::replace(&mut self.order, self.link.order());
        if self.order == Order::HandOver {
            if former != Order::HandOver {
                let written = self.handover(runner, model).and_then(|run| run.write(&self.link.outgoing()));
                self.link.set_state(
                    written.map_or_else(|error| State::Failed(error.to_string()), |()| State::HandedOver),
                );
            }
            return Turn::Wait;
        }
        let Some(mut job) = self.catch_up.take() else { return Turn::Play };
        if skips {
            match job.present(runner.sim.game()) {
                Ok(present) => return Self::go_on_from(&present, runner),
                Err(error) => self.news = Some(format!("The game cannot go on from there: {error}.")),
            }
        }
        while job.work(runner.sim.game()) {
            if !has_time() {
                self.catch_up = Some(job);
                return Turn::Wait;
            }
        }
        self.arrive(job, runner)
    }

    /// What should stay on show, and whether it is an error.
    pub fn banner(&self) -> Option<(String, bool)> {
        if let Some(job) = &self.catch_up {
            let share = 100.0 * job.progress();
            return Some((
                format!("Replaying the run: {share:.0}%. Enter goes on from the present world instead."),
                false,
            ));
        }
        match &self.order {
            Order::Play => None,
            Order::Building | Order::HandOver => Some(("Building...".into(), false)),
            Order::Failed(error) => Some((error.clone(), true)),
        }
    }

    fn go_on_from(present: &Snapshot<G>, runner: &mut Runner<G>) -> Turn<G> {
        runner.restore(present);
        *run_of(runner) = None;
        follow(runner);
        Turn::Resume
    }

    fn arrive(&mut self, job: CatchUp<G>, runner: &mut Runner<G>) -> Turn<G> {
        let (mut model, handover) = job.into_model();
        if let Some(bookmark) = handover.notes.bookmark.clone() {
            model.return_to(runner.sim.game(), bookmark);
        } else if model.fault().is_none() {
            self.news = model.news.take();
            model.play_on(runner);
            return Turn::Resume;
        }
        self.unfinished = model.fault().is_some().then_some(handover);
        Turn::Debug(model.into())
    }

    fn handover(&mut self, runner: &mut Runner<G>, model: Option<&Model<G>>) -> Result<Handover> {
        if let Some(job) = &self.catch_up {
            return Ok(job.handover.clone());
        }
        let is_at_fault = model.is_some_and(|model| model.fault().is_some() && model.live_at.is_none());
        if let Some(unfinished) = self.unfinished.as_ref().filter(|_| is_at_fault) {
            return Ok(unfinished.clone());
        }
        // The process is ended without notice. A recording that has failed has said so.
        runner.flush_recording().ok();
        let sim = &mut runner.sim;
        let live = sim.journal.as_mut().and_then(|journal| journal.run.as_mut());
        let (run, present) = match (model, live) {
            (Some(model), _) => (&model.run, model.moment().0),
            (None, Some(run)) => {
                run.catch_up(&sim.stepper);
                (&*run, &sim.stepper.state)
            }
            (None, None) => return Err(Error::invalid("the game has kept no run")),
        };
        let game = &sim.stepper.game;
        Ok(Handover {
            replay: inputs_of(game, run, model.map_or(u64::MAX, Model::first_edit))?,
            trail: run.trail.as_ref().map(|trail| trail.bytes.clone()).unwrap_or_default(),
            present: write_save(game, present, sim.stepper.timestep).unwrap_or_default(),
            notes: Notes {
                first_world: Checksum::of(&self.first.world)?.to_u64(),
                bookmark: model.map(|model| model.bookmark(0)),
            },
        })
    }
}

impl<G: Game> fmt::Debug for LiveEdit<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveEdit").field("order", &self.order).finish_non_exhaustive()
    }
}
