//! A match in a room, hosted or joined from the page's form.

use std::{cell::RefCell, rc::Rc};

use tickwright::file::MemoryFile;
use tickwright::{Clock, Rate, Sim, Timestep};
use tickwright_canvas::Canvas;
use tickwright_net::{Netplay, Options, Party, Room, Session, Status, WebRtc};
use tickwright_window::{App, Host, Play, Storage, download};
use wasm_bindgen::JsError;

use super::{Page, screen_name};
use crate::app::{Online, Replay, Sequel, Settings};
use crate::rules::{Edition, Tanks, World};

/// The match that a host offers.
pub(super) struct Offer {
    pub(super) edition: Edition,
    /// The most who may play.
    pub(super) players: usize,
    pub(super) seed: u64,
}

/// Hosts a lobby for the `offer` if the page says so, and otherwise joins the room that it names.
pub(super) fn start(page: Page, server: &str, offer: Offer) -> Result<(), JsError> {
    let mut room = Room::new(server)?;
    if let Some(code) = page.option("room") {
        room = room.with_code(&code)?;
    }
    let party = Party::players(1)?.with_data(page.option("name").unwrap_or_default().trim())?;
    let Offer { edition, players, .. } = offer;
    let session = if page.is_host() {
        let options = Options::rollback().with_pause();
        Session::gather(&Tanks::new(edition), Rate::HZ_60, players, options, WebRtc::host(&room))?
    } else {
        Session::join(Edition::ALL.map(Tanks::new), Rate::HZ_60, WebRtc::join(&room), WebRtc::HOST)
    };
    let mut session = session.with_party(party)?;
    let replay = Rc::<RefCell<MemoryFile>>::default();
    session.record(replay.borrow().clone())?;
    page.enter(&room.code());
    let rematches = Rematches { offer, replay: replay.clone() };
    let place = room.to_string().to_uppercase();
    let storage = Storage::data("tanks")?;
    let (window, play) = Online::open(session, rematches, edition, place, Settings::default(), storage);
    Ok(window.run(InRoom { play, page, replay, last_replay: None, told: String::new() })?)
}

struct Rematches {
    offer: Offer,
    replay: Rc<RefCell<MemoryFile>>,
}

impl Sequel<WebRtc> for Rematches {
    fn again(&mut self, session: &mut Session<Tanks, WebRtc>) -> anyhow::Result<()> {
        Ok(session.return_to_lobby()?)
    }

    fn begin(&mut self, session: &mut Session<Tanks, WebRtc>) -> anyhow::Result<()> {
        self.replay.take();
        Ok(session.record(self.replay.borrow().clone())?)
    }

    /// Each has a seed of its own.
    fn new_match(&mut self, players: usize) -> tickwright::Result<Sim<Tanks>> {
        let Offer { edition, seed, .. } = &mut self.offer;
        let world = World::new(*seed, players);
        *seed = seed.wrapping_add(1);
        Sim::new(Tanks::new(*edition), world)
            .with_timestep(Timestep::fixed(Rate::HZ_60))
            .with_players(players)
    }
}

struct InRoom {
    play: Play<Tanks, Online<WebRtc>>,
    page: Page,
    replay: Rc<RefCell<MemoryFile>>,
    /// Of the match under way, or else of the last one.
    last_replay: Option<MemoryFile>,
    told: String,
}

impl App for InRoom {
    fn update(&mut self, host: &mut Host) {
        self.play.update(host);
        let Some(session) = self.play.runner().session::<WebRtc>() else { return self.page.leave() };
        if session.game().is_some() {
            self.last_replay = Some(self.replay.borrow().clone());
        }
        if let (true, Some(file)) = (self.page.take_download_click(), &self.last_replay) {
            let replay = Replay::new(file.bytes());
            download(&replay.name, &replay.bytes);
        }
        let news = match (self.play.shell().banner(), session.confirmed().map(|now| now.world())) {
            (Some((heading, lines)), _) => {
                format!("{heading}: {}", lines.replace("\n\n", "\n").replace('\n', " "))
            }
            (None, Some(_)) if self.play.shell().has_open_screen() => "Menu. The match goes on.".to_owned(),
            (None, Some(world)) => {
                format!("{}. Stage {}, score {}.", screen_name(world.screen()), world.stage(), world.score())
            }
            (None, None) => String::new(),
        };
        if self.told != news {
            self.page.show(self.play.runner().game().edition().name(), &news);
            self.page.invite(matches!(session.status(), Status::Lobby | Status::Gathering { .. }));
            // The host knows a guest who comes back by the name that it has heard.
            if let Some(member) = session.own_member() {
                self.page.rename(&String::from_utf8_lossy(member.data()));
            }
            self.told = news;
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
