//! Live editing in a window: its time, its key and its notices. The core does the rest.

use std::time::Duration;

use tickwright::internals::debugger::{LiveEdit, Model, Turn};
use tickwright::internals::dev::DevLink;
use tickwright::{Game, Key, Runner, Storable};

use crate::platform::now;
use crate::shell::Notices;
use crate::{Host, dev};

/// A run that takes no longer than this is replayed before the first picture, while the last build's is still on show.
const FIRST_WORK: Duration = Duration::from_secs(1);
const LATER_WORK: Duration = Duration::from_millis(50);

pub(super) struct LiveEditing<G: Game> {
    /// Until the first frame.
    link: Option<DevLink>,
    edit: Option<LiveEdit<G>>,
    is_first_build: bool,
    was_away: bool,
    banner: Option<(String, bool)>,
}

impl<G: Game> Default for LiveEditing<G> {
    fn default() -> Self {
        Self { link: dev::link(), edit: None, is_first_build: false, was_away: false, banner: None }
    }
}

impl<G: Storable> LiveEditing<G> {
    pub(super) fn is_first_build(&self) -> bool {
        self.is_first_build
    }

    pub(super) fn update(
        &mut self,
        runner: &mut Runner<G>,
        model: Option<&Model<G>>,
        host: &mut Host,
        notices: &mut Notices,
    ) -> Turn<G> {
        let mut deadline = now() + LATER_WORK;
        if let Some(link) = self.link.take() {
            deadline = now() + FIRST_WORK;
            self.is_first_build = !link.incoming().exists();
            self.was_away = link.placement().is_some_and(|placement| !placement.is_focused);
            self.edit = Some(LiveEdit::start(link, runner));
            if self.is_first_build {
                notices.say("Live editing. This is a new game, and your autosave is left alone.");
            }
        }
        let Some(edit) = &mut self.edit else { return Turn::Play };
        let has_time = || now() < deadline;
        let mut turn = edit.update(runner, model, host.controls().pressed(Key::Enter), &has_time);
        match &mut turn {
            // A game that pauses without focus was paused.
            Turn::Resume => host.lost_focus |= self.was_away,
            Turn::Debug(model) => model.seek(runner.sim().game(), &has_time),
            Turn::Play | Turn::Wait => {}
        }
        if !matches!(turn, Turn::Play) {
            host.controls.consume_all();
        }
        if let Some(news) = edit.news.take() {
            notices.say(news);
        }
        if let Some((former, _)) = std::mem::replace(&mut self.banner, edit.banner()) {
            notices.remove(&former);
        }
        if let Some((text, is_error)) = &self.banner {
            notices.show(text, *is_error);
        }
        turn
    }
}
