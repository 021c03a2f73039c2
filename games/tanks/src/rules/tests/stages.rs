//! Stage files.

use super::*;

const FIRST: &str = include_str!("../../../stages/reboot/1-cold-boot.txt");

/// The error from the first stage with one piece of text replaced.
fn error_with(old: &str, new: &str) -> String {
    Stage::parse(&FIRST.replacen(old, new, 1)).unwrap_err().to_string()
}

#[test]
fn a_stage_file_gives_its_settings_and_places() {
    let stage = Stage::parse(FIRST).unwrap();
    assert_eq!(
        (stage.name.as_str(), stage.enemies.len(), stage.interval, stage.at_once),
        ("COLD BOOT", 10, 2.6, 3)
    );
    assert_eq!(stage.enemies[4..7], [Malware::Worm, Malware::Trojan, Malware::Worm]);
    assert_eq!(stage.gates, [at(8.0, 8.0), at(120.0, 8.0), at(232.0, 8.0)]);
    assert_eq!((stage.core, stage.starts[1], stage.boss), (at(120.0, 200.0), at(152.0, 200.0), None));
    assert_eq!(stage.terrain.0[25][13..17], [Cell::Brick, Cell::Core, Cell::Core, Cell::Brick]);
}

#[test]
fn a_stage_reads_the_same_however_an_editor_saves_it() {
    let clean = Stage::parse(FIRST).unwrap();
    let endings = ["\r\n", "\r", "  \n", "\n\n", "\n\t"].map(|ending| FIRST.replace('\n', ending));
    let others =
        [format!("\u{feff}{FIRST}"), FIRST.to_uppercase(), FIRST.to_lowercase(), FIRST.trim().to_owned()];
    for text in endings.iter().chain(&others) {
        assert_eq!(Stage::parse(text).unwrap(), clean);
    }
}

#[test]
fn a_bad_map_is_named_by_line_and_column() {
    assert_eq!(
        error_with("..######", "..##é###"),
        "line 10, column 5: `é` is not one of . # % @ ~ * C G R 1-4"
    );
    assert_eq!(error_with("..######", "..#####"), "line 10, column 30: this row has 29 cells; it needs 30");
    assert_eq!(error_with("GG.", "G.."), "line 6, column 1: `G` must fill a block of 2 by 2 cells");
    let error = |text: String| Stage::parse(&text).unwrap_err().to_string();
    assert_eq!(error(FIRST.replace("44", "22")), "line 30, column 23: `2` is on the map twice");
    assert_eq!(error(FIRST.replace("CC", "..")), "line 6, column 1: the map needs a 2 by 2 block of `C`");
    assert_eq!(error(format!("{FIRST}..")), "line 32, column 1: the map has 27 rows; it needs 26");
}

#[test]
fn a_bad_setting_is_named_by_line_and_column() {
    assert_eq!(error_with("2.6", "2,6"), "line 3, column 11: expected seconds from 0.1 to 60, such as 2.6");
    assert_eq!(error_with("once: 3", "once: 9"), "line 4, column 10: expected a number from 1 to 8");
    assert_eq!(error_with("5 worm", "30 worm"), "line 2, column 19: a stage has at most 30 enemies");
    assert!(error_with("1 trojan", "1 virus").starts_with("line 2, column 18: expected a count, then worm"));
    assert!(error_with("name", "title").starts_with("line 1, column 1: the settings are `name`"));
    assert_eq!(
        error_with("interval: 2.6", ""),
        "line 6, column 1: expected the setting `interval:` before the map"
    );
}

#[test]
fn a_stage_cut_short_anywhere_is_an_error() {
    for length in 0..FIRST.trim_end().len() {
        assert!(Stage::parse(&FIRST[..length]).is_err(), "{length} bytes");
    }
}

#[test]
fn reboots_eight_stages_each_bring_more_armour_no_slower() {
    let stages = Edition::Reboot.stages();
    let hits = |stage: &Stage| stage.enemies.iter().map(|kind| kind.traits().health).sum::<u8>();
    assert_eq!(stages.len(), 8);
    assert!(
        stages.is_sorted_by(|a, b| hits(a) < hits(b) && a.interval > b.interval && a.at_once <= b.at_once)
    );
}

#[test]
fn only_the_last_of_zero_days_six_stages_has_the_boss() {
    let bosses: Vec<_> = Edition::ZeroDay.stages().iter().map(|stage| stage.boss.is_some()).collect();
    assert_eq!(bosses, [false, false, false, false, false, true]);
}
