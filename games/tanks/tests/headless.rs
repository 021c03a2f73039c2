//! The `tanks` commands that need no window, run as a user would.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tickwright_canvas::Image;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tanks"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, self.0.path())));
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn error(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]));
        String::from_utf8(output.stderr).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

/// The frame times of a real game with hitches, if the capture is at hand.
fn far_cry() -> Option<String> {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/captures/presentmon1_farcry_stutter.csv");
    let Ok(capture) = fs::read_to_string(&path) else {
        std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped in part: no captures beside the repository\n",
        )
        .unwrap();
        return None;
    };
    let mut rows = capture.lines().filter(|line| !line.starts_with("//")).map(|line| line.split(','));
    let column = rows.next()?.position(|name| name == "MsBetweenPresents").unwrap();
    Some(rows.map(|mut row| format!("{}\n", row.nth(column).unwrap())).collect())
}

#[test]
fn the_fixed_step_gives_one_checksum_at_any_frame_rate() {
    let (folder, capture) = (Folder::new(), far_cry());
    for game in ["reboot", "zero-day"] {
        let run = format!("run --game {game} --step fixed --steps 36000");
        let at_60 = folder.json(&run);
        assert!(at_60["steps"] == 36_000 && at_60["score"].as_u64() > Some(5000), "{at_60}");
        for frames in ["66.666667", "6.944444", "1\n900\n0\n17"].into_iter().chain(capture.as_deref()) {
            folder.write("frames.txt", frames);
            let other = folder.json(&format!("{run} --frames frames.txt"));
            assert_eq!(
                [&other["checksum"], &other["score"], &other["steps"]],
                [&at_60["checksum"], &at_60["score"], &at_60["steps"]]
            );
            assert_ne!(other["frames"], at_60["frames"]);
        }
    }
}

#[test]
fn frames_are_counted_and_seeds_matter() {
    let folder = Folder::new();
    folder.write("30.txt", "33.333334\n");
    let runs = ["", "--seed 1", "--step fixed", "--step fixed --frames 30.txt"]
        .map(|more| folder.json(&format!("run --steps 600 {more}")));
    assert_eq!(runs.each_ref().map(|run| run["frames"].as_u64().unwrap()), [600, 600, 600, 300]);
    assert_ne!(runs[0]["checksum"], runs[1]["checksum"]);
}

#[test]
fn a_bad_list_of_frame_times_is_refused_with_its_line() {
    let folder = Folder::new();
    for (list, cause) in
        [("16\n\nslow\n", "line 3"), ("16\n-1\n", "line 2"), ("", "empty"), ("0\n0\n", "0 ms on average")]
    {
        folder.write("frames.txt", list);
        let error = folder.error("run --steps 10 --frames frames.txt --json --record kept.replay");
        assert!(error.starts_with("error: frames.txt: ") && error.contains(cause), "{error}");
    }
    assert!(!folder.0.path().join("kept.replay").exists());
}

#[test]
fn a_recorded_run_verifies_to_the_same_step_and_checksum() {
    let folder = Folder::new();
    folder.write("frames.txt", "7.1\n16.4\n120\n");
    for options in
        ["--game reboot", "--game zero-day --players 2", "--game zero-day --step capped --players 4"]
    {
        let run = folder.json(&format!("run {options} --steps 3001 --frames frames.txt --record run.replay"));
        let verified = folder.json("verify run.replay");
        assert_eq!([&verified["steps"], &verified["checksum"]], [&run["steps"], &run["checksum"]]);
    }
}

#[test]
fn a_strict_verify_gives_a_run_its_score_and_refuses_another_start() {
    let folder = Folder::new();
    let run = folder.json("run --game zero-day --seed 7 --steps 2000 --record run.replay");
    let judged = folder.json("verify --strict --seed 7 run.replay");
    assert_eq!([&judged["score"], &judged["checksum"]], [&run["score"], &run["checksum"]]);
    for (options, refusal) in [
        ("--strict", "has another start: rng"),
        ("--strict --seed 7 --players 2", "the players differ"),
        ("--strict --seed 7 --step capped", "another time step"),
        ("--strict --seed 7 --most-steps 1999", "more steps than are allowed"),
        ("--strict --seed 7 --game reboot", "is of the game"),
        ("--seed 7", "need --strict"),
    ] {
        let error = folder.error(&format!("verify {options} run.replay"));
        assert!(error.contains(refusal), "{error}");
    }
}

#[test]
fn ten_minutes_take_at_most_a_byte_a_step() {
    let folder = Folder::new();
    for game in ["reboot", "zero-day"] {
        folder.json(&format!("run --game {game} --step fixed --steps 36000 --record run.replay"));
        assert!(folder.read("run.replay").len() <= 36_000);
    }
}

#[test]
fn a_file_that_is_not_whole_fails_to_verify_and_says_why() {
    let folder = Folder::new();
    folder.json("run --step fixed --steps 600 --record run.replay");
    let mut bytes = folder.read("run.replay");
    folder.write("cut.replay", &bytes[..bytes.len() - 9]);
    *bytes.iter_mut().nth_back(8).unwrap() ^= 1;
    folder.write("flipped.replay", bytes);
    folder.write("text.replay", "hello");

    assert!(
        folder
            .error("verify cut.replay")
            .starts_with("error: cut.replay: the file is cut short after step 540")
    );
    assert!(folder.error("verify flipped.replay").contains("is damaged after step 540"));
    assert!(folder.error("verify text.replay").contains("not a tickwright save or replay"));
    assert!(folder.error("verify absent.replay").contains("cannot read absent.replay"));
    let output = folder.run("verify cut.replay --json");
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &json["ok"], &json["steps"]), (Some(1), &false.into(), &540.into()));
}

#[test]
fn altered_inputs_fail_to_verify_though_every_crc_is_right() {
    let folder = Folder::new();
    folder.json("run --step fixed --steps 600 --record run.replay");
    let bytes = folder.read("run.replay");
    let (mut altered, mut covered, mut at) = (bytes[..10].to_vec(), bytes[..10].to_vec(), 10);
    while at < bytes.len() {
        let (low, high) = (usize::from(bytes[at + 1]), usize::from(bytes[at + 2]));
        let length = if low < 128 { 2 + low } else { 3 + low - 128 + high * 128 };
        let mut chunk = bytes[at..at + length].to_vec();
        // The pad that holds Up alone, as a new value of two bytes, becomes Down.
        if let (b'I', Some(value)) = (chunk[0], chunk.windows(3).position(|bytes| bytes == [2, 0x81, 1])) {
            chunk[value + 2] = 2;
        }
        covered.extend(&chunk);
        altered.extend(chunk.into_iter().chain(crc32fast::hash(&covered).to_le_bytes()));
        at += length + 4;
    }
    folder.write("altered.replay", altered);
    let error = folder.error("verify altered.replay");
    assert!(
        error.starts_with("error: altered.replay: the world differs from the recording in steps"),
        "{error}"
    );
}

#[test]
fn a_killed_run_leaves_a_replay_that_plays() {
    let folder = Folder::new();
    let mut run = folder.command("run --step fixed --steps 90000000 --record run.replay").spawn().unwrap();
    while fs::metadata(folder.0.path().join("run.replay")).map_or(0, |file| file.len()) < 4000 {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    let left: Value = serde_json::from_slice(&folder.run("verify run.replay --json").stdout).unwrap();
    assert!(left["error"].as_str().unwrap().contains("cut short"));
    assert_eq!(
        folder.json(&format!("run --step fixed --steps {}", left["steps"]))["checksum"],
        left["checksum"]
    );
}

#[test]
fn a_replay_renders_as_a_png_of_a_moment_or_a_gif_of_a_span() {
    let folder = Folder::new();
    folder.json("run --step fixed --steps 600 --record run.replay");
    for arguments in [
        "-o end.png",
        "-o ten.PNG --from 10",
        "-o five.png --to 5",
        "-o span.gif --from 5 --to 5.5 --scale 1",
    ] {
        assert!(folder.run(&format!("render run.replay {arguments}")).status.success());
    }
    assert_eq!(Image::from_png(&folder.read("end.png")).unwrap().size(), [640, 448]);
    assert!(
        folder.read("end.png") == folder.read("ten.PNG") && folder.read("end.png") != folder.read("five.png")
    );

    let bytes = folder.read("span.gif");
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    assert_eq!(frames.map(|frame| frame.unwrap().delay).sum::<u16>(), 52);

    assert!(folder.error("render run.replay -o out.jpg").contains("must end in .gif or .png"));
    assert!(folder.error("render run.replay -o out.gif --from 11").contains("lasts 10.00s"));
    assert!(folder.error("render run.replay -o out.gif --from 2 --to 1").contains("is after --to"));
}

#[cfg(target_os = "linux")]
#[cfg(unix)]
#[test]
fn a_gif_that_does_not_fit_on_the_disk_leaves_the_former_one() {
    let folder = Folder::new();
    folder.json("run --steps 600 --record run.replay");
    folder.write("best.gif", "the former one");
    // A limit on the size of a file stands in for the full disk.
    let line = r#"trap "" XFSZ; ulimit -f 16; exec "$0" render run.replay -o best.gif"#;
    let output = Command::new("sh")
        .args(["-c", line, env!("CARGO_BIN_EXE_tanks")])
        .current_dir(&folder.0)
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("error: cannot write best.gif: "));
    assert_eq!(folder.read("best.gif"), b"the former one");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn a_run_that_the_first_release_continued_verifies() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/files/continued.replay");
    let Ok(replay) = fs::read(path) else {
        // Written past the test harness's capture, so that it shows.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            b"SKIPPED: there is no ../shared/files/continued.replay\n",
        );
        return;
    };
    let folder = Folder::new();
    folder.write("continued.replay", replay);
    assert_eq!(folder.json("verify continued.replay")["ok"], true);
}

#[test]
fn with_no_display_the_bot_plays_a_demo_into_a_gif() {
    let folder = Folder::new();
    let mut tanks = folder.command("");
    tanks.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output =
        tanks.env("XDG_CONFIG_HOME", folder.0.path()).env("XDG_DATA_HOME", folder.0.path()).output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("no display"));
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("1200 steps, score "));
    assert!(folder.read("tanks-demo.gif").starts_with(b"GIF89a"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    assert!(
        folder.command("run --steps 10").stdout(writer).stderr(Stdio::null()).status().unwrap().success()
    );
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input_under_any_spelling() {
    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    folder.json("run --steps 60 --record a.replay");
    let mut commands = vec![
        ("run --steps 9 --frames in.gif --record", b"16\n".to_vec()),
        ("render in.gif --output", folder.read("a.replay")),
        ("host 127.0.0.1:0 --bot --wait 0 --load in.gif --record", folder.read("a.replay")),
    ];
    if cfg!(feature = "window") {
        commands.extend([
            ("watch in.gif --frame-log", folder.read("a.replay")),
            ("--settings in.gif --frame-log", b"vsync = true".to_vec()),
            ("--settings in.gif --record", b"vsync = true".to_vec()),
            ("--record in.gif --frame-log", folder.read("a.replay")),
            ("join 127.0.0.1:9 --settings in.gif --frame-log", b"vsync = true".to_vec()),
        ]);
    }
    folder.write("in.gif", "");
    fs::create_dir(path("sub")).unwrap();
    fs::hard_link(path("in.gif"), path("hard.gif")).unwrap();
    std::os::unix::fs::symlink("in.gif", path("soft.gif")).unwrap();
    for (command, input) in commands {
        folder.write("in.gif", &input);
        for spelling in
            ["in.gif", "./sub/../in.gif", "hard.gif", "soft.gif", path("in.gif").to_str().unwrap()]
        {
            let error = folder.error(&format!("{command} {spelling}"));
            assert!(
                error.contains("would overwrite") && folder.read("in.gif") == input,
                "{command}: {error}"
            );
        }
    }
}

#[cfg(feature = "window")]
#[test]
fn two_outputs_cannot_be_one_new_file_nor_one_of_the_games_own() {
    let folder = Folder::new();
    let error = folder.error("--record new --frame-log ./new");
    assert_eq!(error, "error: --record new would overwrite --frame-log ./new: choose another name\n");
    assert!(!folder.0.path().join("new").exists());
    if cfg!(target_os = "linux") {
        fs::create_dir(folder.0.path().join("tanks")).unwrap();
        for name in ["last.replay", "reboot-auto.save", "settings.toml"] {
            assert!(folder.error(&format!("--frame-log tanks/{name}")).contains("would overwrite"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_another_game_is_recording_is_left_to_it() {
    let folder = Folder::new();
    folder.write("a.replay", "theirs");
    let theirs = fs::File::open(folder.0.path().join("a.replay")).unwrap();
    theirs.lock().unwrap();
    assert!(folder.error("run --steps 9 --record a.replay").contains("another game is being recorded"));
    assert_eq!(folder.read("a.replay"), b"theirs");
}
