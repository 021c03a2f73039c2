//! The screen on which a replay is watched: forwards, backwards, step by step or by dragging.

mod bar;

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result};
use tickwright::file::GameFile;
use tickwright::{Clock, Control, Controls, GamepadButton, Key, MouseButton, Playback};
use tickwright_canvas::Canvas;
use tickwright_window::{App, Host, Storage, TouchPad, Window};

use super::intent::{self, Intent};
use super::settings::Purpose;
use super::volume::Volume;
use super::{Notices, Settings, Show};
use crate::rules::{Edition, Tanks};
use crate::view::View;

const SIZE: [f32; 2] = [View::SIZE[0], View::SIZE[1] + bar::HEIGHT];
const SPEEDS: [f64; 8] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const SKIP: Duration = Duration::from_secs(5);
/// Steps that have never been played leave no keyframe to jump to. A seek plays this many of them a frame,
/// so that the window answers however long the file is.
const NEW_STEPS_PER_FRAME: u64 = 4000;
const LONGEST_FRAME: Duration = Duration::from_millis(250);
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_PERIOD: Duration = Duration::from_millis(80);
const HELP: &str =
    "SPACE PAUSES   B PLAYS BACKWARDS\nLEFT/RIGHT SKIP   UP/DOWN SPEED\nCOMMA/PERIOD STEP   ESC LEAVES";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    Leave,
    PlayOrPause,
    Reverse,
    StepBack,
    StepOn,
    SkipBack,
    SkipOn,
    ToStart,
    ToEnd,
    Slower,
    Faster,
}

/// Where two orders share a control, the earlier wins.
const ORDERS: [(Order, &[Control], Option<Intent>); 11] = {
    use Control::{Gamepad, Key as Press, Mouse};
    use GamepadButton::{LeftBumper, RightBumper, West};
    [
        (Order::Leave, &[], Some(Intent::Back)),
        (Order::Reverse, &[Press(Key::B), Gamepad(West)], None),
        (Order::StepBack, &[Press(Key::Comma), Gamepad(LeftBumper), Mouse(MouseButton::WheelUp)], None),
        (Order::StepOn, &[Press(Key::Period), Gamepad(RightBumper), Mouse(MouseButton::WheelDown)], None),
        (Order::ToStart, &[Press(Key::Home)], None),
        (Order::ToEnd, &[Press(Key::End)], None),
        (Order::SkipBack, &[], Some(Intent::Left)),
        (Order::SkipOn, &[], Some(Intent::Right)),
        (Order::Slower, &[Press(Key::Minus)], Some(Intent::Down)),
        (Order::Faster, &[Press(Key::Equal)], Some(Intent::Up)),
        (Order::PlayOrPause, &[], Some(Intent::Confirm)),
    ]
};

/// A replay of either game, with its controls. It is an app of its own, and a screen of the
/// [`Arcade`](super::Arcade).
#[derive(Debug)]
pub struct Watch {
    playback: Playback<Tanks>,
    show: Show,
    pub(super) notices: Notices,
    settings: Settings,
    volume: Volume,
    is_reversed: bool,
    /// While it runs backwards, the time that it has come to, which may lie between two steps.
    time_going_back: Option<Duration>,
    /// Where a seek is heading.
    goal: Option<u64>,
    furthest: u64,
    is_dragging: bool,
    until_repeat: Duration,
    pointer: Option<[f32; 2]>,
    has_begun: bool,
    has_told_of_divergence: bool,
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

    fn with(playback: Playback<Tanks>, settings: &Settings, volume: Volume, mut notices: Notices) -> Self {
        let mut show = Show::new(playback.sim().game());
        show.view_mut().set_hint("");
        playback.file().fault().into_iter().for_each(|fault| notices.warn(fault));
        Self {
            playback,
            show,
            notices,
            settings: settings.clone(),
            volume,
            is_reversed: false,
            time_going_back: None,
            goal: None,
            furthest: 0,
            is_dragging: false,
            until_repeat: REPEAT_DELAY,
            pointer: None,
            has_begun: false,
            has_told_of_divergence: false,
        }
    }

    /// A window to run it in.
    pub fn window(&self) -> Window {
        self.settings.window("Tanks: replay", SIZE, 1)
    }

    /// The replay and where it stands.
    pub fn playback(&self) -> &Playback<Tanks> {
        &self.playback
    }

    /// The messages over the replay.
    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    /// Runs a frame, and breaks when the viewer wants to leave.
    pub(super) fn frame(&mut self, host: &mut Host) -> ControlFlow<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.begin(host);
        }
        let elapsed = if host.is_visible() { host.elapsed() } else { Duration::ZERO };
        let controls = host.controls();
        self.pointer = intent::hover(controls).or(self.pointer).filter(|_| !host.is_touch());
        if let Some(order) = self.order(controls, elapsed) {
            self.obey(order)?;
        }
        self.follow_drag(controls);
        let is_going_back = self.settings.is_held(Purpose::Rewind, controls) || self.is_playing_backwards();
        self.go_back(elapsed, is_going_back && !self.is_dragging && self.goal.is_none());

        let is_held_up = self.is_dragging || self.goal.is_some();
        self.approach_goal();
        let frame = self.playback.frame(if is_held_up { Duration::ZERO } else { elapsed });
        self.show.present(&frame, host);
        self.furthest = self.furthest.max(self.playback.position());

        if let Some(divergence) = self.playback.divergence().filter(|_| !self.has_told_of_divergence) {
            self.has_told_of_divergence = true;
            self.notices.warn(divergence);
        }
        self.notices.update(elapsed);
        ControlFlow::Continue(())
    }

    fn begin(&mut self, host: &mut Host) {
        let pad =
            TouchPad::four_way().button("PLAY", intent::TOUCH_FIRE).small_button("EXIT", intent::TOUCH_MENU);
        host.set_touch_pad(Some(pad.small_button("<<", intent::TOUCH_REWIND)));
        host.set_size(SIZE);
        host.set_volume(self.volume.share());
        if !host.is_touch() {
            self.notices.say(HELP);
        }
    }

    /// What was asked for in this frame. Stepping and skipping repeat while they are held.
    fn order(&mut self, controls: &Controls, elapsed: Duration) -> Option<Order> {
        let pressed = ORDERS.into_iter().find_map(|(order, keys, intent)| {
            let is_meant = intent.is_some_and(|intent| intent.is_pressed(controls));
            (is_meant || keys.iter().any(|&key| controls.pressed(key))).then_some(order)
        });
        let pressed = pressed
            .or_else(|| controls.click().and_then(bar::order_at))
            .or_else(|| self.settings.pause_pressed(controls).then_some(Order::PlayOrPause));
        if pressed.is_some() {
            self.until_repeat = REPEAT_DELAY;
            return pressed;
        }

        let held = ORDERS.into_iter().find_map(|(order, keys, intent)| {
            let is_meant = intent.is_some_and(|intent| intent.is_held(controls));
            (is_meant || keys.iter().any(|&key| controls.held(key))).then_some(order)
        });
        let is_pushing = controls.held(MouseButton::Left) && !self.is_dragging;
        let held = held.or_else(|| bar::order_at(controls.pointer()).filter(|_| is_pushing))?;
        self.until_repeat = self.until_repeat.saturating_sub(elapsed.min(REPEAT_PERIOD));
        let repeats = matches!(held, Order::StepBack | Order::StepOn | Order::SkipBack | Order::SkipOn);
        (repeats && self.until_repeat.is_zero()).then(|| {
            self.until_repeat = REPEAT_PERIOD;
            held
        })
    }

    fn obey(&mut self, order: Order) -> ControlFlow<()> {
        let (file, position) = (self.playback.file(), self.goal.unwrap_or(self.playback.position()));
        let (time, end, speed) = (file.time_at(position), file.end(), self.playback.clock().speed());
        match order {
            Order::Leave => return ControlFlow::Break(()),
            Order::PlayOrPause if self.is_moving() => self.playback.clock_mut().set_paused(true),
            Order::PlayOrPause => self.play(false, (position == end).then_some(0)),
            Order::Reverse if self.is_playing_backwards() => self.playback.clock_mut().set_paused(true),
            Order::Reverse => self.play(true, (position == 0).then_some(end)),
            Order::StepBack => {
                self.playback.clock_mut().set_paused(true);
                self.goal = Some(position.saturating_sub(1));
            }
            // Unlike a seek, this has the step's sounds and sparks.
            Order::StepOn => self.playback.clock_mut().single_step(),
            Order::SkipBack => self.goal = Some(file.position_at(time.saturating_sub(SKIP))),
            Order::SkipOn => self.goal = Some(file.position_at(time + SKIP)),
            Order::ToStart => self.goal = Some(0),
            Order::ToEnd => self.goal = Some(end),
            Order::Slower => self.set_speed(SPEEDS.into_iter().rfind(|&slower| slower < speed)),
            Order::Faster => self.set_speed(SPEEDS.into_iter().find(|&faster| faster > speed)),
        }
        ControlFlow::Continue(())
    }

    fn play(&mut self, is_reversed: bool, from: Option<u64>) {
        (self.is_reversed, self.goal) = (is_reversed, from.or(self.goal));
        self.playback.clock_mut().set_paused(false);
    }

    fn set_speed(&mut self, speed: Option<f64>) {
        if let Some(speed) = speed {
            self.notices.check(self.playback.clock_mut().set_speed(speed));
        }
    }

    fn is_playing_backwards(&self) -> bool {
        self.is_reversed && !self.playback.clock().is_paused()
    }

    fn is_moving(&self) -> bool {
        !self.playback.clock().is_paused() && (self.is_reversed || !self.playback.is_finished())
    }

    fn follow_drag(&mut self, controls: &Controls) {
        self.is_dragging |= controls.click().is_some_and(bar::is_on_track);
        if self.is_dragging {
            let file = self.playback.file();
            let share = bar::share_at(controls.pointer());
            self.goal = Some(file.position_at(file.time_at(file.end()).mul_f64(share)));
            self.is_dragging = controls.held(MouseButton::Left);
        }
    }

    /// A replay can only be simulated forwards, so going back is a seek in every frame.
    fn go_back(&mut self, elapsed: Duration, is_wanted: bool) {
        let (file, speed) = (self.playback.file(), self.playback.clock().speed());
        let from = self.time_going_back.unwrap_or_else(|| file.time_at(self.playback.position()));
        let time = from.saturating_sub(elapsed.min(LONGEST_FRAME).mul_f64(speed));
        self.time_going_back = is_wanted.then_some(time);
        if is_wanted {
            self.goal = Some(file.position_at(time));
            if time.is_zero() && self.is_reversed {
                self.playback.clock_mut().set_paused(true);
            }
        }
    }

    fn approach_goal(&mut self) {
        let Some(goal) = self.goal else { return };
        let reach = goal.min(self.furthest + NEW_STEPS_PER_FRAME);
        self.playback.seek(reach);
        self.goal = (reach < goal).then_some(goal);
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
        if self.frame(host).is_break() {
            host.quit();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let palette = self.show.view().palette();
        self.show.draw(&self.playback.latest_frame(), canvas);
        bar::draw(self, palette, canvas);
        self.notices.draw(palette, canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(self.playback.clock_mut())
    }
}
