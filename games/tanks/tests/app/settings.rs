use std::fs;

use tanks::internals::Settings;
use tempfile::tempdir;
use tickwright::{Key, Rate};

use crate::rig::Rig;

const FIRST_FORMAT: &str = include_str!("../fixtures/stored-v1/settings.toml");

fn read(text: &str) -> (Settings, Vec<String>) {
    Settings::from_toml("my.toml", text.as_bytes()).unwrap()
}

#[test]
fn the_default_file_and_an_empty_one_give_the_defaults() {
    for text in [Settings::DEFAULT_FILE, ""] {
        assert_eq!(read(text), (Settings::default(), vec![]));
    }
    assert_eq!(Settings::default().hint(1, false), "WASD OR ARROWS DRIVE   SPACE FIRES");
    assert_eq!(Settings::default().hint(2, false), "P1 WASD + SPACE   P2 ARROWS + ENTER");
}

#[test]
fn the_first_format_sets_the_window_and_the_keys() {
    let (folder, (settings, warnings)) = (tempdir().unwrap(), read(FIRST_FORMAT));
    assert_eq!(
        (settings.hint(1, false).as_str(), warnings.len()),
        ("IASD OR ARROWS DRIVE   SHIFTLEFT FIRES", 0)
    );
    let mut game = Rig::with(folder.path(), |options| options.settings = settings).started();
    let host = game.host();
    assert_eq!((host.volume(), host.vsync(), host.frame_cap()), (0.3, false, Rate::hz(144).ok()));

    let [x, y] = game.tank(0);
    game.hold(Key::W, 12);
    game.hold(Key::I, 6);
    game.keys(&[Key::Space]);
    assert_eq!((game.tank(0), game.shots()), ([x, y - 5], 0));
    game.keys(&[Key::ShiftLeft, Key::Digit1]);
    assert_eq!((game.shots(), game.notices()), (1, vec!["SAVED"]));
}

#[test]
fn a_player_who_fires_with_the_mouse_can_still_click_the_titles_buttons() {
    let folder = tempdir().unwrap();
    let mut game =
        Rig::with(folder.path(), |options| options.settings = read("player1.fire = 'MouseLeft'").0);
    game.click([150.0, 205.0]);
    assert_eq!((game.world().screen(), game.world().player_count()), (tanks::internals::Screen::Title, 2));
}

#[test]
fn a_stored_file_sets_low_latency() {
    let (settings, warnings) = read(include_str!("../fixtures/stored-v1/low-latency.toml"));
    assert!(
        warnings.is_empty() && settings != Settings::default() && settings == read("low_latency = true").0
    );
}

#[test]
fn editing_the_volume_in_the_file_overrules_an_earlier_choice_in_the_menu() {
    let folder = tempdir().unwrap();
    fs::copy("tests/fixtures/stored-v1/choices.json", folder.path().join("choices.json")).unwrap();
    let volume = |text| Rig::with(folder.path(), |options| options.settings = read(text).0).host().volume();
    assert_eq!([volume("volume = 80"), volume("volume = 90")], [0.4, 0.9]);
}

#[test]
fn of_the_file_and_the_options_the_later_change_counts() {
    let folder = tempdir().unwrap();
    fs::copy("tests/fixtures/stored-v1/choices.json", folder.path().join("choices.json")).unwrap();
    let open = |text| Rig::with(folder.path(), |options| options.settings = read(text).0);
    let chosen = |game: &Rig<_>| (game.host().volume(), game.host().low_latency());
    let mut game = open("");
    game.keys(&[Key::Escape]);
    for row in ["OPTIONS", "SOUND", "LOW LATENCY"] {
        game.choose(row);
    }
    game.close();
    assert_eq!(chosen(&open("")), (0.5, true));

    let edited = "volume = 20\nlow_latency = true";
    let mut game = open(edited);
    assert_eq!(chosen(&game), (0.2, true));
    game.keys(&[Key::Escape]);
    for row in ["OPTIONS", "SOUND", "LOW LATENCY"] {
        game.choose(row);
    }
    game.close();
    assert_eq!(chosen(&open(edited)), (0.3, false));
}

#[test]
fn fullscreen_on_the_command_line_overrules_the_options() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    game.keys(&[Key::Escape]);
    for row in ["OPTIONS", "FULLSCREEN", "FULLSCREEN"] {
        game.choose(row);
    }
    game.close();
    assert!(Rig::with(folder.path(), |options| options.settings.fullscreen = true).host().is_fullscreen());
}

#[test]
fn a_file_as_people_save_or_type_it_reads_like_the_clean_one() {
    let clean = read("volume = 30\nframe_cap = 60\n[player1]\nfire = [\"ShiftLeft\"]\n");
    for text in [
        "\u{feff}volume = 30\r\nframe_cap = 60\r\n\r\n[player1]\r\nfire = [\"ShiftLeft\"]",
        "Volume=30\nFRAME-CAP=60\n[Player_1]\n\tFire='shift left'",
        "player1.fire = ['ShiftLeft', 'shiftleft']\nvolume = +30\nframecap = 60",
        "volume = '30'\nframe_cap = \"60\"\nvsync = 'True'\nplayer1.fire = ['ShiftLeft', '']",
        "[player1]\nfire = \"ShiftLeft\"\nvolume = 30\nframe_cap = 60",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
}

#[test]
fn an_error_names_the_file_the_line_and_the_rule() {
    let too_deep = format!("\nvolume = {}", "[".repeat(60_000));
    let cases: [(&[u8], &str); 14] = [
        (b"\nvolume = 101", "line 2: volume is a whole number from 0 to 100, not 101"),
        (b"volume = 0.5", "line 1: volume is a whole number from 0 to 100, not 0.5"),
        (b"vsync = \"off\"", "line 1: vsync is true or false, not \"off\""),
        (b"Low-Latency = 1", "line 1: low_latency is true or false, not 1"),
        (b"frame_cap = 1", "line 1: frame_cap is a whole number from 10 to 1000, or 0 for no cap, not 1"),
        (b"[player2]\nup = [\n\"I\",\n\"Upp\"]", "line 4: \"Upp\" is not a key or button"),
        (b"[keys]\nquick_save = 5", "line 2: a key's name goes in quotes"),
        (b"[player1]\n\nfire = Space", "line 3: string values must be quoted"),
        (b"player1 = \"W\"", "line 1: player1 is a section: write [player1]"),
        (b"volume = 1\nVolume = 2", "line 2: this is also set on line 1: keep one"),
        (b"volume = 1\nvolume = 2", "line 2: duplicate key"),
        (b"\n# caf\xe9", "line 2: this is not UTF-8: save the file as UTF-8"),
        (
            "volume\u{a0}= 1".as_bytes(),
            "line 1: invalid unquoted key, expected letters, numbers, `-`, `_`; replace the '\\u{a0}'",
        ),
        (too_deep.as_bytes(), "line 2: "),
    ];
    for (bytes, expected) in cases {
        let error = Settings::from_toml("my.toml", bytes).unwrap_err().to_string();
        assert!(error.starts_with(&format!("my.toml, {expected}")), "{error}");
    }
    let error = Settings::from_toml("my.toml", &[b'\n'; 65_537]).unwrap_err();
    assert_eq!(error.to_string(), "my.toml is larger than 64 KiB, so it is not a settings file");
}

#[test]
fn unknown_names_and_keys_with_two_uses_are_warnings() {
    let text = "volumen = 3\n[player1]\njump = 'J'\nfire = 'R'\nup = 'F3'\n[music]\ntrack = 1\n";
    let expected = [
        "line 1: \"volumen\" is not a setting and is ignored; the names here are volume, vsync, low_latency, frame_cap, \
         [player1], [player2] and [keys]",
        "line 3: \"jump\" is not a setting and is ignored; the names here are up, down, left, right, fire",
        "line 4: R is for both player1.fire and keys.rewind",
        "line 5: F3 is for both the overlay and player1.up",
        "line 6: \"music\" is not a setting and is ignored; the names here are volume, vsync, low_latency, frame_cap, \
         [player1], [player2] and [keys]",
    ];
    assert_eq!(read(text).1, expected.map(|warning| format!("my.toml, {warning}")));
}
