//! A player's machine: a home folder, a display, and eyes on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use tanks::internals::{Edition, Tanks};
use tempfile::{TempDir, tempdir};
use tickwright::Playback;
use tickwright::file::GameFile;
use tickwright_canvas::{Color, Image};

use crate::sway::{Process, Sway};

const PATIENCE: Duration = Duration::from_secs(120);
/// Just large enough for the picture at its own size, so that a pixel of one is a pixel of the other.
const SCREEN: &str = "420x340x24";
/// Sway gives a window the whole display.
const SWAY_MODE: &str = "320x224@60Hz";

pub(crate) struct Desk {
    home: TempDir,
    variables: Vec<(&'static str, String)>,
    _xvfb: Option<Process>,
    /// With a keyboard that stays, since a window loses focus when the last one goes.
    sway: Option<(Sway, Process)>,
}

impl Desk {
    pub(crate) fn without_display() -> Self {
        Self { home: tempdir().unwrap(), variables: Vec::new(), _xvfb: None, sway: None }
    }

    pub(crate) fn with_display() -> Option<Self> {
        for tool in ["Xvfb", "xdotool", "import"] {
            if Command::new(tool).arg("-version").output().is_err() {
                return skip(&format!("{tool} is not installed"));
            }
        }
        let options = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", SCREEN];
        let server = Command::new("Xvfb").args(options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let (mut server, mut number) = (Process(server.unwrap()), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        if number.is_empty() {
            return skip("Xvfb did not start");
        }
        let desk = Self { _xvfb: Some(server), ..Self::without_display() };
        Some(desk.with_variable("DISPLAY", &format!(":{}", number.trim())))
    }

    pub(crate) fn with_sway() -> Option<Self> {
        let desk = Self::without_display();
        let start = || {
            Command::new("grim").arg("-h").output()?;
            let (sway, mut keyboard) = (Sway::start(desk.home.path(), SWAY_MODE)?, Command::new("wtype"));
            sway.connect(keyboard.args(["-s", "3600000"]));
            std::io::Result::Ok((sway, Process(keyboard.spawn()?)))
        };
        match start() {
            Ok(sway) => Some(Self { sway: Some(sway), ..desk }),
            Err(error) => skip(&format!("sway, wtype or grim does not run: {error}")),
        }
    }

    pub(crate) fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.to_owned()));
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub(crate) fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.home.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_RUNTIME_DIR", self.home.path());
        command.env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
        command.envs(self.variables.iter().cloned());
        for (sway, _) in self.sway.iter() {
            sway.connect(&mut command);
        }
        command
    }

    pub(crate) fn tanks(&self, arguments: &str) -> Output {
        self.command(env!("CARGO_BIN_EXE_tanks"), arguments).output().unwrap()
    }

    pub(crate) fn run(&self, program: &str, arguments: &str) -> Vec<u8> {
        self.command(program, arguments).output().unwrap().stdout
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        self.run("xdotool", arguments);
    }

    /// Starts the program, and gives its window the keyboard once it has drawn.
    pub(crate) fn launch(&self, arguments: &str) -> Option<Process> {
        let log = File::create(self.path("log")).unwrap();
        let mut command = self.command(env!("CARGO_BIN_EXE_tanks"), arguments);
        let backdrop = self.pixel([2, 2]);
        let mut game = Process(command.stdout(Stdio::null()).stderr(log).spawn().unwrap());
        let has_drawn = self.wait_for("the first picture", || match game.0.try_wait().unwrap() {
            Some(_) => Some(false),
            None => (![backdrop, Color::BLACK].contains(&self.pixel([2, 2]))).then_some(true),
        });
        if !has_drawn {
            assert!(self.log().contains("the bot plays a demo"), "{}", self.log());
            return skip(&self.log());
        }
        if self.sway.is_none() {
            self.xdotool("search --name ^Tanks windowfocus --sync");
        }
        Some(game)
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    pub(crate) fn screenshot(&self) -> Image {
        let (program, arguments) =
            if self.sway.is_some() { ("grim", "-") } else { ("import", "-silent -window root png24:-") };
        Image::from_png(&self.run(program, arguments)).unwrap()
    }

    pub(crate) fn pixel(&self, at: [u32; 2]) -> Color {
        self.screenshot().pixel(at).unwrap()
    }

    #[track_caller]
    pub(crate) fn wait_for<T>(&self, what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = poll() {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}\n{}", self.log());
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    #[track_caller]
    pub(crate) fn wait_for_pixel(&self, what: &str, at: [u32; 2], color: Color) {
        self.wait_for(what, || (self.pixel(at) == color).then_some(()));
    }

    /// Reads the recording as it grows, played to its end, until that satisfies `holds`.
    #[track_caller]
    pub(crate) fn wait_for_replay(
        &self,
        what: &str,
        holds: impl Fn(&mut Playback<Tanks>) -> bool,
    ) -> Playback<Tanks> {
        self.wait_for(what, || {
            let file = GameFile::open(self.path("game.replay")).ok()?;
            let mut replay = Playback::new(Tanks::new(Edition::named(file.game())?), file).unwrap();
            replay.seek(u64::MAX);
            holds(&mut replay).then_some(replay)
        })
    }

    /// Presses a key until the selection has gone through these rows of a menu that has `count` of them.
    #[track_caller]
    pub(crate) fn move_in_menu(&self, key: &str, rows: &[u32], count: u32, accent: Color) {
        for row in rows {
            self.xdotool(&format!("key {key}"));
            self.wait_for_pixel("a row of the menu", row_edge(*row, count), accent);
        }
    }

    #[track_caller]
    pub(crate) fn wait_for_exit(&self, mut game: Process) -> Option<i32> {
        self.wait_for("the program to end", || game.0.try_wait().unwrap()).code()
    }
}

/// A pixel of the frame round a row that is selected.
pub(crate) fn row_edge(row: u32, count: u32) -> [u32; 2] {
    [32, (192 - 15 * count) / 2 + 35 + 15 * row]
}

fn skip<T>(why: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "CI needs a window: {why}");
    // The test harness would swallow `eprintln!`.
    writeln!(std::io::stderr(), "skipped: {why}").ok();
    None
}
