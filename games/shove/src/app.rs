//! What surrounds the game: its controls, its sounds, the lobby's row and the kill-cam.

use std::error::Error;

use tickwright::{Checksum, MAX_LOCAL_PLAYERS, MAX_PLAYERS};
use tickwright_net::{Status, Transport};
use tickwright_window::TouchPad;
use tickwright_window::prelude::*;

use crate::rules::{Act, Effect, FALL, Shove};
use crate::view::{self, GOLD, SIZE, Scene};
use crate::world::{Phase, Setup, World};

const TOUCH_DASH: u8 = 4;
const NAME_LETTERS: usize = 12;
const KILL_CAM_SECONDS: f32 = 2.4;
const KILL_CAM_SPEED: f64 = 0.7;

/// How every match is played: players come and go, and nobody waits for a bad link.
pub fn options() -> tickwright::Result<Options> {
    Options::rollback().with_drop_in(1)?.with_patience(8)?.with_spectators(4)
}

pub fn new_match(seed: u64, rounds: u32) -> tickwright::Result<Sim<Shove>> {
    Sim::new(Shove, World::new(seed, Setup { rounds, ..Setup::ONLINE })).with_players(MAX_PLAYERS)
}

/// The step and the checksum on which a match has ended as planned.
pub fn result<T: Transport>(session: &Session<Shove, T>) -> Option<String> {
    let last =
        session.confirmed().filter(|_| session.status() == Status::Ended && session.error().is_none())?;
    Some(format!("step {}, with checksum {}", last.steps(), Checksum::of(last.world()).ok()?))
}

pub fn window() -> Window {
    let mut bindings = Bindings::new();
    let controls = [
        (Act::Up, Key::Up, Key::W, GamepadButton::Up, TouchPad::UP),
        (Act::Down, Key::Down, Key::S, GamepadButton::Down, TouchPad::DOWN),
        (Act::Left, Key::Left, Key::A, GamepadButton::Left, TouchPad::LEFT),
        (Act::Right, Key::Right, Key::D, GamepadButton::Right, TouchPad::RIGHT),
        (Act::Dash, Key::Space, Key::Q, GamepadButton::South, tickwright::Control::Touch(TOUCH_DASH)),
    ];
    for (act, key, second_players_key, button, zone) in controls {
        bindings =
            bindings.bind(act, key).bind_for(1, act, second_players_key).bind(act, button).bind(act, zone);
    }
    Window::new("Shove", SIZE).bindings(bindings).touch_pad(TouchPad::four_way().button("DASH", TOUCH_DASH))
}

/// The game against bots. `rounds` is for the matches that it hosts.
pub fn play(storage: &Storage, seed: u64, rounds: u32) -> Result<Play<Shove, Party>, Box<dyn Error>> {
    let mut runner =
        Runner::new(Sim::new(Shove, World::new(seed, Setup::OFFLINE)).with_players(MAX_LOCAL_PLAYERS)?);
    runner.keep_history(16 << 20)?;
    let party = Party {
        scene: Scene::default(),
        kill_cam: None,
        filmed_round: None,
        own: vec![0],
        sounds: Sounds::new()?,
        seed,
        rounds,
        watcher: Box::new(|_| Vec::new()),
    };
    Ok(Play::new(runner, party).menus(Menus::new(storage).title("SHOVE").rebind(Act::ALL)))
}

/// Plays a match at a `place`. `watch` sees the session after each frame.
pub fn play_online<T: Transport + 'static>(
    mut play: Play<Shove, Party>,
    mut session: Session<Shove, T>,
    place: impl ToString,
    mut watch: impl FnMut(&Session<Shove, T>, &Shell<Shove>) + 'static,
) -> Play<Shove, Party>
where
    Session<Shove, T>: Send + Sync,
{
    session.set_glide(0.1);
    play.parts_mut().1.watcher = Box::new(move |shell| {
        let Some(session) = shell.runner().session::<T>() else { return Vec::new() };
        watch(session, shell);
        session.local_players().collect()
    });
    play.online(session, place)
}

/// Returns the players at this machine, if there is a match.
type Watcher = Box<dyn FnMut(&Shell<Shove>) -> Vec<usize>>;

pub struct Party {
    scene: Scene,
    /// The round's last moments, with a scene of their own.
    pub kill_cam: Option<(Clip<Shove>, Scene)>,
    filmed_round: Option<u32>,
    own: Vec<usize>,
    sounds: Sounds,
    seed: u64,
    rounds: u32,
    watcher: Watcher,
}

impl Party {
    fn run_kill_cam(&mut self, shell: &mut Shell<Shove>, host: &Host) {
        let world = shell.runner().latest_frame().current();
        let round =
            (matches!(world.phase, Phase::RoundOver { .. }) && world.age >= FALL).then_some(world.round);
        if std::mem::replace(&mut self.filmed_round, round) != round {
            // There may be none, as when a player has just come or gone.
            self.kill_cam = round
                .and_then(|_| shell.runner_mut().clip(KILL_CAM_SECONDS).ok())
                .map(|clip| (clip, Scene::default()));
        }
        if let Some((clip, scene)) = self.kill_cam.as_mut().filter(|_| !shell.has_open_screen()) {
            let elapsed = host.elapsed().mul_f64(KILL_CAM_SPEED);
            scene.update(clip.frame(elapsed), elapsed.as_secs_f32());
        }
        self.kill_cam.take_if(|(clip, _)| clip.is_finished());
    }
}

impl View<Shove> for Party {
    fn update(&mut self, frame: Frame<Shove>, host: &mut Host) {
        self.scene.update(frame, host.elapsed().as_secs_f32());
        for effect in frame.effects() {
            host.play(match effect {
                Effect::Go | Effect::RoundOver => &self.sounds.bell,
                Effect::Dash { player } if self.own.contains(player) => &self.sounds.dash,
                Effect::Dash { .. } => continue,
                Effect::Bump { .. } => &self.sounds.bump,
                Effect::Splash { .. } => &self.sounds.splash,
            });
        }
    }

    fn after_frame(&mut self, shell: &mut Shell<Shove>, host: &mut Host) {
        self.own = (self.watcher)(shell);
        if shell.runner().shows_live_game() {
            let players = &shell.runner().sim().world().players;
            self.own =
                (0..MAX_LOCAL_PLAYERS).filter(|player| *player == 0 || players[*player].is_human).collect();
        }
        self.run_kill_cam(shell, host);
    }

    fn lobby_rows(&mut self, menu: &mut Menu, data: &mut Vec<u8>) {
        let mut name = String::from_utf8_lossy(data).into_owned();
        if menu.text_field("NAME", &mut name, NAME_LETTERS) {
            *data = name.trim().into();
        }
    }

    fn new_match(&mut self, _: &[&[u8]]) -> tickwright::Result<Sim<Shove>> {
        self.seed = self.seed.wrapping_add(1);
        new_match(self.seed, self.rounds)
    }

    fn draw(&self, frame: Frame<Shove>, canvas: &mut Canvas) {
        match &self.kill_cam {
            Some((clip, scene)) => {
                scene.draw(clip.latest_frame(), &self.own, canvas);
                canvas.text("REPLAY", Text::at([12.0, SIZE[1] - 26.0]).scale(2.0).color(GOLD));
            }
            None => self.scene.draw(frame, &self.own, canvas),
        }
        view::draw_scores(frame.current(), &self.own, canvas);
        view::draw_announcement(frame.current(), canvas);
        if frame.current().round <= 1 && frame.current().phase == Phase::Countdown {
            canvas.text(
                "ARROWS OR A STICK STEER. SPACE OR A BUTTON DASHES.",
                Text::at([view::MIDDLE[0], 4.0]).centered(),
            );
        }
    }
}

struct Sounds {
    bell: Sound,
    dash: Sound,
    bump: Sound,
    splash: Sound,
}

impl Sounds {
    fn new() -> Result<Self, tickwright_window::Error> {
        Ok(Self {
            bell: tone(0.35, [880.0, 880.0])?,
            dash: tone(0.12, [220.0, 660.0])?,
            bump: tone(0.07, [180.0, 90.0])?,
            splash: tone(0.4, [520.0, 70.0])?,
        })
    }
}

/// A note that slides from one pitch to another as it fades.
fn tone(seconds: f32, [from, to]: [f32; 2]) -> Result<Sound, tickwright_window::Error> {
    const RATE: u32 = 22_050;
    let sample = |index: u32| {
        let time = index as f32 / RATE as f32;
        let cycles = time * (from + (to - from) * time / seconds / 2.0);
        0.3 * (1.0 - time / seconds) * (std::f32::consts::TAU * cycles).sin()
    };
    Sound::from_samples(RATE, &(0..(seconds * RATE as f32) as u32).map(sample).collect::<Vec<_>>())
}
