//! Every format, as tools write it, as people save it again, and broken.

use std::time::Duration;

use serde_json::json;
use tickwright::pacing::{FrameLog, FrameTiming};

use crate::run_on;

// Each of these holds frames of 15.5, 44.5 and 15 ms.
const PRESENTMON: &str = "\
Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsInPresentAPI
dwm.exe,4,0xA,8,0.1
tanks.exe,7,0xB,15.5,0.1
dwm.exe,4,0xA,8,0.1
tanks.exe,7,0xB,44.5,NA
dwm.exe,4,0xA,8,0.1
tanks.exe,7,0x0,900,0.1
dwm.exe,4,0xA,8,0.1
tanks.exe,7,0xB,15,0.1
";
const OCAT: &str = "\
Application,MsBetweenPresents,MsUntilDisplayed,Motherboard
tanks.exe,15.5,1,\"Boards Co., Ltd.\"
tanks.exe,44.5,1
tanks.exe,15,1
";
const FRAMEVIEW: &str = "\
Application,GPU,Resolution,MsBetweenPresents,Temp
tanks.exe,A GPU,640x480,15.5, 50
tanks.exe,A GPU,640x480,44.5, 50
tanks.exe,A GPU,640x480,15, 50
";
const CAPFRAMEX: &str =
    "//GameName=Tanks\n//Comment=a \"test\nmsBetweenPresents,Dropped\n15.5,0\n44.5,1\n15,0\n";
const CAPFRAMEX_JSON: &str = r#"{"Runs": [{"CaptureData": {"MsBetweenPresents": [15.5, 44.5, 15]}}]}"#;
const MANGOHUD: &str = "\
v1
0.8.1
---------------------SYSTEM INFO---------------------
os,cpu
Linux,A CPU
--------------------FRAME METRICS--------------------
fps,frametime,elapsed
64.5,15.5,15500000
22.5,44.5,60000000
66.7,15,75000000
";
const MANGOHUD_MICROSECONDS: &str =
    "fps,frametime,elapsed\n64.5,15500,15500000\n22.5,44500,60000000\n66.7,15000,75000000\n";
const UNREAL: &str = "\
EVENTS,FrameTime,GameThreadTime
[Map],15.5,1
,44.5,1,2
,15,1,2
EVENTS,FrameTime,GameThreadTime,Physics
[HasHeaderRowAtEnd],1,[platform],Linux
";
const FRAPS: &str = "Frame, Time (ms)\n  1,   0.000\n  2,  15.500\n  3,  60.000\n  4,  75.000\n";

fn our_log() -> String {
    let mut log = FrameLog::new(Vec::new()).unwrap();
    for (micros, dropped) in [(15_500, 0), (44_500, 11), (15_000, 0)] {
        let frame = FrameTiming::new(Duration::from_micros(micros));
        log.record(frame.with_dropped(Duration::from_millis(dropped))).unwrap();
    }
    String::from_utf8(log.finish().unwrap()).unwrap()
}

fn tables() -> [(&'static str, String); 13] {
    [
        ("presentmon", PRESENTMON.into()),
        ("presentmon", PRESENTMON.replace("MsBetweenPresents", "FrameTime")),
        ("ocat", OCAT.into()),
        ("frameview", FRAMEVIEW.into()),
        ("capframex-csv", CAPFRAMEX.into()),
        ("mangohud", MANGOHUD.into()),
        ("mangohud", MANGOHUD_MICROSECONDS.into()),
        ("fraps", FRAPS.into()),
        ("unreal", UNREAL.into()),
        ("csv", "Level,FrameTime\na,15.5\na,44.5,1\nb,15,1\nLevel,FrameTime,Bosses\n".into()),
        ("csv", "fps,frame_time_ms\n64.5,15.5\n22.5,44.5\n66.7,15\n".into()),
        ("tickwright", our_log()),
        ("csv", "Level,Frame time (ms)\na,15.5\na,44.5\nb,15\n".into()),
    ]
}

/// Returns what went to standard error.
#[track_caller]
fn assert_reads(format: &str, bytes: impl AsRef<[u8]>) -> String {
    let run = run_on(&bytes, "frames in --json");
    let found = ["format", "frames", "average_fps", "median_ms", "max_ms", "sampled"]
        .map(|key| run.json()[key].take());
    let text = String::from_utf8_lossy(bytes.as_ref());
    assert_eq!(json!(found), json!([format, 3, 40.0, 15.5, 44.5, false]), "{text}");
    assert_eq!(run.status, 0);
    run.err
}

#[test]
fn every_format_reads_the_same_however_its_lines_end() {
    let others = [("plain", "15.5\n44.5\n15\n".into()), ("capframex-json", CAPFRAMEX_JSON.into())];
    for (format, text) in tables().into_iter().chain(others) {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms =
            [&text, text.trim_end(), &marked, &text.replace('\n', "\r"), &text.replace('\n', "\n \n")];
        for bytes in forms.map(str::as_bytes).into_iter().chain([&*utf16]) {
            assert_eq!(assert_reads(format, bytes), "");
        }
    }
}

#[test]
fn every_table_reads_the_same_after_a_spreadsheet() {
    for (format, text) in tables() {
        let german = text.replace(',', ";").replace('.', ",").replace(",exe", ".exe");
        let extra_column: String = text.lines().map(|line| format!("{line},,\n")).collect();
        for form in [german, extra_column, text.replace(',', "\t"), format!("Frame time\n\n{text},,,\n")] {
            assert_eq!(assert_reads(format, form), "");
        }
    }
}

#[test]
fn a_file_reads_the_same_inside_a_markdown_fence() {
    for (format, text) in tables().into_iter().chain([("plain", "15.5\n44.5\n15\n".into())]) {
        for end in ["```", "```\n"] {
            assert_eq!(assert_reads(format, format!("```csv\n{text}{end}")), "");
        }
    }
}

#[test]
fn a_row_of_units_is_passed_over_if_it_says_milliseconds() {
    let table = |unit| format!("Level,FrameTime,Memory\n,{unit},MB\na,15.5,1\na,44.5,1\nb,15,2\n");
    for unit in ["ms", "[ms]", "(Milliseconds)"] {
        assert_eq!(assert_reads("csv", table(unit)), "");
    }
    assert_eq!(assert_reads("fraps", FRAPS.replacen('\n', "\n#, ms\n", 1)), "");
    let run = run_on(table("µs"), "frames in");
    assert!(run.err.starts_with("error: in: line 2: the column FrameTime is in µs; convert"), "{run:?}");
}

#[test]
fn the_game_is_chosen_over_a_busier_compositor_and_the_others_are_named() {
    let json = run_on(PRESENTMON, "frames in --json").json();
    assert_eq!(json["process"], "tanks.exe");
    assert_eq!(
        json["other_streams"][0],
        json!({"process": "dwm.exe", "process_id": "4", "swap_chain": "0xA", "frames": 4})
    );
    let line = "Also in the file, for --process: dwm.exe (4 frames), tanks.exe (1 frame in 1 other stream).";
    assert!(run_on(PRESENTMON, "frames in").has_line(line));
    for (wanted, frames) in [("DWM", 4), ("dwm.exe", 4), ("7", 3), ("0x0", 1)] {
        assert_eq!(
            run_on(PRESENTMON, &format!("frames in --json --process {wanted}")).json()["frames"],
            frames
        );
    }
    let run = run_on(PRESENTMON, "frames in --process doom");
    assert_eq!(
        (run.status, &*run.err),
        (1, "error: in: there are no frames from doom; it has dwm.exe, tanks.exe\n")
    );
}

#[test]
fn our_own_log_tells_the_time_dropped() {
    assert_eq!(run_on(our_log(), "frames in --json").json()["dropped_ms"], 11.0);
}

#[test]
fn a_sampled_mangohud_log_says_so() {
    let run = run_on(
        "fps,frametime,elapsed\n50,20,100000000\n50,20,200000000\n50,20,300000000\n",
        "frames in --json",
    );
    assert_eq!((&run.json()["sampled"], &run.json()["duration_ms"]), (&json!(true), &json!(300.0)));
    assert!(run.err.contains("sampled every 100 ms, so lows and hitches are not per-frame figures"));
}

#[test]
fn what_is_skipped_is_warned_of() {
    let cut = |line| format!("line {line}: the last line is cut short, and was skipped");
    let contradicted = |line| {
        format!("line {line}: skipped 1 row with a frame time far longer than the file's own clock allows")
    };
    let runs = r#"{"Runs": [{"CaptureData": {"MsBetweenPresents": [15.5]}},
        {"CaptureData": {"MsBetweenPresents": [44.5, 15]}}]}"#;
    for (format, text, warning) in [
        ("plain", "15.5\n44.5\n15\n16.".to_owned(), cut(4)),
        ("presentmon", format!("{PRESENTMON}tanks.exe,7,0xB,1"), cut(10)),
        ("presentmon", format!("{PRESENTMON}tanks.exe,7,0xB,16,"), cut(10)),
        ("presentmon", format!("{PRESENTMON}\0\0\0\0"), cut(10)),
        ("ocat", format!("{OCAT}\"tank"), cut(5)),
        ("fraps", format!("{FRAPS}  5,  9"), cut(6)),
        ("mangohud", format!("{MANGOHUD}60,16,9100"), cut(11)),
        (
            "presentmon",
            format!("{PRESENTMON}tanks.exe,7,0xB,NA,1\n"),
            "line 10: skipped 1 row with NA for a frame time".into(),
        ),
        ("fraps", format!("{FRAPS}Total,150.5\n"), "line 6: skipped 1 row of totals or averages".into()),
        ("mangohud", MANGOHUD.replace("64.5,", "0,5200000,1000\n64.5,"), contradicted(8)),
        ("mangohud", MANGOHUD.replace("66.7,", "1.1,900,61000000\n66.7,"), contradicted(10)),
        (
            "presentmon",
            "Application,TimeInSeconds,FrameTime\na,0,15.5\na,0.001,7000\na,0.05,44.5\na,0.06,15\n".into(),
            contradicted(3),
        ),
        (
            "presentmon",
            "MsBetweenPresents,DisplayedTime\n15.5,9\n44.5,x\n15,9\n".into(),
            "corrected 1 display time that the file's other columns contradict".into(),
        ),
        ("capframex-json", runs.into(), "its 2 runs are joined end to end".into()),
    ] {
        assert_eq!(assert_reads(format, text), format!("warning: in: {warning}\n"));
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_line() {
    let with = |from, to| PRESENTMON.replace(from, to);
    for (text, message) in [
        (String::new(), "the file is empty"),
        (" \r\n".into(), "the file is empty"),
        ("Application,MsBetweenPresents\n".into(), "there is a header but no frames"),
        ("name,age\nAda,36\n".into(), "unknown format: line 1: "),
        ("\u{1f}\u{8b}\0\0\u{3}".into(), "unknown format: line 1: "),
        ("{\"frames\": [16]}".into(), "unknown format: this JSON has no Runs"),
        ("00, 01-02-2026 10:00:00, Hardware monitoring log v1.6\n02, 01-02-2026 10:00:00, Framerate, Frametime\n80, 01-02-2026 10:00:01, 60.0, 16.6\n".into(), "this is an MSI Afterburner log, which samples"),
        ("16\n-2\n".into(), "line 2: the frame time \"-2\" is negative"),
        ("16\n\nslow\n".into(), "line 3: \"slow\" is not a number"),
        (with("44.5", "-44.5"), "line 5: the frame time -44.5 is negative"),
        (with("44.5", "-44.5").replace('\n', "\r\n\r\n"), "line 9: the frame time -44.5 is negative"),
        (with("44.5", "-44.5").replace('\n', "\r"), "line 5: the frame time -44.5 is negative"),
        (with("44.5", "1e300"), "line 5: the frame time 1e300 is over"),
        (with("44.5", "slow"), "line 5: \"slow\" in the column MsBetweenPresents is not a number"),
        (with("44.5", "-"), "line 5: \"-\" in the column MsBetweenPresents is not a number"),
        (with("44.5", ""), "line 5: there is no value in the column MsBetweenPresents"),
        (with(",44.5,NA", ""), "line 5: the row ends before the column MsBetweenPresents"),
        (
            with("44.5", "\"1,044\""),
            "line 5: \"1,044\" in the column MsBetweenPresents has another decimal mark",
        ),
        (with("NA", "\"NA"), "line 5: a quote is not closed"),
        (with(".", ",").replace(",exe", ""), "line 2: the rows have more cells than the header"),
        (FRAPS.replace("60.000", "10.000"), "line 4: the running clock in the column Time (ms) goes back"),
        ("frametime,elapsed\n16000,1\n".into(), "frametime may be in microseconds"),
        (
            CAPFRAMEX_JSON.replace("44.5", "\n-1\n"),
            "cannot be read as CapFrameX JSON: the frame time -1 is negative at line 3",
        ),
        (CAPFRAMEX_JSON[..55].into(), "the JSON is cut short at line 1"),
        (format!("{PRESENTMON}{}", "x".repeat(2 << 20)), "line 10: the row is over 1 MiB long"),
    ] {
        let run = run_on(text, "frames in --json");
        assert!(run.err.starts_with(&format!("error: in: {message}")), "{message}: {run:?}");
        assert_eq!((run.status, &*run.out), (1, ""));
    }
}

#[test]
fn a_long_frame_that_the_clock_bears_out_is_kept_whichever_end_of_it_is_timed() {
    for clock in [[0.016, 0.916, 0.932], [0.0, 0.016, 0.916], [0.0, 1.0, 1.0], [5.0, 0.9, 0.916]] {
        let [a, b, c] = clock;
        let run =
            run_on(format!("TimeInSeconds,MsBetweenPresents\n{a},16\n{b},900\n{c},16\n"), "frames in --json");
        assert_eq!((&run.json()["frames"], &*run.err), (&json!(3), ""), "{clock:?}");
    }
}

#[test]
fn capframex_json_gives_display_times_too() {
    let json = CAPFRAMEX_JSON.replace("]}}", r#"], "MsBetweenDisplayChange": [20, null, 20]}}"#);
    let json = run_on(json, "frames in --json").json();
    assert_eq!((&json["displayed"]["average_fps"], &json["never_shown"]), (&json!(50.0), &json!(1)));
}

/// Presents 10 ms apart, which reach the screen 15 and 5 ms apart. `row` may change the last two cells.
fn display_log(clock: fn(usize) -> String, row: fn(usize, [&'static str; 2]) -> [&'static str; 2]) -> String {
    let rows = (0..40).map(|frame| {
        let [between, until] = row(frame, [["5", "10"], ["15", "15"]][frame % 2]);
        format!("{},10,{between},{until}\n", clock(frame))
    });
    format!(
        "TimeInSeconds,MsBetweenPresents,MsBetweenDisplayChange,MsUntilDisplayed\n{}",
        rows.collect::<String>()
    )
}

#[test]
fn the_logs_clock_corrects_its_display_times() {
    let exact: fn(usize) -> String = |frame| format!("{:.3}", frame as f64 / 100.0);
    let rounded: fn(usize) -> String = |frame| format!("{:.1}", frame as f64 / 100.0);
    let shown = |log: String| {
        let json = run_on(log, "frames in --json").json();
        let displayed = &json["displayed"];
        let figures =
            ["average_fps", "unevenness"].map(|key| (displayed[key].as_f64().unwrap() * 100.0).round());
        (figures, json["warnings"].as_array().unwrap().len())
    };
    let right = [10_000.0, 100.0];
    assert_eq!(shown(display_log(exact, |_, cells| cells)), (right, 0));
    assert_eq!(shown(display_log(rounded, |_, cells| cells)), (right, 0));
    assert_eq!(shown(display_log(exact, |_, [between, _]| [between, "NA"])), (right, 0));
    for absurd in ["1844674407370952.25", "4000", "-3", "0", "#VALUE!"] {
        let log = display_log(exact, |frame, cells| if frame == 21 { ["CELL", "15"] } else { cells });
        assert_eq!(shown(log.replace("CELL", absurd)), (right, 1), "{absurd}");
    }
    let dropping = display_log(exact, |frame, _| if frame % 2 == 0 { ["20", "10"] } else { ["10", "NA"] });
    assert_eq!(shown(dropping), ([5000.0, 0.0], 1));
}
