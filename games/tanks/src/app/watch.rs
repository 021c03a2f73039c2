//! Watching a replay of either game, from the arcade or in a window of its own.

use anyhow::{Context, Result};
use tickwright::file::GameFile;
use tickwright::{Control, Frame, Mode, Playback, Runner, Sim};
use tickwright_canvas::Canvas;
use tickwright_window::shell::{Order, Viewer};
use tickwright_window::{Host, Play, Storage, View, Window};

use super::intent::TOUCH_MENU;
use super::presentation::{Presentation, REPLAY_SIZE};
use super::settings::Purpose;
use super::{Settings, Shell};
use crate::rules::{Button, Edition, Tanks};

/// The players' own keys work too.
const OWN_KEYS: [(Button, Order); 5] = [
    (Button::Left, Order::SkipBack),
    (Button::Right, Order::SkipOn),
    (Button::Down, Order::Slower),
    (Button::Up, Order::Faster),
    (Button::Fire, Order::PlayOrPause),
];

/// The view of a window that shows a replay, and closes when the player leaves that.
#[derive(Debug)]
pub struct Watch(Presentation);

impl Watch {
    /// The app, and a window to run it in. The volume that was chosen in the options is read from `storage`.
    pub fn open(
        playback: Playback<Tanks>,
        settings: Settings,
        storage: Storage,
    ) -> (Window, Play<Tanks, Self>) {
        let window = settings.window("Tanks: replay", REPLAY_SIZE, 1);
        let viewer = viewer(&settings);
        let (game, world) = (playback.sim().game(), playback.sim().world());
        let view = Self(Presentation::new(game, settings, storage));
        let mut play = Play::new(Runner::new(Sim::new(game.clone(), world.clone())), view);
        play.parts_mut().0.play_back(playback, viewer);
        (window, play)
    }
}

impl View<Tanks> for Watch {
    fn before_frame(&mut self, shell: &mut Shell, host: &mut Host) {
        watch_dropped_files(&self.0.settings, shell, host);
        self.0.follow(1, shell, host);
    }

    fn update(&mut self, frame: Frame<Tanks>, host: &mut Host) {
        self.0.update(&frame, host);
    }

    fn after_frame(&mut self, shell: &mut Shell, host: &mut Host) {
        if shell.runner().mode() == Mode::Live {
            self.0.follow(1, shell, host);
            host.quit();
        }
    }

    fn draw(&self, frame: Frame<Tanks>, canvas: &mut Canvas) {
        self.0.draw(&frame, canvas);
    }
}

/// Returns whether there were any.
pub(super) fn watch_dropped_files(settings: &Settings, shell: &mut Shell, host: &mut Host) -> bool {
    let mut were_any = false;
    while let Some(file) = host.take_file() {
        were_any = true;
        if let Some(file) = shell.notices_mut().check(file) {
            watch(&file.name, &file.bytes, settings, shell);
        }
    }
    were_any
}

pub(super) fn watch(name: &str, bytes: &[u8], settings: &Settings, shell: &mut Shell) {
    let playback = read(bytes).with_context(|| format!("cannot watch {name}"));
    if let Some(playback) = shell.notices_mut().check(playback) {
        shell.play_back(playback, viewer(settings));
    }
}

fn read(bytes: &[u8]) -> Result<Playback<Tanks>> {
    let file = GameFile::from_bytes(bytes)?;
    let edition =
        Edition::named(file.game()).with_context(|| format!("it is of the game {:?}", file.game()))?;
    Ok(Playback::new(Tanks::new(edition), file)?)
}

fn viewer(settings: &Settings) -> Viewer {
    let mut viewer = Viewer::default().bind(Order::Leave, Control::Touch(TOUCH_MENU));
    let bindings = settings.bindings(1);
    for (button, order) in OWN_KEYS {
        // A player who fires with the mouse still means what they click on.
        for control in bindings.controls(0, button).filter(|control| !matches!(control, Control::Mouse(_))) {
            viewer = viewer.bind(order, control);
        }
    }
    for (purpose, order) in [(Purpose::Pause, Order::PlayOrPause), (Purpose::Rewind, Order::Rewind)] {
        for control in settings.controls_for(purpose) {
            viewer = viewer.bind(order, control);
        }
    }
    viewer
}
