//! Plays the real program in a real window, under an Xvfb of its own, with key events from xdotool. What
//! happened is read from the files that it writes and from screenshots. Every wait is for a condition.
#![cfg(all(feature = "window", target_os = "linux"))]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tanks::internals::{Edition, Effect, Screen, Tanks, View};
use tempfile::{TempDir, tempdir};
use tickwright::Playback;
use tickwright::file::GameFile;
use tickwright_canvas::{Color, Image};

const PATIENCE: Duration = Duration::from_secs(120);
/// Just large enough for the picture at its own size, so that a pixel of one is a pixel of the other.
const SCREEN: &str = "420x340x24";
const REWIND_SIGN: [u32; 2] = [80, 44];
const LAST_MENU_ROW: u32 = 7;

/// A process that ends with the test, whatever becomes of that.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// A home folder, and a display if there is one.
struct Desk {
    home: TempDir,
    display: Option<(String, Process)>,
}

impl Desk {
    fn without_display() -> Self {
        Self { home: tempdir().unwrap(), display: None }
    }

    fn with_display() -> Option<Self> {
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
        Some(Self { display: Some((format!(":{}", number.trim()), server)), ..Self::without_display() })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.home.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_RUNTIME_DIR", self.home.path());
        command.env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
        command.envs(self.display.iter().map(|(name, _)| ("DISPLAY", name)));
        command
    }

    fn tanks(&self, arguments: &str) -> Output {
        self.command(env!("CARGO_BIN_EXE_tanks"), arguments).output().unwrap()
    }

    fn xdotool(&self, arguments: &str) -> String {
        String::from_utf8(self.command("xdotool", arguments).output().unwrap().stdout).unwrap()
    }

    /// Starts the program, and gives its window the keyboard once it has drawn.
    fn launch(&self, arguments: &str) -> Option<Process> {
        let log = File::create(self.path("log")).unwrap();
        let mut command = self.command(env!("CARGO_BIN_EXE_tanks"), arguments);
        let mut game = Process(command.stdout(Stdio::null()).stderr(log).spawn().unwrap());
        let has_drawn = self.wait_for("the first picture", || match game.0.try_wait().unwrap() {
            Some(_) => Some(false),
            None => (self.pixel([2, 2]) != Color::BLACK).then_some(true),
        });
        if !has_drawn {
            assert!(self.log().contains("the bot plays a demo"), "{}", self.log());
            return skip(&self.log());
        }
        self.xdotool("search --name ^Tanks windowfocus --sync");
        Some(game)
    }

    fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    fn screenshot(&self) -> Image {
        Image::from_png(&self.command("import", "-silent -window root png24:-").output().unwrap().stdout)
            .unwrap()
    }

    fn pixel(&self, at: [u32; 2]) -> Color {
        self.screenshot().pixel(at).unwrap()
    }

    #[track_caller]
    fn wait_for<T>(&self, what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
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
    fn wait_for_pixel(&self, what: &str, at: [u32; 2], color: Color) {
        self.wait_for(what, || (self.pixel(at) == color).then_some(()));
    }

    /// Reads the recording as it grows, played to its end, until that satisfies `holds`.
    #[track_caller]
    fn wait_for_replay(&self, what: &str, holds: impl Fn(&mut Playback<Tanks>) -> bool) -> Playback<Tanks> {
        self.wait_for(what, || {
            let file = GameFile::open(self.path("game.replay")).ok()?;
            let mut replay = Playback::new(Tanks::new(Edition::named(file.game())?), file).unwrap();
            replay.seek(u64::MAX);
            holds(&mut replay).then_some(replay)
        })
    }

    /// Presses a key until the pause menu's frame has gone through these rows.
    #[track_caller]
    fn move_in_menu(&self, key: &str, rows: &[u32], accent: Color) {
        for row in rows {
            self.xdotool(&format!("key {key}"));
            self.wait_for_pixel("a row of the menu", [42, 60 + 18 * row], accent);
        }
    }

    #[track_caller]
    fn wait_for_exit(&self, mut game: Process) -> Option<i32> {
        self.wait_for("the program to end", || game.0.try_wait().unwrap()).code()
    }
}

fn skip<T>(why: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "CI needs a window: {why}");
    // The test harness would swallow `eprintln!`.
    writeln!(std::io::stderr(), "skipped: {why}").ok();
    None
}

fn tank_y(replay: &Playback<Tanks>) -> f64 {
    serde_json::to_value(replay.sim().world()).unwrap()["players"][0]["position"]["y"].as_f64().unwrap()
}

fn has_fired(replay: &mut Playback<Tanks>) -> bool {
    (0..=replay.file().end()).any(|position| {
        replay.seek(position);
        replay.sim().effects().iter().any(|effect| matches!(effect, Effect::Fired { by_player: true, .. }))
    })
}

/// The steps that the game went back to.
fn jumps(file: &GameFile) -> Vec<u64> {
    let steps: Vec<u64> = (0..=file.end()).map(|position| file.step_at(position)).collect();
    steps.windows(2).filter(|pair| pair[1] <= pair[0]).map(|pair| pair[1] - 1).collect()
}

fn play_and_watch(edition: Edition) -> Option<()> {
    let (desk, name) = (Desk::with_display()?, edition.name());
    let accent = View::new(&Tanks::new(edition)).palette().accent;
    let game = desk.launch(&format!("--game {name} --seed 1 --record game.replay"))?;

    desk.xdotool("key space");
    let start =
        tank_y(&desk.wait_for_replay("the fight", |replay| replay.sim().world().screen() == Screen::Play));
    desk.xdotool("keydown Up keydown space");
    desk.wait_for_replay("the tank to move and fire", |replay| {
        tank_y(replay) < start - 8.0 && has_fired(replay)
    });
    desk.xdotool("keyup Up keyup space key F5");

    let save = desk
        .wait_for("the save", || GameFile::open(desk.path(&format!("data/tanks/{name}-quick.save"))).ok());
    let saved_at = save.step_at(0);
    desk.wait_for_replay("play after the save", |replay| replay.sim().steps() > saved_at + 5);
    desk.xdotool("key F9");
    desk.wait_for_replay("the load", |replay| jumps(replay.file()) == [saved_at]);

    desk.xdotool("keydown r");
    desk.wait_for_pixel("the rewind sign", REWIND_SIGN, accent);
    desk.xdotool("keyup r");
    desk.wait_for_replay("the rewind", |replay| jumps(replay.file()).len() == 2);

    // Giving the keyboard to the root window takes it from the game.
    desk.xdotool("search --maxdepth 0 --name .* windowfocus");
    desk.wait_for_pixel("the pause on losing focus", [42, 60], accent);
    desk.xdotool("search --name ^Tanks windowfocus --sync");
    desk.xdotool("key Escape");
    desk.wait_for("the menu to close", || (desk.pixel([42, 60]) != accent).then_some(()));

    desk.move_in_menu("Escape", &[0], accent);
    let paused_at = desk.wait_for_replay("the pause", |_| true).sim().steps();
    desk.move_in_menu("Down", &[1, 2, 3], accent);
    desk.xdotool("key Return");
    desk.wait_for_pixel("the replay screen, which is narrower", [2, 2], Color::BLACK);
    desk.move_in_menu("Escape", &[3], accent);
    desk.move_in_menu("Up", &[2, 1, 0, LAST_MENU_ROW], accent);
    desk.xdotool("key Return");
    assert_eq!((desk.wait_for_exit(game), desk.log().contains("warning")), (Some(0), false));

    for file in ["game.replay", "data/tanks/last.replay"] {
        let verified = desk.tanks(&format!("verify --json {file}"));
        let result: serde_json::Value = serde_json::from_slice(&verified.stdout).unwrap();
        assert_eq!((verified.status.code(), result["steps"].as_u64()), (Some(0), Some(paused_at)));
    }

    let watch = desk.launch("watch game.replay")?;
    desk.xdotool("mousemove 160 228 mousedown 1 mousemove 236 100");
    desk.wait_for("the track to follow the mouse and rest", || {
        let pictures = [desk.screenshot(), desk.screenshot(), desk.screenshot()];
        let has_knob = |picture: &Image| (228..238).any(|x| picture.pixel([x, 224]) == Some(Color::WHITE));
        pictures.iter().all(has_knob).then_some(())
    });
    desk.xdotool("mouseup 1 key End");
    desk.wait_for_pixel("the replay's end", [312, 224], Color::WHITE);
    desk.xdotool("key Escape");
    assert_eq!(desk.wait_for_exit(watch), Some(0));
    Some(())
}

#[test]
fn reboot_is_played_saved_rewound_and_watched() {
    play_and_watch(Edition::Reboot);
}

#[test]
fn zero_day_is_played_saved_rewound_and_watched() {
    play_and_watch(Edition::ZeroDay);
}

#[test]
fn each_launch_has_a_new_seed_unless_one_is_given() {
    let Some(desk) = Desk::with_display() else { return };
    let first_world = |arguments: &str| {
        fs::remove_file(desk.path("game.replay")).ok();
        desk.wait_for_pixel("the last window to go", [2, 2], Color::BLACK);
        let _game = desk.launch(&format!("--record game.replay {arguments}"))?;
        let mut replay = desk.wait_for_replay("the recording", |_| true);
        replay.seek(0);
        Some(replay.sim().world().clone())
    };
    let Some(seeded) = first_world("--seed 7 --players 2") else { return };
    assert_eq!(seeded, tanks::internals::World::new(7, 2));
    assert_ne!(first_world(""), first_world(""));
}

#[test]
fn a_recording_that_could_not_be_written_fails_the_command() {
    let Some(desk) = Desk::with_display() else { return };
    let Some(game) = desk.launch("--record /dev/full") else { return };
    let accent = View::new(&Tanks::new(Edition::Reboot)).palette().accent;
    // The title's menu has two rows less than the pause menu, one at each end.
    desk.move_in_menu("Escape", &[1], accent);
    desk.move_in_menu("Up", &[LAST_MENU_ROW - 1], accent);
    desk.xdotool("key Return");
    assert_eq!(desk.wait_for_exit(game), Some(1));
    assert!(
        desk.log().contains("error: the recording is not whole: cannot write /dev/full"),
        "{}",
        desk.log()
    );
}

#[test]
fn the_settings_file_is_written_once_and_never_again() {
    let desk = Desk::without_display();
    let file = desk.path("config/tanks/settings.toml");
    assert!(desk.tanks("run --steps 1 --record game.replay").status.success());
    let error_of = |arguments| {
        let output = desk.tanks(arguments);
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(error_of("watch game.replay").contains("`tanks render` makes a GIF"));
    assert_eq!(fs::read_to_string(&file).unwrap(), tanks::internals::Settings::DEFAULT_FILE);

    let (replay, edited) = (fs::read(desk.path("game.replay")).unwrap(), "# mine\nvolume = 500\n");
    fs::write(&file, edited).unwrap();
    let expected =
        format!("error: {}, line 2: volume is a whole number from 0 to 100, not 500\n", file.display());
    assert_eq!(error_of("--record game.replay"), expected);
    assert!(
        error_of("--settings nowhere.toml").starts_with("error: cannot read the settings in nowhere.toml")
    );
    assert!(error_of("watch").contains("there is no last replay yet"));
    assert_eq!(fs::read_to_string(&file).unwrap(), edited);
    assert_eq!(fs::read(desk.path("game.replay")).unwrap(), replay);
}
