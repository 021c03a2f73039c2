//! Real captures from the PresentMon and CapFrameX projects, against figures worked out independently.
//! They are not ours to ship, so these tests skip unless `../shared/captures` holds them.

use std::io::Write;
use std::path::Path;

use crate::{Run, run_on};

fn capture(name: &str) -> Option<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/captures");
    if !folder.is_dir() {
        // Written past the test harness's capture, so that it shows.
        let _ = writeln!(std::io::stderr(), "SKIPPED {name}: there is no ../shared/captures");
        return None;
    }
    Some(std::fs::read(folder.join(name)).unwrap())
}

#[test]
fn every_figure_matches_the_tool_that_defines_it() {
    const KEYS: [&str; 6] = [
        "frames",
        "average_fps",
        "max_ms",
        "low_1_percent_fps",
        "low_1_percent_percentile_fps",
        "low_1_percent_by_time_fps",
    ];
    #[rustfmt::skip]
    let table = [
        ("presentmon1_farcry_stutter", "", "presentmon", "FarCryNewDawn.exe", [1171.0, 76.757, 80.095, 29.488, 59.439, 12.542]),
        ("presentmon1_gold5", "", "presentmon", "PresentBench.exe", [259.0, 88.893, 12.142, 82.400, 82.526, 82.428]),
        ("presentmon2_gold5_frametime", "", "presentmon", "PresentBench.exe", [258.0, 88.886, 12.165, 82.531, 82.837, 82.703]),
        ("presentmon2_gold5_default", "", "presentmon", "PresentBench.exe", [258.0, 88.886, 12.142, 82.400, 82.524, 82.428]),
        ("presentmon1_ghostrecon_dwm120", "", "presentmon", "GRB.exe", [1709.0, 121.189, 10.971, 101.549, 104.691, 104.275]),
        ("presentmon1_ghostrecon_dwm120", " --process dwm.exe", "presentmon", "dwm.exe", [1692.0, 119.845, 8.896, 114.738, 115.927, 115.915]),
        ("ocat_metro", "", "ocat", "MetroExodus.exe", [2502.0, 98.557, 17.945, 73.923, 79.027, 78.125]),
        ("capframex_re2", "", "capframex-csv", "re2.exe", [7285.0, 286.324, 8.211, 248.556, 259.067, 258.465]),
    ];
    for (name, flags, format, process, figures) in table {
        let Some(bytes) = capture(&format!("{name}.csv")) else { return };
        let run = run_on(bytes, &format!("frames in --json{flags}"));
        let json = run.json();
        assert_eq!((&json["format"], &json["process"], &*run.err), (&format.into(), &process.into(), ""));
        for (key, expected) in KEYS.into_iter().zip(figures) {
            assert!((json[key].as_f64().unwrap() - expected).abs() < 0.000_51, "{name}: {key} {}", json[key]);
        }
    }
}

#[test]
fn far_cry_hitches_yet_is_even_and_metro_is_steady() {
    for (name, verdict, unevenness) in
        [("presentmon1_farcry_stutter.csv", "hitches", "0.063"), ("ocat_metro.csv", "steady", "0.082")]
    {
        let Some(bytes) = capture(name) else { return };
        let json = run_on(bytes, "frames in --json").json();
        assert_eq!((&json["verdict"], &json["uneven"]), (&verdict.into(), &false.into()));
        assert_eq!(json["hitch_count"], if verdict == "steady" { 0 } else { 3 });
        assert_eq!(format!("{:.3}", json["unevenness"].as_f64().unwrap()), unevenness);
    }
}

/// A file as it is, and as a spreadsheet in Germany saves it again.
fn both_forms(name: &str) -> Option<[serde_json::Value; 2]> {
    let text = String::from_utf8(capture(name)?).unwrap();
    let width = text.lines().map(|line| line.split(',').count()).max().unwrap();
    let padded = |line: &str| format!("{line}{}\r\n", ",".repeat(width - line.split(',').count()));
    let again = text.lines().map(padded).collect::<String>().replace(',', ";").replace('.', ",");
    Some([text, again].map(|text| run_on(text, "frames in --json").json()))
}

#[test]
fn what_was_on_screen_is_as_worked_out() {
    for (name, frames, unevenness, on_screen, presented) in [
        ("presentmon1_farcry_stutter.csv", 1171, "0.586", "uneven", "hitches"),
        ("ocat_metro.csv", 2502, "0.020", "steady", "steady"),
        ("capframex_re2.csv", 3049, "0.002", "steady", "steady"),
        ("made-up/generated_frames.csv", 40, "0.000", "steady", "uneven"),
        ("made-up/uneven_on_screen.csv", 40, "1.167", "uneven", "steady"),
    ] {
        for json in both_forms(name).into_iter().flatten() {
            let shown = &json["displayed"];
            let found = [&shown["frames"], &shown["verdict"], &json["verdict"]];
            assert_eq!(serde_json::json!(found), serde_json::json!([frames, on_screen, presented]), "{name}");
            assert_eq!(format!("{:.3}", shown["unevenness"].as_f64().unwrap()), unevenness);
        }
    }
}

#[test]
fn a_footer_and_a_first_row_from_before_the_log_are_no_frames() {
    for name in ["made-up/unreal.csv", "made-up/mangohud_first_row.csv"] {
        for json in both_forms(name).into_iter().flatten() {
            let figures = ["frames", "average_fps", "max_ms"].map(|key| json[key].as_f64());
            assert_eq!(figures, [10.0, 50.0, 50.0].map(Some), "{name}");
        }
    }
}

/// The smoothed clock's figure and the plain accumulator's, from a row of `simulate`.
fn row(run: &Run, label: &str) -> [f64; 2] {
    let cells = run.out.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
    let numbers: Vec<f64> = cells.split(' ').filter_map(|cell| cell.replace(',', "").parse().ok()).collect();
    numbers.try_into().unwrap()
}

#[test]
fn on_real_games_smoothing_adds_under_1_percent_to_judder_and_stays_within_two_steps() {
    for name in ["presentmon1_farcry_stutter", "presentmon1_ghostrecon_dwm120", "ocat_metro", "capframex_re2"]
    {
        let Some(bytes) = capture(&format!("{name}.csv")) else { return };
        for rate in [30.0, 60.0, 240.0] {
            for hint in ["", " --refresh 60", " --refresh 120"] {
                let run = run_on(&bytes, &format!("simulate in --smooth --rate {rate}{hint}"));
                let ([judder, plain], [offset, _]) =
                    (row(&run, "Judder"), row(&run, "Furthest from the wall clock"));
                assert!(
                    judder <= plain * 1.01 && offset < 2000.0 / rate,
                    "{name} at {rate}{hint}: {}",
                    run.out
                );
            }
        }
    }
}

#[test]
fn smoothing_quarters_the_judder_of_a_real_120_hz_display() {
    let Some(bytes) = capture("presentmon1_ghostrecon_dwm120.csv") else { return };
    let [judder, plain] = row(&run_on(bytes, "simulate in --process dwm --smooth --refresh 120"), "Judder");
    assert!(judder < plain / 4.0, "{judder} against {plain}");
}

#[test]
fn faulty_display_columns_are_judged_by_the_clock() {
    for (name, fps) in
        [("made-up/display_underflow.csv", 100.0), ("made-up/display_of_dropped_frames.csv", 75.0)]
    {
        for json in both_forms(name).into_iter().flatten() {
            assert!((json["displayed"]["average_fps"].as_f64().unwrap() - fps).abs() < 1.0, "{json}");
            assert_eq!(json["displayed"]["verdict"], "uneven");
        }
    }
}
