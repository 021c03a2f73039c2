//! Sets a timeline up.

use std::fmt;
use std::path::PathBuf;
use std::sync::Mutex;

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::access::{self, Plan};
use super::rules::About;
use super::source::InputSystem;
use super::{BugReport, Failed, Input, Inputs, Jumped, Seat};
use crate::input::Latches;
use crate::plugin::PlainClock;
use crate::state::drop_doubled_children;
use crate::{Findings, SaveApp, TickwrightPlugin, TickwrightSystems};

/// Gives the game a [`Timeline`](crate::Timeline): saves, replays, rewind and netplay of all that is
/// [registered](SaveApp). It includes [`TickwrightPlugin`].
///
/// The fixed schedules then read [`Inputs`]. To them the devices look idle, since a replay or a peer has none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwright::prelude::*;
/// #[derive(Resource, Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Height(u32);
///
/// fn read_keys(_: In<Seat>, keys: Res<ButtonInput<KeyCode>>) -> bool {
///     keys.pressed(KeyCode::Space)
/// }
///
/// fn climb(inputs: Res<Inputs<bool>>, mut height: ResMut<Height>) {
///     height.0 += u32::from(*inputs.get(0));
/// }
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, bevy::input::InputPlugin, TimelinePlugin::new("climb", read_keys)))
///     .init_resource::<Height>()
///     .save_resource::<Height>()
///     .add_systems(FixedUpdate, climb)
///     .update();
/// let save = app.world_mut().timeline(|timeline: &mut Timeline<bool>| timeline.runner().sim().save())?;
/// # Ok::<(), bevy_tickwright::tickwright::Error>(())
/// ```
pub struct TimelinePlugin<I> {
    about: About<I>,
    players: usize,
    reports: Option<PathBuf>,
    #[cfg(feature = "debugger")]
    has_debugger: bool,
    /// A plugin is built through a shared reference.
    input: Mutex<Option<BoxedSystem<In<Seat>, I>>>,
}

impl<I: Input> TimelinePlugin<I> {
    /// The `name` is written into saves and replays, so that another game's are refused. The `input` system runs before
    /// each step, once for each player at this machine. It sees the devices as they are for that step, and must leave
    /// the game's state alone.
    pub fn new<M>(name: &str, input: impl IntoSystem<In<Seat>, I, M>) -> Self {
        let about = About {
            name: name.into(),
            version: String::new(),
            rules_version: 1,
            schema_version: 1,
            predict: I::clone,
        };
        Self {
            about,
            players: 1,
            reports: None,
            #[cfg(feature = "debugger")]
            has_debugger: false,
            input: Mutex::new(Some(Box::new(IntoSystem::into_system(input)))),
        }
    }

    /// How many play offline, from 1 to 16.
    #[must_use]
    pub fn with_players(self, players: usize) -> Self {
        Self { players, ..self }
    }

    /// Raise it whenever the steps change their results. Replays and peers of other rules are refused; saves are not.
    #[must_use]
    pub fn with_rules_version(mut self, version: u32) -> Self {
        self.about.rules_version = version;
        self
    }

    /// Raise it whenever you register another type, or change the fields of one. Older files are read into today's
    /// types, so give a new field `#[serde(default)]`, or [migrate](SaveApp::migrate_component) the type.
    #[must_use]
    pub fn with_schema_version(mut self, version: u32) -> Self {
        self.about.schema_version = version;
        self
    }

    /// Keeps the last three bug reports in this folder: after a panic or a desync, and when the player presses F4. Each
    /// comes as a [`BugReport`] message, that of a panic at the next launch. The `version` is written into them.
    #[must_use]
    pub fn with_reports(mut self, folder: impl Into<PathBuf>, version: &str) -> Self {
        self.reports = Some(folder.into());
        self.about.version = version.into();
        self
    }

    /// Online, guesses a player's next input from the last, in place of the same again. Leave out what should not
    /// repeat, such as mouse motion.
    #[must_use]
    pub fn with_prediction(mut self, predict: fn(&I) -> I) -> Self {
        self.about.predict = predict;
        self
    }

    /// Keeps the whole run, and opens the debugger on F2. It is drawn with Bevy's UI, so the game needs a camera.
    #[cfg(feature = "debugger")]
    #[must_use]
    pub fn with_debugger(self) -> Self {
        Self { has_debugger: true, ..self }
    }
}

impl<I: Input> Plugin for TimelinePlugin<I> {
    fn build(&self, app: &mut App) {
        app.add_plugins(TickwrightPlugin);
        let world = app.world_mut();
        assert!(world.remove_resource::<PlainClock>().is_some(), "an app can have only one `TimelinePlugin`");
        world.resource_mut::<Latches>().has_timeline = true;
        let input = self.input.lock().ok().and_then(|mut input| input.take());
        let input = world.register_boxed_system(input.expect("a plugin is built once"));
        app.insert_resource(InputSystem(input))
            .insert_resource(Plan {
                about: self.about.clone(),
                players: self.players,
                reports: self.reports.clone(),
            })
            .init_resource::<Inputs<I>>()
            .save_relationship::<ChildOf>()
            .init_resource::<Findings>()
            .add_systems(Last, drop_doubled_children)
            .add_message::<Jumped>()
            .add_message::<Failed>()
            .add_message::<BugReport>()
            .add_systems(RunFixedMainLoop, access::run_frame::<I>.in_set(TickwrightSystems::Steps));
        if self.reports.is_some() {
            app.add_systems(Update, super::reports::read_key::<I>);
        }
        #[cfg(feature = "debugger")]
        if self.has_debugger || crate::debugger::dev_link().is_some() {
            app.add_plugins(crate::debugger::plugin);
        }
    }
}

impl<I> fmt::Debug for TimelinePlugin<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimelinePlugin").field("name", &self.about.name).finish_non_exhaustive()
    }
}
