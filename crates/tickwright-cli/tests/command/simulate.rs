//! What `simulate` makes of a capture.

use crate::run_on;

#[test]
fn the_trace_has_a_row_for_each_frame() {
    assert_eq!(
        run_on("8\n8\n8\n3600000\n", "simulate in --rate 50 --trace").out,
        "frame,elapsed_ms,steps,alpha,dropped_ms\n\
         1,8.000000,0,0.4000000,0.000000\n\
         2,8.000000,0,0.8000000,0.000000\n\
         3,8.000000,1,0.2000000,0.000000\n\
         4,3600000.000000,12,0.7000000,3599750.000000\n"
    );
}

#[test]
fn each_flag_reaches_the_clock() {
    for (flags, row) in [
        ("--rate 50", "1,100.000000,5,0.0000000,0.000000"),
        ("--rate 50 --clamp-ms 50", "1,100.000000,2,0.5000000,50.000000"),
        ("--rate 50 --max-steps 2", "1,100.000000,2,0.0000000,60.000000"),
        ("--rate 50 --speed 0.5", "1,100.000000,2,0.5000000,0.000000"),
        ("--rate 59.94", "1,100.000000,5,0.9940000,0.000000"),
    ] {
        assert!(run_on("100\n", &format!("simulate in --trace {flags}")).has_line(row), "{flags}");
    }
}

#[test]
fn a_value_out_of_range_is_refused_by_its_flag() {
    for flag in [
        "--rate 0",
        "--refresh fast",
        "--clamp-ms -1",
        "--clamp-ms 0",
        "--max-steps 0",
        "--speed -1",
        "--speed NaN",
    ] {
        let run = run_on("16\n", &format!("simulate in {flag}"));
        assert!(matches!(run.status, 1 | 2) && run.out.is_empty(), "{run:?}");
        assert!(run.err.contains(flag.split(' ').next().unwrap()), "{run:?}");
    }
}

#[test]
fn smoothing_is_shown_beside_a_plain_accumulator() {
    // Every other timestamp of a 50 Hz display is 1.1 ms early. The first 32 frames go unsmoothed.
    let run = run_on("18.9\n21.1\n".repeat(1000), "simulate in --rate 50 --smooth --refresh 50");
    for line in ["Frames with 2 steps 16 1,000", "Judder 0.00 ms 2.20 ms", "Jolts 32 1,999"] {
        assert!(run.has_line(line), "{line}\n{}", run.out);
    }
}

#[test]
fn the_clamp_spares_the_player_a_flood_of_steps() {
    let run = run_on("20\n10000\n", "simulate in --rate 50");
    assert!(run.has_line("Most steps in a frame 12 500") && run.has_line("Time dropped 9750.00 ms 0.00 ms"));
}

#[test]
fn rounding_to_whole_milliseconds_makes_no_jolt() {
    for frames in ["16\n17\n17\n", "6\n7\n7\n7\n8\n6\n"] {
        assert!(run_on(frames.repeat(500), "simulate in").has_line("Jolts 0 0"), "{frames}");
    }
    assert!(run_on("16\n17\n17\n16\n50\n".repeat(2), "simulate in").has_line("Jolts 3 3"));
}

#[test]
fn with_display_times_the_picture_is_judged_against_them() {
    let jolts = |column: &str, rows: &str, expected: &str| {
        let run =
            run_on(format!("Application,MsBetweenPresents,{column}\n{}", rows.repeat(50)), "simulate in");
        assert!(run.has_line(expected), "{rows}{}", run.out);
    };
    jolts("MsBetweenDisplayChange", "a,14,14\na,21,21\n", "Jolts 0 0");
    jolts("MsBetweenDisplayChange", "a,12,5\na,12,19\n", "Jolts 99 99");
    // A frame that is never shown adds its advance to the next picture's.
    jolts("MsBetweenDisplayChange", "a,5,NA\na,9,14\na,21,21\n", "Jolts 0 0");
    jolts("DisplayedTime", "a,5,14\na,9,NA\na,21,21\n", "Jolts 0 0");
}
