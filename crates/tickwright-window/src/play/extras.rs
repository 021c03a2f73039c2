//! Rewind, quick saves and the viewer of a [`Play`]. They need serde, and a game that takes none of them should not
//! carry their code, so `Play` reaches them through function pointers.

use tickwright::{Action, Control, Controls, Game, Mode, Pad, Playback, Runner, Storable};
use tickwright_canvas::Canvas;

use super::keeper::Keeper;
use super::{Play, Shell, View};
use crate::shell::{LastReplay, Notices, Order, Rewind, SaveSlot, Theme, Viewer};
use crate::{Error, Host, Storage};

const HISTORY_BYTES: usize = 16 << 20;

pub(super) struct Extras<G: Game> {
    /// Returns whether they took the frame from the game.
    pub(super) update: fn(&mut Self, &mut Runner<G>, Situation, &mut Host, &mut Notices) -> bool,
    pub(super) draw: fn(&Self, &Runner<G>, Theme, &mut Canvas),
    /// What a row of the pause menu has just asked for.
    pub(super) request: Option<Request>,
    viewer: Option<Viewer>,
    pub(super) rewind: Rewind,
    rewinders: Vec<Rewinder>,
    /// What the `rewinders` have listed in this frame.
    rewind_controls: Vec<Control>,
    quick: Option<(SaveSlot, [Control; 2])>,
    watcher: Option<(Control, OpenViewer<G>)>,
}

/// What the extras need to know of the rest of the shell.
pub(super) struct Situation<'a> {
    pub(super) is_menu_open: bool,
    pub(super) allows_rewind: bool,
    pub(super) replay: Option<&'a LastReplay>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Request {
    Save,
    Load,
    Watch,
}

/// Adds controls that rewind to a list. It is asked in every frame, since they may be rebound.
type Rewinder = Box<dyn Fn(&Controls, &mut Vec<Control>)>;

/// [`Viewer::open`], which needs rules that are `Clone`.
type OpenViewer<G> = fn(&mut Runner<G>, &[u8]) -> Result<Viewer, Error>;

impl<G: Storable<Input = Pad>, V: View<G>> Play<G, V> {
    /// Runs the game [backwards](Rewind) while this control is held, within 16 MiB of history. Call it again to add
    /// another control.
    #[must_use]
    pub fn rewind(self, control: impl Into<Control>) -> Self {
        let control = control.into();
        self.with_rewinder(Box::new(move |_, list| list.push(control)))
    }

    /// The same on the first player's controls for an action, which can be rebound and put on a touch button.
    #[must_use]
    pub fn rewind_on_action(self, action: impl Action) -> Self {
        self.with_rewinder(Box::new(move |controls, list| {
            list.extend(controls.bindings().controls(0, action))
        }))
    }

    fn with_rewinder(mut self, rewinder: Rewinder) -> Self {
        self.shell.notices.check(self.shell.runner.keep_history(HISTORY_BYTES));
        self.shell.extras().rewinders.push(rewinder);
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
        self.shell.extras().quick = Some((SaveSlot::new(storage, "quick.save"), [save.into(), load.into()]));
        self.shell.attach_tools(Some(storage));
        self
    }

    /// Records the live game, beside any recording of your own, and shows it so far in a [`Viewer`] on this
    /// control. A replay that is dropped on the window opens there too.
    #[must_use]
    pub fn viewer(mut self, control: impl Into<Control>) -> Self
    where
        G: Clone,
    {
        let shell = &mut self.shell;
        if shell.keeper.is_none() {
            let mut replay = LastReplay::default();
            replay.begin(&mut shell.runner, &mut shell.notices);
            shell.keeper = Some(Box::new(replay));
        }
        shell.extras().watcher = Some((control.into(), Viewer::open));
        self
    }
}

impl<G: Storable<Input = Pad>> Shell<G> {
    /// Shows a replay of your choosing, with the controls of this `viewer`. When the player leaves it, the game and
    /// any open menu are there as they were.
    pub fn play_back(&mut self, playback: Playback<G>, viewer: Viewer) {
        self.runner.play_back(playback);
        self.extras().viewer = Some(viewer);
    }

    fn extras(&mut self) -> &mut Extras<G> {
        self.attach_tools(None);
        self.extras.get_or_insert_with(|| Extras {
            update: Extras::update,
            draw: Extras::draw,
            request: None,
            viewer: None,
            rewind: Rewind::default(),
            rewinders: Vec::new(),
            rewind_controls: Vec::new(),
            quick: None,
            watcher: None,
        })
    }
}

impl<G: Game> Extras<G> {
    pub(super) fn offers(&self, request: Request) -> bool {
        self.control_for(request).is_some()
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
}

impl<G: Storable> Extras<G> {
    fn update(
        &mut self,
        runner: &mut Runner<G>,
        situation: Situation,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        self.rewind_controls.clear();
        for list in &self.rewinders {
            list(host.controls(), &mut self.rewind_controls);
        }
        let is_playing = !situation.is_menu_open && self.viewer.is_none();
        let pressed = self.pressed_request(host.controls()).filter(|_| is_playing);
        let request = self.request.take().or(pressed);
        let dropped = if self.watcher.is_some() { host.take_file() } else { None };
        if runner.mode() == Mode::Online {
            self.rewind = Rewind::default();
            let presses_rewind = self.rewind_controls.iter().any(|&control| host.controls().pressed(control));
            if request.is_some() || dropped.is_some() || presses_rewind {
                notices.say("NOT IN AN ONLINE MATCH");
            }
            return false;
        }

        let replay = match dropped {
            Some(file) => Some(file.map(|file| file.bytes)),
            None if request == Some(Request::Watch) => situation.replay.map(|replay| replay.whole(runner)),
            None => None,
        };
        self.open_viewer(replay, runner, notices);
        if let Some(viewer) = &mut self.viewer {
            self.rewind = Rewind::default();
            if viewer.update(runner, host, notices) {
                return true;
            }
            self.viewer = None;
        }
        self.use_quick_save(request, runner, notices);
        let is_held = self.rewind_controls.iter().any(|&control| host.controls().held(control));
        self.rewind.update(
            is_held && situation.allows_rewind && !situation.is_menu_open,
            runner,
            host,
            notices,
        )
    }

    fn use_quick_save(&self, request: Option<Request>, runner: &mut Runner<G>, notices: &mut Notices) {
        let Some((slot, _)) = &self.quick else { return };
        if request == Some(Request::Save) && notices.check(slot.save(runner)).is_some() {
            notices.say("SAVED");
        } else if request == Some(Request::Load)
            && let Some(was_there) = notices.check(slot.load(runner))
        {
            notices.say(if was_there { "LOADED" } else { "NO SAVE YET" });
        }
    }

    fn open_viewer(
        &mut self,
        replay: Option<Result<Vec<u8>, Error>>,
        runner: &mut Runner<G>,
        notices: &mut Notices,
    ) {
        let opened = match (replay, self.watcher) {
            (Some(replay), Some((_, open))) => notices.check(replay.and_then(|replay| open(runner, &replay))),
            // The game may have given the runner a replay itself.
            _ => (self.viewer.is_none() && runner.mode() == Mode::Replay).then(Viewer::default),
        };
        if let Some(mut viewer) = opened {
            for &control in &self.rewind_controls {
                viewer = viewer.bind(Order::Rewind, control);
            }
            self.viewer = Some(viewer);
        }
    }

    fn draw(&self, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        match &self.viewer {
            Some(viewer) => viewer.draw(runner, theme, canvas),
            None => self.rewind.draw(theme, canvas),
        }
    }
}
