//! The results, as a Markdown table that also reads well in a terminal.

use std::fmt;

/// One figure of ours beside the peer's. Less is better.
pub struct Line {
    work: String,
    ours: f64,
    peer: String,
    theirs: f64,
    target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// Ours over the peer's is at most this.
    Ratio(f64),
    /// Ours is 0.
    Zero,
    /// The line is there for context.
    None,
}

impl Line {
    pub fn new(work: impl Into<String>, peer: &str, [ours, theirs]: [f64; 2], target: Target) -> Self {
        Self { work: work.into(), ours, peer: peer.into(), theirs, target }
    }

    fn holds(&self) -> Option<bool> {
        match self.target {
            Target::Ratio(most) => Some(self.ours <= most * self.theirs),
            Target::Zero => Some(self.ours == 0.0),
            Target::None => None,
        }
    }

    fn cells(&self) -> [String; 7] {
        let ratio = self.ours / self.theirs;
        let ratio = if ratio.is_finite() { format!("{}×", figure(ratio)) } else { String::new() };
        let target = match self.target {
            Target::Ratio(most) => format!("≤ {most}×"),
            Target::Zero => "0".into(),
            Target::None => String::new(),
        };
        let verdict = self.holds().map_or("", |holds| if holds { "met" } else { "SHORT" });
        let (work, peer) = (self.work.clone(), self.peer.clone());
        [work, figure(self.ours), peer, figure(self.theirs), ratio, target, verdict.into()]
    }
}

/// Whole numbers as they are, and others to three digits.
fn figure(number: f64) -> String {
    let decimals = if number.fract() == 0.0 { 0.0 } else { (2.0 - number.log10().floor()).clamp(0.0, 4.0) };
    format!("{number:.0$}", decimals as usize)
}

#[derive(Default)]
pub struct Table(pub Vec<Line>);

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = ["Work", "Ours", "Peer", "Theirs", "Ratio", "Target", ""].map(String::from);
        let mut rows: Vec<_> = [head].into_iter().chain(self.0.iter().map(Line::cells)).collect();
        let widths: [usize; 7] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max)
        });
        rows.insert(1, widths.map(|width| "-".repeat(width)));
        for row in rows {
            row.iter().zip(widths).try_for_each(|(cell, width)| write!(f, "| {cell:width$} "))?;
            writeln!(f, "|")?;
        }

        let verdicts = || self.0.iter().filter_map(Line::holds);
        writeln!(f, "\n{} of {} targets met.", verdicts().filter(|&met| met).count(), verdicts().count())?;
        for line in self.0.iter().filter(|line| line.holds() == Some(false)) {
            let [work, ours, peer, theirs, ratio, target, _] = line.cells();
            writeln!(
                f,
                "Short: {work}: {ours} against {theirs} ({peer}) is {ratio}; the target is {target}."
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missed_target_is_named_and_context_is_not_judged() {
        let table = Table(vec![
            Line::new("Level", "a", [44.0, 44.0], Target::Ratio(1.0)),
            Line::new("Slow", "b", [1.16, 1.0], Target::Ratio(1.15)),
            Line::new("Lossy", "c", [1.0, 500.0], Target::Zero),
            Line::new("Aside", "d", [9.0, 1.0], Target::None),
        ]);
        assert!(table.to_string().ends_with(
            "1 of 3 targets met.\n\
             Short: Slow: 1.16 against 1 (b) is 1.16×; the target is ≤ 1.15×.\n\
             Short: Lossy: 1 against 500 (c) is 0.0020×; the target is 0.\n"
        ));
    }
}
