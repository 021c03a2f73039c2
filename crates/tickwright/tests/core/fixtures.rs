//! Files of every released format version. They must open for ever, so they are never made anew.

use tickwright::file::GameFile;
use tickwright::{Bindings, Checksum, Control, GamepadButton, Key, MouseButton, Pad, Playback, Sim};

use crate::arena::{self, Arena, Button};

#[test]
fn a_version_1_save_loads_and_plays_on() {
    let file = GameFile::from_bytes(include_bytes!("../fixtures/v1.save")).unwrap();
    let mut sim = Sim::load(Arena, &file).unwrap();
    assert_eq!((sim.steps(), sim.players(), Checksum::of(sim.world()).ok()), (100, 2, file.checksum()));
    assert_eq!(arena::play(&mut sim, 100)[99].to_string(), "01b6da13d088fa3b");
}

#[test]
fn version_1_replays_play_as_recorded() {
    let replays = [
        (&include_bytes!("../fixtures/v1-fixed.replay")[..], "ca559a01e8378fd2"),
        (include_bytes!("../fixtures/v1-capped.replay"), "33cb23d532699feb"),
    ];
    for (bytes, checksum) in replays {
        let mut playback = arena::playback(bytes);
        playback.verify().unwrap();
        assert_eq!((playback.position(), playback.sim().steps()), (250, 140));
        assert_eq!(Checksum::of(playback.sim().world()).unwrap().to_string(), checksum);
    }
}

#[test]
fn a_version_2_save_tells_every_kind_of_nothing_apart() {
    let file = GameFile::from_bytes(include_bytes!("../fixtures/v2.save")).unwrap();
    let world = ((), Some(()), Some(None::<u8>), None::<u8>, u128::MAX, -1_i128 << 100);
    assert_eq!((file.world().read().ok(), file.checksum()), (Some(world), Checksum::of(&world).ok()));
}

#[test]
fn a_version_2_replay_plays_through_its_rewinds() {
    let mut playback = arena::playback(include_bytes!("../fixtures/v2.replay"));
    playback.verify().unwrap();
    assert_eq!(
        [101, 141, 171, 221, 250].map(|position| playback.file().step_at(position)),
        [71, 21, 8, 41, 70]
    );
    assert_eq!(Checksum::of(playback.sim().world()).unwrap().to_string(), "7b490d73c7075909");
}

#[test]
fn a_replay_that_version_2_joined_plays_what_was_played() {
    let mut playback = arena::playback(include_bytes!("../fixtures/v2-joined.replay"));
    playback.verify().unwrap();
    assert_eq!(Checksum::of(playback.sim().world()).unwrap().to_string(), "f2914f73670ffbc7");
}

#[test]
fn a_version_3_replay_plays_through_every_kind_of_cut() {
    let mut playback = arena::playback(include_bytes!("../fixtures/v3.replay"));
    playback.verify().unwrap();
    assert_eq!(
        [101, 191, 211, 266, 295].map(|position| playback.file().step_at(position)),
        [101, 171, 171, 211, 240]
    );
    assert_eq!(Checksum::of(playback.sim().world()).unwrap().to_string(), "8d98cefc25c78cc5");
}

/// A player's data, if present, and how far Fire is pressed.
type Note = (Option<Vec<u8>>, f32);

fn register() -> arena::Rules<Vec<Note>, Pad> {
    arena::rules(|notes: &mut Vec<_>, step: &mut tickwright::Step<arena::Rules<_, Pad>>| {
        for player in 0..step.players() {
            let data = step.is_present(player).then(|| step.data(player).to_vec());
            notes.push((data, step.input(player).amount(Button::Fire)));
        }
    })
}

#[test]
fn a_version_2_replay_keeps_who_is_present_their_data_and_analog_amounts() {
    let file = GameFile::from_bytes(include_bytes!("../fixtures/v2-roster.replay")).unwrap();
    let mut playback = Playback::new(register(), file).unwrap();
    playback.verify().unwrap();
    let [plain, ada] = ["", "Ada"].map(|data| Some(Vec::from(data)));
    let first_step = [(plain.clone(), 0.2), (None, 0.0), (ada.clone(), 1.0)];
    let second_step = [(plain.clone(), 0.0), (plain, 0.6), (ada, 0.0)];
    assert_eq!(*playback.sim().world(), [first_step, second_step].concat());
}

#[test]
fn a_version_3_save_keeps_sixteen_players() {
    let file = GameFile::from_bytes(include_bytes!("../fixtures/v3.save")).unwrap();
    let mut sim = Sim::load(register(), &file).unwrap();
    sim.step(&[]);
    assert_eq!((sim.steps(), sim.players()), (2, 16));
    assert_eq!(*sim.world(), vec![(Some(Vec::new()), 0.0); 32]);
}

#[test]
fn the_first_format_of_bindings_opens_and_is_still_what_is_written() {
    let text = include_str!("../fixtures/v1-bindings.txt");
    let bindings = Bindings::new().bind(Button::Start, Key::Enter).with_text::<Button>(text).unwrap();
    let controls = |player, action| bindings.controls(player, action).collect::<Vec<Control>>();
    assert_eq!(controls(0, Button::Left), [Key::Z.into(), GamepadButton::StickLeft.into()]);
    assert_eq!(controls(0, Button::Fire), [MouseButton::Left.into(), Control::Touch(4)]);
    assert_eq!((controls(0, Button::Start), controls(1, Button::Fire)), (vec![], vec![Key::Digit1.into()]));
    assert_eq!(bindings.to_text::<Button>(), text);
}
