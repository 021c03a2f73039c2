//! A network game in a window. It has no pause, save or rewind, since the other players go on.

use std::fmt;

use anyhow::Context;
use tickwright::{Clock, Frame, Game, Key};
use tickwright_canvas::Canvas;
use tickwright_net::{Session, Status, Transport};
use tickwright_window::shell::Lobby;
use tickwright_window::{App, Host, Storage, Window};

use super::settings::Purpose;
use super::volume::Volume;
use super::{Notices, Settings, Show, scores};
use crate::rules::{Edition, Tanks, World};
use crate::view::View;

const GLIDE_SECONDS: f32 = 0.1;

type Hook<T> = Option<Box<dyn FnMut(&mut Session<Tanks, T>) -> anyhow::Result<()>>>;

/// Runs a [`Session`], from the waiting screen to the notice of why it ended.
pub struct Online<T: Transport> {
    session: Session<Tanks, T>,
    lobby: Lobby,
    show: Show,
    /// What is drawn until there is a match.
    scenery: World,
    has_match: bool,
    notices: Notices,
    settings: Settings,
    storage: Storage,
    volume: Volume,
    on_end: Hook<T>,
    on_again: Hook<T>,
}

impl<T: Transport> Online<T> {
    /// The waiting screen wears the colours of `edition`, and shows the host's `address`.
    pub fn new(
        mut session: Session<Tanks, T>,
        edition: Edition,
        address: String,
        settings: Settings,
        storage: Storage,
    ) -> Self {
        let (game, mut notices) = (Tanks::new(edition), Notices::default());
        session.set_glide(GLIDE_SECONDS);
        Self {
            session,
            lobby: Lobby::new(address, settings.key_name(Purpose::Pause).unwrap_or("PAUSE".into())),
            show: Show::new(&game),
            scenery: game.world_at_stage(1, 0, 2),
            has_match: false,
            volume: Volume::load(&storage, &settings, &mut notices),
            notices,
            settings,
            storage,
            on_again: None,
            on_end: None,
        }
    }

    /// Calls `on_end` while the session has ended and when the window closes, and `on_again` if the player then
    /// asks for more.
    #[must_use]
    pub fn with_hooks(
        self,
        on_end: impl FnMut(&mut Session<Tanks, T>) -> anyhow::Result<()> + 'static,
        on_again: impl FnMut(&mut Session<Tanks, T>) -> anyhow::Result<()> + 'static,
    ) -> Self {
        Self {
            on_end: Some(Box::new(on_end)),
            on_again: Some(Box::new(on_again)),
            lobby: self.lobby.with_again_key("ENTER"),
            ..self
        }
    }

    /// A window to run it in.
    pub fn window(&self) -> Window {
        self.settings.window("Tanks", View::SIZE, self.session.party().count().max(1))
    }

    /// The session.
    pub fn session(&self) -> &Session<Tanks, T> {
        &self.session
    }

    /// The heading and the lines of the banner over the picture, while play is not going on.
    pub fn banner(&self) -> Option<(&'static str, String)> {
        self.lobby.banner(&self.session)
    }

    fn present(&mut self, host: &mut Host) {
        let Self { session, show, storage, notices, .. } = self;
        let (Some(game), Some(frame), Some(confirmed)) =
            (session.game(), session.latest_frame(), session.confirmed())
        else {
            return self.has_match = false;
        };
        let scores = if !std::mem::replace(&mut self.has_match, true) {
            *show = Show::new(game);
            show.view_mut().set_hint(&self.settings.hint(session.party().count().max(1), host.is_touch()));
            Some(scores::load(storage, game.edition(), notices))
        } else if session.player().is_some()
            && frame.effects().iter().any(|effect| game.is_irreversible(effect))
        {
            Some(
                scores::enter(storage, game.edition(), confirmed.world(), notices)
                    .context("the score was not kept"),
            )
        } else {
            None
        };
        if let Some(scores) = scores.and_then(|scores| notices.check(scores)) {
            show.view_mut().set_high_scores(&scores);
        }
        show.present(&frame, host);
    }

    fn end(&mut self) {
        self.on_end.iter_mut().for_each(|on_end| _ = self.notices.check(on_end(&mut self.session)));
    }
}

impl<T: Transport + 'static> App for Online<T> {
    fn update(&mut self, host: &mut Host) {
        host.set_volume(self.volume.share());
        self.session.frame(host.elapsed(), host.controls_mut());
        self.present(host);
        let presses_leave = self.settings.pause_pressed(host.controls());
        if !self.lobby.update(presses_leave, &mut self.session, host, &mut self.notices) {
            host.quit();
        }
        if self.session.status() == Status::Ended {
            self.end();
            if let Some(again) = self.on_again.as_mut().filter(|_| host.controls().pressed(Key::Enter)) {
                self.notices.check(again(&mut self.session));
            }
        }
        self.notices.update(host.elapsed());
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.show.draw(&self.session.latest_frame().unwrap_or(Frame::still(&self.scenery)), canvas);
        self.lobby.draw(&self.session, self.show.theme(), canvas);
        self.notices.draw(self.show.theme(), canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(self.session.clock_mut())
    }

    fn exit(&mut self) {
        self.session.leave();
        self.end();
    }
}

impl<T: Transport> fmt::Debug for Online<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online").field("session", &self.session).finish_non_exhaustive()
    }
}
