//! The whole app: a game, the menu over it, and a replay over both. Only the topmost runs and gets input.

use std::fmt;
use std::io::Write;

use tickwright::{Clock, Timestep};
use tickwright_canvas::Canvas;
use tickwright_window::{App, Host, Storage, Window};

use super::intent::{self, Intent};
use super::menu::{self, Item, Menu};
use super::runs::Runs;
use super::settings::Purpose;
use super::volume::Volume;
use super::{Notices, Replay, Settings, Watch, show, title};
use crate::rules::{Edition, Screen, World};
use crate::sounds::Cue;
use crate::view::View;

const VOLUME_NOTCH: u8 = 10;

/// How an [`Arcade`] starts.
#[non_exhaustive]
pub struct Options {
    /// The game whose title is shown first.
    pub edition: Edition,
    /// From 1 to 4. The title offers 1 and 2, who can share a keyboard.
    pub players: usize,
    /// The first run's seed. Each later run takes the next number.
    pub seed: u64,
    /// A time step in place of each game's own.
    pub timestep: Option<Timestep>,
    /// Keys, volume and pacing.
    pub settings: Settings,
    /// Where scores, saves and the last replay are kept.
    pub storage: Storage,
    /// Whether to open on the unfinished run, paused, if there is one.
    pub resumes: bool,
    /// Gets one replay of everything from the first frame on. That can hold only one of the two games, so
    /// the title no longer offers the other.
    pub record: Option<Box<dyn Write + Send + Sync>>,
}

impl Options {
    /// One player, with the default settings.
    pub fn new(edition: Edition, seed: u64, storage: Storage) -> Self {
        Self {
            edition,
            players: 1,
            seed,
            timestep: None,
            settings: Settings::default(),
            storage,
            resumes: false,
            record: None,
        }
    }
}

/// Both games, with all that is around them. See the [module's example](super).
pub struct Arcade {
    runs: Runs,
    menu: Option<Menu>,
    watch: Option<Watch>,
    notices: Notices,
    settings: Settings,
    volume: Volume,
    storage: Storage,
    timestep: Option<Timestep>,
    /// Waits for the first frame, so that a window that cannot open leaves the file as it was.
    record: Option<Box<dyn Write + Send + Sync>>,
    /// The players and the use of touch that the bindings and the hint were last made for.
    fitted: Option<(usize, bool)>,
}

impl Arcade {
    /// Stands at the title. What cannot be read from storage becomes a notice.
    pub fn new(options: Options) -> Self {
        let Options { edition, players, seed, timestep, settings, storage, resumes, record } = options;
        let mut notices = Notices::default();
        let mut arcade = Self {
            runs: Runs::new(edition, players, seed, timestep, storage.clone(), &mut notices),
            menu: None,
            watch: None,
            volume: Volume::load(&storage, &settings, &mut notices),
            notices,
            settings,
            storage,
            timestep,
            record,
            fitted: None,
        };
        if resumes {
            let resumed = arcade.runs.resume(&mut arcade.notices);
            arcade.notices.check(resumed);
        } else {
            arcade.mention_unfinished_run();
        }
        arcade
    }

    /// A window to run it in.
    pub fn window(&self) -> Window {
        self.settings.window("Tanks", View::SIZE, self.world().player_count())
    }

    /// The run under way, or else the last one, as a whole file. If there is none, a notice says so.
    pub fn replay(&mut self) -> Option<Replay> {
        let replay = self.runs.replay();
        let replay = self.notices_on_top().check(replay)?;
        if replay.is_none() {
            self.notices_on_top().say("NO REPLAY YET: PLAY A GAME FIRST");
        }
        replay
    }

    /// The game being played.
    pub fn edition(&self) -> Edition {
        self.runs.edition()
    }

    /// The world on the screen: the replay's if one is being watched.
    pub fn world(&self) -> &World {
        self.watch.as_ref().and_then(Watch::playback).map_or(self.runs.world(), |replay| replay.sim().world())
    }

    /// Whether the menu is open.
    pub fn is_paused(&self) -> bool {
        self.menu.is_some()
    }

    /// Whether a replay is on the screen.
    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    /// The replay being watched.
    pub fn watch(&self) -> Option<&Watch> {
        self.watch.as_ref()
    }

    /// The messages over the game.
    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    fn update_game(&mut self, host: &mut Host) {
        let (controls, players) = (host.controls(), self.world().player_count());
        if self.settings.is_pressed(Purpose::Pause, controls) {
            return self.open_menu(host);
        }
        if self.world().screen() == Screen::Title {
            match title::update(self.edition(), players, host) {
                Some(title::Choice::Game(edition)) => self.change_game(edition),
                Some(title::Choice::Players(count)) => self.runs.go_to_title(count, &mut self.notices),
                Some(title::Choice::Menu) => return self.open_menu(host),
                Some(title::Choice::Play) if self.runs.ignores_fire() => {}
                // A new run would take the place of the unfinished one, so the menu asks which is meant.
                Some(title::Choice::Play) if self.can_continue() => return self.open_menu(host),
                Some(title::Choice::Play) => self.start(host),
                None => {}
            }
        } else if self.runs.awaits_farewell()
            && (Intent::Confirm.is_pressed(controls) || controls.click().is_some())
        {
            // The rules would do this too, but the run's replay would then end on the title.
            self.runs.go_to_title(players, &mut self.notices);
        }
        let wants_rewind = self.settings.is_held(Purpose::Rewind, controls);
        self.runs.update(wants_rewind, host, &mut self.notices);
    }

    fn update_menu(&mut self, host: &mut Host) {
        let choice = self.menu.as_mut().and_then(|menu| menu.update(host.controls()));
        let unpauses = self.settings.is_pressed(Purpose::Pause, host.controls());
        let level = self.volume.level();
        match choice.or(unpauses.then_some(menu::Choice::Close)) {
            None => {}
            Some(menu::Choice::Close) => self.close_menu(),
            Some(menu::Choice::Quieter) => self.set_volume(level.saturating_sub(VOLUME_NOTCH), host),
            Some(menu::Choice::Louder) => self.set_volume(level + VOLUME_NOTCH, host),
            Some(menu::Choice::Item(item)) => {
                // Fire also chooses, and must not go on to shoot.
                host.controls_mut().consume_all();
                self.choose(item, host);
            }
        }
    }

    fn choose(&mut self, item: Item, host: &mut Host) {
        match item {
            Item::Resume => self.close_menu(),
            Item::Play => {
                self.start(host);
                self.close_menu();
            }
            Item::Continue => {
                let resumed = self.runs.resume(&mut self.notices);
                self.report_load(resumed);
            }
            Item::QuickSave => self.quick_save(),
            Item::QuickLoad => self.ask_to_quick_load(host),
            Item::KeepRun => self.open_menu(host),
            Item::ReplaceRun => self.quick_load(),
            Item::Watch => {
                if let Some(Replay { name, bytes }) = self.replay() {
                    self.open_replay(&name, &bytes);
                }
            }
            Item::Volume if self.volume.level() == 100 => self.set_volume(0, host),
            Item::Volume => self.set_volume(self.volume.level() + VOLUME_NOTCH, host),
            Item::Fullscreen => host.set_fullscreen(!host.is_fullscreen()),
            Item::QuitToTitle => {
                self.runs.go_to_title(self.world().player_count(), &mut self.notices);
                self.close_menu();
            }
            Item::Quit => host.quit(),
        }
    }

    fn start(&mut self, host: &Host) {
        self.runs.start();
        self.notices.say(self.settings.tip(host.is_touch()));
    }

    fn open_menu(&mut self, host: &Host) {
        self.runs.suspend(&mut self.notices);
        self.menu = Some(match self.runs.world().screen() {
            Screen::Title => Menu::at_title(self.can_continue(), &self.settings, host),
            _ => Menu::paused(&self.settings, host),
        });
    }

    fn close_menu(&mut self) {
        self.menu = None;
        // The overlay's keys may have paused the clock itself.
        self.runs.runner.clock_mut().set_paused(false);
    }

    /// Opens the menu over a run that the player has turned away from.
    fn step_aside(&mut self, host: &Host) {
        match self.menu {
            Some(_) => {}
            None if self.runs.is_unfinished() => self.open_menu(host),
            None => self.runs.suspend(&mut self.notices),
        }
    }

    fn open_replay(&mut self, name: &str, bytes: &[u8]) {
        match Watch::open(name, bytes, &self.settings, self.volume) {
            Ok(watch) => self.watch = Some(watch),
            Err(error) => self.notices_on_top().warn(error),
        }
    }

    fn notices_on_top(&mut self) -> &mut Notices {
        self.watch.as_mut().map_or(&mut self.notices, |watch| &mut watch.notices)
    }

    fn change_game(&mut self, edition: Edition) {
        if self.runs.records_all() {
            return self.notices.say("A RECORDING HOLDS ONE GAME: USE --game");
        }
        let (players, seed) = (self.world().player_count(), self.runs.seed());
        self.notices = Notices::default();
        self.runs = Runs::new(edition, players, seed, self.timestep, self.storage.clone(), &mut self.notices);
        self.fitted = None;
        self.mention_unfinished_run();
    }

    fn mention_unfinished_run(&mut self) {
        match self.runs.unfinished_run() {
            Ok(Some(_)) => self.notices.say("CONTINUE YOUR LAST GAME FROM THE MENU"),
            Ok(None) => {}
            Err(refusal) => self.notices.warn(format_args!("{refusal}. The save is kept")),
        }
    }

    fn can_continue(&self) -> bool {
        matches!(self.runs.unfinished_run(), Ok(Some(_)))
    }

    fn quick_save(&mut self) {
        // A stray press must not trade a good save for a lost run.
        if !self.runs.is_unfinished() || self.world().screen() == Screen::Lost {
            self.notices.say("NO GAME TO SAVE");
        } else if self.notices.check(self.runs.quick_save.save(&self.runs.runner)).is_some() {
            self.notices.say("SAVED");
        }
    }

    fn ask_to_quick_load(&mut self, host: &Host) {
        if self.runs.would_quick_load_lose_run() {
            self.runs.suspend(&mut self.notices);
            self.menu = Some(Menu::before_quick_load(&self.settings, host));
        } else {
            self.quick_load();
        }
    }

    fn quick_load(&mut self) {
        let loaded = self.runs.quick_load(&mut self.notices);
        self.report_load(loaded);
    }

    fn report_load(&mut self, was_there: anyhow::Result<bool>) {
        match self.notices.check(was_there) {
            Some(true) => {
                self.notices.say("LOADED");
                self.close_menu();
            }
            Some(false) => self.notices.say("NO SAVE YET"),
            None => {}
        }
    }

    fn set_volume(&mut self, level: u8, host: &mut Host) {
        let stored = self.volume.choose(level, &self.storage, &mut self.notices);
        self.notices.check(stored);
        host.set_volume(self.volume.share());
        show::play(Cue::Shot, host);
    }

    /// Suits the window to the game, which a load, the title or a replay may have changed.
    fn fit(&mut self, host: &mut Host) {
        let (players, is_touch) = (self.world().player_count(), host.is_touch());
        if self.fitted.replace((players, is_touch)) == Some((players, is_touch)) {
            return;
        }
        let bindings = self.settings.bindings(players);
        if *host.controls().bindings() != bindings {
            host.controls_mut().set_bindings(bindings);
        }
        host.set_size(View::SIZE);
        host.set_touch_pad(Some(Settings::touch_pad().small_button("<<", intent::TOUCH_REWIND)));
        host.set_volume(self.volume.share());
        self.runs.show.view_mut().set_hint(&(self.settings.hint(players, is_touch) + title::ROOM));
    }
}

impl App for Arcade {
    fn update(&mut self, host: &mut Host) {
        if let Some(sink) = self.record.take() {
            self.notices.check(self.runs.record_all(sink));
        }
        let is_first = self.fitted.is_none();
        if host.lost_focus() || (is_first || !host.is_visible()) && self.runs.is_unfinished() {
            self.step_aside(host);
        }
        while let Some(file) = host.take_file() {
            self.step_aside(host);
            match file {
                Ok(file) => self.open_replay(&file.name, &file.bytes),
                Err(error) => self.notices_on_top().warn(error),
            }
        }

        self.runs.keep_run(host, &mut self.notices);

        if let Some(watch) = &mut self.watch {
            if watch.frame(host) {
                return;
            }
            self.watch = None;
            self.fitted = None;
            return self.fit(host);
        }

        if self.settings.is_pressed(Purpose::QuickSave, host.controls()) {
            self.quick_save();
        } else if self.settings.is_pressed(Purpose::QuickLoad, host.controls()) {
            self.ask_to_quick_load(host);
        }
        if self.menu.is_some() {
            self.update_menu(host);
        } else {
            self.update_game(host);
        }
        self.notices.update(host.elapsed());
        self.fit(host);
    }

    fn draw(&self, canvas: &mut Canvas) {
        if let Some(watch) = &self.watch {
            return watch.draw(canvas);
        }
        let (world, theme) = (self.world(), self.runs.show.theme());
        self.runs.draw(canvas);
        if world.screen() == Screen::Title {
            title::draw(
                self.edition(),
                world.player_count(),
                self.fitted.is_some_and(|(_, is_touch)| is_touch),
                theme,
                canvas,
            );
        }
        if let Some(menu) = &self.menu {
            menu.draw(self.volume.level(), theme, canvas);
        }
        self.notices.draw(theme, canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        match &mut self.watch {
            Some(watch) => watch.clock(),
            None => Some(self.runs.runner.clock_mut()),
        }
    }

    fn exit(&mut self) {
        self.runs.close(&mut self.notices);
    }
}

#[cfg(feature = "debugger")]
impl tickwright_window::Debuggable for Arcade {
    type Game = crate::rules::Tanks;

    fn runner_mut(&mut self) -> &mut tickwright::Runner<Self::Game> {
        &mut self.runs.runner
    }

    fn playback(&self) -> Option<&tickwright::Playback<Self::Game>> {
        self.watch.as_ref().and_then(Watch::playback)
    }

    fn present(&mut self, frame: tickwright::Frame<'_, Self::Game>, host: &mut Host) {
        self.runs.show.present(&frame, host);
    }

    fn draw_frame(&self, frame: tickwright::Frame<'_, Self::Game>, canvas: &mut Canvas) {
        self.runs.show.draw(&frame, canvas);
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("edition", &self.edition)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Arcade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arcade").field("runs", &self.runs).finish_non_exhaustive()
    }
}
