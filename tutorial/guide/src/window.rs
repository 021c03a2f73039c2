use tickwright_window::Error;
use tickwright_window::prelude::*;
use tickwright_window::shell::Theme;

use crate::rules::{Button, Hopper, SIZE};
use crate::view::Garden;

fn sound(host: &mut Host, clink: &Sound, hum: &Sound) {
    host.play(clink);
    let engine = host.start(hum).looping();
    engine.set_pitch(1.5);
}

fn log(play: Play<Hopper, Garden>) -> Result<(), Error> {
    Window::new("Hopper", SIZE).frame_log("frames.csv").run(play)
}

fn menus(runner: Runner<Hopper>, view: Garden) -> Result<(), Error> {
    let storage = Storage::data("hopper")?;
    let menus = Menus::new(&storage).title("HOPPER").rebind(Button::ALL);
    let play = Play::new(runner, view).menus(menus).autosave(storage);
    Ok(())
}

struct Credits;

impl View<Hopper> for Credits {
    fn menu(&mut self, screen: Screen, menu: &mut Menu, shell: &mut Shell<Hopper>, host: &mut Host) {
        const CREDITS: Screen = Screen::Own("CREDITS");
        if screen == Screen::Title && menu.button("CREDITS") {
            shell.open(CREDITS);
        }
        if screen == CREDITS {
            menu.text("MADE BY ME");
        }
        if screen == Screen::Pause && menu.button("RESTART") {
            shell.new_game(host);
        }
    }

    fn draw(&self, frame: Frame<Hopper>, canvas: &mut Canvas) {}
}

fn translate(runner: Runner<Hopper>, view: Garden) {
    let mut theme = Theme::default();
    theme.words = &[("RESUME", "WEITER"), ("{0} HAS LEFT", "{0} IST GEGANGEN"), ("JUMP", "SPRINGEN")];
    let play = Play::new(runner, view).theme(theme);
}
