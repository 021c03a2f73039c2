//! A `States` type as a part of the game's state.
//!
//! A request that a step makes is carried out at the end of that step, so a moment never holds one.

use std::marker::PhantomData;

use bevy::ecs::entity::EntityMapper;
use bevy::prelude::*;
use bevy::state::state::{FreelyMutableState, StateTransitionSystems, setup_state_transitions_in_world};
use tickwright::Stored;

use super::codec::Codec;
use super::entrances::{self, Entered, Transition};
use super::{Moment, Phase, Register, Registry, Storable};
use crate::GameLoop;

/// One saved `States` type.
#[derive(Clone, Copy)]
pub(super) struct SavedState {
    /// Requests the state of a moment, if that is another. Returns whether it has.
    pub(super) request: fn(&mut World, &Moment) -> bool,
    /// The same for one that a transition has entered, even if it is the current one.
    pub(super) request_again: fn(&mut World, &Entered) -> bool,
    is_requested: fn(&World) -> bool,
}

pub(super) fn register_scopes<S: States + Storable>(app: &mut App, name: &str) {
    app.component_with::<OnExitOf<S>>(&format!("DespawnOnExit<{name}>"))
        .component_with::<OnEnterOf<S>>(&format!("DespawnOnEnter<{name}>"));
}

pub(super) fn register<S: FreelyMutableState + Storable>(app: &mut App, name: &str) {
    register_scopes::<S>(app, name);
    app.resource_with::<Current<S>>(name)
        .leave::<NextState<S>>()
        .insert_resource(SavedAs::<S>(name.into(), PhantomData));
    if app.world().contains_resource::<FramesRequest<S>>() {
        return;
    }
    setup_state_transitions_in_world(app.world_mut());
    if !app.world().contains_resource::<Transition>() {
        entrances::plugin(app);
    }
    let judge = judge_outside_request::<S>.before(StateTransitionSystems::DependentTransitions);
    let note = note_entering::<S>.in_set(StateTransitionSystems::ExitSchedules);
    app.insert_resource(FramesRequest::<S>(NextState::Unchanged))
        .add_systems(StateTransition, (judge, note))
        .hook(Phase::Swap, swap_requests::<S>)
        .hook(Phase::AfterRestore, drop_requests::<S>);
    let saved = SavedState {
        request: request::<S>,
        request_again: request_again::<S>,
        is_requested: |world| world.get_resource().and_then(requested::<S>).is_some(),
    };
    app.world_mut().resource_mut::<Registry>().states.push(saved);
}

/// Carries out what a step has requested, and what that requests in turn. Returns whether there was anything.
pub(crate) fn run_transitions(world: &mut World) -> bool {
    const MOST_IN_A_ROW: usize = 16;
    for done in 0..MOST_IN_A_ROW {
        if !world.resource::<Registry>().states.iter().any(|state| (state.is_requested)(world)) {
            return done > 0;
        }
        world.run_schedule(StateTransition);
    }
    warn_once!("{MOST_IN_A_ROW} state transitions in a row have each requested another");
    true
}

fn requested<S: FreelyMutableState>(next: &NextState<S>) -> Option<&S> {
    match next {
        NextState::Pending(state) | NextState::PendingIfNeq(state) => Some(state),
        NextState::Unchanged => None,
    }
}

fn request<S: FreelyMutableState + Storable>(world: &mut World, moment: &Moment) -> bool {
    moment
        .stored::<Current<S>>()
        .is_some_and(|wanted| !is_current(world, wanted) && set_next(world, wanted.clone()))
}

fn request_again<S: FreelyMutableState + Storable>(world: &mut World, entered: &Entered) -> bool {
    let stored = entered.get(&world.resource::<SavedAs<S>>().0);
    // A later version of the game may lack that state.
    let Some(Ok(wanted)) = stored.map(|bytes| Stored::from_bytes(bytes)?.read::<S>()) else { return false };
    (!is_current(world, &wanted) || cleans_up(world, &wanted)) && set_next(world, wanted)
}

fn is_current<S: States>(world: &World, state: &S) -> bool {
    world.get_resource::<State<S>>().map(State::get) == Some(state)
}

fn set_next<S: FreelyMutableState>(world: &mut World, state: S) -> bool {
    world.get_resource_mut::<NextState<S>>().map(|mut next| next.set(state)).is_some()
}

#[derive(Resource)]
struct SavedAs<S: States>(String, PhantomData<S>);

fn note_entering<S: States + Storable>(
    mut events: If<MessageReader<StateTransitionEvent<S>>>,
    name: Res<SavedAs<S>>,
    mut transition: ResMut<Transition>,
) {
    let event = events.read().last().filter(|it| it.entered != it.exited || it.allow_same_state_transitions);
    if let Some(Ok(stored)) = event.and_then(|event| event.entered.as_ref()).map(Stored::new) {
        transition.entered.insert(name.0.clone(), stored.as_bytes().into());
    }
}

/// Whether leaving a state clears anything away. If not, entering it again would double all that it has spawned.
fn cleans_up<S: States>(world: &mut World, state: &S) -> bool {
    world.resource::<Schedules>().contains(OnExit(state.clone()))
        || world.query::<&DespawnOnExit<S>>().iter(world).any(|scope| scope.0 == *state)
}

/// What `Update` has requested, while the steps have the world.
#[derive(Resource)]
struct FramesRequest<S: FreelyMutableState>(NextState<S>);

fn swap_requests<S: FreelyMutableState>(world: &mut World) {
    world.resource_scope(|world, mut aside: Mut<FramesRequest<S>>| {
        if let Some(mut next) = world.get_resource_mut::<NextState<S>>() {
            std::mem::swap(next.bypass_change_detection(), &mut aside.0);
        }
    });
}

/// "Continue" may both load and request the state that it has loaded. Entering that again would start a new game.
fn drop_requests<S: FreelyMutableState>(world: &mut World) {
    if let Some(mut next) = world.get_resource_mut::<NextState<S>>() {
        next.reset();
    }
    let current = world.get_resource::<State<S>>().map(State::get);
    if requested(&world.resource::<FramesRequest<S>>().0) == current {
        world.resource_mut::<FramesRequest<S>>().0.reset();
    }
}

fn judge_outside_request<S: FreelyMutableState>(
    If(mut game_loop): If<ResMut<GameLoop>>,
    If(mut next): If<ResMut<NextState<S>>>,
) {
    match requested(&next).filter(|_| !game_loop.has_the_world) {
        Some(state) if game_loop.undoes_outside_changes => {
            warn_once!(
                "in a replay or a match only a step can change a saved state, so {state:?} is not entered"
            );
            next.reset();
        }
        Some(_) => game_loop.has_frame_changed_state = true,
        None => {}
    }
}

macro_rules! codec {
    ($name:ident, $live:ident, $make:expr, $value:expr) => {
        struct $name<S>(PhantomData<S>);

        impl<S: States + Storable> Codec for $name<S> {
            type Live = $live<S>;
            type Stored = S;

            fn store(live: &$live<S>, _: &mut impl EntityMapper) -> S {
                let value: fn(&$live<S>) -> &S = $value;
                value(live).clone()
            }

            fn load(stored: &S, _: &mut impl EntityMapper) -> $live<S> {
                $make(stored.clone())
            }
        }
    };
}

codec!(Current, State, State::new, State::get);
codec!(OnExitOf, DespawnOnExit, DespawnOnExit, |it| &it.0);
codec!(OnEnterOf, DespawnOnEnter, DespawnOnEnter, |it| &it.0);
