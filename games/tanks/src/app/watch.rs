//! The screen on which a replay of either game is watched.

use anyhow::{Context, Result};
use tickwright::file::GameFile;
use tickwright::{Clock, Control, Playback, Runner, Sim};
use tickwright_canvas::Canvas;
use tickwright_window::shell::{Notices, Order, Viewer};
use tickwright_window::{App, Host, Storage, TouchPad, Window};

use super::intent::{TOUCH_FIRE, TOUCH_MENU, TOUCH_REWIND};
use super::settings::Purpose;
use super::volume::Volume;
use super::{Settings, Show};
use crate::rules::{Button, Edition, Tanks};
use crate::view::View;

const SIZE: [f32; 2] = [View::SIZE[0], View::SIZE[1] + Viewer::BAR_HEIGHT];
/// The players' own keys work too.
const OWN_KEYS: [(Button, Order); 5] = [
    (Button::Left, Order::SkipBack),
    (Button::Right, Order::SkipOn),
    (Button::Down, Order::Slower),
    (Button::Up, Order::Faster),
    (Button::Fire, Order::PlayOrPause),
];

/// It is an app of its own, and a screen of the [`Arcade`](super::Arcade).
#[derive(Debug)]
pub struct Watch {
    /// Its live game is never played: the replay may be of the other edition.
    runner: Runner<Tanks>,
    viewer: Viewer,
    show: Show,
    pub(super) notices: Notices,
    settings: Settings,
    volume: Volume,
}

impl Watch {
    /// Starts to play a replay. The volume that was chosen in the menu is read from `storage`.
    pub fn new(playback: Playback<Tanks>, settings: &Settings, storage: &Storage) -> Self {
        let mut notices = Notices::default();
        Self::with(playback, settings, Volume::load(storage, settings, &mut notices), notices)
    }

    pub(super) fn open(name: &str, bytes: &[u8], settings: &Settings, volume: Volume) -> Result<Self> {
        let read = || {
            let file = GameFile::from_bytes(bytes)?;
            let edition = Edition::named(file.game())
                .with_context(|| format!("it is of the game {:?}", file.game()))?;
            anyhow::Ok(Playback::new(Tanks::new(edition), file)?)
        };
        let playback = read().with_context(|| format!("cannot watch {name}"))?;
        Ok(Self::with(playback, settings, volume, Notices::default()))
    }

    fn with(playback: Playback<Tanks>, settings: &Settings, volume: Volume, notices: Notices) -> Self {
        let mut show = Show::new(playback.sim().game());
        show.view_mut().set_hint("");
        let mut runner = Runner::new(Sim::new(playback.sim().game().clone(), playback.sim().world().clone()));
        runner.play_back(playback);
        let mut viewer = Viewer::default().bind(Order::Leave, Control::Touch(TOUCH_MENU));
        let bindings = settings.bindings(1);
        for (button, order) in OWN_KEYS {
            // A player who fires with the mouse still means what they click on.
            let keys = bindings.controls(0, button).filter(|control| !matches!(control, Control::Mouse(_)));
            viewer = keys.fold(viewer, |viewer, key| viewer.bind(order, key));
        }
        for (purpose, order) in [(Purpose::Pause, Order::PlayOrPause), (Purpose::Rewind, Order::Rewind)] {
            viewer = settings.controls_for(purpose).fold(viewer, |viewer, key| viewer.bind(order, key));
        }
        Self { runner, viewer, show, notices, settings: settings.clone(), volume }
    }

    /// A window to run it in.
    pub fn window(&self) -> Window {
        self.settings.window("Tanks: replay", SIZE, 1)
    }

    /// The replay and where it stands, until the player leaves.
    pub fn playback(&self) -> Option<&Playback<Tanks>> {
        self.runner.playback()
    }

    /// The messages over the replay.
    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    /// Runs a frame, and returns false when the viewer wants to leave.
    pub(super) fn frame(&mut self, host: &mut Host) -> bool {
        if host.size() != SIZE || self.runner.clock().real_time().is_zero() {
            let pad = TouchPad::four_way().button("PLAY", TOUCH_FIRE).small_button("EXIT", TOUCH_MENU);
            host.set_touch_pad(Some(pad.small_button("<<", TOUCH_REWIND)));
            host.set_size(SIZE);
            host.set_volume(self.volume.share());
        }
        let stays = self.viewer.update(&mut self.runner, host, &mut self.notices);
        if stays {
            self.show.present(&self.runner.latest_frame(), host);
            self.notices.update(host.elapsed());
        }
        stays
    }
}

impl App for Watch {
    fn update(&mut self, host: &mut Host) {
        while let Some(file) = host.take_file() {
            let file = file.map_err(anyhow::Error::from);
            match file.and_then(|file| Self::open(&file.name, &file.bytes, &self.settings, self.volume)) {
                Ok(watch) => *self = watch,
                Err(error) => self.notices.warn(error),
            }
        }
        if !self.frame(host) {
            host.quit();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.show.draw(&self.runner.latest_frame(), canvas);
        self.viewer.draw(&self.runner, self.show.theme(), canvas);
        self.notices.draw(self.show.theme(), canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(self.runner.clock_mut())
    }
}
