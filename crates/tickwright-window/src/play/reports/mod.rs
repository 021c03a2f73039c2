//! A [`Play`](crate::Play)'s bug reports: it keeps them, tries them, and offers them to the player. Nothing is sent anywhere.

mod panics;

use std::time::Duration;

use tickwright::file::{GameFile, ReportCause};
use tickwright::internals::{NEW_REPORT, REPORT_NAMES, ReportCheck, Reporter, is_bound, user_names};
use tickwright::{Game, Key, Mode, Runner, Storable};

use crate::platform::now;
use crate::shell::phrase::Phrase;
use crate::shell::{Menu, Notices};
use crate::storage::plain_name;
use crate::{Error, Host, Storage};

const KEY: Key = Key::F4;
/// Of each frame, for trying a report: while it is on offer, and while the game is played.
const WORK_IN_MENU: Duration = Duration::from_millis(12);
const WORK_IN_PLAY: Duration = Duration::from_millis(2);

pub(super) struct Reports<G: Game> {
    reporter: Reporter,
    pub(super) storage: Option<Storage>,
    has_started: bool,
    pub(super) is_asked_for: bool,
    /// The newest report, until it has been tried.
    check: Option<Box<ReportCheck<G>>>,
    offer: Option<Offer>,
    // A `Play` has no serde bounds, so these carry the functions that need them.
    update: fn(&mut Self, &mut Runner<G>, &mut Host, &mut Notices),
    make: Make<G>,
}

type Make<G> = fn(&mut Reports<G>, ReportCause, &str, &mut Runner<G>) -> Result<(), Error>;

struct Offer {
    heading: &'static str,
    menu: Menu,
    /// It waits for a match or a replay to be left.
    is_open: bool,
}

impl<G: Game> Reports<G> {
    pub(super) fn menu(&self) -> Option<&Menu> {
        self.offer.as_ref().filter(|offer| offer.is_open).map(|offer| &offer.menu)
    }

    /// With no storage of its own, it takes the `spare` one, or else the user's data under the window's title.
    pub(super) fn update(
        &mut self,
        runner: &mut Runner<G>,
        spare: Option<&Storage>,
        host: &mut Host,
        notices: &mut Notices,
    ) {
        if self.storage.is_none() && !self.has_started {
            let by_title = || Storage::data(&plain_name(&host.title)).ok().filter(|_| !host.is_headless);
            self.storage = spare.cloned().or_else(by_title);
        }
        (self.update)(self, runner, host, notices);
    }

    /// The key stays the game's if that has an action on it, or has consumed it. With Alt it closes the window.
    pub(super) fn read_key(&mut self, host: &Host) {
        let controls = host.controls();
        self.is_asked_for |= controls.pressed(KEY)
            && !controls.held(Key::AltLeft)
            && !controls.held(Key::AltRight)
            && !is_bound(controls.bindings(), KEY.into());
    }

    pub(super) fn make(
        &mut self,
        cause: ReportCause,
        message: &str,
        runner: &mut Runner<G>,
        notices: &mut Notices,
    ) {
        if notices.check((self.make)(self, cause, message, runner)).is_some() && runner.mode() != Mode::Live {
            notices.say("A BUG REPORT IS KEPT");
        }
    }

    fn arm(&self) {
        panics::report_on_abort(self.storage.clone().map(|storage| (self.reporter.clone(), storage)));
    }

    fn run_offer(&mut self, mode: Mode, host: &mut Host, notices: &mut Notices) {
        let (Some(offer), Some(storage)) = (&mut self.offer, &self.storage) else { return };
        offer.is_open = mode == Mode::Live;
        if !offer.is_open {
            return;
        }
        let menu = &mut offer.menu;
        menu.begin(offer.heading, host);
        menu.text("A REPORT CAN HELP THE GAME'S AUTHOR.");
        menu.text("NOTHING HAS BEEN SENT.");
        #[cfg(target_arch = "wasm32")]
        if menu.button("DOWNLOAD THE REPORT")
            && let Some(Some(report)) = notices.check(storage.read(REPORT_NAMES[0]))
        {
            crate::download(&format!("{}-{}", plain_name(&host.title), REPORT_NAMES[0]), &report);
        }
        if !cfg!(target_arch = "wasm32") && menu.button("COPY THE REPORT'S PATH") {
            let path = storage.path(REPORT_NAMES[0]);
            host.copy(path.display());
            notices.say_phrase(Phrase::verbatim(path.display()));
        }
        if menu.button("CLOSE") || menu.goes_back() {
            self.offer = None;
        }
        host.controls_mut().consume_all();
    }
}

impl<G: Storable> Reports<G> {
    pub(super) fn new(runner: &mut Runner<G>) -> Self {
        let reporter = Reporter::default();
        reporter.follow(runner);
        Self {
            reporter,
            storage: None,
            has_started: false,
            is_asked_for: false,
            check: None,
            offer: None,
            update: Self::run_frame,
            make: Self::report_now,
        }
    }

    fn run_frame(&mut self, runner: &mut Runner<G>, host: &mut Host, notices: &mut Notices) {
        if !std::mem::replace(&mut self.has_started, true) {
            self.storage = self.storage.as_ref().map(Storage::unless_live_editing);
            panics::listen();
            self.arm();
            notices.check(self.take_up_crash(runner.sim().game()));
        }
        if std::mem::take(&mut self.is_asked_for) {
            self.make(ReportCause::Player, "", runner, notices);
        }
        notices.check(self.work(runner.game(), host));
        self.run_offer(runner.mode(), host, notices);
    }

    /// The report is moved before it is tried, so one that crashes the game again does so only once.
    fn take_up_crash(&mut self, game: &G) -> Result<(), Error> {
        let Some(storage) = self.storage.clone() else { return Ok(()) };
        // The autosave says so if the storage cannot be read.
        let Ok(Some(report)) = storage.read(NEW_REPORT) else { return Ok(()) };
        storage.remove(NEW_REPORT)?;
        self.keep(&report, game).inspect_err(|_| _ = storage.write(NEW_REPORT, &report))
    }

    fn report_now(&mut self, cause: ReportCause, message: &str, runner: &mut Runner<G>) -> Result<(), Error> {
        let report = self.reporter.report(runner, cause, message, &user_names())?;
        self.keep(&report, runner.game())
    }

    fn keep(&mut self, report: &[u8], game: &G) -> Result<(), Error> {
        let storage = self
            .storage
            .as_ref()
            .ok_or_else(|| Error::file("keep", "a report", "the game has no storage"))?;
        storage.push_front(&REPORT_NAMES.map(String::from), report, |_| false)?;
        // A report of another version, as after a patch, stays untried.
        self.check = ReportCheck::new(game, report, cfg!(panic = "unwind")).ok().map(Box::new);
        let heading = match GameFile::from_bytes(report)?.report().map(|report| report.cause) {
            Some(ReportCause::Player) => "BUG REPORT",
            Some(ReportCause::Desync) => "THE MATCH WENT WRONG",
            _ => "THE GAME CRASHED",
        };
        self.offer = Some(Offer { heading, menu: Menu::default(), is_open: false });
        Ok(())
    }

    fn work(&mut self, game: &G, host: &Host) -> Result<(), Error> {
        let deadline = now() + if self.menu().is_some() { WORK_IN_MENU } else { WORK_IN_PLAY };
        let Some(mut check) = self.check.take_if(|check| check.is_for(game)) else { return Ok(()) };
        panics::report_on_abort(None);
        let mut checked = check.work(game);
        while checked.is_none() && (host.is_headless || now() < deadline) {
            checked = check.work(game);
        }
        self.arm();
        match (checked, &self.storage) {
            (Some(report), Some(storage)) => storage.write(REPORT_NAMES[0], &report?),
            _ => {
                self.check = Some(check);
                Ok(())
            }
        }
    }
}

impl<G: Game> Drop for Reports<G> {
    fn drop(&mut self) {
        if let Some(storage) = self.storage.as_ref().filter(|_| std::thread::panicking()) {
            panics::keep(&self.reporter, storage);
        }
    }
}
