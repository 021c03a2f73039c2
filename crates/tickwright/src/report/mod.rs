//! Bug reports, for the window's shell and the Bevy plugin: making one, and trying it before it is trusted.

mod check;
mod privacy;

pub use self::check::ReportCheck;
use self::privacy::scrub;
pub use self::privacy::user_names;
use crate::file::ReportCause;
use crate::timeline::Journal;
use crate::timeline::reporter::Feed;
pub use crate::timeline::reporter::Reporter;
use crate::{Error, Result, Runner, Sim, Storable};

/// The files of the last reports, the newest first.
pub const REPORT_NAMES: [&str; 3] = ["report.replay", "report-2.replay", "report-3.replay"];
/// Where a crash leaves its report, for the next launch to find.
pub const NEW_REPORT: &str = "new-report.replay";

/// Each report leaves out of its message the `names` that it is given, such as the user's.
impl Reporter {
    /// Keeps the recent play of a runner from now on, in its matches too.
    pub fn follow<G: Storable>(&self, runner: &mut Runner<G>) {
        self.follow_sim(&mut runner.sim);
        if let Some(session) = runner.match_mut() {
            session.keep_reports(self);
        }
    }

    /// The same for a simulation.
    pub fn follow_sim<G: Storable>(&self, sim: &mut Sim<G>) {
        sim.journal.get_or_insert_with(|| Journal::new().into()).feed = Some(Feed::new(self));
    }

    /// A report of the panic that is under way. It runs none of the game's code.
    pub fn report_panic(&self, message: &str, names: &[String]) -> Result<Vec<u8>> {
        self.write(None, scrub(message, names))
    }

    /// A report that ends on the present step of the runner's match, or else of its live game.
    pub fn report<G: Storable>(
        &self,
        runner: &mut Runner<G>,
        cause: ReportCause,
        message: &str,
        names: &[String],
    ) -> Result<Vec<u8>> {
        let has_match = runner.match_mut().is_some_and(|session| session.past().is_some());
        let sim = if has_match {
            runner.match_mut().and_then(|session| Some(session.past()?.0))
        } else {
            Some(&mut runner.sim)
        };
        let unfollowed = || Error::invalid("there is nothing to report: this game's play was not kept");
        let Sim { stepper, journal, .. } = sim.ok_or_else(unfollowed)?;
        journal
            .as_mut()
            .and_then(|journal| journal.feed.as_mut())
            .ok_or_else(unfollowed)?
            .end_on(stepper, true);
        self.write(Some(cause), scrub(message, names))
    }
}

/// A panic's message with its place in the source. Of the file's path it has only what follows the last `src`.
pub fn describe_panic(panic: &std::panic::PanicHookInfo<'_>) -> String {
    let message = panic.payload_as_str().unwrap_or("(no message)");
    let Some(place) = panic.location() else { return message.into() };
    let parts: Vec<&str> = place.file().split(['/', '\\']).collect();
    let first = parts.iter().rposition(|part| *part == "src").unwrap_or(parts.len() - 1);
    format!("{message} (at {}:{})", parts[first..].join("/"), place.line())
}
