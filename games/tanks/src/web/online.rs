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
    pub(super) players: usize,
    pub(super) seed: u64,
}

impl Offer {
    /// Each has a seed of its own.
    fn next_match(&mut self) -> tickwright::Result<Sim<Tanks>> {
        let world = World::new(self.seed, self.players);
        self.seed = self.seed.wrapping_add(1);
        let sim = Sim::new(Tanks::new(self.edition), world).with_timestep(Timestep::fixed(Rate::HZ_60));
        sim.with_players(self.players)
    }
}

/// Joins the room that the page names, or else hosts the `offer` in a new one.
pub(super) fn start(page: Page, server: &str, mut offer: Offer) -> Result<(), JsError> {
    let (mut room, code, edition) = (Room::new(server)?, page.option("room"), offer.edition);
    let party = Party::players(1)?.with_data(page.option("name").unwrap_or_default().trim())?;
    let session = if let Some(code) = &code {
        room = room.with_code(code)?;
        Session::join(Edition::ALL.map(Tanks::new), Rate::HZ_60, WebRtc::join(&room), WebRtc::HOST)
    } else {
        Session::host(offer.next_match()?, Options::rollback(), WebRtc::host(&room))?
    };
    let (mut session, replay) = (session.with_party(party)?, Rc::<RefCell<MemoryFile>>::default());
    session.record(replay.borrow().clone())?;
    let rematches = Rematches { offer: code.is_none().then_some(offer), replay: replay.clone() };
    let (place, storage) = (room.to_string().to_uppercase(), Storage::data("tanks")?);
    let (window, play) = Online::open(session, rematches, edition, place, Settings::default(), storage);
    Ok(window.run(InRoom { play, page, code: room.code(), replay, told: String::new() })?)
}

struct Rematches {
    /// A guest has none.
    offer: Option<Offer>,
    replay: Rc<RefCell<MemoryFile>>,
}

impl Sequel<WebRtc> for Rematches {
    fn again(&mut self, session: &mut Session<Tanks, WebRtc>) -> anyhow::Result<()> {
        match &mut self.offer {
            Some(offer) => session.rematch(offer.next_match()?, Options::rollback())?,
            None => session.rejoin(Edition::ALL.map(Tanks::new), Rate::HZ_60)?,
        }
        self.replay.take();
        Ok(session.record(self.replay.borrow().clone())?)
    }
}

struct InRoom {
    play: Play<Tanks, Online<WebRtc>>,
    page: Page,
    code: String,
    replay: Rc<RefCell<MemoryFile>>,
    told: String,
}

impl App for InRoom {
    fn update(&mut self, host: &mut Host) {
        self.play.update(host);
        let Some(session) = self.play.runner().session::<WebRtc>() else { return };
        if self.page.take_download_click() && session.game().is_some() {
            let replay = Replay::new(self.replay.borrow().bytes());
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
            self.page.invite(matches!(session.status(), Status::Gathering { .. }).then_some(&self.code));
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
        self.page.leave();
    }
}
