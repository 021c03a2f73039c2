//! The game in a page. The other side is `web/page/page.js`.

use tickwright::MAX_PLAYERS;
use tickwright_net::{Party, Room, Status, WebRtc};
use tickwright_window::prelude::*;
use wasm_bindgen::prelude::*;

use crate::rules::Shove;
use crate::{app, view};

#[wasm_bindgen]
extern "C" {
    pub type Page;
    /// Shows the link to a room.
    #[wasm_bindgen(method)]
    fn enter(this: &Page, code: &str);
    /// Tells a screen reader what is going on. A page that hosts a lobby hosts it again after a reload.
    #[wasm_bindgen(method)]
    fn show(this: &Page, status: &str, hosts_lobby: bool, result: Option<String>);
}

fn play(seed: u32, rounds: u32) -> Result<Play<Shove, app::Party>, JsError> {
    app::play(&Storage::data("tickwright-shove")?, seed.into(), rounds)
        .map_err(|error| JsError::new(&error.to_string()))
}

#[wasm_bindgen(js_name = playAlone)]
pub fn play_alone(seed: u32) -> Result<(), JsError> {
    Ok(app::window().run(play(seed, 0)?)?)
}

/// A host with no `code` makes one.
#[wasm_bindgen(js_name = playInRoom)]
pub fn play_in_room(
    page: Page,
    server: &str,
    code: Option<String>,
    is_host: bool,
    name: &str,
    seed: u32,
    rounds: u32,
) -> Result<(), JsError> {
    let mut room = Room::new(server)?;
    if let Some(code) = code {
        room = room.with_code(&code)?;
    }
    let session = match is_host {
        true => Session::gather(&Shove, Rate::HZ_60, MAX_PLAYERS, app::options()?, WebRtc::host(&room))?,
        false => Session::join([Shove], Rate::HZ_60, WebRtc::join(&room), WebRtc::HOST),
    };
    let session = session.with_party(Party::default().with_data(name.trim())?)?;
    page.enter(&room.code());
    let mut told = None;
    let place = room.to_string().to_uppercase();
    let play = app::play_online(play(seed, rounds)?, session, place, move |session, shell| {
        let now = (session.status(), describe(session, shell));
        if told.as_ref() != Some(&now) {
            page.show(&now.1, session.is_host() && now.0 == Status::Lobby, app::result(session));
            told = Some(now);
        }
    });
    Ok(app::window().run(play)?)
}

fn describe(session: &Session<Shove, WebRtc>, shell: &Shell<Shove>) -> String {
    if let Some((heading, lines)) = shell.banner() {
        return format!("{heading}: {}", lines.replace('\n', " "));
    }
    let world = shell.runner().latest_frame().current();
    let news =
        view::announcement(world).unwrap_or_else(|| format!("{} are standing", world.standing().count()));
    let host = session.hosts_player().map_or("A server".into(), |host| format!("Player {}", host + 1));
    format!("Round {}: {news}. {host} hosts.", world.round)
}
