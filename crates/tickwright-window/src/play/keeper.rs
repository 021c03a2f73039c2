//! What keeps a `Play`'s live game: an autosave, or only a replay for the viewer. Either needs serde, which a game that
//! is only played need not have, so `Play` reaches it through a trait.

use tickwright::{Game, Runner, Storable};

use crate::shell::{Autosave, LastReplay, Notices};
use crate::{Host, Storage};

pub(super) trait Keeper<G: Game> {
    fn replay(&self) -> &LastReplay;

    /// Starts anew, for a new game.
    fn begin(&mut self, runner: &mut Runner<G>, notices: &mut Notices);

    /// Ends its recording.
    fn end(&mut self, runner: &mut Runner<G>, notices: &mut Notices);

    fn update(&mut self, _runner: &mut Runner<G>, _host: &Host, _notices: &mut Notices) {}

    fn save(&mut self, _runner: &mut Runner<G>, _notices: &mut Notices) {}
}

impl<G: Storable> Keeper<G> for LastReplay {
    fn replay(&self) -> &LastReplay {
        self
    }

    fn begin(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        notices.check(self.restart(runner, Vec::new()));
    }

    fn end(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        notices.check(self.stop(runner));
    }
}

pub(super) struct Saving {
    autosave: Autosave,
    storage: Storage,
    /// The step at which the window opened or a new game began, until another has run.
    unplayed_at: Option<u64>,
}

impl Saving {
    pub(super) fn start<G: Storable>(
        storage: Storage,
        runner: &mut Runner<G>,
        notices: &mut Notices,
    ) -> Self {
        let mut autosave = Autosave::new(&storage);
        match autosave.resume(runner, notices) {
            Ok(true) => {}
            Ok(false) => autosave.begin(runner, notices),
            Err(refusal) => {
                notices.warn(format_args!("this is a new game: {refusal}. The save is kept"));
                autosave.begin(runner, notices);
            }
        }
        Self { autosave, storage: storage.unless_live_editing(), unplayed_at: Some(runner.sim().steps()) }
    }
}

impl<G: Storable> Keeper<G> for Saving {
    fn replay(&self) -> &LastReplay {
        self.autosave.replay()
    }

    fn begin(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.autosave.begin(runner, notices);
        self.unplayed_at = Some(runner.sim().steps());
    }

    fn end(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.autosave.end(runner, notices);
    }

    fn update(&mut self, runner: &mut Runner<G>, host: &Host, notices: &mut Notices) {
        // A window may close as it opens, and an empty replay must not take the place of the last one.
        if self.unplayed_at.take_if(|step| *step != runner.sim().steps()).is_some() {
            self.autosave.replay().keep_in(&self.storage);
        }
        self.autosave.update(runner, host, notices);
    }

    fn save(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.autosave.save(runner, notices);
    }
}
