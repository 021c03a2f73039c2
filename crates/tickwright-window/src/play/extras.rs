//! The pieces of the shell that a [`Play`] can be given. They need serde, and a game that takes none of them should
//! not carry their code, so `Play` reaches them through function pointers.

use tickwright::{Action, Control, Controls, Game, Mode, Pad, Runner, Storable};
use tickwright_canvas::Canvas;

use super::{Play, View};
use crate::shell::{LastReplay, Notices, Order, Rewind, SaveSlot, Theme, Viewer};
use crate::{Error, Host, Storage};

const HISTORY_BYTES: usize = 16 << 20;

pub(super) struct Extras<G: Game> {
    /// Returns whether they took the frame from the game.
    pub(super) update: fn(&mut Self, &mut Runner<G>, bool, &mut Host, &mut Notices) -> bool,
    pub(super) restart_replay: fn(&Self, &mut Runner<G>) -> Result<(), Error>,
    /// What a row of the pause menu has just asked for.
    pub(super) request: Option<Request>,
    pub(super) draw: fn(&Self, &Runner<G>, Theme, &mut Canvas),
    /// Ends the viewer's own recording, and makes it show another one.
    pub(super) use_replay: fn(&mut Self, &mut Runner<G>, LastReplay) -> Result<(), Error>,
    viewer: Option<Viewer>,
    replay: LastReplay,
    pub(super) rewind: Rewind,
    rewinder: Option<Rewinder>,
    quick: Option<(SaveSlot, [Control; 2])>,
    watcher: Option<(Control, OpenViewer<G>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Request {
    Save,
    Load,
    Watch,
}

/// Lists the controls that rewind, which may have been rebound.
type Rewinder = Box<dyn Fn(&Controls) -> Vec<Control>>;

/// [`Viewer::open`], which needs rules that are `Clone`.
type OpenViewer<G> = fn(&mut Runner<G>, &[u8]) -> Result<Viewer, Error>;

impl<G: Storable<Input = Pad>, V: View<G>> Play<G, V> {
    /// Runs the game [backwards](Rewind) while this control is held, within 16 MiB of history.
    #[must_use]
    pub fn rewind(self, control: impl Into<Control>) -> Self {
        let control = control.into();
        self.with_rewinder(Box::new(move |_| vec![control]))
    }

    /// The same on the first player's controls for an action, which can be rebound and put on a touch button.
    #[must_use]
    pub fn rewind_on_action(self, action: impl Action) -> Self {
        self.with_rewinder(Box::new(move |controls| controls.bindings().controls(0, action).collect()))
    }

    fn with_rewinder(mut self, rewinder: Rewinder) -> Self {
        self.shell.notices.check(self.shell.runner.keep_history(HISTORY_BYTES));
        self.extras().rewinder = Some(rewinder);
        self
    }

    /// Writes `quick.save` in `storage` on one control, and loads it on the other.
    #[must_use]
    pub fn quick_save(
        mut self,
        storage: &Storage,
        save: impl Into<Control>,
        load: impl Into<Control>,
    ) -> Self {
        self.extras().quick = Some((SaveSlot::new(storage, "quick.save"), [save.into(), load.into()]));
        self
    }

    /// Records the live game, beside any recording of your own, and shows it so far in a [`Viewer`] on this
    /// control. A replay that is dropped on the window opens there too.
    #[must_use]
    pub fn viewer(mut self, control: impl Into<Control>) -> Self
    where
        G: Clone,
    {
        let replay =
            self.shell.autosave.as_ref().map(|autosave| autosave.replay().clone()).unwrap_or_else(|| {
                let replay = LastReplay::default();
                self.shell.notices.check(replay.restart(&mut self.shell.runner, Vec::new()));
                replay
            });
        let extras = self.extras();
        extras.replay = replay;
        extras.watcher = Some((control.into(), Viewer::open));
        self
    }

    fn extras(&mut self) -> &mut Extras<G> {
        self.shell.extras.get_or_insert_with(|| Extras {
            update: Extras::update,
            draw: Extras::draw,
            use_replay: Extras::use_replay,
            restart_replay: Extras::restart_replay,
            request: None,
            viewer: None,
            replay: LastReplay::default(),
            rewind: Rewind::default(),
            rewinder: None,
            quick: None,
            watcher: None,
        })
    }
}

impl<G: Game> Extras<G> {
    pub(super) fn offers(&self, request: Request) -> bool {
        self.control_for(request).is_some()
    }

    /// `None` if nothing is recorded for a viewer.
    pub(super) fn replay(&self) -> Option<&LastReplay> {
        self.watcher.is_some().then_some(&self.replay)
    }

    fn control_for(&self, request: Request) -> Option<Control> {
        match request {
            Request::Save => self.quick.as_ref().map(|(_, [save, _])| *save),
            Request::Load => self.quick.as_ref().map(|(_, [_, load])| *load),
            Request::Watch => self.watcher.map(|(control, _)| control),
        }
    }

    fn pressed_request(&self, controls: &Controls) -> Option<Request> {
        let is_pressed =
            |request: &Request| self.control_for(*request).is_some_and(|control| controls.pressed(control));
        // A letter that is typed into a name is no shortcut.
        [Request::Save, Request::Load, Request::Watch]
            .into_iter()
            .find(is_pressed)
            .filter(|_| !controls.is_typing())
    }

    fn rewind_controls(&self, controls: &Controls) -> Vec<Control> {
        self.rewinder.as_ref().map(|list| list(controls)).unwrap_or_default()
    }
}

impl<G: Storable> Extras<G> {
    fn update(
        &mut self,
        runner: &mut Runner<G>,
        is_menu_open: bool,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        let rewind_controls = self.rewind_controls(host.controls());
        let pressed =
            self.pressed_request(host.controls()).filter(|_| !is_menu_open && self.viewer.is_none());
        let request = self.request.take().or(pressed);
        let dropped = if self.watcher.is_some() { host.take_file() } else { None };
        if runner.mode() == Mode::Online {
            self.rewind = Rewind::default();
            let presses_rewind = rewind_controls.iter().any(|&control| host.controls().pressed(control));
            if request.is_some() || dropped.is_some() || presses_rewind {
                notices.say("NOT IN AN ONLINE MATCH");
            }
            return false;
        }

        let replay = match dropped {
            Some(file) => Some(file.map(|file| file.bytes)),
            None => (request == Some(Request::Watch)).then(|| self.replay.whole(runner)),
        };
        self.open_viewer(replay, &rewind_controls, runner, notices);
        if let Some(viewer) = &mut self.viewer {
            self.rewind = Rewind::default();
            if viewer.update(runner, host, notices) {
                return true;
            }
            self.viewer = None;
        }
        if let Some((slot, _)) = &self.quick {
            if request == Some(Request::Save) && notices.check(slot.save(runner)).is_some() {
                notices.say("SAVED");
            } else if request == Some(Request::Load)
                && let Some(was_there) = notices.check(slot.load(runner))
            {
                notices.say(if was_there { "LOADED" } else { "NO SAVE YET" });
            }
        }
        let is_held = !is_menu_open && rewind_controls.iter().any(|&control| host.controls().held(control));
        self.rewind.update(is_held, runner, host, notices)
    }

    fn open_viewer(
        &mut self,
        replay: Option<Result<Vec<u8>, Error>>,
        rewind_controls: &[Control],
        runner: &mut Runner<G>,
        notices: &mut Notices,
    ) {
        let opened = match (replay, self.watcher) {
            (Some(replay), Some((_, open))) => notices.check(replay.and_then(|replay| open(runner, &replay))),
            // The game may have given the runner a replay itself.
            _ => (self.viewer.is_none() && runner.mode() == Mode::Replay).then(Viewer::default),
        };
        if let Some(mut viewer) = opened {
            for &control in rewind_controls {
                viewer = viewer.bind(Order::Rewind, control);
            }
            self.viewer = Some(viewer);
        }
    }

    fn use_replay(&mut self, runner: &mut Runner<G>, replay: LastReplay) -> Result<(), Error> {
        std::mem::replace(&mut self.replay, replay).stop(runner)
    }

    fn restart_replay(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        self.replay().map_or(Ok(()), |replay| replay.restart(runner, Vec::new()))
    }

    fn draw(&self, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        match &self.viewer {
            Some(viewer) => viewer.draw(runner, theme, canvas),
            None => self.rewind.draw(theme, canvas),
        }
    }
}
