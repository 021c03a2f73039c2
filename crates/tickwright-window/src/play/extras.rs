//! The pieces of the shell that a [`Play`] can be given. They need serde, and a game that takes none of them should
//! not carry their code, so `Play` reaches them through function pointers.

use tickwright::{Control, Game, Mode, Pad, Runner, Storable};
use tickwright_canvas::Canvas;

use super::{Play, View};
use crate::shell::{LastReplay, Notices, Order, Rewind, SaveSlot, Theme, Viewer};
use crate::{Error, Host, Storage};

const HISTORY_BYTES: usize = 16 << 20;

pub(super) struct Extras<G: Game> {
    /// Returns whether they took the frame from the game.
    pub(super) update: fn(&mut Self, &mut Runner<G>, &mut Host, &mut Notices) -> bool,
    pub(super) draw: fn(&Self, &Runner<G>, Theme, &mut Canvas),
    /// Ends the viewer's own recording, and makes it show another one.
    pub(super) use_replay: fn(&mut Self, &mut Runner<G>, LastReplay) -> Result<(), Error>,
    viewer: Option<Viewer>,
    replay: LastReplay,
    rewind: Rewind,
    rewinder: Option<Control>,
    quick: Option<(SaveSlot, [Control; 2])>,
    watcher: Option<(Control, OpenViewer<G>)>,
}

/// [`Viewer::open`], which needs rules that are `Clone`.
type OpenViewer<G> = fn(&mut Runner<G>, &[u8]) -> Result<Viewer, Error>;

impl<G: Storable<Input = Pad>, V: View<G>> Play<G, V> {
    /// Runs the game [backwards](Rewind) while this control is held, within 16 MiB of history.
    #[must_use]
    pub fn rewind(mut self, control: impl Into<Control>) -> Self {
        self.notices.check(self.runner.keep_history(HISTORY_BYTES));
        self.extras().rewinder = Some(control.into());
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
        let replay = self.autosave.as_ref().map(|autosave| autosave.replay().clone()).unwrap_or_else(|| {
            let replay = LastReplay::default();
            self.notices.check(replay.restart(&mut self.runner, Vec::new()));
            replay
        });
        let extras = self.extras();
        extras.replay = replay;
        extras.watcher = Some((control.into(), Viewer::open));
        self
    }

    fn extras(&mut self) -> &mut Extras<G> {
        self.extras.get_or_insert_with(|| Extras {
            update: Extras::update,
            draw: Extras::draw,
            use_replay: Extras::use_replay,
            viewer: None,
            replay: LastReplay::default(),
            rewind: Rewind::default(),
            rewinder: None,
            quick: None,
            watcher: None,
        })
    }
}

impl<G: Storable> Extras<G> {
    fn update(&mut self, runner: &mut Runner<G>, host: &mut Host, notices: &mut Notices) -> bool {
        if runner.mode() == Mode::Online {
            self.rewind = Rewind::default();
            self.explain_refusals(host, notices);
            return false;
        }
        self.open_viewer(runner, host, notices);
        if let Some(viewer) = &mut self.viewer {
            if viewer.update(runner, host, notices) {
                return true;
            }
            self.viewer = None;
        }
        if let Some((slot, [save, load])) = &self.quick {
            if host.controls().pressed(*save) && notices.check(slot.save(runner)).is_some() {
                notices.say("SAVED");
            } else if host.controls().pressed(*load)
                && let Some(was_there) = notices.check(slot.load(runner))
            {
                notices.say(if was_there { "LOADED" } else { "NO SAVE YET" });
            }
        }
        let is_held = self.rewinder.is_some_and(|control| host.controls().held(control));
        self.rewind.update(is_held, runner, host, notices)
    }

    /// The other players go on, so a match has no save, load, rewind or viewer.
    fn explain_refusals(&self, host: &mut Host, notices: &mut Notices) {
        let quick = self.quick.iter().flat_map(|(_, controls)| *controls);
        let mut controls = quick.chain(self.rewinder).chain(self.watcher.map(|(control, _)| control));
        let has_dropped_file = self.watcher.is_some() && host.take_file().is_some();
        if has_dropped_file || controls.any(|control| host.controls().pressed(control)) {
            notices.say("NOT IN AN ONLINE MATCH");
        }
    }

    fn open_viewer(&mut self, runner: &mut Runner<G>, host: &mut Host, notices: &mut Notices) {
        let mut opened = None;
        if let Some((control, open)) = self.watcher {
            let mut replay = host.take_file().map(|file| file.map(|file| file.bytes));
            if replay.is_none() && self.viewer.is_none() && host.controls().pressed(control) {
                replay = Some(self.replay.whole(runner));
            }
            opened = replay.and_then(|replay| notices.check(replay.and_then(|replay| open(runner, &replay))));
        }
        // The runner may have been given a replay before it came here.
        if opened.is_none() && self.viewer.is_none() && runner.mode() == Mode::Replay {
            opened = Some(Viewer::default());
        }
        if let Some(viewer) = opened {
            self.viewer = Some(match self.rewinder {
                Some(control) => viewer.bind(Order::Rewind, control),
                None => viewer,
            });
        }
    }

    fn use_replay(&mut self, runner: &mut Runner<G>, replay: LastReplay) -> Result<(), Error> {
        std::mem::replace(&mut self.replay, replay).stop(runner)
    }

    fn draw(&self, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        match &self.viewer {
            Some(viewer) => viewer.draw(runner, theme, canvas),
            None => self.rewind.draw(theme, canvas),
        }
    }
}
