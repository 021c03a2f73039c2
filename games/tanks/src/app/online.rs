//! A window for network games, which closes when the player leaves.

use std::fmt;

use tickwright::{Control, Frame, Game, Key, Mode, Runner, Sim};
use tickwright_canvas::Canvas;
use tickwright_net::{Netplay, Session, Status, Transport};
use tickwright_window::{Host, Play, Storage, View, Window};

use super::intent::TOUCH_REWIND;
use super::presentation::Presentation;
use super::{Settings, Shell};
use crate::rules::{Edition, Tanks};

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

/// The view of a match. It enters the score, and offers another match at the end.
pub struct Online<T: Transport> {
    presentation: Presentation,
    /// At this machine.
    players: usize,
    sequel: Box<dyn Sequel<T>>,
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
        let (game, players) = (Tanks::new(edition), session.party().count().max(1));
        let window = settings.window("Tanks", crate::view::View::SIZE, players);
        let presentation = Presentation::new(&game, settings, storage);
        let scenery = Runner::new(Sim::new(game.clone(), game.world_at_stage(1, 0, 2)));
        let menus = presentation.menus();
        let view = Self { presentation, players, sequel: Box::new(sequel) };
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
        let Some(session) = runner.session_mut::<T>().filter(|session| session.status() == Status::Ended)
        else {
            return;
        };
        self.sequel.end(session);
        let mut pad = Settings::touch_pad();
        if host.controls().pressed(Key::Enter) || host.controls().pressed(Control::Touch(TOUCH_AGAIN)) {
            notices.check(self.sequel.again(session));
        } else {
            pad = pad.small_button("GO", TOUCH_AGAIN);
        }
        host.set_touch_pad(Some(pad));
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

    fn draw(&self, frame: Frame<Tanks>, canvas: &mut Canvas) {
        self.presentation.draw(&frame, canvas);
    }

    fn exit(&mut self, shell: &mut Shell) {
        if let Some(session) = shell.runner_mut().session_mut::<T>() {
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
