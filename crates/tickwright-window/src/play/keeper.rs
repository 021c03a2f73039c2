//! The [`Autosave`] of a `Play`. It needs serde, which a game that is only played need not have,
//! so `Play` reaches it through function pointers.

use tickwright::{Game, Runner, Storable};

use crate::shell::{Autosave, LastReplay, Notices};
use crate::{Host, Storage};

pub(super) struct Saving<G: Game> {
    autosave: Autosave,
    storage: Storage,
    /// The step at which the window opened or a new game began, until another has run.
    unplayed_at: Option<u64>,
    update: fn(&mut Autosave, &mut Runner<G>, &Host, &mut Notices),
    save: fn(&mut Autosave, &mut Runner<G>, &mut Notices),
    begin: fn(&mut Autosave, &mut Runner<G>, &mut Notices),
}

impl<G: Storable> Saving<G> {
    pub(super) fn start(storage: Storage, runner: &mut Runner<G>, notices: &mut Notices) -> Self {
        let mut autosave = Autosave::new(&storage);
        match autosave.resume(runner, notices) {
            Ok(true) => {}
            Ok(false) => autosave.begin(runner, notices),
            Err(refusal) => {
                notices.warn(format_args!("this is a new game: {refusal}. The save is kept"));
                autosave.begin(runner, notices);
            }
        }
        let unplayed_at = Some(runner.sim().steps());
        Self {
            autosave,
            storage,
            unplayed_at,
            update: Autosave::update,
            save: Autosave::save,
            begin: Autosave::begin,
        }
    }
}

impl<G: Game> Saving<G> {
    pub(super) fn replay(&self) -> &LastReplay {
        self.autosave.replay()
    }

    pub(super) fn update(&mut self, runner: &mut Runner<G>, host: &Host, notices: &mut Notices) {
        // A window may close as it opens, and an empty replay must not take the place of the last one.
        if self.unplayed_at.take_if(|step| *step != runner.sim().steps()).is_some() {
            self.replay().keep_in(&self.storage);
        }
        (self.update)(&mut self.autosave, runner, host, notices);
    }

    pub(super) fn begin(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        (self.begin)(&mut self.autosave, runner, notices);
        self.unplayed_at = Some(runner.sim().steps());
    }

    pub(super) fn save(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        (self.save)(&mut self.autosave, runner, notices);
    }
}
