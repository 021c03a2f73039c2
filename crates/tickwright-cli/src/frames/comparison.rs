//! Which of several captures is the smoothest, and why.

use tickwright::pacing::Summary;

use super::analysis::Analysis;

/// Smaller differences than these are within what two runs of one game show.
const SLOWEST_FACTOR: f64 = 1.1;
const UNEVENNESS_MARGIN: f64 = 0.05;

pub(super) struct Comparison {
    /// Its place among the captures.
    pub(super) smoothest: Option<usize>,
    pub(super) sentence: String,
}

/// What smoothness is judged by.
#[derive(Clone, Copy)]
struct Roughness {
    slowest_ms: f64,
    unevenness: f64,
}

impl Roughness {
    fn of(summary: &Summary) -> Self {
        Self { slowest_ms: 1000.0 / summary.low_1_percent_fps(), unevenness: summary.unevenness() }
    }

    fn is_better_in_a_way(self, other: Self) -> bool {
        self.slowest_ms * SLOWEST_FACTOR < other.slowest_ms
            || self.unevenness + UNEVENNESS_MARGIN < other.unevenness
    }

    fn beats(self, other: Self) -> bool {
        self.is_better_in_a_way(other) && !other.is_better_in_a_way(self)
    }
}

/// `None` for a single capture.
pub(super) fn compare(analyses: &[Analysis]) -> Option<Comparison> {
    if analyses.len() < 2 {
        return None;
    }
    if analyses.iter().any(|analysis| analysis.capture.sampled_every_ms.is_some()) {
        let sentence = "A sampled log misses frames, so these cannot be ranked.".to_owned();
        return Some(Comparison { smoothest: None, sentence });
    }
    // Presents and pictures differ too much to set one against the other.
    let is_on_screen = analyses.iter().all(|analysis| analysis.displayed.is_some());
    let all: Vec<Roughness> = analyses
        .iter()
        .map(|analysis| if is_on_screen { analysis.seen() } else { &analysis.presented })
        .map(|series| Roughness::of(&series.summary))
        .collect();
    let others = |place: usize| all.iter().enumerate().filter(move |(other, _)| *other != place);
    let smoothest = (0..all.len()).find(|&place| others(place).all(|(_, &other)| all[place].beats(other)));

    let place = if is_on_screen { "on screen" } else { "as presented" };
    let listed = |value: fn(&Roughness) -> String| {
        let first = smoothest.unwrap_or(0);
        let rest: Vec<String> = others(first).map(|(_, other)| value(other)).collect();
        format!("{} against {}", value(&all[first]), rest.join(" and "))
    };
    let reasons = format!(
        "The slowest 1% of frames take {}, and neighbouring frames differ by {}.",
        listed(|one| format!("{:.1} ms", one.slowest_ms)),
        listed(|one| format!("{:.0}%", one.unevenness * 100.0)),
    );
    let verdict = match (smoothest, all.len()) {
        (Some(best), 2) => format!("{} is smoother {place}.", analyses[best].name),
        (Some(best), _) => format!("{} is the smoothest {place}.", analyses[best].name),
        (None, 2) => format!("Neither is clearly smoother {place}."),
        (None, _) => format!("None is clearly the smoothest {place}."),
    };
    Some(Comparison { smoothest, sentence: format!("{verdict} {reasons}") })
}
