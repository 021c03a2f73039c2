//! A time trial against the ghost of your best lap.

mod menu;
pub mod race;
mod records;
mod view;

use std::error::Error;

use menu::{Menu, Row, is_pressed};
use race::{Act, Effect, Race, World};
use records::Records;
use tickwright::file::GameFile;
use tickwright::{Clock, Frame, GamepadButton, Key, Pad, Playback, Runner, Sim};
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_window::shell::{LastReplay, Notices, Rewind, Theme, Viewer};
use tickwright_window::{App, Host, Storage, Window};
use view::{GOLD, SIZE, View};

const NAME_LENGTH: usize = 14;

pub fn run() -> Result<(), Box<dyn Error>> {
    let (window, racer) = Racer::new(Storage::data("tickwright-racer")?)?;
    Ok(window.run(racer)?)
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start() -> Result<(), wasm_bindgen::JsError> {
    run().map_err(|error| wasm_bindgen::JsError::new(&error.to_string()))
}

enum Screen {
    Race,
    Menu(Menu),
    /// With the place in the table whose name is being typed.
    Finished(Option<usize>),
    Watch(Viewer),
}

pub struct Racer {
    pub runner: Runner<Race>,
    pub ghost: Option<Playback<Race>>,
    pub records: Records,
    screen: Screen,
    is_practice: bool,
    view: View,
    replay: LastReplay,
    rewind: Rewind,
    notices: Notices,
    storage: Storage,
}

impl Racer {
    pub fn new(storage: Storage) -> Result<(Window, Self), Box<dyn Error>> {
        let mut notices = Notices::default();
        let records = notices.check(Records::read(&storage)).unwrap_or_default();
        let bindings = notices.check(menu::default_bindings().with_text::<Act>(&records.bindings));
        let window = Window::new("Racer", SIZE).bindings(bindings.unwrap_or_else(menu::default_bindings));
        notices.say("ARROWS OR THE POINTER DRIVE   HOLD R TO REWIND   ESC FOR THE MENU");
        let (runner, view) = (Runner::new(Sim::new(Race::LATEST, World::default())), View::new()?);
        let (screen, replay, rewind) = (Screen::Race, LastReplay::default(), Rewind::default());
        let mut racer = Self {
            runner,
            ghost: None,
            records,
            screen,
            is_practice: false,
            view,
            replay,
            rewind,
            notices,
            storage,
        };
        racer.restart();
        Ok((window, racer))
    }

    fn restart(&mut self) {
        self.runner = Runner::new(Sim::new(Race::LATEST, World::default()));
        self.screen = Screen::Race;
        self.is_practice = false;
        self.replay = LastReplay::default();
        self.notices.check(self.runner.record(self.replay.clone()).and(self.runner.keep_history(4 << 20)));
        let ghost = (!self.records.ghost.is_empty()).then(|| {
            GameFile::from_bytes(&self.records.ghost).and_then(|lap| Playback::new(Race::of(&lap), lap))
        });
        self.ghost = ghost.and_then(|ghost| self.notices.check(ghost));
    }

    fn race(&mut self, host: &mut Host) {
        let wants_rewind = host.controls().action_held(Act::Rewind) && matches!(self.screen, Screen::Race);
        self.is_practice |= wants_rewind;
        if !self.rewind.update(wants_rewind, &mut self.runner, host, &mut self.notices) {
            let camera = view::camera(self.runner.latest_frame());
            // The step gets the pointer in the world, and only while it steers, which keeps the replay small.
            let aim = |pad: Pad, _: &World| {
                pad.with_pointer(if pad.held(Act::FollowPointer) {
                    camera.to_world(pad.pointer())
                } else {
                    [0.0; 2]
                })
            };
            self.runner.frame(host.elapsed(), &mut host.controls_mut().adapt(aim));
        }
        let frame = self.runner.latest_frame();
        self.ghost.iter_mut().for_each(|ghost| _ = ghost.frame_at(frame.blend(|car| car.seconds)));
        if frame.effects().contains(&Effect::Finish) {
            self.notices.check(self.records.merge_stored(&self.storage));
            let place = if self.is_practice { None } else { self.records.enter(frame.current().lap_seconds) };
            if place == Some(0)
                && let Some(replay) = self.notices.check(self.replay.whole(&mut self.runner))
            {
                self.records.ghost = replay;
            }
            self.screen = Screen::Finished(place);
            self.keep(host);
        }
    }

    fn choose(&mut self, row: Row, host: &mut Host) {
        host.controls_mut().consume_all();
        match row {
            Row::Resume if self.runner.sim().world().has_finished() => self.screen = Screen::Finished(None),
            Row::Resume => self.screen = Screen::Race,
            Row::Restart => self.restart(),
            Row::Watch => {
                let viewer = self
                    .replay
                    .whole(&mut self.runner)
                    .and_then(|replay| Viewer::open(&mut self.runner, &replay));
                if let Some(viewer) = self.notices.check(viewer) {
                    self.screen = Screen::Watch(viewer);
                }
            }
            Row::Music | Row::Effects | Row::Bind(_) => self.keep(host),
        }
    }

    fn ghost_frame<'a>(ghost: &'a Option<Playback<Race>>, runner: &Runner<Race>) -> Option<Frame<'a, Race>> {
        ghost.as_ref().filter(|_| runner.shows_live_game()).map(Playback::latest_frame)
    }

    fn keep(&mut self, host: &Host) {
        self.records.bindings = host.controls().bindings().to_text::<Act>();
        self.records.volumes = Some([host.music_volume(), host.volume()]);
        self.notices.check(self.records.write(&self.storage));
    }

    fn draw_times(&self, typing: Option<usize>, canvas: &mut Canvas) {
        let middle = |y| Text::at([SIZE[0] / 2.0, y]).centered();
        canvas.rect([160.0, 50.0], [320.0, 230.0], Color::BLACK.faded(0.75));
        self.view.write(
            if self.is_practice { "Rewound laps do not count" } else { "Best times" },
            middle(62.0).scale(1.3),
            canvas,
        );
        for (place, (seconds, name)) in self.records.times.iter().enumerate() {
            let (y, is_typed) = (100.0 + 26.0 * place as f32, typing == Some(place));
            let (color, caret) = if is_typed { (GOLD, "_") } else { (Color::WHITE, "") };
            self.view.write(
                format_args!("{}.  {name}{caret}", place + 1),
                Text::at([180.0, y]).color(color),
                canvas,
            );
            self.view.write(format_args!("{seconds:.2}"), Text::at([460.0, y]).right().color(color), canvas);
        }
        let hint = if typing.is_some() { "Type your name, then Enter" } else { "Enter races again" };
        self.view.write(hint, middle(248.0).color(GOLD), canvas);
    }
}

impl App for Racer {
    fn update(&mut self, host: &mut Host) {
        if let Some([music, effects]) = self.records.volumes {
            host.set_music_volume(music);
            host.set_volume(effects);
        }
        let controls = host.controls();
        let pauses = is_pressed(controls, Key::Escape, GamepadButton::Start);
        let confirms = is_pressed(controls, Key::Enter, GamepadButton::South);
        match &mut self.screen {
            Screen::Menu(menu) => menu.update(host).into_iter().for_each(|row| self.choose(row, host)),
            Screen::Watch(viewer) => {
                let is_open = viewer.update(&mut self.runner, host, &mut self.notices);
                if !is_open {
                    self.screen = Screen::Menu(Menu::default());
                }
            }
            Screen::Finished(typing @ Some(_)) => {
                typing.iter().for_each(|&place| controls.edit(&mut self.records.times[place].1, NAME_LENGTH));
                if typing.take_if(|_| confirms || pauses).is_some() {
                    self.keep(host);
                }
            }
            Screen::Finished(None) if confirms || controls.click().is_some() => self.restart(),
            _ if pauses || host.lost_focus() => self.screen = Screen::Menu(Menu::default()),
            _ => {}
        }
        host.controls_mut().set_typing(matches!(self.screen, Screen::Finished(Some(_))));
        let is_racing = matches!(self.screen, Screen::Race | Screen::Finished(_));
        if is_racing {
            self.race(host);
        }
        let is_moving = is_racing || self.runner.playback().is_some_and(|replay| !replay.clock().is_paused());
        let ghost = Self::ghost_frame(&self.ghost, &self.runner);
        self.view.hear(self.runner.latest_frame(), ghost, is_moving, host);
        self.notices.report(&mut self.runner);
        self.notices.update(host.elapsed());
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.view.draw(self.runner.latest_frame(), Self::ghost_frame(&self.ghost, &self.runner), canvas);
        match &self.screen {
            Screen::Race => self.rewind.draw(Theme::default(), canvas),
            Screen::Menu(menu) => menu.draw(&self.view, canvas),
            Screen::Finished(typing) => self.draw_times(*typing, canvas),
            Screen::Watch(viewer) => viewer.draw(&self.runner, Theme::default(), canvas),
        }
        self.notices.draw(Theme::default(), canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(self.runner.clock_mut())
    }
}
