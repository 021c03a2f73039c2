use serde::{Deserialize, Serialize};
use tickwright::file::{FileKind, GameFile, write_atomically};
use tickwright::{Error, ErrorKind, Game, Pad, Result, Runner, Sim, Step, Stick, Stored, Timestep};

use crate::arena::{self, Arena, Button, rules};
use crate::{fixed, ms};

fn file_of<G: tickwright::Storable>(sim: &Sim<G>) -> GameFile {
    GameFile::from_bytes(&sim.save().unwrap()).unwrap()
}

#[test]
fn a_loaded_game_goes_on_exactly_as_the_saved_one() {
    for timestep in [fixed(35), Timestep::CAPPED] {
        let mut sim = arena::sim(timestep, 3);
        arena::play(&mut sim, 100);
        let mut loaded = Sim::load(Arena, &file_of(&sim)).unwrap();
        assert_eq!((loaded.steps(), loaded.players(), loaded.timestep()), (100, 3, timestep));
        assert_eq!(arena::play(&mut loaded, 200), arena::play(&mut sim, 200));
    }
}

#[test]
fn a_game_saved_with_fire_held_sees_no_false_press() {
    let held =
        Pad::default().with(Button::Fire).with_stick(Stick::Right, [-1.0, 0.5]).with_motion([0.0, -3.5]);
    let mut sim = arena::sim(fixed(60), 1);
    sim.step(&[held]);
    let mut loaded = Sim::load(Arena, &file_of(&sim)).unwrap();
    assert_eq!(loaded.snapshot().inputs(), [held]);
    loaded.step(&[held]);
    assert_eq!(loaded.world().shots_fired, 1);
}

#[test]
fn a_load_is_drawn_without_a_streak_and_announced_once() {
    let mut runner = Runner::new(arena::sim(fixed(50), 1));
    let save = file_of(runner.sim());
    let mut drive = |_: usize, _: &arena::World| Pad::default().with(Button::Right);
    runner.frame(ms(210), &mut drive);
    runner.load(&save).unwrap();
    assert_eq!(runner.latest_frame().blend(|world| world.ships[0]), 0.0);
    assert_eq!([(); 2].map(|()| runner.frame(ms(1), &mut drive).jumped()), [true, false]);
}

#[test]
fn a_save_can_be_read_without_the_game() {
    let file = file_of(&Sim::new(
        rules::<_, ()>(|_, _| {}),
        std::collections::BTreeMap::from([((1, 2), Some(0.5))]),
    ));
    assert_eq!((file.kind(), file.game(), file.end(), file.players()), (FileKind::Save, "game", 0, 1));
    assert_eq!(serde_json::to_string(file.world()).unwrap(), r#"{"[1, 2]":0.5}"#);
}

/// The same game at schema versions 1 and 2.
struct Quest<W>(u32, fn(&Stored) -> Result<W>);

#[derive(Clone, Serialize, Deserialize)]
struct HeroV1 {
    alive: bool,
    gold: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hero {
    lives: u8,
    gold: u64,
}

impl<W: Clone> Game for Quest<W> {
    type World = W;
    type Input = ();
    type Effect = ();

    fn update(&self, _: &mut W, _: &mut Step<Self>) {}

    fn schema_version(&self) -> u32 {
        self.0
    }

    fn migrate(&self, schema_version: u32, world: &Stored) -> Result<W> {
        assert_eq!(schema_version, 1);
        self.1(world)
    }
}

const HERO_V1: HeroV1 = HeroV1 { alive: true, gold: 12 };

#[test]
fn a_save_of_an_older_schema_loads_through_the_games_migration() {
    let old = file_of(&Sim::new(Quest(1, Stored::read), HERO_V1));
    let migrate = |old: &Stored| {
        old.read().map(|HeroV1 { alive, gold }| Hero { lives: alive.into(), gold: gold.into() })
    };
    assert_eq!(Sim::load(Quest(2, migrate), &old).unwrap().world(), &Hero { lives: 1, gold: 12 });
}

#[test]
fn a_save_that_does_not_fit_is_refused_with_the_reason() {
    let refusal = |error: Error| (error.kind(), error.to_string());
    let [v1, v3] = [1, 3].map(|schema| file_of(&Sim::new(Quest(schema, Stored::read), HERO_V1)));
    let load =
        |schema, file| Sim::load(Quest::<Hero>(schema, Stored::read), file).map_err(refusal).unwrap_err();
    let [arena, replay] = [arena::sim(fixed(60), 1).save().unwrap(), arena::replay(fixed(60), 1, 1)]
        .map(|bytes| GameFile::from_bytes(&bytes).unwrap());

    assert_eq!(
        load(2, &v3),
        (
            ErrorKind::WrongVersion,
            "the save has schema version 3 and this game has 2: update the game".into()
        )
    );
    assert_eq!(load(2, &v1).1, "the save cannot go from schema version 1 to 2: missing field `lives`");
    assert_eq!(
        load(1, &v1).1,
        "the stored world does not fit this game: missing field `lives`. If its type has changed, raise `schema_version`"
    );
    assert_eq!(
        load(1, &arena),
        (ErrorKind::WrongGame, "the save is of the game \"arena\", not \"game\"".into())
    );
    assert_eq!(load(1, &replay), (ErrorKind::WrongFormat, "the file is a replay, not a save".into()));
}

#[test]
fn the_game_may_refuse_a_world() {
    struct Odd;
    impl Game for Odd {
        type World = u8;
        type Input = ();
        type Effect = ();
        fn update(&self, _: &mut u8, _: &mut Step<Self>) {}
        fn validate(&self, world: &u8) -> Result<()> {
            if world % 2 == 1 { Ok(()) } else { Err(Error::new(ErrorKind::Invalid, "it is even")) }
        }
    }
    let mut runner = Runner::new(Sim::new(Odd, 1));
    let mut careless = Sim::new(rules::<u8, ()>(|_, _| {}), 2);
    let error = runner.load(&file_of(&careless)).unwrap_err();
    assert_eq!(
        (error.to_string(), *runner.sim().world()),
        ("the save's world is not valid: it is even".into(), 1)
    );
    let replay = GameFile::from_bytes(&arena::record(&mut careless, |_| {})).unwrap();
    assert!(tickwright::Playback::new(Odd, replay).is_err());

    let refusal = "the world cannot be stored: `validate` would refuse to load it: it is even";
    assert_eq!(Sim::new(Odd, 2).save().unwrap_err().to_string(), refusal);
}

#[test]
fn a_world_that_could_not_be_read_back_is_refused_when_saved() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Nest(Vec<Nest>);
    let save = |depth| {
        Sim::new(rules::<_, ()>(|_, _| {}), (1..depth).fold(Nest(vec![]), |inner, _| Nest(vec![inner])))
            .save()
    };
    assert!(
        Sim::load(rules::<Nest, ()>(|_, _| {}), &GameFile::from_bytes(&save(128).unwrap()).unwrap()).is_ok()
    );
    assert_eq!(
        save(129).unwrap_err().to_string(),
        "the world cannot be stored: the data nests more than 128 deep"
    );
}

#[test]
fn errors_of_the_disk_name_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("no folder").join("quick.save");
    for error in [arena::sim(fixed(60), 1).save_to(&path).unwrap_err(), GameFile::open(&path).unwrap_err()] {
        assert!(error.kind() == ErrorKind::Io && error.to_string().contains("quick.save"), "{error}");
    }
}

/// Runs itself again with a limit on the size of files, under which a write either fails as on a full disk or,
/// if the signal is left alone, kills the process half way.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_crash_in_mid_write_leaves_the_former_save_whole() {
    use std::os::unix::process::ExitStatusExt;

    let sim = |letters| Sim::new(rules::<_, ()>(|_, _| {}), "x".repeat(letters));
    if let Some(path) = std::env::var_os("OVERSIZED_SAVE") {
        std::process::exit(if sim(100_000).save_to(path).is_err() { 7 } else { 0 });
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("quick.save");
    sim(5).save_to(&path).unwrap();
    for (trap, code, signal) in [("trap '' XFSZ", Some(7), None), (":", None, Some(25))] {
        let mut shell = std::process::Command::new("sh");
        shell.arg("-c").arg(format!("{trap}; ulimit -c 0; ulimit -f 16; exec \"$0\" a_full_disk_or_a_crash"));
        let status =
            shell.arg(std::env::current_exe().unwrap()).env("OVERSIZED_SAVE", &path).output().unwrap().status;
        assert_eq!((status.code(), status.signal()), (code, signal));
        assert_eq!(GameFile::open(&path).unwrap().world().read::<String>().unwrap(), "xxxxx");
    }
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    assert_eq!(files(), 2, "the crash leaves its temporary file");
    sim(5).save_to(folder.path().join("other.save")).unwrap();
    assert!(files() == 2 && path.exists(), "the next write removes it");
}

#[test]
fn writers_at_the_same_time_leave_one_whole_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("shared.save");
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || (0..20).for_each(|_| write_atomically(path, &[byte; 50_000]).unwrap()));
        }
    });
    let bytes = std::fs::read(path).unwrap();
    assert!(bytes == [bytes[0]; 50_000] && std::fs::read_dir(folder.path()).unwrap().count() == 1);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    std::fs::write(&file, "old").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink() && std::fs::read(&file).unwrap() == b"new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
