//! Bug reports: what they hold, that they play as they did, and what is made of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::{GameFile, ReportCause};
use tickwright::internals::{ReportCheck, Reporter};
use tickwright::{Checksum, Explorer, Game, Playback, Rng, Runner, Sim, Step, Storable, Timestep};

use crate::arena::{self, Arena, play, sim};
use crate::fixed;

/// It panics when three steps in a row have the input 7.
#[derive(Clone, Copy)]
pub(crate) struct Sevens {
    pub(crate) is_fixed: bool,
    pub(crate) gain: u32,
}

pub(crate) const FAULTY: Sevens = Sevens { is_fixed: false, gain: 1 };

impl Game for Sevens {
    type World = (u32, u32);
    type Input = u8;
    type Effect = ();

    fn update(&self, (sum, sevens): &mut (u32, u32), step: &mut Step<Self>) {
        *sum += self.gain * u32::from(*step.input(0));
        *sevens = if *step.input(0) == 7 { *sevens + 1 } else { 0 };
        assert!(self.is_fixed || *sevens < 3, "three sevens");
    }

    fn version(&self) -> &str {
        "1.2.3"
    }
}

fn followed<G: Storable>(sim: &mut Sim<G>) -> Reporter {
    let reporter = Reporter::default();
    reporter.follow_sim(sim);
    reporter
}

fn checked<G: Storable>(game: &G, report: &[u8], outlives_panics: bool) -> (GameFile, Vec<u8>) {
    let mut check = ReportCheck::new(game, report, outlives_panics).unwrap();
    let bytes = std::iter::repeat_with(|| check.work(game)).flatten().next().unwrap().unwrap();
    (GameFile::from_bytes(&bytes).unwrap(), bytes)
}

fn asked_for<G: Storable>(reporter: &Reporter, sim: Sim<G>) -> Vec<u8> {
    reporter.report(&mut Runner::new(sim), ReportCause::Player, "", &[]).unwrap()
}

/// The report as the crash leaves it.
pub(crate) fn crash_after(steps: u64, timestep: Timestep) -> Vec<u8> {
    let mut sim = Sim::new(FAULTY, (0, 0)).with_timestep(timestep);
    let reporter = followed(&mut sim);
    let mut dice = Rng::new(1);
    for _ in 0..steps {
        sim.step_for(Duration::from_micros(16_000 + u64::from(dice.below(3))), &[dice.below(7) as u8]);
    }
    catch_unwind(AssertUnwindSafe(|| [(); 3].map(|()| sim.step(&[7])))).unwrap_err();
    reporter.report_panic("three sevens in /home/ann/game", &[]).unwrap()
}

#[test]
fn a_panic_leaves_a_recent_world_and_the_step_that_panicked_however_long_the_game_has_run() {
    for steps in [0, 57, 5000, 300_000] {
        let unchecked = crash_after(steps, fixed(60));
        assert!(unchecked.len() < 200_000, "{steps}: {}", unchecked.len());
        let (file, bytes) = checked(&FAULTY, &unchecked, true);
        let report = file.report().unwrap();
        assert_eq!((report.cause, report.reproduces), (ReportCause::UpdatePanic, Some(true)));
        assert_eq!((&*report.message, &*report.version), ("three sevens in <path>", "1.2.3"));
        assert_eq!(file.step_at(file.end()), steps + 3);
        assert!(file.end() >= (steps + 3).min(300) && file.end() <= 1600 && bytes.len() < 3000, "{steps}");

        let mut playback = Playback::new(FAULTY, file.clone()).unwrap();
        playback.seek(file.end() - 1);
        assert!(playback.divergence().is_none());
        catch_unwind(AssertUnwindSafe(|| playback.seek(file.end()))).unwrap_err();
    }
}

#[test]
fn a_build_that_cannot_try_the_panic_keeps_the_oldest_start() {
    let (file, _) = checked(&FAULTY, &crash_after(5000, fixed(60)), false);
    assert_eq!((file.step_at(0), file.report().unwrap().reproduces), (0, Some(true)));
}

#[test]
fn a_report_ends_on_the_live_world_through_rewinds_rollbacks_loads_and_changes() {
    for seed in 0..60 {
        let mut dice = Rng::new(seed);
        let mut sim = sim(if seed % 2 == 0 { fixed(60) } else { Timestep::CAPPED }, 3);
        if seed % 3 > 0 {
            sim.keep_history(1 << 20).unwrap();
        }
        let reporter = followed(&mut sim);
        let start = sim.snapshot().clone();
        for _ in 0..8 {
            play(&mut sim, dice.below(900).into());
            let before = sim.snapshot().clone();
            match dice.below(6) {
                0 => sim
                    .seek(sim.steps().saturating_sub(dice.below(1500).into()).max(*sim.history().start()))
                    .unwrap(),
                1 => sim.restore(&start),
                2 => sim.set_presence(1, Some(&[dice.below(9) as u8])),
                3 => drop(sim.share()),
                _ => {
                    // As a match does on a wrong guess, which may have had a player leave.
                    if dice.chance(0.5) {
                        sim.set_presence(2, None);
                        sim.share().unwrap();
                    }
                    for _ in 0..1 + dice.below(40) {
                        sim.step(&[]);
                    }
                    sim.roll_back(&before);
                }
            }
        }
        play(&mut sim, dice.below(3).into());
        let live = (sim.steps(), sim.world().clone());
        let (file, bytes) = checked(&Arena, &asked_for(&reporter, sim), true);
        assert_eq!(file.report().unwrap().reproduces, Some(true), "seed {seed}");
        let mut playback = arena::playback(&bytes);
        playback.verify().unwrap();
        assert_eq!((playback.sim().steps(), playback.sim().world().clone()), live, "seed {seed}");
    }
}

/// A slot map's free list is rebuilt by a load.
struct Pool;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Things(SlotMap<DefaultKey, u64>);

impl Game for Pool {
    type World = Things;
    type Input = ();
    type Effect = ();

    fn update(&self, Things(things): &mut Things, step: &mut Step<Self>) {
        let mut dice = Rng::new(step.number());
        if step.number() % 100 < 50 {
            things.retain(|_, _| !dice.chance(0.05));
        } else {
            things.insert(step.number());
        }
        if step.number() % 100 == 99 {
            things.retain(|_, _| dice.chance(0.6));
        }
    }
}

fn pool_after(steps: u64, start: Things, is_followed: bool) -> (Sim<Pool>, Reporter) {
    let mut sim = Sim::new(Pool, start);
    let reporter = if is_followed { followed(&mut sim) } else { Reporter::default() };
    for _ in 0..steps {
        sim.step(&[]);
    }
    (sim, reporter)
}

#[test]
fn a_slot_map_gets_an_earlier_start_and_the_live_game_is_never_cut() {
    let (sim, reporter) = pool_after(5000, Things::default(), true);
    let end = Checksum::of(sim.world()).unwrap();
    assert_eq!(end, Checksum::of(pool_after(5000, Things::default(), false).0.world()).unwrap());
    let (file, _) = checked(&Pool, &asked_for(&reporter, sim), true);
    assert_eq!(
        (file.step_at(0), file.checksum(), file.report().unwrap().reproduces),
        (0, Some(end), Some(true))
    );
}

#[test]
fn a_report_that_has_no_exact_start_says_so() {
    let used = pool_after(500, Things::default(), false).0.world().clone();
    let (sim, reporter) = pool_after(2000, used, true);
    let (file, _) = checked(&Pool, &asked_for(&reporter, sim), true);
    assert_eq!(file.report().unwrap().reproduces, Some(false));
}

#[test]
fn the_shrinker_cuts_a_report_down_to_the_inputs_that_matter() {
    for timestep in [fixed(60), Timestep::CAPPED] {
        let (file, _) = checked(&FAULTY, &crash_after(5000, timestep), true);
        let explorer = Explorer::new(Sim::new(FAULTY, (0, 0)), |dice, _, _| dice.below(7) as u8);
        let finding = explorer.shrink(&file).unwrap();
        assert_eq!(finding.step(), file.step_at(0) + 3, "{finding}");
        assert!(
            finding.to_string().ends_with(&format!("show it:\n  step {}: 7", file.step_at(1))),
            "{finding}"
        );
        let mut playback = Playback::new(FAULTY, GameFile::from_bytes(finding.replay()).unwrap()).unwrap();
        catch_unwind(AssertUnwindSafe(|| playback.seek(3))).unwrap_err();

        let mended = Explorer::new(Sim::new(Sevens { is_fixed: true, ..FAULTY }, (0, 0)), |_, _, _| 0);
        assert!(mended.shrink(&file).unwrap_err().to_string().contains("shows no panic"));
    }
}

/// These files were written by a release, and are never made anew.
#[test]
fn stored_reports_open_whether_or_not_they_have_been_tried() {
    let tried = GameFile::from_bytes(include_bytes!("../fixtures/v3-report.replay")).unwrap();
    let (untried, _) = checked(&FAULTY, include_bytes!("../fixtures/v3-untried-report.replay"), true);
    for file in [tried, untried] {
        let report = file.report().unwrap();
        assert_eq!((report.cause, report.reproduces), (ReportCause::UpdatePanic, Some(true)));
        assert_eq!((&*report.message, &*report.version), ("three sevens in <path>", "1.2.3"));
        assert_eq!(file.step_at(file.end()), 2003);

        let mut playback = Playback::new(FAULTY, file.clone()).unwrap();
        playback.seek(file.end() - 1);
        assert_eq!((playback.divergence().is_none(), playback.sim().world().1), (true, 2));
        catch_unwind(AssertUnwindSafe(|| playback.seek(file.end()))).unwrap_err();
    }
}
