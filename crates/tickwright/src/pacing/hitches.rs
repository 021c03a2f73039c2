//! Finds the frames that a player notices: spikes, runs of slow frames, and refreshes that keep being missed.

use std::ops::Range;

const SPIKE_FACTOR: f64 = 2.5;
/// Frames on each side of one that it is compared with.
const NEIGHBOURS: usize = 10;

/// A run begins at the first of these times the usual frame, and goes on above the second.
const RUN_FACTORS: (f64, f64) = (1.75, 1.5);
/// A run that loses less time than this goes unseen.
const LEAST_LOST_MS: f64 = 30.0;
/// Frames longer than this are no rate that a game means to run at.
const CRAWL_MS: f64 = 40.0;
/// Slow frames at either end of a capture are another scene, such as a menu, if they last this long.
const SCENE_MS: f64 = 1000.0;
/// About this many of the latest frames make up the usual one.
const USUAL_FRAMES: usize = 32;

/// How closely frames keep to a steady beat, as a share of it.
const ON_BEAT: f64 = 0.12;
/// No display refreshes in less, and rounding to milliseconds adds less.
const LEAST_REFRESH_MS: f64 = 1.5;
/// Missed refreshes count when this many come this far apart on average, or closer.
const MISSES: usize = 5;
const MISS_GAP_MS: f64 = 6000.0;

/// The index of each frame that a player would notice as a hitch. That is any frame which
///
/// - takes over 2.5 times the mean of its neighbours, ten on each side;
/// - is in a run of slow frames, of any length; or
/// - misses a refresh of a steady beat, when that happens every few seconds or more often.
///
/// A lasting change of rate, such as leaving a menu, does not count.
pub fn hitches(frames_ms: &[f64]) -> impl Iterator<Item = usize> {
    kinds(frames_ms).enumerate().filter(|(_, kind)| *kind != Kind::Calm).map(|(at, _)| at)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Calm,
    /// A spike, or part of a run.
    Slow,
    Missed,
}

/// Each frame's kind, with no allocation.
pub(super) fn kinds(ms: &[f64]) -> impl Iterator<Item = Kind> {
    let total_ms: f64 = ms.iter().sum();
    let misses_needed = ((total_ms / MISS_GAP_MS).ceil() as usize).clamp(2, MISSES);
    // The end stands in for what came before the start, in case that is slow.
    let mut usual = mean(ms).min(mean(&ms[ms.len().saturating_sub(USUAL_FRAMES)..]));
    let mut stall = 0..0;
    let mut misses_end = 0;
    (0..ms.len()).map(move |at| {
        if at >= stall.end && ms[at] > RUN_FACTORS.0 * usual {
            let run = at..at + ms[at..].iter().take_while(|&&frame| frame > RUN_FACTORS.1 * usual).count();
            if is_stall(ms, run.clone(), usual, total_ms) {
                // A frame at either end that is far shorter than the next only leads in or out.
                let is_edge = |edge: usize, inner: usize| usize::from(ms[edge] < ms[inner] / 2.0);
                stall = at + is_edge(at, at + 1)..run.end - is_edge(run.end - 1, run.end - 2);
            } else if run.len() > NEIGHBOURS {
                usual = mean(&ms[at..at + NEIGHBOURS]);
            }
        }
        if stall.contains(&at) || is_spike(ms, at) {
            return Kind::Slow;
        }
        usual += (ms[at] - usual) / USUAL_FRAMES as f64;
        if !is_miss(ms, at) {
            return Kind::Calm;
        }
        let mut passed = 0.0;
        let soon = (at..ms.len()).take_while(|&later| {
            let is_soon = passed <= MISS_GAP_MS * (misses_needed - 1) as f64;
            passed += ms[later];
            is_soon
        });
        let last = soon.filter(|&later| is_miss(ms, later)).nth(misses_needed - 1);
        misses_end = last.map_or(misses_end, |last| last + 1);
        if at < misses_end { Kind::Missed } else { Kind::Calm }
    })
}

fn mean(ms: &[f64]) -> f64 {
    ms.iter().sum::<f64>() / ms.len() as f64
}

fn neighbours(ms: &[f64], at: usize) -> impl Iterator<Item = f64> + Clone {
    let after = &ms[at + 1..ms.len().min(at + 1 + NEIGHBOURS)];
    ms[at.saturating_sub(NEIGHBOURS)..at].iter().chain(after).copied()
}

fn is_spike(ms: &[f64], at: usize) -> bool {
    ms[at] * neighbours(ms, at).count() as f64 > SPIKE_FACTOR * neighbours(ms, at).sum::<f64>()
}

/// Whether a run of slow frames is a stall, rather than too slight to see or the rate of another scene.
fn is_stall(ms: &[f64], run: Range<usize>, usual: f64, total_ms: f64) -> bool {
    let frames = run.len() as f64;
    let run_ms = ms[run.clone()].iter().sum::<f64>();
    let crawls = run_ms > CRAWL_MS * frames;
    let is_lesser_part = run_ms < total_ms / 2.0;
    let is_scene = match run.start == 0 || run.end == ms.len() {
        true => !is_lesser_part || (!crawls && run_ms >= SCENE_MS),
        false => !is_lesser_part && !crawls && run_ms >= SCENE_MS,
    };
    run.len() > 1 && run_ms - usual * frames >= LEAST_LOST_MS && !is_scene
}

/// Whether a frame amid a steady beat stayed a refresh longer. At half rate a refresh is half a frame.
fn is_miss(ms: &[f64], at: usize) -> bool {
    let shorter_side = ms[at.saturating_sub(1)..ms.len().min(at + 2)].iter().fold(ms[at], |a, &b| a.min(b));
    if ms[at] - shorter_side < LEAST_REFRESH_MS.max(shorter_side / 4.0) {
        return false;
    }
    let mut room = [0.0; 2 * NEIGHBOURS];
    let count = neighbours(ms, at).count();
    for (slot, frame) in room.iter_mut().zip(neighbours(ms, at)) {
        *slot = frame;
    }
    let beat = *room[..count].select_nth_unstable_by(count / 2, f64::total_cmp).1;
    let rounding = f64::from(ms[at].fract() == 0.0 && beat.fract() == 0.0);
    let tolerance = (ON_BEAT * beat).max(rounding);
    let on_beat = neighbours(ms, at).filter(|frame| (frame - beat).abs() <= tolerance).count();

    let extra = ms[at] - beat;
    let is_refresh =
        extra >= LEAST_REFRESH_MS && (extra + rounding > 0.75 * beat || (extra / beat - 0.5).abs() < 0.06);
    // A late timestamp is followed by a short frame, and was never seen.
    let is_paid_back = ms.get(at + 1).is_some_and(|next| beat - next > extra / 2.0);
    is_refresh && !is_paid_back && on_beat * 4 >= count * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIXTY: f64 = 1000.0 / 60.0;

    /// So many frames of each length in turn.
    fn found(parts: &[(usize, f64)]) -> Vec<usize> {
        hitches(&parts.iter().flat_map(|&(frames, ms)| vec![ms; frames]).collect::<Vec<_>>()).collect()
    }

    #[test]
    fn a_spike_is_a_hitch_even_in_the_first_frame() {
        assert_eq!(found(&[(1, 50.0), (50, 3.0), (50, 16.0), (1, 41.0), (50, 16.0)]), [0, 101]);
    }

    #[test]
    fn a_run_of_slow_frames_is_found_whole_at_any_length_and_place() {
        for (frames, ms) in [(2, 100.0), (12, 100.0), (12, 2.0 * SIXTY), (200, 45.0), (5000, 100.0)] {
            assert_eq!(found(&[(600, SIXTY), (frames, ms), (600, SIXTY)]), Vec::from_iter(600..600 + frames));
        }
        assert_eq!(found(&[(30, 100.0), (600, SIXTY)]), Vec::from_iter(0..30));
        assert_eq!(found(&[(600, SIXTY), (30, 100.0)]), Vec::from_iter(600..630));
        assert_eq!(found(&[(600, SIXTY), (12, 100.0), (3, SIXTY), (12, 100.0), (60, SIXTY)]).len(), 24);
    }

    #[test]
    fn a_menu_or_a_lower_cap_is_another_scene_and_a_stall_in_that_is_still_found() {
        assert_eq!(found(&[(600, SIXTY), (600, 2.0 * SIXTY)]), []);
        assert_eq!(found(&[(300, SIXTY), (9000, 2.0)]), []);
        assert_eq!(found(&[(5000, 1.0), (3600, SIXTY), (5000, 1.0)]), []);
        assert_eq!(found(&[(5000, 1.0), (600, SIXTY), (12, 99.0), (600, SIXTY)]), Vec::from_iter(5600..5612));
    }

    #[test]
    fn a_missed_refresh_counts_at_any_rate_if_it_comes_every_few_seconds() {
        for (fps, refreshes) in [(30.0, 1.5), (30.0, 2.0), (60.0, 2.0), (144.0, 2.0), (360.0, 2.0)] {
            let misses = |seconds: f64, round: fn(f64) -> f64| {
                let between = (seconds * fps) as usize;
                let lasts = |frame| if frame % between == between / 2 { refreshes } else { 1.0 };
                let mut now = 0.0;
                let ms = (0..10 * between).map(|frame| {
                    let before = round(now);
                    now += lasts(frame) * 1000.0 / fps;
                    round(now) - before
                });
                hitches(&ms.collect::<Vec<_>>()).count()
            };
            assert_eq!(
                [0.4, 1.0, 5.0, 20.0].map(|seconds| misses(seconds, |ms| ms)),
                [10, 10, 10, 0],
                "{fps}"
            );
            assert_eq!(misses(1.0, f64::round), 10, "{fps}");
        }
    }

    #[test]
    fn a_late_timestamp_is_no_missed_refresh() {
        assert_eq!(found(&[(60, SIXTY), (1, 31.0), (1, 2.3)].repeat(20)), []);
    }
}
