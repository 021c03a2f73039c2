//! The last seconds before where a replay stands.

use super::Playback;
use crate::timeline::{Clip, ClipStep};
use crate::{Result, Span, Storable};

impl<G: Storable + Clone> Playback<G> {
    /// The last `span` of game time before its position, with any loads and rewinds in it. The replay stays where it is.
    pub fn clip(&mut self, span: impl Span) -> Result<Clip<G>> {
        let end = self.cursor.position;
        let start_time = self.file().time_at(end.into()).saturating_sub(span.to_duration());
        let start = self.file().position_at(start_time).min(end.into()) as u32;

        let (cursor, stepper) = (&mut self.cursor, &mut self.sim.stepper);
        cursor.go_to(stepper, start);
        let first = stepper.state.clone();
        let mut steps = Vec::new();
        let mut outcome = Ok(());
        for position in start..end {
            let tape = &cursor.file.tape;
            let mut step =
                ClipStep { from: None, is_jump: false, length: tape.length_at(position), inputs: Vec::new() };
            outcome = outcome.and(tape.read_inputs(position, &mut step.inputs));
            if let Some(cut) = tape.cut_at(position).filter(|cut| cut.at > 0) {
                cursor.go_to(stepper, position);
                cursor.cross_cut(stepper);
                step.from = Some(stepper.state.clone());
                step.is_jump = cut.back_to != Some(cut.at);
                cursor.step(stepper, end);
            }
            steps.push(step);
        }
        cursor.go_to(stepper, end);
        outcome.map(|()| Clip::new(stepper.game.clone(), first, steps))
    }
}
