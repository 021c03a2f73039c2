//! A network game in a window. It has no pause, save or rewind, since the other players go on.

use std::fmt;

use anyhow::Context;
use tickwright::{Clock, Control, Frame, Game, Key};
use tickwright_canvas::Canvas;
use tickwright_net::{Session, Status, Transport};
use tickwright_window::shell::Lobby;
use tickwright_window::{App, Host, Storage, Window};

use super::intent::TOUCH_REWIND;
use super::settings::Purpose;
use super::volume::Volume;
use super::{Notices, Settings, Show, scores};
use crate::rules::{Edition, Tanks, World};
use crate::view::View;

const GLIDE_SECONDS: f32 = 0.1;
/// There is no rewind online.
const TOUCH_AGAIN: u8 = TOUCH_REWIND;

/// What follows a match.
pub trait Sequel<T: Transport> {
    /// Called in each frame after the session has ended, and when the window closes.
    fn end(&mut self, _: &mut Session<Tanks, T>) {}

    /// The player asks for another match.
    fn again(&mut self, session: &mut Session<Tanks, T>) -> anyhow::Result<()>;
}

/// Runs a [`Session`], from the waiting screen to the notice of why it ended.
pub struct Online<T: Transport> {
    session: Session<Tanks, T>,
    address: String,
    lobby: Lobby,
    /// Whether the lobby names the touch pad's buttons, and not keys.
    is_touch: Option<bool>,
    show: Show,
    /// What is drawn until there is a match.
    scenery: World,
    has_match: bool,
    notices: Notices,
    settings: Settings,
    storage: Storage,
    volume: Volume,
    sequel: Option<Box<dyn Sequel<T>>>,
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
            lobby: Lobby::new(&address, ""),
            address,
            is_touch: None,
            show: Show::new(&game),
            scenery: game.world_at_stage(1, 0, 2),
            has_match: false,
            volume: Volume::load(&storage, &settings, &mut notices),
            notices,
            settings,
            storage,
            sequel: None,
        }
    }

    /// Offers another match when one has ended.
    #[must_use]
    pub fn with_sequel(self, sequel: impl Sequel<T> + 'static) -> Self {
        Self { sequel: Some(Box::new(sequel)), ..self }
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

    fn name_keys(&mut self, is_touch: bool) {
        if self.is_touch.replace(is_touch) != Some(is_touch) {
            let key = self.settings.key_name(Purpose::Pause).unwrap_or("PAUSE".into());
            let (leave, again) = if is_touch { ("MENU", "GO") } else { (&*key, "ENTER") };
            let lobby = Lobby::new(&self.address, leave);
            self.lobby = if self.sequel.is_some() { lobby.again_key(again) } else { lobby };
        }
    }

    fn offer_sequel(&mut self, host: &mut Host) {
        let Some(sequel) = &mut self.sequel else { return };
        sequel.end(&mut self.session);
        let mut pad = Settings::touch_pad();
        if host.controls().pressed(Key::Enter) || host.controls().pressed(Control::Touch(TOUCH_AGAIN)) {
            self.notices.check(sequel.again(&mut self.session));
        } else {
            pad = pad.small_button("GO", TOUCH_AGAIN);
        }
        host.set_touch_pad(Some(pad));
    }
}

impl<T: Transport + 'static> App for Online<T> {
    fn update(&mut self, host: &mut Host) {
        host.set_volume(self.volume.share());
        self.name_keys(host.is_touch());
        self.session.frame(host.elapsed(), host.controls_mut());
        self.present(host);
        let presses_leave = self.settings.pause_pressed(host.controls());
        if !self.lobby.update(presses_leave, &mut self.session, host, &mut self.notices) {
            host.quit();
        }
        if self.session.status() == Status::Ended {
            self.offer_sequel(host);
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
        if let Some(sequel) = &mut self.sequel {
            sequel.end(&mut self.session);
        }
    }
}

impl<T: Transport> fmt::Debug for Online<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online").field("session", &self.session).finish_non_exhaustive()
    }
}
