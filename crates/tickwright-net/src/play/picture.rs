//! What the player is shown of steps that may be taken back: effects once, hit stops, and corrections that glide.

use std::time::Duration;

use tickwright::{Clock, Game, Presenter, Requests, Sim};

use super::shown::Shown;

/// A hit stop's position and span.
type HitStop = (u32, Duration);

pub(super) struct Picture<G: Game> {
    pub(super) presenter: Presenter<G>,
    effects: Shown<G::Effect>,
    hit_stops: Shown<HitStop>,
    holding: Option<HitStop>,
    pub(super) glide: Duration,
    /// While corrections glide: the world that the last rollback began from.
    wrong: Option<G::World>,
}

impl<G: Game> Picture<G> {
    pub(super) fn new(world: &G::World) -> Self {
        let presenter = Presenter::new(world);
        let effects = Shown::new();
        let hit_stops = Shown::new();
        Self { presenter, effects, hit_stops, holding: None, glide: Duration::ZERO, wrong: None }
    }

    /// A player's own input may land this many steps later than it was guessed to, and its effects with it.
    pub(super) fn set_lateness(&mut self, steps: u32) {
        self.effects.lateness = steps;
        self.hit_stops.lateness = steps;
    }

    /// Notes the step that has just led to `position`.
    pub(super) fn note(&mut self, position: u32, sim: &Sim<G>, requests: Requests) {
        let reversible = sim.effects().iter().filter(|effect| !sim.game().is_irreversible(effect));
        for effect in reversible {
            self.effects.note(position, effect);
        }
        if let Some(span) = requests.hit_stop() {
            self.hit_stops.note(position, &(position, span));
        }
    }

    /// Shows what is new in the steps that were noted.
    pub(super) fn settle(&mut self, game: &G, clock: &mut Clock) {
        let Self { presenter, holding, .. } = self;
        let deliver = |effect: &_| presenter.deliver(std::slice::from_ref(effect));
        self.effects.settle(|shown, new| game.is_same_effect(shown, new), deliver);
        let mut new = None;
        self.hit_stops.settle(|_, _| true, |&(at, span)| new = new.max(Some((span, at))));
        if clock.is_hit_stopped() && holding.take_if(|stop| self.hit_stops.withdraw(stop)).is_some() {
            clock.cancel_hit_stop();
        }
        if let Some((span, at)) = new {
            *holding = Some((at, span));
            clock.hit_stop(span);
        }
    }

    /// Takes back the steps after `position`, which had led to the world on `show`.
    pub(super) fn rewind(&mut self, position: u32, show: &G::World) {
        self.effects.rewind(position);
        self.hit_stops.rewind(position);
        match &mut self.wrong {
            _ if self.glide.is_zero() => self.wrong = None,
            Some(wrong) => wrong.clone_from(show),
            none => *none = Some(show.clone()),
        }
    }

    /// Those steps have run again, and led here.
    pub(super) fn correct(&mut self, right: &G::World) {
        if let Some(wrong) = &self.wrong {
            self.presenter.correct(wrong, right, self.glide);
        }
    }

    pub(super) fn confirm(&mut self, position: u32) {
        self.effects.forget(position, |effect| self.presenter.take_back(effect));
        self.hit_stops.forget(position, drop);
    }
}
