//! The shell in a game's own words and font.

use std::sync::LazyLock;
use std::time::Duration;

use tickwright::Event;
use tickwright_canvas::Font;
use tickwright_canvas::list::Shape;
use tickwright_net::{Conditions, Party, SimulatedLink};
use tickwright_window::Headless;
use tickwright_window::prelude::*;
use tickwright_window::shell::{PHRASES, Theme};

const SIZE: [f32; 2] = [320.0, 180.0];

static FONT: LazyLock<Font> = LazyLock::new(|| Font::from_ttf(dejavu::sans::bold(), 30.0).unwrap());

actions! { enum Button { Jump, Duck } }

#[derive(Clone)]
struct Idle;

impl Game for Idle {
    type World = ();
    type Input = Pad;
    type Effect = ();

    fn update(&self, (): &mut (), _: &mut Step<Self>) {}
}

impl View<Idle> for Idle {
    fn draw(&self, _: Frame<Idle>, _: &mut Canvas) {}
}

/// Every phrase of the shell and of this game, translated by `translate`.
fn theme(translate: impl Fn(&str) -> String) -> Theme {
    let phrases = PHRASES.iter().chain(&["IDLE", "JUMP", "DUCK", "Space"]);
    let words: Vec<_> = phrases.map(|&phrase| (phrase, &*translate(phrase).leak())).collect();
    let mut theme = Theme::default();
    theme.words = words.leak();
    theme
}

/// The corner of each letter, on the title, the options, the controls, the pause menu with a notice, a rewind,
/// a replay and the lobby.
fn letters_of_each_screen(theme: Theme) -> Vec<Vec<[f32; 2]>> {
    use Key::*;
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::folder(folder.path());
    let play = Play::new(Runner::new(Sim::new(Idle, ())), Idle)
        .theme(theme)
        .menus(Menus::new(&storage).title("IDLE").rebind(Button::ALL))
        .quick_save(&storage, F5, F9)
        .rewind(R)
        .viewer(V);
    let bindings = Bindings::new().bind(Button::Jump, Space).bind(Button::Duck, Space);
    let mut window = Window::new("Idle", SIZE).bindings(bindings).headless(play);
    let mut screens = Vec::new();
    let mut look_after = |window: &mut Headless<Play<Idle, Idle>>, keys: &[Key]| {
        window.update(Duration::from_millis(20));
        for &key in keys {
            window.tap(key);
            window.update(Duration::from_millis(20));
        }
        let canvas = window.draw();
        let corners = canvas.batches().flat_map(|batch| batch.shapes).filter_map(|shape| match shape {
            Shape::Sprite { corner, .. } => Some(*corner),
            _ => None,
        });
        screens.push(corners.collect());
    };
    look_after(&mut window, &[]);
    look_after(&mut window, &[Down, Enter]);
    look_after(&mut window, &[Up, Up, Up, Enter]);
    look_after(&mut window, &[Escape, Escape, Up, Enter, F5, Escape]);
    window.handle(Event::Key(R, true));
    look_after(&mut window, &[Escape]);
    window.handle(Event::Key(R, false));
    look_after(&mut window, &[V]);

    let sim = Sim::new(Idle, ()).with_players(2).unwrap();
    let host =
        Session::host(sim, Options::rollback(), SimulatedLink::new(1, Conditions::perfect()).add_end());
    let party = Party::players(1).unwrap().with_data("Quit").unwrap();
    let shell = window.app_mut().parts_mut().0;
    shell.notices_mut().say("");
    shell.play_online(host.unwrap().with_party(party).unwrap(), "");
    look_after(&mut window, &[]);
    screens
}

#[test]
fn no_english_is_left_once_every_phrase_is_translated() {
    let only_places =
        |phrase: &str| ["{0}", "{1}"].into_iter().filter(|place| phrase.contains(place)).collect();
    let counts: Vec<_> = letters_of_each_screen(theme(only_places)).iter().map(Vec::len).collect();
    let volumes = if cfg!(feature = "ogg") { "100%100%" } else { "100%" };
    assert_eq!(counts, ["", volumes, "", "", "0.0s", "-+1x0:00/0:000", "QUIT"].map(str::len));
}

#[test]
fn long_words_in_another_script_stay_on_the_picture() {
    let mut theme = theme(|phrase| format!("Длинный перевод этой фразы: {phrase} и ещё немного"));
    theme.font = Some(&FONT);
    for (screen, letters) in letters_of_each_screen(theme).into_iter().enumerate() {
        assert!(letters.len() > 30, "screen {screen}");
        let is_on_picture =
            |&[x, y]: &[f32; 2]| (0.0..SIZE[0] - 3.0).contains(&x) && (0.0..SIZE[1]).contains(&y);
        assert!(letters.iter().all(is_on_picture), "screen {screen}");
    }
}
