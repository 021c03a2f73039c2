//! The F3 overlay: a live graph of frame times against the budget.

use std::time::Duration;

use tickwright::pacing::{FrameStats, FrameTiming, Summary, Verdict};
use tickwright::{Clock, Rate};
use tickwright_canvas::{Canvas, Color, Text};

use crate::Host;

const FRAMES_SHOWN: usize = 204;
const FRAMES_KEPT: usize = 1000;
/// Figures that changed every frame could not be read.
const FRAMES_PER_SUMMARY: u32 = 20;
const MARGIN: f32 = 4.0;
const LINE: f32 = 9.0;
const WIDTH: f32 = FRAMES_SHOWN as f32 + 2.0 * MARGIN;
/// The graph's height is two and a half of these.
const BUDGET_HEIGHT: f32 = 16.0;
const GRAPH_HEIGHT: f32 = 40.0;
const STEP_HEIGHT: f32 = 3.0;
const MOST_STEPS_SHOWN: u32 = 3;

const DIM: Color = Color::hex(0x9aa7b8);
const ALARM: Color = Color::hex(0xff5a5a);
const STEPS: Color = Color::hex(0xc79bff);
const PHASES: [(&str, Color); 4] = [
    ("input", Color::hex(0xffd24a)),
    ("update", Color::hex(0x4ade80)),
    ("draw", Color::hex(0x4ab8ff)),
    ("wait", Color::hex(0x6b7a90)),
];

pub(crate) struct Overlay {
    stats: FrameStats,
    summary: Option<Summary>,
    /// The mean time from a press to its picture's present.
    latency: Option<Duration>,
    frames_to_summary: u32,
    pub(crate) canvas: Canvas,
}

impl Overlay {
    pub(crate) fn new() -> Self {
        Self {
            stats: FrameStats::new(FRAMES_KEPT),
            summary: None,
            latency: None,
            frames_to_summary: 0,
            canvas: Canvas::new([1.0; 2]),
        }
    }

    pub(crate) fn record(&mut self, frame: FrameTiming) {
        self.stats.record(frame);
        self.frames_to_summary = self.frames_to_summary.saturating_sub(1);
    }

    /// A whole number of screen pixels to each of the overlay's, so that its text is sharp.
    pub(crate) fn scale(room: [f32; 2], density: f32) -> f32 {
        (room[0] * 0.7 / WIDTH).floor().clamp(1.0, (2.0 * density).round().max(1.0))
    }

    /// `held_by` names what sets the frame rate.
    pub(crate) fn draw(&mut self, host: &Host, clock: Option<&Clock>, target: Rate, held_by: &str) {
        if self.frames_to_summary == 0 {
            self.summary = self.stats.summary(target);
            self.frames_to_summary = FRAMES_PER_SUMMARY;
            let latencies = self.stats.frames().filter_map(FrameTiming::latency);
            self.latency = latencies.clone().sum::<Duration>().checked_div(latencies.count() as u32);
        }
        let clock_lines = clock.map_or(0, |_| 1 + usize::from(host.has_debug_keys()));
        let lines = 6 + clock_lines + host.notes.lines().count();
        let graph = GRAPH_HEIGHT + STEP_HEIGHT * MOST_STEPS_SHOWN as f32 + 6.0;
        let size = [WIDTH, 2.0 * MARGIN + graph + LINE * lines as f32];
        let canvas = &mut self.canvas;
        canvas.reset(size);
        canvas.rect([0.0; 2], size, Color::hex(0x0b0f16).faded(0.88));

        let row = |line: usize| Text::at([0.0, LINE * line as f32]);
        canvas.offset([MARGIN; 2], |canvas| {
            if let Some(summary) = &self.summary {
                figures(canvas, summary);
            }
            canvas.offset([0.0, 3.0 * LINE + 1.0], |canvas| bars(canvas, &self.stats, target.time_of(1)));
            canvas.offset([0.0, graph], |canvas| {
                let mut x = 0.0;
                for (name, color) in PHASES.into_iter().chain([("steps", STEPS)]) {
                    let style = Text::at([x, 3.0 * LINE]).color(color);
                    canvas.text(name, style);
                    x += style.measure(name)[0] + 10.0;
                }
                let budget = 1000.0 / target.as_hz();
                canvas.text(format_args!("budget {budget:.2} ms, {held_by}"), row(4).color(DIM));
                match self.latency.map(|time| time.as_secs_f64() * 1000.0) {
                    Some(ms) => canvas.text(format_args!("input to present {ms:.1} ms"), row(5)),
                    None => canvas.text("input to present: press a key", row(5).color(DIM)),
                }
                if let Some(clock) = clock {
                    let state = if clock.is_paused() { " paused" } else { "" };
                    canvas
                        .text(format_args!("step {} speed {}{state}", clock.steps(), clock.speed()), row(6));
                    if host.has_debug_keys() {
                        canvas.text("F6 pause  F7 step  F8 slow", row(7).color(DIM));
                    }
                }
                canvas.text(&host.notes, row(6 + clock_lines));
            });
        });
    }
}

fn figures(canvas: &mut Canvas, summary: &Summary) {
    let fps = summary.average_fps();
    let low = summary.low_1_percent_fps();
    let median = summary.median_ms();
    let p99 = summary.p99_ms();
    let max = summary.max_ms();
    let hitches = summary.hitches();
    let dropped = summary.dropped().as_millis();
    canvas.text(format_args!("{fps:.1} fps 1% low {low:.0}"), Text::at([0.0; 2]));
    canvas.text(
        format_args!(
            "median {median:.1}  p99 {p99:.1}  max {max:.1}\nhitches {hitches}  dropped {dropped} ms"
        ),
        Text::at([0.0, LINE]).color(DIM),
    );
    let verdict = summary.verdict();
    let slow = if summary.is_slow() { ", slow" } else { "" };
    let color = if verdict == Verdict::Steady && !summary.is_slow() { PHASES[1].1 } else { ALARM };
    canvas.text(format_args!("{verdict}{slow}"), Text::at([FRAMES_SHOWN as f32, 0.0]).right().color(color));
}

/// A column for each frame, the newest on the right: its phases stacked up, and its steps hanging below.
fn bars(canvas: &mut Canvas, stats: &FrameStats, budget: Duration) {
    for (frame, column) in stats.frames().rev().zip((0..FRAMES_SHOWN).rev()) {
        let x = column as f32;
        let is_late = frame.elapsed() > budget * 3 / 2;
        let mut top = GRAPH_HEIGHT;
        for (time, (name, color)) in
            [frame.input(), frame.update(), frame.draw(), frame.wait()].iter().zip(PHASES)
        {
            let height = (BUDGET_HEIGHT * time.div_duration_f32(budget)).min(top);
            top -= height;
            canvas.rect([x, top], [1.0, height], if is_late && name == "wait" { ALARM } else { color });
        }
        for step in 0..frame.steps().min(MOST_STEPS_SHOWN) {
            let color = if frame.dropped().is_zero() { STEPS } else { ALARM };
            canvas.rect([x, GRAPH_HEIGHT + 2.0 + STEP_HEIGHT * step as f32], [1.0, STEP_HEIGHT - 1.0], color);
        }
    }
    canvas.rect([0.0, GRAPH_HEIGHT - BUDGET_HEIGHT], [FRAMES_SHOWN as f32, 1.0], Color::WHITE.faded(0.7));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_a_column_of_its_phases_with_its_steps_below() {
        let ms = Duration::from_millis;
        let mut stats = FrameStats::new(8);
        stats.record(FrameTiming::new(ms(32)).with_steps(2));
        stats.record(FrameTiming::new(ms(15)).with_work(ms(1), ms(2), ms(4)).with_steps(1));
        let mut canvas = Canvas::new([FRAMES_SHOWN as f32, 60.0]);
        bars(&mut canvas, &stats, ms(16));

        let image = canvas.render(1.0).unwrap();
        let count = |x, color| (0..60).filter(|&y| image.pixel([x, y]) == Some(color)).count();
        assert_eq!(PHASES.map(|(_, color)| count(203, color)), [1, 2, 4, 8]);
        assert_eq!((count(203, STEPS), count(202, STEPS)), (2, 4));
        assert_eq!(count(202, ALARM), 31, "the budget line crosses one of the 32");
    }
}
