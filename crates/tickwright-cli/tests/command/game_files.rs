//! `inspect` and `diff`, on the files of a game that the command has never heard of.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tickwright::file::MemoryFile;
use tickwright::{Checksum, Game, Sim, Step};

use crate::{Folder, run_on};

struct Snails;

#[derive(Clone, Serialize, Deserialize)]
struct Race {
    leader: String,
    places: Vec<f32>,
}

impl Game for Snails {
    type World = Race;
    type Input = u8;
    type Effect = ();

    fn update(&self, race: &mut Race, step: &mut Step<Self>) {
        race.places[0] += f32::from(*step.input(0));
    }

    fn name(&self) -> &str {
        "snails\x1b[2J"
    }
}

fn race(places: &[f32]) -> Sim<Snails> {
    Sim::new(Snails, Race { leader: "Turbo".into(), places: places.to_vec() })
}

/// Three seconds, with one push.
fn replay(push_at: u64) -> (Vec<u8>, Checksum) {
    let (mut sim, file) = (race(&[0.0]), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    for number in 1..=180 {
        sim.step(&[u8::from(number == push_at)]);
    }
    sim.stop_recording().unwrap();
    (file.bytes(), Checksum::of(sim.world()).unwrap())
}

#[test]
fn inspect_shows_a_saves_world() {
    let save = race(&[0.1, 41.5]).save().unwrap();
    let run = run_on(&save, "inspect in");
    for line in ["Kind save", r"Game snails\u{1b}[2J", "leader: \"Turbo\"", "places: [0.1, 41.5]"] {
        assert!(run.has_line(line), "{line}\n{}", run.out);
    }
    assert_eq!(
        run_on(&save, "inspect in --json").json()["world"],
        json!({"leader": "Turbo", "places": [0.1, 41.5]})
    );
}

#[test]
fn a_long_list_is_shortened_for_people_only() {
    let save = race(&[1.0; 1000]).save().unwrap();
    assert!(run_on(&save, "inspect in").out.ends_with("1.0, …] (1000 items)\n"));
    assert_eq!(run_on(&save, "inspect in --json").json()["world"]["places"][999], 1.0);
}

#[test]
fn inspect_tells_a_replays_length_and_last_checksum() {
    let (bytes, checksum) = replay(1);
    let run = run_on(bytes, "inspect in --json");
    let found = ["kind", "steps", "duration_ms", "checksum", "fault"].map(|key| run.json()[key].take());
    assert_eq!((run.status, json!(found)), (0, json!(["replay", 180, 3000.0, checksum.to_string(), null])));
    let timestep = ["timestep", "rate_hz", "cap_ms"].map(|key| run.json()[key].take());
    assert_eq!(json!(timestep), json!(["fixed", 60.0, null]));
}

#[test]
fn a_cut_replay_is_shown_as_far_as_it_goes_and_fails() {
    let (bytes, _) = replay(1);
    let folder = Folder::with(&[("whole", &bytes[..]), ("cut", &bytes[..bytes.len() - 1])]);
    let run = folder.run("inspect cut --json");
    assert_eq!((run.status, &run.json()["steps"]), (1, &json!(180)));
    assert!(run.err.contains("cut short"), "{run:?}");
    let run = folder.run("diff whole cut");
    assert_eq!((run.status, &*run.out), (1, "No differences in what can be read.\n"));
}

#[test]
fn diff_names_the_field() {
    let saves = [("a", &[0.0, 41.5][..]), ("b", &[0.0, 41.500_004]), ("c", &[1.0, 2.0])];
    let folder = Folder::with(&saves.map(|(name, places)| (name, race(places).save().unwrap())));
    let run = folder.run("diff a a");
    assert_eq!((run.status, &*run.out), (0, "No differences.\n"));
    let run = folder.run("diff a b");
    assert!(run.status == 1 && run.has_line("step 0: places[1]: 41.5 != 41.500004"), "{run:?}");
    assert!(folder.run("diff a c --max-fields 1").out.ends_with("--max-fields lists more.\n"));
}

#[test]
fn diff_names_the_step_at_which_two_replays_part() {
    let run = Folder::with(&[("a", replay(100).0), ("b", replay(101).0)]).run("diff a b");
    assert!(run.status == 1 && run.has_line("step 100, input of player 1: 1 != 0"), "{run:?}");
}

#[test]
fn another_kind_of_file_is_refused() {
    for (line, status) in [("inspect in", 1), ("inspect missing --json", 1), ("diff in in", 2)] {
        let run = run_on("16\n17\n", line);
        assert!(run.status == status && run.out.is_empty() && run.err.starts_with("error: "), "{run:?}");
    }
}

#[test]
fn wide_integers_and_marked_options_are_shown_as_they_are() {
    struct Vault;
    #[derive(Clone, Serialize, Deserialize)]
    struct Hoard {
        gold: u128,
        debt: i128,
        key: Option<Option<u8>>,
    }
    impl Game for Vault {
        type World = Hoard;
        type Input = ();
        type Effect = ();
        fn update(&self, _: &mut Hoard, _: &mut Step<Self>) {}
    }
    let save = |gold, key| Sim::new(Vault, Hoard { gold, debt: i128::MIN, key }).save().unwrap();
    let folder = Folder::with(&[("a", save(u128::MAX, Some(None))), ("b", save(u128::MAX - 1, None))]);
    let (gold, debt) = (u128::MAX, i128::MIN);
    for (command, shown) in [
        ("inspect a", format!("  debt: {debt}\n  gold: {gold}\n  key: {{Some: null}}\n")),
        ("inspect a --json", format!(r#"{{"gold":{gold},"debt":{debt},"key":{{"Some":null}}}}"#)),
        ("diff a b", format!("gold: {gold} != {}\nstep 0: key: Some(None) != None\n", gold - 1)),
    ] {
        let run = folder.run(command);
        assert!(run.out.contains(&shown), "{}", run.out);
    }
}
