//! Short messages over the picture. Their time is real time, so they come and go during a pause too.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use tickwright::{Game, Runner};
use tickwright_canvas::{Canvas, Color, Text};

use super::phrase::Phrase;
use super::theme::{Theme, scaled};

const MOST_LINES: usize = 7;
const MOST_AT_ONCE: usize = 3;
const TIME_TO_NOTICE: Duration = Duration::from_millis(1200);
const TIME_PER_LETTER: Duration = Duration::from_millis(55);
const TIME_FOR_ERROR: Duration = Duration::from_secs(10);
/// A stall must not use up the short time that a result has to be read.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const FADE_SECONDS: f32 = 0.25;
const MARGINS: f32 = 28.0;

/// The messages on the screen, oldest first: three at most.
#[derive(Debug, Default)]
pub struct Notices(VecDeque<Notice>);

#[derive(Debug)]
struct Notice {
    text: Phrase,
    is_error: bool,
    left: Duration,
}

impl Notices {
    /// Shows a result for about as long as it takes to read, in place of the last one.
    pub fn say(&mut self, text: impl Display) {
        self.say_phrase(Phrase::new(text));
    }

    pub(crate) fn say_phrase(&mut self, text: Phrase) {
        self.0.retain(|notice| notice.is_error);
        if !text.english().is_empty() {
            let left = TIME_TO_NOTICE + TIME_PER_LETTER * text.english().chars().take(200).count() as u32;
            self.add(Notice { text, is_error: false, left });
        }
    }

    /// Shows an error for ten seconds, and writes it to standard error, where it stays and is never cut short.
    pub fn warn(&mut self, error: impl Display) {
        // A file's name may hold anything, and must not be able to steer a terminal.
        let text = format!("{error:#}").replace(char::is_control, " ");
        if !self.texts().any(|showing| showing == text) {
            writeln!(std::io::stderr(), "warning: {text}").ok();
        }
        self.add(Notice { text: Phrase::new(text), is_error: true, left: TIME_FOR_ERROR });
    }

    /// Shows a result's error, if it has one.
    pub fn check<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.warn(error)).ok()
    }

    /// Shows each [problem](Runner::poll) that a runner has met. Call it after every frame.
    pub fn report<G: Game>(&mut self, runner: &mut Runner<G>) {
        while let Some(problem) = runner.poll() {
            self.warn(problem);
        }
    }

    /// Lets time pass.
    pub fn update(&mut self, elapsed: Duration) {
        self.0.retain_mut(|notice| {
            notice.left = notice.left.saturating_sub(if notice.is_error {
                elapsed
            } else {
                elapsed.min(LONGEST_FRAME)
            });
            !notice.left.is_zero()
        });
    }

    /// The messages that are showing, in English.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|notice| notice.text.english())
    }

    /// Draws them from the top of the picture down.
    pub fn draw(&self, theme: Theme, canvas: &mut Canvas) {
        scaled(canvas, |canvas, [width, _]| {
            let room = width * theme.width;
            let mut top = 11.0;
            for Notice { text, is_error, left } in &self.0 {
                let middle = (room / 2.0).round();
                let opacity = left.as_secs_f32() / FADE_SECONDS;
                let style = Text::at([middle, top + 4.0]).centered().color(Color::WHITE.faded(opacity));
                let lines = wrap(&theme.phrase(text), room - MARGINS, theme);
                let [width, height] = theme.measure(&lines);
                let corner = [middle - (width / 2.0).floor() - 6.0, top];
                let size = [width + 12.0, height + 8.0];
                canvas.rect(corner, size, theme.backdrop.faded(opacity));
                let border = if *is_error { theme.danger } else { theme.accent };
                canvas.outline(corner, size, 1.0, border.faded(opacity));
                theme.write(lines, style, canvas);
                top += size[1] + 2.0;
            }
        });
    }

    /// Shows a text beside the others, and does not print it.
    #[cfg(feature = "debugger")]
    pub(crate) fn show(&mut self, text: &str, is_error: bool) {
        self.add(Notice { text: Phrase::verbatim(text), is_error, left: TIME_FOR_ERROR });
    }

    pub(crate) fn remove(&mut self, text: &str) {
        self.0.retain(|notice| notice.text.english() != text);
    }

    fn add(&mut self, new: Notice) {
        self.remove(new.text.english());
        if self.0.len() == MOST_AT_ONCE {
            self.0.pop_front();
        }
        self.0.push_back(new);
    }
}

/// Fits a text to a width, and ends it in dots if it is too long.
fn wrap(text: &str, room: f32, theme: Theme) -> String {
    theme.wrap_to(text, room, MOST_LINES).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_messages_wrap_to_the_picture_and_end_in_dots() {
        assert_eq!(
            wrap(&format!("{} tail", "a".repeat(38)), 228.0, Theme::default()),
            format!("{}\ntail", "a".repeat(38))
        );
        let wrapped = wrap(&"é".repeat(1000), 228.0, Theme::default());
        assert_eq!(wrapped.lines().map(|line| line.chars().count()).collect::<Vec<_>>(), [38; 7]);
        assert!(wrapped.ends_with("éé.."));
    }

    #[test]
    fn a_result_replaces_a_result_but_no_error_and_outlasts_a_stall() {
        let mut notices = Notices::default();
        notices.warn("disk \x1b[31mfull");
        notices.say("SAVED");
        notices.say("LOADED");
        notices.update(Duration::from_secs(9));
        assert_eq!(notices.texts().collect::<Vec<_>>(), ["disk  [31mfull", "LOADED"]);
        for _ in 0..20 {
            notices.update(LONGEST_FRAME);
        }
        assert_eq!(notices.texts().count(), 0);
    }

    #[test]
    fn every_letter_of_a_long_path_is_on_the_picture_however_narrow() {
        let mut notices = Notices::default();
        notices.warn(format!("now at {}", "/zoe".repeat(30)));
        for width in [51.0, 320.0, 1920.0] {
            let mut canvas = Canvas::new([width, 1080.0]);
            notices.draw(Theme::default(), &mut canvas);
            let lefts = canvas.batches().flat_map(|batch| batch.shapes).filter_map(|shape| match shape {
                tickwright_canvas::list::Shape::Sprite { corner, .. } => Some(corner[0]),
                _ => None,
            });
            assert_eq!(lefts.filter(|left| (0.0..width).contains(left)).count(), 125);
        }
    }
}
