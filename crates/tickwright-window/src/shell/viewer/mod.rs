//! A replay being watched: forwards, backwards, step by step or by dragging.

mod bar;
mod orders;

use std::time::Duration;

pub use orders::Order;
use tickwright::file::GameFile;
use tickwright::{Control, Controls, Event, Game, MouseButton, Playback, Runner, Storable};
use tickwright_canvas::Canvas;

use super::Notices;
use super::phrase::Phrase;
use super::repeat::Repeat;
use super::theme::{self, Theme};
use crate::{Error, Host};

const SPEEDS: [f64; 8] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const SKIP: Duration = Duration::from_secs(5);
/// Steps that have never been played leave no keyframe to jump to. A seek plays this many of them a frame,
/// so that the window answers however long the file is.
const NEW_STEPS_PER_FRAME: u64 = 4000;
const LONGEST_FRAME: Duration = Duration::from_millis(250);
const HELP: [&str; 3] =
    ["SPACE PAUSES   B PLAYS BACKWARDS", "LEFT/RIGHT SKIP   UP/DOWN SPEED", "COMMA/PERIOD STEP   ESC LEAVES"];

/// The controls of the replay that a runner [shows](Runner::watch): keys, a gamepad, and a bar to click and drag. Draw the
/// runner's [`latest_frame`](Runner::latest_frame) as always, then [`draw`](Self::draw) the bar over it.
#[derive(Debug)]
pub struct Viewer {
    controls: Vec<(Order, Control)>,
    is_reversed: bool,
    /// While it runs backwards, the time that it has come to, which may lie between two steps.
    time_going_back: Option<Duration>,
    /// Where a seek is heading.
    goal: Option<u64>,
    furthest: u64,
    is_dragging: bool,
    repeat: Repeat,
    /// On the bar, once a mouse has moved.
    pointer: Option<[f32; 2]>,
    has_begun: bool,
}

/// One for a replay that the runner has just begun to show.
impl Default for Viewer {
    fn default() -> Self {
        Self {
            controls: orders::defaults(),
            is_reversed: false,
            time_going_back: None,
            goal: None,
            furthest: 0,
            is_dragging: false,
            repeat: Repeat::PRESSED,
            pointer: None,
            has_begun: false,
        }
    }
}

impl Viewer {
    /// The height of the bar on a picture from 320 to 639 wide. On others it is scaled.
    pub const BAR_HEIGHT: f32 = bar::HEIGHT;

    /// Makes the runner show a replay's file. If that is refused, nothing changes.
    pub fn open<G: Storable + Clone>(runner: &mut Runner<G>, replay: &[u8]) -> Result<Self, Error> {
        runner.watch(GameFile::from_bytes(replay)?)?;
        Ok(Self::default())
    }

    /// Adds a control for an order.
    #[must_use]
    pub fn bind(mut self, order: Order, control: impl Into<Control>) -> Self {
        self.controls.push((order, control.into()));
        self
    }

    /// Draws the bar at the foot of the picture, if the runner shows a replay.
    pub fn draw<G: Game>(&self, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        let Some(playback) = runner.playback() else { return };
        theme::scaled(canvas, |canvas, [width, height]| {
            canvas.offset([0.0, height - bar::HEIGHT], |canvas| {
                bar::draw(self, playback, width, theme, canvas)
            });
        });
    }

    /// Runs a frame of the replay, in place of the runner's own call. When the player leaves, it resumes the live game
    /// and returns false. No press that it hears reaches the live game. Its help, and whatever is wrong with the replay,
    /// go to `notices`.
    pub fn update<G: Storable>(
        &mut self,
        runner: &mut Runner<G>,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        notices.report(runner);
        let Some(playback) = runner.playback_mut() else { return false };
        host.needs_cursor = true;
        if !std::mem::replace(&mut self.has_begun, true) {
            self.furthest = playback.position();
            let help =
                if host.is_touch() { Phrase::default() } else { Phrase::joined(HELP.map(Phrase::new), "\n") };
            notices.say_phrase(help);
        }
        host.controls_mut().set_paused(true);
        let elapsed = if host.is_visible() { host.elapsed() } else { Duration::ZERO };
        let (controls, scale) = (host.controls(), theme::scale(host.size()));
        let [width, height] = host.size().map(|side| side / scale);
        let on_bar = |[x, y]: [f32; 2]| [x / scale, y / scale - height + bar::HEIGHT];
        let pointer = on_bar(controls.pointer());
        let click = controls.click().map(on_bar);
        let has_moved = controls.events().iter().any(|event| matches!(event, Event::Pointer(_)));
        self.pointer = has_moved.then_some(pointer).or(self.pointer).filter(|_| !host.is_touch());
        match self.order(controls, pointer, click, elapsed) {
            Some(Order::Leave) => {
                host.controls_mut().consume_all();
                runner.resume();
                // Its help must not stay over the game.
                notices.say("");
                return false;
            }
            Some(order) => self.obey(order, playback),
            None => {}
        }

        self.is_dragging |= click.is_some_and(bar::is_on_track);
        if self.is_dragging {
            let file = playback.file();
            self.goal =
                Some(file.position_at(file.time_at(file.end()).mul_f64(bar::share_at(pointer, width))));
            self.is_dragging = controls.held(MouseButton::Left);
        }
        let rewinds =
            self.controls.iter().any(|&(order, control)| order == Order::Rewind && controls.held(control));
        let goes_back = rewinds || self.is_playing_backwards(playback);
        self.go_back(playback, elapsed, goes_back && !self.is_dragging && self.goal.is_none());

        let is_held_up = self.is_dragging || self.goal.is_some();
        self.approach_goal(playback);
        playback.frame(if is_held_up { Duration::ZERO } else { elapsed });
        self.furthest = self.furthest.max(playback.position());
        notices.report(runner);
        true
    }

    fn is_playing_backwards<G: Game>(&self, playback: &Playback<G>) -> bool {
        self.is_reversed && !playback.clock().is_paused()
    }

    fn is_moving<G: Game>(&self, playback: &Playback<G>) -> bool {
        !playback.clock().is_paused() && (self.is_reversed || !playback.is_finished())
    }

    /// What was asked for in this frame. Stepping and skipping repeat while they are held.
    fn order(
        &mut self,
        controls: &Controls,
        pointer: [f32; 2],
        click: Option<[f32; 2]>,
        elapsed: Duration,
    ) -> Option<Order> {
        let first = |is_on: &dyn Fn(Control) -> bool| {
            self.controls.iter().find(|&&(_, control)| is_on(control)).map(|&(order, _)| order)
        };
        if let Some(pressed) = first(&|control| controls.pressed(control)).or(click.and_then(bar::order_at)) {
            self.repeat = Repeat::PRESSED;
            return Some(pressed);
        }
        let is_pushing = controls.held(MouseButton::Left) && !self.is_dragging;
        let held =
            first(&|control| controls.held(control)).or(bar::order_at(pointer).filter(|_| is_pushing))?;
        (held.repeats() && self.repeat.is_due(elapsed)).then_some(held)
    }

    fn obey<G: Game>(&mut self, order: Order, playback: &mut Playback<G>) {
        let file = playback.file();
        let position = self.goal.unwrap_or(playback.position());
        let time = file.time_at(position);
        let end = file.end();
        let speed = playback.clock().speed();
        match order {
            Order::Leave | Order::Rewind => {}
            Order::PlayOrPause if self.is_moving(playback) => playback.clock_mut().set_paused(true),
            Order::PlayOrPause => self.play(playback, false, (position == end).then_some(0)),
            Order::Reverse if self.is_playing_backwards(playback) => playback.clock_mut().set_paused(true),
            Order::Reverse => self.play(playback, true, (position == 0).then_some(end)),
            Order::StepBack => {
                playback.clock_mut().set_paused(true);
                self.goal = Some(position.saturating_sub(1));
            }
            // Unlike a seek, this has the step's sounds and sparks.
            Order::StepOn => playback.clock_mut().single_step(),
            Order::SkipBack => self.goal = Some(file.position_at(time.saturating_sub(SKIP))),
            Order::SkipOn => self.goal = Some(file.position_at(time + SKIP)),
            Order::ToStart => self.goal = Some(0),
            Order::ToEnd => self.goal = Some(end),
            Order::Slower => set_speed(playback, SPEEDS.into_iter().rfind(|&slower| slower < speed)),
            Order::Faster => set_speed(playback, SPEEDS.into_iter().find(|&faster| faster > speed)),
        }
    }

    fn play<G: Game>(&mut self, playback: &mut Playback<G>, is_reversed: bool, from: Option<u64>) {
        self.is_reversed = is_reversed;
        self.goal = from.or(self.goal);
        playback.clock_mut().set_paused(false);
    }

    /// A replay can only be simulated forwards, so going back is a seek in every frame.
    fn go_back<G: Game>(&mut self, playback: &mut Playback<G>, elapsed: Duration, is_wanted: bool) {
        let (file, speed) = (playback.file(), playback.clock().speed());
        let from = self.time_going_back.unwrap_or_else(|| file.time_at(playback.position()));
        let time = from.saturating_sub(elapsed.min(LONGEST_FRAME).mul_f64(speed));
        self.time_going_back = is_wanted.then_some(time);
        if is_wanted {
            self.goal = Some(file.position_at(time));
            if time.is_zero() && self.is_reversed {
                playback.clock_mut().set_paused(true);
            }
        }
    }

    fn approach_goal<G: Storable>(&mut self, playback: &mut Playback<G>) {
        let Some(goal) = self.goal else { return };
        let reach = goal.min(self.furthest + NEW_STEPS_PER_FRAME);
        playback.seek(reach);
        self.goal = (reach < goal).then_some(goal);
    }
}

fn set_speed<G: Game>(playback: &mut Playback<G>, speed: Option<f64>) {
    if let Some(speed) = speed {
        playback.clock_mut().set_speed(speed).expect("every speed in the list is in range");
    }
}
