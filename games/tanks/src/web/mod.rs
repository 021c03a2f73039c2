//! The games in a web page: the desktop's own app, joined to the buttons of `web/page`.

mod online;

use tickwright::{Clock, Mode, Rate, Timestep};
use tickwright_canvas::Canvas;
use tickwright_window::{App, Host, Play, Storage, download};
use wasm_bindgen::prelude::*;

use crate::app::{Arcade, Options};
use crate::rules::{Edition, Screen, Tanks};

#[wasm_bindgen]
extern "C" {
    /// The page around the canvas.
    pub type Page;
    #[wasm_bindgen(method)]
    fn option(this: &Page, name: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = takeDownloadClick)]
    fn take_download_click(this: &Page) -> bool;
    #[wasm_bindgen(method)]
    fn show(this: &Page, game: &str, status: &str);
    #[wasm_bindgen(method)]
    fn remember(this: &Page, game: &str, players: usize);
    #[wasm_bindgen(method, js_name = isReturning)]
    fn is_returning(this: &Page) -> bool;
    #[wasm_bindgen(method)]
    fn invite(this: &Page, is_shown: bool);
    #[wasm_bindgen(method, js_name = isHost)]
    fn is_host(this: &Page) -> bool;
    #[wasm_bindgen(method)]
    fn rename(this: &Page, name: &str);
    #[wasm_bindgen(method)]
    fn enter(this: &Page, code: &str);
    #[wasm_bindgen(method)]
    fn leave(this: &Page);
}

/// Starts the game that the page's address asks for. `seed` is used unless the address has one. With a room
/// `server`, the game is online.
#[wasm_bindgen]
pub fn start(page: Page, seed: u32, server: Option<String>) -> Result<(), JsError> {
    let edition = option(&page, "game", "reboot or zero-day", Edition::named)?.unwrap_or(Edition::Reboot);
    let seed = option(&page, "seed", "a whole number", |text| text.parse().ok())?.unwrap_or(seed.into());
    let players = |text: &str| text.parse().ok().filter(|count| (1..=4).contains(count));
    let players = option(&page, "players", "from 1 to 4", players)?.unwrap_or(1);
    if let Some(server) = server {
        return online::start(page, &server, online::Offer { edition, players, seed });
    }
    let mut options = Options::new(edition, seed, Storage::data("tanks")?);
    options.players = players;
    options.timestep = option(&page, "step", "fixed or capped", |text| match text {
        "fixed" => Some(Timestep::fixed(Rate::HZ_60)),
        "capped" => Some(Timestep::CAPPED),
        _ => None,
    })?;
    options.resumes = page.is_returning();
    let (window, play) = Arcade::open(options);
    Ok(window.run(InPage { play, page, told: None, remembered: None })?)
}

fn option<T>(
    page: &Page,
    name: &str,
    rule: &str,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, JsError> {
    let Some(text) = page.option(name) else { return Ok(None) };
    let refusal = || JsError::new(&format!("\"{name}\" in the address must be {rule}, not \"{text}\""));
    parse(&text.trim().to_ascii_lowercase()).map(Some).ok_or_else(refusal)
}

fn screen_name(screen: Screen) -> &'static str {
    match screen {
        Screen::Title => "Title",
        Screen::Card => "Get ready",
        Screen::Play => "Playing",
        Screen::Won | Screen::Tally => "Stage clear",
        Screen::Lost | Screen::GameOver => "Game over",
        Screen::Victory => "Victory",
    }
}

struct InPage {
    play: Play<Tanks, Arcade>,
    page: Page,
    /// The game, activity, stage and score that the page last heard of.
    told: Option<(Edition, &'static str, usize, u32)>,
    /// The game and the players that its address holds.
    remembered: Option<(Edition, usize)>,
}

impl InPage {
    /// What a screen reader is told, since it cannot read the canvas.
    fn activity(&self) -> &'static str {
        if let Some(playback) = self.play.runner().playback() {
            return match (playback.divergence(), playback.is_finished()) {
                (Some(_), _) => "The replay differs from its recording",
                (None, true) if playback.file().fault().is_some() => "The replay ends early",
                (None, true) => "The replay has played as recorded",
                (None, false) => "Watching a replay",
            };
        }
        if self.play.shell().has_open_screen() {
            "Menu"
        } else {
            screen_name(self.play.runner().sim().world().screen())
        }
    }
}

impl App for InPage {
    fn update(&mut self, host: &mut Host) {
        self.play.update(host);
        let (shell, arcade) = self.play.parts_mut();
        if self.page.take_download_click()
            && let Some(replay) = arcade.replay(shell)
        {
            download(&replay.name, &replay.bytes);
        }
        let runner = self.play.runner();
        let edition = runner.game().edition();
        let world = runner.latest_frame().current();
        let choice = (edition, world.player_count());
        if runner.mode() == Mode::Live && self.remembered.replace(choice) != Some(choice) {
            self.page.remember(edition.name(), world.player_count());
        }
        let activity = self.activity();
        let stage = world.stage();
        let score = world.score();
        let news = (edition, activity, stage, score);
        if self.told.replace(news) != Some(news) {
            self.page.show(edition.name(), &format!("{activity}. Stage {stage}, score {score}."));
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.play.draw(canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        self.play.clock()
    }

    fn exit(&mut self) {
        self.play.exit();
    }
}
