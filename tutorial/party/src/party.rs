//! What surrounds the game: two rows on the title, and a kill-cam.

use std::net::SocketAddr;

use tickwright_window::prelude::*;

use crate::rules::{Effect, Hopper, SIZE, World};
use crate::view::Garden;

pub struct Party {
    garden: Garden,
    /// A second view, so that the kill-cam has none of the live game's sparks.
    cam_garden: Garden,
    pub kill_cam: Option<Clip<Hopper>>,
    address: SocketAddr,
    /// The join code that the player has typed.
    code: String,
}

impl Party {
    pub fn new(address: SocketAddr) -> Result<Self, tickwright_window::Error> {
        Ok(Self {
            garden: Garden::new()?,
            cam_garden: Garden::new()?,
            kill_cam: None,
            address,
            code: String::new(),
        })
    }

    fn host(&self) -> tickwright::Result<Session<Hopper, Udp>> {
        Session::gather(&Hopper, Rate::HZ_60, 4, Options::rollback().with_pause(), Udp::bind(self.address)?)
    }

    fn join(&self) -> tickwright::Result<Session<Hopper, Udp>> {
        let socket = Udp::toward(self.address)?.with_code(&self.code)?;
        Ok(Session::join([Hopper], Rate::HZ_60, socket, self.address))
    }
}

impl View<Hopper> for Party {
    fn menu(&mut self, screen: Screen, menu: &mut Menu, shell: &mut Shell<Hopper>, _: &mut Host) {
        let mut session = None;
        if screen == Screen::Title && menu.button("HOST A MATCH") {
            session = Some(self.host());
        }
        if screen == Screen::Title && menu.text_field("JOIN WITH A CODE", &mut self.code, 12) {
            session = Some(self.join());
        }
        match session {
            Some(Ok(session)) => shell.play_online(session, self.address),
            Some(Err(error)) => shell.notices_mut().warn(error),
            None => {}
        }
    }

    fn new_match(&mut self, players: &[&[u8]]) -> tickwright::Result<Sim<Hopper>> {
        Sim::new(Hopper, World::new(1)).with_players(players.len())
    }

    fn update(&mut self, frame: Frame<Hopper>, host: &mut Host) {
        self.garden.update(frame, host);
    }

    fn after_frame(&mut self, shell: &mut Shell<Hopper>, host: &mut Host) {
        let is_sting = |effect: &Effect| matches!(effect, Effect::Scored { points: ..0, .. });
        if self.kill_cam.is_none() && shell.runner().latest_frame().effects().iter().any(is_sting) {
            let clip = shell.runner_mut().clip(2.0);
            self.kill_cam = shell.notices_mut().check(clip);
        }
        if let Some(clip) = &mut self.kill_cam {
            clip.frame(host.elapsed());
        }
        self.kill_cam.take_if(|clip| clip.is_finished());
    }

    fn draw(&self, frame: Frame<Hopper>, canvas: &mut Canvas) {
        self.garden.draw(frame, canvas);
        if let Some(clip) = &self.kill_cam {
            canvas.inset(SIZE, [220.0, 18.0], 0.3, |canvas| {
                self.cam_garden.draw(clip.latest_frame(), canvas);
                canvas.outline([0.0; 2], SIZE, 4.0, Color::WHITE);
            });
        }
    }
}
