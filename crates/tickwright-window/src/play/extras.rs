//! The pieces of the shell that a [`Play`] can be given. They need serde, and a game that takes none of them should
//! not carry their code, so `Play` reaches them through function pointers.

use tickwright::{Control, Game, Pad, Runner, Storable};
use tickwright_canvas::Canvas;

use super::{Play, View};
use crate::shell::{LastReplay, Notices, Order, Rewind, SaveSlot, Theme, Viewer};
use crate::{Host, Storage};

const HISTORY_BYTES: usize = 16 << 20;

pub(super) struct Extras<G: Game> {
    /// Returns whether they took the frame from the game.
    pub(super) update: fn(&mut Self, &mut Runner<G>, &mut Host, &mut Notices) -> bool,
    pub(super) draw: fn(&Self, Theme, &mut Canvas),
    pub(super) viewer: Option<Viewer<G>>,
    pub(super) replay: LastReplay,
    rewind: Rewind,
    rewinder: Option<Control>,
    quick: Option<(SaveSlot, [Control; 2])>,
    watcher: Option<(Control, Copier<G>)>,
}

/// A replay needs rules of its own.
type Copier<G> = fn(&G) -> G;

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

    /// Records the game, in place of any recording but the autosave's, and shows it so far in a [`Viewer`] on this
    /// control. A replay that is dropped on the window opens there too.
    #[must_use]
    pub fn viewer(mut self, control: impl Into<Control>) -> Self
    where
        G: Clone,
    {
        let replay = self.autosave.as_ref().map(|autosave| autosave.replay().clone()).unwrap_or_else(|| {
            let replay = LastReplay::default();
            self.notices.check(self.runner.record(replay.clone()));
            replay
        });
        let extras = self.extras();
        extras.replay = replay;
        extras.watcher = Some((control.into(), G::clone));
        self
    }

    fn extras(&mut self) -> &mut Extras<G> {
        self.extras.get_or_insert_with(|| Extras {
            update: Extras::update,
            draw: Extras::draw,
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
        if let Some((control, copy)) = self.watcher {
            let dropped = host.take_file().map(|file| file.map(|file| file.bytes));
            let is_asked_for = self.viewer.is_none() && host.controls().pressed(control);
            if let Some(replay) = dropped.or_else(|| is_asked_for.then(|| self.replay.whole(runner))) {
                let opened =
                    notices.check(replay.and_then(|replay| Viewer::open(copy(runner.sim().game()), &replay)));
                let bound = opened.map(|viewer| {
                    self.rewinder.into_iter().fold(viewer, |all, it| all.bind(Order::Rewind, it))
                });
                self.viewer = bound.or(self.viewer.take());
            }
        }
        if self.viewer.take_if(|viewer| !viewer.update(host, notices)).is_some() {
            // It goes nowhere, but tells the view that its particles are of another moment.
            notices.check(runner.seek(runner.sim().steps()));
        }
        if self.viewer.is_some() {
            return true;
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

    fn draw(&self, theme: Theme, canvas: &mut Canvas) {
        match &self.viewer {
            Some(viewer) => viewer.draw(theme, canvas),
            None => self.rewind.draw(theme, canvas),
        }
    }
}
