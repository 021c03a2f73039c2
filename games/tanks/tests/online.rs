//! `tanks host` and `tanks join` as real processes, on loopback.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tanks::internals::{Edition, Tanks, World, decide};
use tickwright::file::GameFile;
use tickwright::{Game, Pad, Rate, Sim, Step};
use tickwright_net::{Session, Status, Udp};

/// A running command, which does not outlive its test.
struct Process(Child, BufReader<std::process::ChildStderr>);

impl Process {
    fn start(folder: &Path, arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tanks"));
        command.args(arguments.split_whitespace()).current_dir(folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let errors = BufReader::new(child.stderr.take().unwrap());
        Self(child, errors)
    }

    /// Hosts on a free port, and returns the words to join with.
    fn host(folder: &Path, arguments: &str) -> (Self, String) {
        let mut host = Self::start(folder, &format!("host 127.0.0.1:0 --bot --wait 60 {arguments}"));
        let line = host.line();
        assert!(line.starts_with("hosting "), "{line}");
        let words = host.line().strip_prefix("to join, run: tanks join ").unwrap().to_owned();
        (host, words)
    }

    fn line(&mut self) -> String {
        (&mut self.1).lines().next().unwrap().unwrap()
    }

    /// The exit code, standard output and the rest of standard error.
    fn finish(mut self) -> (Option<i32>, String, String) {
        let errors = std::io::read_to_string(&mut self.1).unwrap();
        let output = std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap();
        (self.0.wait().unwrap().code(), output, errors)
    }

    fn result(self) -> Value {
        let (code, output, errors) = self.finish();
        assert_eq!(code, Some(0), "{errors}");
        serde_json::from_str(&output).unwrap()
    }

    fn failure(self) -> String {
        let (code, output, errors) = self.finish();
        assert_eq!((code, &output[..]), (Some(1), ""), "{errors}");
        errors
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn processes_play_both_games_in_both_modes_and_agree_and_their_replays_verify() {
    let cases = [
        ("reboot", "", 2),
        ("reboot", "--lockstep", 2),
        ("zero-day", "--lockstep --delay 6", 2),
        ("zero-day", "--delay 0", 3),
    ];
    let matches = cases.map(|(game, mode, players)| {
        let (folder, each) = (tempfile::tempdir().unwrap(), "--steps 300 --json --record");
        let (host, address) =
            Process::host(folder.path(), &format!("--game {game} {mode} --players {players} {each} 0"));
        let guests = (1..players)
            .map(|file| Process::start(folder.path(), &format!("join {address} --bot {each} {file}")));
        (guests.chain([host]).collect::<Vec<_>>(), folder, game)
    });
    for (processes, folder, game) in matches {
        let results: Vec<_> = processes.into_iter().map(Process::result).collect();
        for (file, result) in results.iter().enumerate() {
            let verified = Process::start(folder.path(), &format!("verify {file} --json")).result();
            for outcome in [result, &verified] {
                assert_eq!(
                    (outcome["steps"].as_u64(), &outcome["checksum"]),
                    (Some(300), &results[0]["checksum"])
                );
            }
            assert_eq!(GameFile::open(folder.path().join(file.to_string())).unwrap().game(), game);
        }
    }
}

#[test]
fn a_match_over_udp_goes_on_when_its_host_is_killed() {
    let (folder, each) = (tempfile::tempdir().unwrap(), "--steps 300 --json --record");
    let (host, address) = Process::host(folder.path(), "--players 3 --drop-in 3");
    let mut guests =
        ["a", "b"].map(|file| Process::start(folder.path(), &format!("join {address} --bot {each} {file}")));
    for guest in &mut guests {
        while !guest.line().starts_with("playing") {}
    }
    // A replay grows once a second of play is agreed.
    let size = || fs::metadata(folder.path().join("a")).map_or(0, |file| file.len());
    let start = size();
    while size() == start || size() == 0 {
        std::thread::sleep(Duration::from_millis(20));
    }
    drop(host);
    let results = guests.map(Process::result);
    for outcome in [&results[1], &verified(folder.path(), "a"), &verified(folder.path(), "b")] {
        assert_eq!((outcome["steps"].as_u64(), &outcome["checksum"]), (Some(300), &results[0]["checksum"]));
    }
}

#[cfg(unix)]
#[test]
fn a_server_starts_the_next_match_by_itself_and_says_goodbye_on_sigterm() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Process::start(folder.path(), "serve 127.0.0.1:0 --replays kept");
    assert!(server.line().starts_with("hosting reboot on "));
    let address = server.line().strip_prefix("to join, run: tanks join ").unwrap().to_owned();
    let first = Process::start(folder.path(), &format!("join {address} --bot --steps 60 --json")).result();
    while !server.line().starts_with("the match has ended") {}
    assert!(
        first["steps"] == 60 && verified(folder.path(), "kept/match-1.replay")["steps"].as_u64() >= Some(60)
    );

    let guest = Process::start(folder.path(), &format!("join {address} --bot"));
    assert_eq!(server.line(), "a match has begun, and is recorded in kept/match-2.replay");
    assert!(server.line().ends_with("has joined"));
    assert!(Command::new("kill").arg(server.0.id().to_string()).status().unwrap().success());
    let (code, _, log) = server.finish();
    let checksum = verified(folder.path(), "kept/match-2.replay")["checksum"].as_str().unwrap().to_owned();
    assert!(code == Some(0) && log.ends_with(&format!("with checksum {checksum}\n")), "{log}");
    assert!(guest.finish().2.contains("the server has shut down"));
}

fn verified(folder: &Path, file: &str) -> Value {
    Process::start(folder, &format!("verify {file} --json")).result()
}

#[test]
fn of_three_players_one_is_killed_and_comes_back_and_all_agree_with_a_spectator() {
    let (folder, each) = (tempfile::tempdir().unwrap(), "--steps 900 --json --record");
    let options = "--players 3 --drop-in 3 --patience 8 --spectators 1";
    let (host, address) = Process::host(folder.path(), &format!("{options} {each} host"));
    let join = |who: &str| Process::start(folder.path(), &format!("join {address} --bot {each} {who}"));
    let (steady, mut victim) = (join("steady --name Ada"), join("killed --secret hush"));
    let [_, seat] = [victim.line(), victim.line()];
    let has_played = |_| {
        std::thread::sleep(Duration::from_millis(50));
        GameFile::open(folder.path().join("killed")).is_ok_and(|replay| replay.end() >= 120)
    };
    assert!((0..1200).any(has_played));
    drop(victim);

    let (mut back, spectator) = (join("back --secret hush"), join("spectator --spectate"));
    assert_eq!([back.line(), back.line()][1], seat);
    let results = [host, steady, back, spectator].map(Process::result);
    for (file, result) in ["host", "steady", "back", "spectator"].into_iter().zip(&results) {
        assert_eq!((result["steps"].as_u64(), &result["checksum"]), (Some(900), &results[0]["checksum"]));
        assert_eq!(verified(folder.path(), file)["checksum"], results[0]["checksum"]);
    }
    assert!(GameFile::open(folder.path().join("back")).unwrap().step_at(0) >= 120);
}

#[test]
fn a_guest_who_is_killed_and_runs_the_same_line_again_has_its_seat_back() {
    let (folder, each) = (tempfile::tempdir().unwrap(), "--steps 400 --json --record");
    let (host, address) = Process::host(folder.path(), &format!("{each} host"));
    let join = || Process::start(folder.path(), &format!("join {address} --bot {each} guest"));
    let mut victim = join();
    assert!([victim.line(), victim.line()][1].starts_with("playing"));
    drop(victim);
    let results = [join(), host].map(Process::result);
    for (file, result) in ["guest", "host"].into_iter().zip(&results) {
        assert_eq!((result["steps"].as_u64(), &result["checksum"]), (Some(400), &results[0]["checksum"]));
        assert_eq!(verified(folder.path(), file)["checksum"], results[0]["checksum"]);
    }
}

#[test]
fn a_caller_without_the_code_is_told_so() {
    let folder = tempfile::tempdir().unwrap();
    let (_host, words) = Process::host(folder.path(), "");
    let address = words.split_whitespace().next().unwrap();
    for (code, cause) in [("", "asks for a join code"), ("--room AAAA-AAAA", "not the host's join code")] {
        let errors =
            Process::start(folder.path(), &format!("join {address} {code} --bot --record new")).failure();
        assert!(errors.contains(cause) && !folder.path().join("new").exists(), "{errors}");
    }
}

#[test]
fn two_at_one_machine_play_a_rematch_and_each_match_has_its_replay() {
    let (folder, each) = (tempfile::tempdir().unwrap(), "--steps 60 --matches 2 --json");
    let (host, address) = Process::host(folder.path(), &format!("--players 3 {each} --record both"));
    let address = address.replace("127.0.0.1", "localhost");
    let guest = Process::start(folder.path(), &format!("join {address} --bot --here 2 {each}"));
    for (code, output, errors) in [host, guest].map(Process::finish) {
        assert_eq!((code, output.matches(r#""steps""#).count()), (Some(0), 2), "{errors}");
    }
    assert_eq!(["both", "both.2"].map(|file| verified(folder.path(), file)["steps"].as_u64()), [Some(60); 2]);
}

#[test]
fn the_guest_may_start_first_and_the_match_may_begin_from_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut sim = Sim::new(Tanks::new(Edition::Reboot), World::new(3, 2)).with_players(2).unwrap();
    for _ in 0..900 {
        sim.step(&[0, 1].map(|player| decide(player, sim.world())));
    }
    sim.save_to(folder.path().join("old.save")).unwrap();

    let placeholder = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = placeholder.local_addr().unwrap();
    let guest =
        Process::start(folder.path(), &format!("join {address} --room open-sesame --bot --steps 930 --json"));
    placeholder.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    placeholder.recv(&mut [0; 2000]).unwrap();
    drop(placeholder);
    let host = Process::start(
        folder.path(),
        &format!("host {address} --room OpenSesame --bot --steps 930 --json --load old.save"),
    );
    let [guest, host] = [guest, host].map(Process::result);
    assert_eq!((host["steps"].as_u64(), &host["checksum"]), (Some(930), &guest["checksum"]));
    assert!(host["score"].as_u64() >= Some(sim.world().score().max(1).into()));
}

#[test]
fn a_guest_who_asks_for_the_other_game_is_refused_and_its_old_replay_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), "precious").unwrap();
    let (_host, address) = Process::host(folder.path(), "--game zero-day");
    let errors =
        Process::start(folder.path(), &format!("join {address} --bot --game reboot --record old")).failure();
    assert!(errors.ends_with("error: the host plays the game \"zero-day\", not \"reboot\"\n"), "{errors}");
    assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"precious");
}

#[test]
fn a_partner_who_leaves_early_fails_a_run_that_had_a_last_step_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    for (steps, code) in [("--steps 100000", 1), ("", 0)] {
        let (host, address) = Process::host(folder.path(), steps);
        Process::start(folder.path(), &format!("join {address} --bot --steps 10 --json")).result();
        let (exit, _, errors) = host.finish();
        assert!(exit == Some(code) && errors.contains("player 2 left the match"), "{errors}");
    }
}

#[test]
fn what_cannot_be_played_is_refused_with_a_reason() {
    let folder = tempfile::tempdir().unwrap();
    Sim::new(Tanks::new(Edition::Reboot), World::new(0, 1)).save_to(folder.path().join("solo")).unwrap();
    let deaf = UdpSocket::bind("127.0.0.1:0").unwrap();
    let deaf = deaf.local_addr().unwrap();
    for (arguments, reason) in [
        ("host 127.0.0.1:0 --step capped".into(), "the capped variable step cannot be played online"),
        ("host 127.0.0.1:0 --delay 31".into(), "an input delay of 31 steps is out of range: choose 0 to 30"),
        ("host 127.0.0.1:0 --load solo".into(), "solo is a game for one"),
        ("host 127.0.0.1:0 --record no/folder".into(), "cannot write no/folder"),
        ("host 127.0.0.1:0 --wait 0".into(), "players were missing"),
        ("join 127.0.0.1".into(), "\"127.0.0.1\" is not an address such as"),
        (format!("host {deaf}"), "cannot listen on"),
        (format!("join {deaf} --wait 1"), "no host answered for 1s"),
    ] {
        let errors = Process::start(folder.path(), &format!("{arguments} --bot")).failure();
        assert!(errors.contains(reason), "{errors}");
    }
}

/// Passes for Reboot, and never moves.
struct Impostor;

impl Game for Impostor {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, _: &mut World, _: &mut Step<Self>) {}

    fn name(&self) -> &str {
        "reboot"
    }
}

#[test]
fn a_desync_leaves_both_saves_and_the_replay_and_says_how_to_compare_them() {
    let folder = tempfile::tempdir().unwrap();
    let (host, address) = Process::host(folder.path(), "--steps 600 --open");
    let address = address.parse().unwrap();
    let mut guest = Session::join([Impostor], Rate::HZ_60, Udp::toward(address).unwrap(), address);
    let frame = Duration::from_millis(5);
    while guest.status() != Status::Ended {
        assert!(guest.clock().real_time().as_secs() < 60, "{guest:?}");
        std::thread::sleep(frame);
        guest.frame(frame, &mut |_, _: &World| Pad::default());
    }

    let (errors, desync) = (host.failure(), guest.desync().unwrap());
    assert!(desync.difference().is_some() && errors.contains(&format!("error: {desync}\n")), "{errors}");
    assert!(
        errors.ends_with("    tickwright diff desync-1-player1.save desync-1-player2.save\n"),
        "{errors}"
    );
    let [ours, theirs] = [1, 2]
        .map(|player| GameFile::open(folder.path().join(format!("desync-1-player{player}.save"))).unwrap());
    assert_eq!(ours.differences(&theirs, 1).unwrap()[0].step(), Some(1));
    assert_eq!(Process::start(folder.path(), "verify desync-1-player1.replay --json").result()["steps"], 1);
}
