//! Ten minutes on each kind of display, against its target. With `--nocapture` it prints the table of the docs.

use tickwright::{Clock, Timestep};

use crate::displays::Footage;
use crate::displays::Timer::{Browser, Cut, Late, Noisy};
use crate::{SEEDS, Seen, smooth_clock, watch};

const TEN_MINUTES: f64 = 600.0;

/// A name, the hint, the most judder in µs, the most jolts, and the frames.
type Case = (&'static str, Option<u32>, f64, usize, fn(Footage) -> Footage);

#[rustfmt::skip]
const CASES: [Case; 24] = [
    ("60 Hz, 1 ms of noise", Some(60), 30.0, 0, |r| r.vsync(TEN_MINUTES, 60.0, Noisy(1.0))),
    ("59.94 Hz, 1 ms of noise", Some(60), 30.0, 0, |r| r.vsync(TEN_MINUTES, 59.94, Noisy(1.0))),
    ("60 Hz, rounded to 1 ms", None, 30.0, 0, |r| r.vsync(TEN_MINUTES, 60.0, Browser)),
    ("144 Hz, rounded to 1 ms", None, 30.0, 0, |r| r.vsync(TEN_MINUTES, 144.0, Browser)),
    ("165 Hz, cut to 1 ms", None, 30.0, 0, |r| r.vsync(TEN_MINUTES, 165.0, Cut)),
    ("144 Hz, 0.5 ms of noise", Some(144), 30.0, 0, |r| r.vsync(TEN_MINUTES, 144.0, Noisy(0.5))),
    ("59.95 Hz, one frame in 12 up to 8 ms late", None, 50.0, 20, |r| r.vsync(TEN_MINUTES, 59.95, Late)),
    ("59.95 Hz, a swap chain that runs dry", Some(60), 700.0, 1400, |r| r.queued(TEN_MINUTES, 59.95)),
    ("the same", None, 700.0, 1800, |r| r.queued(TEN_MINUTES, 59.95)),
    ("90 and 60 Hz by turns, as on a phone", None, 400.0, 225, |r| r.switching(TEN_MINUTES, [90.0, 60.0])),
    ("144 and 120 Hz by turns", None, 400.0, 225, |r| r.switching(TEN_MINUTES, [144.0, 120.0])),
    ("60 fps on 120 Hz, 3% of frames at 40", None, 300.0, 175, |r| r.half_rate(TEN_MINUTES, 120.0, 0.03)),
    ("a cap of 60 on 144 Hz", None, 300.0, 0, |r| r.capped(TEN_MINUTES, 60.0, 144.0)),
    ("a cap of 60 on 165 Hz", Some(165), 300.0, 0, |r| r.capped(TEN_MINUTES, 60.0, 165.0)),
    ("variable refresh, 120 fps with spikes", Some(144), 300.0, 350, |r| r.spikes(TEN_MINUTES, 120.0)),
    ("variable refresh, 120 Hz with dips to 110", Some(120), 700.0, 350, |r| r.dips(TEN_MINUTES, 120.0, 110.0)),
    ("variable refresh, 10 to 13 ms", Some(144), 30.0, 0, |r| r.unsynced(TEN_MINUTES, 10.0, 13.0)),
    ("no vsync, 4 to 20 ms", Some(60), 30.0, 0, |r| r.unsynced(TEN_MINUTES, 4.0, 20.0)),
    ("no vsync, 2 to 3 ms", Some(165), 30.0, 0, |r| r.unsynced(TEN_MINUTES, 2.0, 3.0)),
    // The limits that the docs name. These bounds only keep them from growing.
    ("no vsync, 16 to 17.3 ms", Some(60), 700.0, 0, |r| r.unsynced(TEN_MINUTES, 16.0, 17.3)),
    ("no vsync, 13 to 20.3 ms", Some(60), 700.0, 1700, |r| r.unsynced(TEN_MINUTES, 13.0, 20.3)),
    ("a cap of 60 on 500 Hz", None, 1400.0, 12_500, |r| r.capped(TEN_MINUTES, 60.0, 500.0)),
    ("240 Hz, 1 ms of noise", Some(240), 2000.0, 20_000, |r| r.vsync(TEN_MINUTES, 240.0, Noisy(1.0))),
    ("59.95 Hz, late frames as above", Some(120), 50.0, 1700, |r| r.vsync(TEN_MINUTES, 59.95, Late)),
];

#[test]
fn every_kind_of_display_meets_its_target() {
    let mut missed = Vec::new();
    println!("| Display and timer | Hint | Judder, µs | Jolts |\n|---|---|--:|--:|");
    for (name, hint, most_judder, most_jolts, record) in CASES {
        let runs = SEEDS.map(|seed| record(Footage::new(seed)).frames);
        let worst = |clock: Clock| {
            let seen = runs.iter().map(|frames| watch(&mut clock.clone(), frames, 5.0));
            seen.fold((0.0, 0), |worst, Seen { judder_us, jolts, .. }| {
                (judder_us.max(worst.0), jolts.max(worst.1))
            })
        };
        let (ours, plain) = (worst(smooth_clock(60, hint)), worst(Clock::new(Timestep::default())));
        let hint = hint.map_or("none".to_owned(), |hz| hz.to_string());
        println!("| {name} | {hint} | {:.0} ({:.0}) | {} ({}) |", ours.0, plain.0, ours.1, plain.1);
        if ours.0 > most_judder || ours.1 > most_jolts {
            missed.push(name);
        }
    }
    assert_eq!(missed, [""; 0]);
}
