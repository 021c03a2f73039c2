//! The ECS, on loan to the rules.

use std::time::Duration;

use bevy::app::FixedMain;
use bevy::ecs::change_detection::Tick;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tickwright::{Checksum, Frame, Game};

use crate::access::{self, reads_global_transforms};
use crate::audit::Audit;
use crate::blend::{self, Glides};
use crate::game_loop::Asked;
use crate::state::{
    Birth, Ids, Mirror, OneOffs, Phase, Registry, number_newborns, run_transitions, update_global_transforms,
};
use crate::{Effect, GameLoop, Moment, fixed};

pub(crate) struct Stage {
    /// The app's world while the timeline is in use, and an empty one otherwise.
    pub(crate) world: World,
    pub(crate) mirror: Mirror,
    /// What the ECS holds, or held when it was last handed back.
    held: Moment,
    /// A step has begun and not ended, so the ECS holds no moment.
    is_torn: bool,
    handed_back_at: Tick,
    one_offs: OneOffs,
    /// While a frame runs its steps, the last that has run before. No other step is shown.
    pub(super) newest_step: Option<u64>,
    pub(crate) audit: Option<Audit>,
    /// The determinism check sees each step's start and end.
    #[cfg(feature = "check")]
    pub(crate) watcher: Option<fn(&mut World, &Moment, &Moment)>,
}

impl Stage {
    pub(super) fn new(world: &mut World) -> tickwright::Result<Self> {
        // A test may call on the timeline before any frame has run.
        _ = world.run_system_cached(access::record);
        let mut mirror = Mirror::new(world)?;
        Ok(Self {
            world: World::new(),
            held: mirror.capture(world),
            mirror,
            is_torn: false,
            one_offs: OneOffs::default(),
            newest_step: None,
            audit: Audit::if_wanted(world),
            handed_back_at: world.increment_change_tick(),
            #[cfg(feature = "check")]
            watcher: None,
        })
    }

    pub(crate) fn held(&self) -> &Moment {
        &self.held
    }

    /// Makes the ECS hold a moment. While steps follow each other, it does already.
    pub(crate) fn show(&mut self, moment: &Moment) {
        if self.is_torn || !self.held.is(moment) {
            self.restore(moment);
        }
    }

    pub(crate) fn restore(&mut self, moment: &Moment) {
        let world = &mut self.world;
        let mut game_loop = world.resource_mut::<GameLoop>();
        game_loop.is_restoring = true;
        // What observers ask for meanwhile is dropped.
        let asked = std::mem::take(&mut game_loop.asked);
        let began = world.increment_change_tick();
        self.mirror.restore(world, moment);
        self.one_offs.collect(world, began, false);
        blend::teleport_all(world);
        let mut game_loop = world.resource_mut::<GameLoop>();
        game_loop.is_restoring = false;
        game_loop.asked = asked;
        self.held = moment.clone();
        self.is_torn = false;
    }

    /// Runs a step from a moment, and moves that on. `prepare` gives it its inputs.
    pub(super) fn step(
        &mut self,
        moment: &mut Moment,
        (number, length): (u64, Duration),
        prepare: impl FnOnce(&mut World),
    ) -> Asked {
        prepare(&mut self.world);
        self.show(moment);
        self.is_torn = true;
        let is_repeating = self.newest_step.is_none_or(|newest| number <= newest);
        self.newest_step = self.newest_step.map(|newest| newest.max(number));
        self.world.resource_mut::<GameLoop>().is_repeating = is_repeating;
        let mut audit = self.audit.as_mut().filter(|_| !is_repeating);
        let asked = fixed::run_step(&mut self.world, number, length, |world| {
            if reads_global_transforms(world) {
                _ = world.run_system_cached(update_global_transforms);
            }
            Registry::run_hooks(world, Phase::BeforeStep);
            if let Some(audit) = audit.as_mut() {
                audit.before_step(world);
            }
            let began = world.increment_change_tick();
            world.run_schedule(FixedMain);
            crate::executor::resume_panic(world);
            let mut one_offs = self.one_offs.collect(world, began, true);
            number_newborns(world, Birth::Play);
            // What a transition does to the view is done again by the transitions of a restore.
            if let Some(audit) = audit.as_mut() {
                audit.after_step(world, &mut self.mirror, began);
            }
            let ended = world.increment_change_tick();
            if run_transitions(world) {
                crate::executor::resume_panic(world);
                one_offs.extend(self.one_offs.collect(world, ended, false));
                number_newborns(world, Birth::Transition);
                if let Some(audit) = audit.as_mut() {
                    audit.after_transitions(world, ended);
                }
            }
            world.resource_mut::<GameLoop>().asked.effects.extend(one_offs);
            Registry::run_hooks(world, Phase::AfterStep);
        });
        self.world.resource_mut::<GameLoop>().is_repeating = false;
        self.held = self.mirror.capture(&mut self.world);
        self.is_torn = false;
        #[cfg(feature = "check")]
        if let Some(watcher) = self.watcher.filter(|_| !is_repeating) {
            watcher(&mut self.world, moment, &self.held);
        }
        *moment = self.held.clone();
        asked
    }

    /// Puts the true transforms back. If the state was changed outside the steps, returns what it was before.
    pub(super) fn take_over(&mut self, is_live: bool) -> Option<Moment> {
        let world = &mut self.world;
        let is_upgraded = is_live && Mirror::upgrade(world);
        let is_touched = is_upgraded || self.mirror.is_touched(world, &self.held, self.handed_back_at);
        blend::hide(world);
        let now = is_touched.then(|| self.mirror.capture(world))?;
        if Checksum::of(&now).is_ok_and(|sum| Checksum::of(&self.held).ok() == Some(sum)) {
            return None;
        }
        // A file may lack types, which the ECS has filled in.
        if let Some(audit) = self.audit.as_mut().filter(|_| !is_upgraded && !self.held.is_loaded()) {
            audit.changed_outside(world, &self.held, &now);
        }
        Some(std::mem::replace(&mut self.held, now))
    }

    /// Runs before the steps' own message queues are swapped in.
    pub(super) fn audit_frame(&mut self) {
        if let Some(audit) = self.audit.as_mut() {
            audit.after_frame(&mut self.world, self.handed_back_at);
        }
    }

    /// Lets the sounds among a frame's effects live.
    pub(super) fn deliver(&mut self, effects: &[Effect]) {
        self.one_offs.deliver(effects);
    }

    pub(super) fn hand_back(&mut self, frame: &Frame<impl Game<World = Moment>>) {
        self.show(frame.current());
        self.one_offs.remove_undelivered(&mut self.world);
        // A seek may have run steps on its way here.
        if frame.jumped() && frame.previous().is(frame.current()) {
            blend::teleport_all(&mut self.world);
        }
        let glides = glides(&self.world, frame);
        blend::show(&mut self.world, frame.alpha(), &glides);
        self.handed_back_at = self.world.increment_change_tick();
    }
}

fn glides(world: &World, frame: &Frame<impl Game<World = Moment>>) -> Glides {
    let mut glides = Glides::default();
    for (wrong, right, weight) in tickwright::internals::corrections(frame) {
        let (same, right): (_, HashMap<_, _>) =
            (wrong.keys_shared_with(right), right.components::<Transform>().collect());
        for (key, wrong) in wrong.components::<Transform>().filter(|(key, _)| same.contains(key)) {
            let right = right.get(&key).filter(|right| **right != wrong);
            let Some((entity, right)) = world.resource::<Ids>().entity(key).zip(right) else { continue };
            let (way, turn) = glides.entry(entity).or_insert((Vec3::ZERO, Quat::IDENTITY));
            *way += (wrong.translation - right.translation) * weight;
            *turn = Quat::IDENTITY.slerp(wrong.rotation * right.rotation.inverse(), weight) * *turn;
        }
    }
    glides
}
