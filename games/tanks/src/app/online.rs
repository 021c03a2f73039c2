//! A window for network games, which closes when the player leaves.

use std::fmt;

use tickwright::{Control, Frame, Game, Key, Mode, Runner, Sim};
use tickwright_canvas::Canvas;
use tickwright_net::{Netplay, Session, Status, Transport};
use tickwright_window::shell::Menu;
use tickwright_window::{Host, Play, Storage, View, Window};

use super::intent::TOUCH_REWIND;
use super::presentation::Presentation;
use super::{Settings, Shell};
use crate::rules::{Edition, Tanks};

const NAME_LETTERS: usize = 16;
const GLIDE_SECONDS: f32 = 0.1;
/// There is no rewind online.
const TOUCH_AGAIN: u8 = TOUCH_REWIND;

/// What follows a match.
pub trait Sequel<T: Transport> {
    /// Called in each frame after the session has ended, and when the window closes.
    fn end(&mut self, _: &mut Session<Tanks, T>) {}

    /// The player asks for another match, where there is no lobby to go back to.
    fn again(&mut self, session: &mut Session<Tanks, T>) -> anyhow::Result<()>;

    /// Called when a session that had ended is on its way to another match.
    fn begin(&mut self, _: &mut Session<Tanks, T>) -> anyhow::Result<()> {
        Ok(())
    }

    /// The match that a lobby's host starts with so many players.
    fn new_match(&mut self, players: usize) -> tickwright::Result<Sim<Tanks>>;
}

/// The view of a match. It enters the score, and offers another match at the end.
pub struct Online<T: Transport> {
    presentation: Presentation,
    /// At this machine.
    players: usize,
    sequel: Box<dyn Sequel<T>>,
    has_ended: bool,
}

impl<T: Transport + 'static> Online<T>
where
    Session<Tanks, T>: Send + Sync,
{
    /// The app, and a window to run it in. The lobby shows the host's `address` over a stage of this `edition`.
    pub fn open(
        mut session: Session<Tanks, T>,
        sequel: impl Sequel<T> + 'static,
        edition: Edition,
        address: String,
        settings: Settings,
        storage: Storage,
    ) -> (Window, Play<Tanks, Self>) {
        session.set_glide(GLIDE_SECONDS);
        let game = Tanks::new(edition);
        let players = session.party().count().max(1);
        let window = settings.window("Tanks", crate::view::View::SIZE, players);
        let presentation = Presentation::new(&game, settings, storage);
        let scenery = Runner::new(Sim::new(game.clone(), game.world_at_stage(1, 0, 2)));
        let menus = presentation.menus();
        let view = Self { presentation, players, sequel: Box::new(sequel), has_ended: false };
        (window, Play::new(scenery, view).menus(menus).online(session, address))
    }

    fn enter_score(&mut self, shell: &mut Shell) {
        let (runner, notices) = shell.runner_and_notices();
        let Some(session) = runner.session::<T>().filter(|session| session.player().is_some()) else {
            return;
        };
        let is_run_over =
            runner.latest_frame().effects().iter().any(|effect| runner.game().is_irreversible(effect));
        if is_run_over && let Some(confirmed) = session.confirmed() {
            self.presentation.enter_score(runner.game().edition(), confirmed.world(), notices);
        }
    }

    fn offer_sequel(&mut self, shell: &mut Shell, host: &mut Host) {
        let (runner, notices) = shell.runner_and_notices();
        let Some(session) = runner.session_mut::<T>() else { return };
        if session.status() == Status::Ended {
            self.has_ended = true;
            self.sequel.end(session);
            let is_on_server = session.options().is_some_and(|options| options.is_dedicated());
            let has_way_back = (session.has_lobby() || is_on_server) && session.game().is_some();
            if has_way_back || session.has_host_left() {
                return;
            }
            host.set_touch_pad(Some(Settings::touch_pad().small_button("GO", TOUCH_AGAIN)));
            if host.controls().pressed(Key::Enter) || host.controls().pressed(Control::Touch(TOUCH_AGAIN)) {
                notices.check(self.sequel.again(session));
            }
        }
        if session.status() != Status::Ended && std::mem::take(&mut self.has_ended) {
            notices.check(self.sequel.begin(session));
            host.set_touch_pad(Some(Settings::touch_pad()));
        }
        shell.set_again_key(if host.is_touch() { "GO" } else { "ENTER" });
    }
}

impl<T: Transport + 'static> View<Tanks> for Online<T>
where
    Session<Tanks, T>: Send + Sync,
{
    fn before_frame(&mut self, shell: &mut Shell, host: &mut Host) {
        if shell.runner().mode() == Mode::Live {
            host.quit();
        }
    }

    fn update(&mut self, frame: Frame<Tanks>, host: &mut Host) {
        self.presentation.update(&frame, host);
    }

    fn after_frame(&mut self, shell: &mut Shell, host: &mut Host) {
        self.enter_score(shell);
        self.offer_sequel(shell, host);
        self.presentation.follow(self.players, shell, host);
    }

    fn lobby_rows(&mut self, menu: &mut Menu, data: &mut Vec<u8>) {
        let mut name = String::from_utf8_lossy(data).into_owned();
        if menu.text_field("NAME", &mut name, NAME_LETTERS) {
            *data = name.trim().into();
        }
    }

    fn new_match(&mut self, players: &[&[u8]]) -> tickwright::Result<Sim<Tanks>> {
        self.sequel.new_match(players.len())
    }

    fn draw(&self, frame: Frame<Tanks>, canvas: &mut Canvas) {
        self.presentation.draw(&frame, canvas);
    }

    fn exit(&mut self, shell: &mut Shell) {
        // A page that closes may be reloading, and the others then wait for it.
        if let Some(session) = shell.runner_mut().session_mut::<T>().filter(|_| !cfg!(target_arch = "wasm32"))
        {
            session.leave();
            self.sequel.end(session);
        }
    }
}

impl<T: Transport> fmt::Debug for Online<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online").field("players", &self.players).finish_non_exhaustive()
    }
}
