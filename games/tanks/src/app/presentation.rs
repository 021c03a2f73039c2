//! The picture, the sounds and the window's set-up, which follow whatever the runner shows: live play, a replay or a match.

use std::sync::LazyLock;

use anyhow::Context;
use tickwright::{Frame, Mode};
use tickwright_canvas::Canvas;
use tickwright_window::shell::{Notices, Theme, Viewer};
use tickwright_window::{Host, Menus, Sound, Storage, TouchPad};

use super::choices::Choices;
use super::intent::{TOUCH_FIRE, TOUCH_MENU, TOUCH_REWIND};
use super::settings::Purpose;
use super::{Settings, Shell, scores, title};
use crate::rules::{Button, Edition, Tanks, World};
use crate::sounds::{Cue, SAMPLE_RATE};
use crate::view::{Palette, View};

pub(super) const REPLAY_SIZE: [f32; 2] = [View::SIZE[0], View::SIZE[1] + Viewer::BAR_HEIGHT];
/// The share of the picture's width that lies left of the side panel.
const FIELD_SHARE: f32 = 0.8;

static SOUNDS: LazyLock<[Sound; Cue::ALL.len()]> = LazyLock::new(|| {
    Cue::ALL.map(|cue| Sound::from_samples(SAMPLE_RATE, &cue.samples()).expect("a test makes every sound"))
});

#[derive(Debug)]
pub(super) struct Presentation {
    pub(super) settings: Settings,
    pub(super) storage: Storage,
    view: View,
    /// `None` until the first frame, as is the `layout`.
    choices: Option<Choices>,
    layout: Option<Layout>,
}

/// All that the window's set-up depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Layout {
    edition: Edition,
    mode: Mode,
    players: usize,
    is_touch: bool,
}

impl Presentation {
    /// It also synthesises the sounds, which would stall a frame.
    pub(super) fn new(game: &Tanks, settings: Settings, storage: Storage) -> Self {
        LazyLock::force(&SOUNDS);
        Self { settings, storage, view: View::new(game), choices: None, layout: None }
    }

    pub(super) fn menus(&self) -> Menus {
        Menus::new(&self.storage).pause_on(self.settings.controls_for(Purpose::Pause)).navigate_with([
            Button::Up,
            Button::Down,
            Button::Left,
            Button::Right,
            Button::Fire,
        ])
    }

    pub(super) fn is_touch(&self) -> bool {
        self.layout.is_some_and(|layout| layout.is_touch)
    }

    /// Suits the view and the window to what the runner shows, and to so many `players` at this machine.
    pub(super) fn follow(&mut self, players: usize, shell: &mut Shell, host: &mut Host) {
        self.follow_choices(host, shell.notices_mut());
        let edition = shell.runner().game().edition();
        let mode = shell.runner().mode();
        let layout = Layout { edition, mode, players, is_touch: host.is_touch() };
        let former = self.layout.replace(layout);
        if former == Some(layout) {
            return;
        }
        if self.view.edition() != edition {
            self.view = View::new(shell.runner().game());
        }
        if former.is_none_or(|former| former.edition != edition) {
            let scores = scores::load(&self.storage, edition, shell.notices_mut());
            self.view.set_high_scores(&shell.notices_mut().check(scores).unwrap_or_default());
        }
        shell.set_theme(self.theme());
        self.set_up(layout, host);
    }

    fn follow_choices(&mut self, host: &mut Host, notices: &mut Notices) {
        let choices =
            self.choices.get_or_insert_with(|| Choices::apply(&self.storage, &self.settings, host, notices));
        if choices.follow(&self.settings, host, notices) {
            host.play(&SOUNDS[Cue::Shot as usize]);
        }
    }

    fn set_up(&mut self, layout: Layout, host: &mut Host) {
        let hint = self.settings.hint(layout.players, layout.is_touch);
        let with_rewind = |pad: TouchPad| pad.small_button("<<", TOUCH_REWIND);
        let (size, pad, hint) = match layout.mode {
            Mode::Live => (View::SIZE, with_rewind(Settings::touch_pad()), hint + title::ROOM),
            Mode::Replay => {
                let pad = TouchPad::four_way().button("PLAY", TOUCH_FIRE).small_button("EXIT", TOUCH_MENU);
                (REPLAY_SIZE, with_rewind(pad), String::new())
            }
            _ => (View::SIZE, Settings::touch_pad(), hint),
        };
        host.set_size(size);
        host.set_touch_pad(Some(pad));
        host.controls_mut().set_bindings(self.settings.bindings(layout.players));
        self.view.set_hint(&hint);
    }

    /// Takes in a frame and plays its sounds.
    pub(super) fn update(&mut self, frame: &Frame<Tanks>, host: &mut Host) {
        self.view.update(frame);
        // The same sound twice in one instant is only louder, and in a fast replay it would clip.
        for cue in Cue::ALL {
            if frame.effects().iter().any(|effect| Cue::of(effect) == Some(cue)) {
                host.play(&SOUNDS[cue as usize]);
            }
        }
    }

    pub(super) fn draw(&self, frame: &Frame<Tanks>, canvas: &mut Canvas) {
        self.view.draw(frame, canvas);
    }

    pub(super) fn edition(&self) -> Edition {
        self.view.edition()
    }

    /// The game's colours, for all that is drawn over it.
    pub(super) fn theme(&self) -> Theme {
        let Palette { backdrop, trim, faint, accent, danger } = self.view.palette();
        let mut theme = Theme::default();
        theme.backdrop = backdrop;
        theme.trim = trim;
        theme.faint = faint;
        theme.accent = accent;
        theme.danger = danger;
        theme.width = FIELD_SHARE;
        theme
    }

    pub(super) fn enter_score(&mut self, edition: Edition, world: &World, notices: &mut Notices) {
        let scores = scores::enter(&self.storage, edition, world, notices).context("the score was not kept");
        if let Some(scores) = notices.check(scores) {
            self.view.set_high_scores(&scores);
        }
    }
}
