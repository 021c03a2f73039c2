//! A session as the online mode of a [`Runner`].

use std::any::Any;
use std::time::Duration;

use tickwright::file::ReplayOutput;
use tickwright::internals::Reporter;
use tickwright::{
    Clock, Error, ErrorKind, Frame, InputSource, Mode, Online, Problem, Rate, Result, Runner, Sim, Storable,
};

use super::{Phase, Session};
use crate::{Options, Status, Transport};

/// Puts a [`Runner`] online. Its frames are then those of the match, until it [resumes](Runner::resume) its own game.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Game, Runner, Sim, Step};
/// use tickwright_net::{Conditions, Netplay, Options, SimulatedLink};
///
/// #[derive(Clone)]
/// struct TugOfWar;
/// impl Game for TugOfWar {
///     type World = i32;
///     type Input = i32;
///     type Effect = ();
///     fn update(&self, rope: &mut i32, step: &mut Step<Self>) {
///         *rope += step.input(0) - step.input(1);
///     }
/// }
///
/// let link = SimulatedLink::new(7, Conditions::perfect().with_delay(0.05));
/// let (here, there) = (link.add_end(), link.add_end());
/// let [mut host, mut guest] = [0, 0].map(|rope| Runner::new(Sim::new(TugOfWar, rope)));
/// guest.join(there, here.address())?.set_last_step(102);
/// host.host(2, Options::rollback(), here)?.set_last_step(102);
///
/// while !(host.is_finished() && guest.is_finished()) {
///     let elapsed = Duration::from_millis(16);
///     link.advance(elapsed);
///     host.frame(elapsed, &mut |_, _: &i32| 3);
///     guest.frame(elapsed, &mut |_, _: &i32| 2);
/// }
/// assert_eq!(*guest.latest_frame().current(), 100);
/// guest.resume();
/// assert_eq!(*guest.latest_frame().current(), 0);
/// # Ok::<(), tickwright::Error>(())
/// ```
///
/// For a [`Party`](crate::Party), or a guest who can play several games, make the [`Session`] yourself and give it to
/// [`Runner::play_online`].
pub trait Netplay<G: Storable> {
    /// Offers a match for 2 to 16 players, which starts where the live game stands. See [`Session::host`].
    fn host<T: Transport>(
        &mut self,
        players: usize,
        options: Options,
        transport: T,
    ) -> Result<&mut Session<G, T>>
    where
        G: Clone,
        Session<G, T>: Online<G> + 'static;

    /// Opens a lobby for the live game's rules and rate. See [`Session::gather`].
    fn gather<T: Transport>(
        &mut self,
        seats: usize,
        options: Options,
        transport: T,
    ) -> Result<&mut Session<G, T>>
    where
        Session<G, T>: Online<G> + 'static;

    /// Joins a match of the live game's rules and rate. See [`Session::join`].
    fn join<T: Transport>(&mut self, transport: T, host: T::Address) -> Result<&mut Session<G, T>>
    where
        G: Clone,
        Session<G, T>: Online<G> + 'static;

    /// The match, if there is one on this type of transport.
    fn session<T: Transport>(&self) -> Option<&Session<G, T>>
    where
        Session<G, T>: Online<G> + 'static;

    /// The same, to leave it or offer a rematch.
    fn session_mut<T: Transport>(&mut self) -> Option<&mut Session<G, T>>
    where
        Session<G, T>: Online<G> + 'static;
}

impl<G: Storable + 'static> Netplay<G> for Runner<G> {
    fn host<T: Transport>(
        &mut self,
        players: usize,
        options: Options,
        transport: T,
    ) -> Result<&mut Session<G, T>>
    where
        G: Clone,
        Session<G, T>: Online<G> + 'static,
    {
        let session = Session::host(self.fork().with_players(players)?, options, transport)?;
        Ok(self.play_online(session))
    }

    fn gather<T: Transport>(
        &mut self,
        seats: usize,
        options: Options,
        transport: T,
    ) -> Result<&mut Session<G, T>>
    where
        Session<G, T>: Online<G> + 'static,
    {
        let session = Session::gather(self.sim().game(), live_rate(self)?, seats, options, transport)?;
        Ok(self.play_online(session))
    }

    fn join<T: Transport>(&mut self, transport: T, host: T::Address) -> Result<&mut Session<G, T>>
    where
        G: Clone,
        Session<G, T>: Online<G> + 'static,
    {
        let session = Session::join([self.sim().game().clone()], live_rate(self)?, transport, host);
        Ok(self.play_online(session))
    }

    fn session<T: Transport>(&self) -> Option<&Session<G, T>>
    where
        Session<G, T>: Online<G> + 'static,
    {
        self.online()
    }

    fn session_mut<T: Transport>(&mut self) -> Option<&mut Session<G, T>>
    where
        Session<G, T>: Online<G> + 'static,
    {
        self.online_mut()
    }
}

fn live_rate<G: Storable>(runner: &Runner<G>) -> Result<Rate> {
    // A change of the clock's time step reaches the simulation only with the next frame.
    let timestep =
        if runner.mode() == Mode::Live { runner.clock().timestep() } else { runner.sim().timestep() };
    let message = "the variable step cannot be played online: use Sim::with_timestep(Timestep::fixed(rate))";
    timestep.rate().ok_or_else(|| Error::new(ErrorKind::Invalid, message))
}

impl<G: Storable + 'static, T: Transport + 'static> Online<G> for Session<G, T>
where
    Self: Send + Sync,
{
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn advance(&mut self, elapsed: Duration, input: &mut dyn InputSource<G>) {
        self.frame(elapsed, input);
    }

    fn set_run_ahead(&mut self, is_on: bool) {
        self.set_run_ahead(is_on);
    }

    fn on_show(&self) -> Option<(&G, u64, Frame<'_, G>)> {
        Some((self.game()?, self.steps(), self.latest_frame()?))
    }

    fn has_ended(&self) -> bool {
        self.status() == Status::Ended
    }

    fn leave(&mut self) {
        self.leave();
    }

    fn clock(&self) -> &Clock {
        &self.clock
    }

    fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    fn record_into(&mut self, output: ReplayOutput) -> Result<()> {
        if self.next_output.is_some() || self.game_on().is_some_and(|game| game.is_recording()) {
            let message =
                "the match is not in the runner's recording, because the session has one of its own";
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        self.runners_output = Some(output);
        self.record_match();
        Ok(())
    }

    fn flush_recording(&mut self) -> Result<()> {
        self.flush_recording()
    }

    fn stop_recording(&mut self) -> Result<()> {
        self.stop_recording()
    }

    fn keep_history(&mut self, budget: usize) -> Result<()> {
        self.keep_history(budget)
    }

    fn keep_reports(&mut self, reporter: &Reporter) {
        if let Some((sim, _)) = self.past() {
            reporter.follow_sim(sim);
        }
        self.reporter = Some(reporter.clone());
    }

    fn past(&mut self) -> Option<(&mut Sim<G>, u64)> {
        match &mut self.phase {
            Phase::Playing(game) => Some(game.past()),
            _ => None,
        }
    }

    fn poll(&mut self) -> Option<Problem> {
        if let Phase::Playing(game) = &mut self.phase {
            self.problems.extend(game.poll());
        }
        if !self.problems.is_empty() {
            return Some(self.problems.remove(0));
        }
        if let Some(warning) = self.take_warning() {
            return Some(Problem::Connection(warning));
        }
        self.ending.as_mut()?.new_error().map(Problem::Match)
    }
}
