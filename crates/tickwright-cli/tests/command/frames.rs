//! What `frames` says, in the terminal and on the page.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, run_on};

fn steady() -> String {
    "16\n".repeat(500)
}

fn hitching() -> String {
    format!("{}120\n{}", "16\n".repeat(125), "16\n".repeat(374))
}

#[test]
fn the_verdict_is_in_plain_words() {
    assert!(run_on(steady(), "frames in").has_line("Steady at 62.5 fps, with no hitches."));
    assert!(run_on(hitching(), "frames in").has_line("1 hitch: 120 ms at 2.00 s."));
    let uneven = "Uneven: it averages 60.0 fps, but neighbouring frames differ by 100% of a frame.";
    assert!(run_on("8.33\n25\n".repeat(100), "frames in").has_line(uneven));
}

#[test]
fn one_long_hitch_raises_the_unevenness_but_is_called_a_hitch() {
    let json = run_on(format!("{}5000\n{}", steady(), steady()), "frames in --json").json();
    assert_eq!((&json["verdict"], &json["uneven"]), (&json!("hitches"), &json!(true)));
    assert_eq!(json["hitches"], json!([{"frame": 501, "at_ms": 8000.0, "ms": 5000.0}]));
}

#[test]
fn the_graph_shows_a_hitch_where_it_happened() {
    let run = run_on(hitching(), "frames in");
    assert!(run.out.contains(&format!("120.0 ms ┤{}██\n", " ".repeat(14))), "{}", run.out);
}

#[test]
fn the_budget_sets_what_is_over_it() {
    let run = run_on(steady(), "frames in --budget 144");
    assert!(run.has_line("Clearly over budget (144 fps, 6.94 ms) 500 (100.0%)"));
    assert!(run.has_line("That is short of the budget of 144 fps."));
    assert_eq!(run_on(steady(), "frames in --budget 0").status, 2);
}

#[test]
fn several_files_stand_side_by_side_and_a_bad_one_does_not_hide_the_rest() {
    let folder = Folder::with(&[("a", steady()), ("b", hitching())]);
    let run = folder.run("frames a b");
    assert!(run.has_line("Verdict steady hitches") && run.has_line("Longest frame 16.00 ms 120.00 ms"));

    let run = folder.run("frames a missing b --json");
    let files: Vec<_> = run.out.lines().map(|line| line.parse::<Value>().unwrap()["file"].take()).collect();
    assert_eq!((run.status, files), (1, vec![json!("a"), json!("b")]));
    assert!(run.err.starts_with("error: missing: "));
}

#[test]
fn names_from_a_file_stay_text() {
    let capture = "Application,MsBetweenPresents\n<script>&\x1b[2J,16\n<script>&\x1b[2J,16\n<img>\x07,16\n";
    let folder = Folder::with(&[("in", capture)]);
    let run = folder.run("frames in --report out.html");
    assert!(run.out.contains(r"<script>&\u{1b}[2J") && !run.out.contains(['\x1b', '\x07']));
    assert!(!folder.run("frames in --process other").err.contains('\x1b'));
    let page = folder.read("out.html");
    assert!(page.contains("&lt;script&gt;&amp;") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn the_report_draws_even_frames_of_no_length_and_fetches_nothing() {
    for frames in [hitching(), "0\n1e9\n".into()] {
        let folder = Folder::with(&[("in", frames)]);
        assert_eq!(folder.run("frames in --json --report out.html").json()["format"], "plain");
        let page = folder.read("out.html");
        assert_eq!(page.matches("<svg class").count(), 2);
        assert!(["NaN", "inf", "href=", "src=", "url("].iter().all(|bad| !page.contains(bad)), "{page}");
    }
}

#[test]
fn the_report_is_never_written_over_a_capture() {
    let folder = Folder::with(&[("a.csv", steady()), ("b.csv", steady())]);
    assert_eq!(folder.run("frames --report a.csv b.csv").status, 1);
    assert_eq!(folder.read("a.csv"), steady());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[("in", "16\n".repeat(10_000))]);
    for line in ["frames in", "frames in --json", "simulate in --trace"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line.split(' ')).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
    }
}

#[test]
fn the_report_never_replaces_a_capture_that_is_named_like_a_page() {
    let folder = Folder::with(&[("times.html", "16\n17\n")]);
    assert!(folder.run("frames times.html --report ./times.html").err.contains("would overwrite a capture"));
    let capture = std::fs::File::open(folder.0.path().join("times.html")).unwrap();
    let piped = folder.command(["frames", "-", "--report", "times.html"]).stdin(capture).output().unwrap();
    assert!(!piped.status.success() && folder.read("times.html") == "16\n17\n");
}

#[test]
fn a_stall_and_a_refresh_missed_every_second_are_hitches_with_their_times() {
    let sixty = |frames| "16.667\n".repeat(frames);
    let run = run_on(format!("{}{}{}", sixty(120), "100\n".repeat(12), sixty(480)), "frames in");
    assert!(run.has_line("1 hitch: 12 frames of 100 ms for 1.20 s at 2.00 s."), "{}", run.out);
    let run = run_on(format!("{}33.333\n{}", sixty(30), sixty(28)).repeat(30), "frames in");
    let line = "30 hitches from 0.50 s to 29.5 s, one every 1.00 s; the longest 33 ms at 0.50 s, 33 ms at 1.50 s, \
        33 ms at 2.50 s.";
    assert!(run.out.contains("Hitches: ") && run.has_line(line), "{}", run.out);

    let run = run_on("33.333\n".repeat(600), "frames in");
    assert!(run.has_line("Steady at 30.0 fps, with no hitches.") && run.out.contains("short of the budget"));
}

#[test]
fn what_was_shown_leads_and_the_presents_keep_their_keys() {
    let rows = "a,Application,0.4,8.3\na,AMD AFMF,16.2,8.3\n".repeat(50);
    let capture =
        format!("Application,FrameType,MsBetweenPresents,MsBetweenDisplayChange\n{rows}a,Application,1,NA\n");
    let run = run_on(&capture, "frames in");
    for line in [
        "Steady on screen at 120.5 fps, with no hitches.",
        "The presents disagree: by their times, which most tools go by, it is \"uneven\".",
        "1 of 101 frames was never shown.",
        "50 of 101 frames were generated, not the game's own.",
        "Verdict steady uneven",
    ] {
        assert!(run.has_line(line), "{line}\n{}", run.out);
    }
    let json = run_on(&capture, "frames in --json").json();
    let found = [&json["verdict"], &json["displayed"]["verdict"], &json["never_shown"], &json["generated"]];
    assert_eq!(json!(found), json!(["uneven", "steady", 1, 50]));
    assert_eq!(run_on(steady(), "frames in --json").json().get("displayed"), Some(&Value::Null));
}

#[test]
fn the_report_marks_every_hitch_and_what_is_off_the_scale_and_compares_verdicts() {
    let many = format!("{}{}900\n", format!("{}60\n", "16\n".repeat(99)).repeat(150), steady());
    let folder = Folder::with(&[("a", steady()), ("b", many)]);
    assert_eq!(folder.run("frames a b --report out.html").status, 0);
    let page = folder.read("out.html");
    assert_eq!(page.matches("<circle").count(), 151);
    assert!(
        page.contains("▲<title>900.0 ms") && page.contains("Verdict</th><td>steady</td><td>hitches</td>")
    );
}

#[test]
fn hitches_that_come_together_are_not_spread_over_the_capture() {
    let burst = format!("50\n{}", "10\n".repeat(11)).repeat(10);
    let calm = "10\n".repeat(900);
    let run = run_on(format!("{calm}{burst}{calm}"), "frames in");
    assert!(run.out.contains("10 hitches from 9.00 s to 10.4 s, one every 0.16 s;"), "{}", run.out);
    let run = run_on(format!("{calm}{burst}{calm}{burst}{calm}"), "frames in");
    assert!(run.out.contains("20 hitches from 9.00 s to 21.0 s; the longest"), "{}", run.out);
}

#[test]
fn frames_before_the_first_picture_count_towards_a_hitchs_time() {
    let (unshown, shown) = ("10,NA\n".repeat(300), "10,10\n".repeat(100));
    let run = run_on(
        format!("MsBetweenPresents,MsBetweenDisplayChange\n{unshown}{shown}90,90\n{shown}"),
        "frames in",
    );
    assert!(run.has_line("1 hitch: 90 ms at 4.00 s."), "{}", run.out);
}

#[test]
fn a_comparison_says_which_is_smoother_and_colours_nothing_else() {
    let brief = format!("{}24\n{}", "8\n".repeat(400), "8\n".repeat(399));
    let folder =
        Folder::with(&[("judder", "8\n24\n".repeat(200)), ("brief", brief), ("slow", "33\n".repeat(200))]);
    let sentence = "brief is smoother as presented. The slowest 1% of frames take 9.8 ms against 24.0 ms, \
        and neighbouring frames differ by 0% against 100%.";
    assert!(folder.run("frames judder brief --report out.html").has_line(sentence));
    let page = folder.read("out.html");
    assert!(
        page.contains(sentence) && page.contains(r#"<h2>judder <span class="verdict">uneven</span></h2>"#)
    );
    assert!(page.contains(r#"hitches</span> <span class="verdict steady">smoothest"#));

    assert!(folder.run("frames judder slow").out.contains("Neither is clearly smoother"));
    assert!(folder.run("frames slow slow").out.contains("Neither is clearly smoother"));
    assert!(folder.run("frames slow brief judder").out.contains("brief is the smoothest"));
}

#[test]
fn timer_noise_is_not_over_the_budget() {
    let run = run_on("16.3\n17.0\n16.7\n".repeat(100), "frames in");
    assert!(run.has_line("Clearly over budget (60 fps, 16.67 ms) 0 (0.0%)"), "{}", run.out);
}

#[test]
fn seconds_and_zeros_get_no_verdict() {
    for (text, message) in [
        ("0.0167\n".repeat(50), "seem to be in seconds"),
        (format!("Level,FrameTime\n{}", "a,0.0167\n".repeat(50)), "seem to be in seconds"),
        ("0\n".repeat(50), "every frame time is 0"),
        ("MsBetweenPresents\n0\n0\n".into(), "every frame time is 0"),
    ] {
        let run = run_on(text, "frames in");
        assert!(run.status == 1 && run.err.contains(message), "{run:?}");
    }
    let run = run_on(format!("frame time (ms)\n{}", "0.1\n".repeat(50)), "frames in");
    assert!(run.has_line("Steady at 10000.0 fps, with no hitches."));
}
