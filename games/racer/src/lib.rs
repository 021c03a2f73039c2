//! A time trial against the ghost of your best lap.

mod controls;
pub mod race;
mod records;
mod view;

use std::error::Error;

use race::{Act, Effect, Race, World};
use records::Records;
use tickwright::Playback;
use tickwright::file::GameFile;
use tickwright_window::prelude::*;
use tickwright_window::shell::{Settings, Theme};
use view::{FONT, GOLD, SIZE, Scene};

const NAME_LENGTH: usize = 14;
/// An hour.
const LONGEST_LAP_STEPS: u64 = 216_000;

pub fn run() -> Result<(), Box<dyn Error>> {
    let (window, play) = open(Storage::data("tickwright-racer")?)?;
    Ok(window.run(play)?)
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start() -> Result<(), wasm_bindgen::JsError> {
    run().map_err(|error| wasm_bindgen::JsError::new(&error.to_string()))
}

/// The game, and a window to run it in.
pub fn open(storage: Storage) -> Result<(Window, Play<Race, Racer>), Box<dyn Error>> {
    let window = Window::new("Racer", SIZE).bindings(controls::bindings()).touch_pad(controls::touch_pad());
    let window = window.icon(view::icon()?);
    let mut theme = Theme::default();
    theme.font = Some(&FONT);
    let play = Play::new(Runner::new(Sim::new(Race::LATEST, World::default())), Racer::new(&storage)?)
        .theme(theme)
        .menus(Menus::new(&storage).rebind(&controls::REBINDABLE))
        .rewind_on_action(Act::Rewind)
        .viewer(Key::V);
    Ok((window, play))
}

pub struct Racer {
    pub ghost: Option<Playback<Race>>,
    pub records: Records,
    /// The place in the table whose name is being typed.
    typing: Option<usize>,
    /// Whether the last lap was not one unbroken run.
    is_practice: bool,
    /// False in a replay, which has no ghost and no table.
    is_live: bool,
    shows_times: bool,
    is_touch: bool,
    /// The hint that was last given, so that it comes again when a key is rebound.
    hint: String,
    /// What went wrong before there were notices to say so.
    early_failure: Option<Box<dyn Error>>,
    camera: Camera,
    scene: Scene,
    storage: Storage,
}

impl Racer {
    fn new(storage: &Storage) -> Result<Self, Box<dyn Error>> {
        let mut racer = Self {
            ghost: None,
            records: Records::default(),
            typing: None,
            is_practice: false,
            is_live: true,
            shows_times: false,
            is_touch: false,
            hint: String::new(),
            early_failure: None,
            camera: view::camera(Frame::still(&World::default())),
            scene: Scene::new()?,
            storage: storage.clone(),
        };
        racer.early_failure = racer.read_storage().err();
        Ok(racer)
    }

    fn read_storage(&mut self) -> Result<(), Box<dyn Error>> {
        self.records = Records::read(&self.storage)?;
        let migrated = self.records.copy_settings_to(&mut Settings::new(&self.storage));
        self.load_ghost()?;
        Ok(migrated?)
    }

    fn load_ghost(&mut self) -> tickwright::Result<()> {
        self.ghost = None;
        if !self.records.ghost.is_empty() {
            let lap = GameFile::from_bytes(&self.records.ghost)?;
            self.ghost = Some(Playback::new(Race::of(&lap), lap)?);
        }
        Ok(())
    }

    fn restart(&mut self, shell: &mut Shell<Race>, host: &mut Host) {
        self.finish_typing(shell);
        shell.new_game(host);
        shell.notices_mut().check(self.load_ghost());
    }

    fn enter_lap(&mut self, shell: &mut Shell<Race>) {
        shell.notices_mut().check(self.records.merge_stored(&self.storage));
        let replay = shell.replay();
        let Some(replay) = shell.notices_mut().check(replay) else { return };
        let judged = Sim::new(Race::LATEST, World::default()).judge(&replay, LONGEST_LAP_STEPS);
        self.is_practice = judged.is_err();
        let Ok(car) = judged else { return };
        self.typing = self.records.enter(car.lap_seconds);
        if self.typing == Some(0) {
            self.records.ghost = replay;
        }
        shell.notices_mut().check(self.records.write(&self.storage));
    }

    fn finish_typing(&mut self, shell: &mut Shell<Race>) {
        if self.typing.take().is_some() {
            shell.notices_mut().check(self.records.write(&self.storage));
        }
    }

    fn update_table(&mut self, shell: &mut Shell<Race>, host: &mut Host) {
        let controls = host.controls();
        let confirms = controls.pressed(Key::Enter)
            || controls.pressed(GamepadButton::South)
            || controls.click().is_some();
        match self.typing {
            Some(place) => {
                controls.edit(&mut self.records.times[place].1, NAME_LENGTH);
                if confirms || controls.pressed(Key::Escape) {
                    self.finish_typing(shell);
                }
            }
            None if confirms => {
                host.controls_mut().consume_all();
                self.restart(shell, host);
            }
            None => {}
        }
    }

    fn give_hint(&mut self, shell: &mut Shell<Race>, host: &Host) {
        let hint = if host.is_touch() { String::new() } else { controls::hint(host.controls()) };
        if hint != self.hint {
            shell.notices_mut().say(&hint);
            self.hint = hint;
        }
    }

    fn draw_times(&self, canvas: &mut Canvas) {
        let middle = |y| Text::at([SIZE[0] / 2.0, y]).centered();
        canvas.rect([160.0, 50.0], [320.0, 230.0], Color::BLACK.faded(0.75));
        let heading = if self.is_practice { "Rewound laps do not count" } else { "Best times" };
        self.scene.write(heading, middle(62.0).scale(1.3), canvas);
        for (place, (seconds, name)) in self.records.times.iter().enumerate() {
            let y = 100.0 + 26.0 * place as f32;
            let (color, caret) = if self.typing == Some(place) { (GOLD, "_") } else { (Color::WHITE, "") };
            let entry = format_args!("{}.  {name}{caret}", place + 1);
            self.scene.write(entry, Text::at([180.0, y]).color(color), canvas);
            self.scene.write(format_args!("{seconds:.2}"), Text::at([460.0, y]).right().color(color), canvas);
        }
        let hint = match (self.typing, self.is_touch) {
            (Some(_), false) => "Type your name, then Enter",
            (Some(_), true) => "Type your name, then tap here",
            (None, false) => "Enter races again",
            (None, true) => "Tap to race again",
        };
        self.scene.write(hint, middle(248.0).color(GOLD), canvas);
    }

    fn ghost_frame(ghost: &Option<Playback<Race>>, is_live: bool) -> Option<Frame<'_, Race>> {
        ghost.as_ref().filter(|_| is_live).map(Playback::latest_frame)
    }
}

impl View<Race> for Racer {
    /// The step gets the pointer in the world, and only while it steers, which keeps the replay small.
    fn input(&mut self, pad: Pad, _: &World) -> Pad {
        pad.with_pointer(if pad.held(Act::FollowPointer) {
            self.camera.to_world(pad.pointer())
        } else {
            [0.0; 2]
        })
    }

    fn after_frame(&mut self, shell: &mut Shell<Race>, host: &mut Host) {
        if let Some(failure) = self.early_failure.take() {
            shell.notices_mut().warn(failure);
        }
        let is_menu_open = shell.screen().is_some();
        self.is_live = shell.runner().shows_live_game();
        self.is_touch = host.is_touch();

        let frame = shell.runner().latest_frame();
        self.camera = view::camera(frame);
        if let Some(ghost) = self.ghost.as_mut().filter(|_| self.is_live) {
            ghost.frame_at(frame.blend(|car| car.seconds));
        }
        let is_running = !is_menu_open && !shell.runner().clock().is_paused();
        self.scene.hear(frame, Self::ghost_frame(&self.ghost, self.is_live), is_running, host);

        let is_racing = self.is_live && !is_menu_open;
        let has_just_finished = self.is_live && frame.effects().contains(&Effect::Finish);
        self.shows_times = is_racing && frame.current().has_finished();
        host.set_cursor(if self.shows_times { Cursor::Shown } else { Cursor::Hidden });
        if has_just_finished {
            self.enter_lap(shell);
        } else if self.shows_times {
            self.update_table(shell, host);
        } else {
            self.finish_typing(shell);
        }
        host.controls_mut().set_typing(self.typing.is_some());
        if is_racing {
            self.give_hint(shell, host);
        }
    }

    fn menu(&mut self, screen: Screen, menu: &mut Menu, shell: &mut Shell<Race>, host: &mut Host) {
        if screen == Screen::Pause && menu.button("RESTART") {
            self.restart(shell, host);
        }
    }

    fn draw(&self, frame: Frame<Race>, canvas: &mut Canvas) {
        self.scene.draw(frame, Self::ghost_frame(&self.ghost, self.is_live), canvas);
        if self.shows_times {
            self.draw_times(canvas);
        }
    }
}
