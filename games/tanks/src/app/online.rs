//! A network game in a window. It has no pause, save or rewind, since the other players go on.

use std::fmt;

use anyhow::Context;
use tickwright::{Clock, Frame, Game};
use tickwright_canvas::Canvas;
use tickwright_net::{Session, Stats, Status, Transport};
use tickwright_window::{App, Host, Storage, Window};

use super::settings::Purpose;
use super::volume::Volume;
use super::{Notices, Settings, Show, scores};
use crate::rules::{Edition, Tanks, World};
use crate::view::View;

const BANNER_COLUMNS: usize = 38;

type OnEnd<T> = Box<dyn FnOnce(&mut Session<Tanks, T>)>;

/// Runs a [`Session`], from the waiting screen to the notice of why it ended.
pub struct Online<T: Transport> {
    session: Session<Tanks, T>,
    address: String,
    show: Show,
    /// What is drawn until there is a match.
    scenery: Option<World>,
    notices: Notices,
    settings: Settings,
    storage: Storage,
    volume: Volume,
    is_leaving: bool,
    on_end: Option<OnEnd<T>>,
}

impl<T: Transport> Online<T> {
    /// The waiting screen wears the colours of `edition`, and shows the host's `address`.
    pub fn new(
        session: Session<Tanks, T>,
        edition: Edition,
        address: String,
        settings: Settings,
        storage: Storage,
    ) -> Self {
        let (game, mut notices) = (Tanks::new(edition), Notices::default());
        Self {
            session,
            address,
            show: Show::new(&game),
            scenery: Some(game.world_at_stage(1, 0, 2)),
            volume: Volume::load(&storage, &settings, &mut notices),
            notices,
            settings,
            storage,
            is_leaving: false,
            on_end: None,
        }
    }

    /// Calls this once, when the session has ended or the window closes.
    #[must_use]
    pub fn on_end(self, on_end: impl FnOnce(&mut Session<Tanks, T>) + 'static) -> Self {
        Self { on_end: Some(Box::new(on_end)), ..self }
    }

    /// A window to run it in.
    pub fn window(&self) -> Window {
        self.settings.window("Tanks", View::SIZE, 1)
    }

    /// The session.
    pub fn session(&self) -> &Session<Tanks, T> {
        &self.session
    }

    /// The heading and the lines of the banner over the picture, while play is not going on.
    pub fn banner(&self) -> Option<(&'static str, String)> {
        let (key, address) = (self.leave_key(), &self.address);
        Some(match (self.session.status(), self.session.error()) {
            (Status::Connecting, _) => ("CONNECTING", format!("TO {address}\n{key} GIVES UP")),
            (Status::Gathering { missing }, _) => {
                let players = if missing == 1 { "PLAYER" } else { "PLAYERS" };
                ("WAITING", format!("FOR {missing} MORE {players} TO JOIN {address}\n{key} GIVES UP"))
            }
            (Status::Waiting { player }, _) => {
                ("WAITING", format!("FOR PLAYER {}, WHO IS NOT ANSWERING", player + 1))
            }
            (Status::Ending | Status::Ended, Some(error)) => {
                let heading = if self.scenery.is_some() { "CANNOT JOIN" } else { "MATCH OVER" };
                (
                    heading,
                    format!(
                        "{}\n{key} CLOSES",
                        textwrap::fill(&error.to_string().to_uppercase(), BANNER_COLUMNS)
                    ),
                )
            }
            (Status::Ending | Status::Ended, None) => ("MATCH OVER", String::new()),
            _ => return None,
        })
    }

    fn leave_key(&self) -> String {
        self.settings.key_name(Purpose::Pause).unwrap_or("PAUSE".into())
    }

    fn press_leave(&mut self) {
        let is_running = matches!(self.session.status(), Status::Playing | Status::Waiting { .. });
        let question = format!("NO PAUSE ONLINE: {} AGAIN LEAVES", self.leave_key());
        if is_running && !self.notices.texts().any(|text| text == question) {
            self.notices.say(question);
        } else {
            self.is_leaving = true;
            self.session.leave();
        }
    }

    fn present(&mut self, host: &mut Host) {
        let Self { session, show, storage, notices, .. } = self;
        let (Some(game), Some(frame), Some(confirmed)) =
            (session.game(), session.latest_frame(), session.confirmed())
        else {
            return;
        };
        let scores = if self.scenery.take().is_some() {
            *show = Show::new(game);
            show.view_mut().set_hint(&self.settings.hint(1, host.is_touch()));
            notices.say(format_args!("YOU ARE PLAYER {}", session.player().unwrap_or(0) + 1));
            Some(scores::load(storage, game.edition(), notices))
        } else if frame.effects().iter().any(|effect| game.is_irreversible(effect)) {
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
        if let Some(on_end) = self.on_end.take() {
            on_end(&mut self.session);
        }
    }
}

fn note_figures(stats: Stats, host: &mut Host) {
    let [sent, received] =
        [stats.sent_per_second, stats.received_per_second].map(|bytes| bytes as f64 / 1000.0);
    let dropped = stats.damaged + stats.oversized + stats.stale + stats.strangers;
    host.note(format_args!("ping {} ms  rollback {} deep", stats.ping.as_millis(), stats.rollback_depth));
    host.note(format_args!("kB/s {sent:.1} up  {received:.1} down"));
    host.note(format_args!("stalls {}  bad packets {dropped}", stats.stalls));
}

impl<T: Transport + 'static> App for Online<T> {
    fn update(&mut self, host: &mut Host) {
        host.set_debug_keys(false);
        host.set_volume(self.volume.share());
        if self.settings.pause_pressed(host.controls()) {
            self.press_leave();
        }
        self.session.frame(host.elapsed(), host.controls_mut());
        self.present(host);
        self.notices.update(host.elapsed());
        if host.shows_overlay() {
            note_figures(self.session.stats(), host);
        }
        if self.session.status() == Status::Ended {
            self.end();
            if self.is_leaving {
                host.quit();
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        if let Some(frame) = self.scenery.as_ref().map(Frame::still).or(self.session.latest_frame()) {
            self.show.draw(&frame, canvas);
        }
        if let Some((heading, detail)) = self.banner() {
            self.show.view().draw_banner(heading, &detail, canvas);
        }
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
