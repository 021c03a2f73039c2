//! Ways to measure that hold up on a busy machine.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;

/// Followed by a work's name and a number of frames, it makes this program run just that.
pub const COUNT_FLAG: &str = "--run-frames";

/// The instructions in a frame of `work`. Taking a short run from a long one leaves out all set-up.
pub fn instructions(work: &str) -> Result<f64> {
    const SHORT: u64 = 20_000;
    const LONG: u64 = 120_000;
    let folder = tempfile::tempdir()?;
    let count = |frames: u64| -> Result<u64> {
        let mut valgrind = Command::new("valgrind");
        valgrind.current_dir(&folder).args(["--tool=callgrind", "--callgrind-out-file=counts"]);
        output(valgrind.arg(std::env::current_exe()?).args([COUNT_FLAG, work, &frames.to_string()]))?;
        let counts = std::fs::read_to_string(folder.path().join("counts"))?;
        let total = counts.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok(total.context("callgrind gave no summary")?.parse()?)
    };
    Ok(((count(LONG)? - count(SHORT)?) as f64 / (LONG - SHORT) as f64).round())
}

/// This thread's CPU time for `work`, in seconds. The result is kept from the optimiser.
pub fn cpu_seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = ThreadTime::now();
    let result = std::hint::black_box(work());
    let spent = start.elapsed();
    result.map(|_| spent.as_secs_f64())
}

/// The figures of sides 0 and 1, round by round.
pub struct Rounds(Vec<[f64; 2]>);

/// Measures the two sides in turn. Each goes first in half of the rounds.
pub fn in_turns(rounds: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<Rounds> {
    let round = |round: usize| {
        let mut figures = [0.0; 2];
        for side in [round % 2, 1 - round % 2] {
            figures[side] = measure(side)?;
        }
        Ok(figures)
    };
    (0..rounds).map(round).collect::<Result<_>>().map(Rounds)
}

impl Rounds {
    /// The round with the median ratio. A shared machine's speed comes and goes, but seldom within a round.
    pub fn middle(self) -> [f64; 2] {
        self.median_by(|[first, second]| first / second)
    }

    /// Each side's own median.
    pub fn medians(self) -> [f64; 2] {
        [0, 1].map(|side| self.median_by(|figures| figures[side])[side])
    }

    fn median_by(&self, key: impl Fn([f64; 2]) -> f64) -> [f64; 2] {
        let mut rounds = self.0.clone();
        rounds.sort_by(|a, b| key(*a).total_cmp(&key(*b)));
        rounds[rounds.len() / 2]
    }
}

/// Builds another program of this workspace, and returns where it is.
pub fn build(package: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["build", "--release", "--package", package]);
    ensure!(cargo.status()?.success(), "cannot build the {package} program");
    Ok(std::env::current_exe()?.with_file_name(package))
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let done = command.output().with_context(|| format!("cannot run `{name}`; is it installed?"))?;
    ensure!(done.status.success(), "`{name}` failed: {}", String::from_utf8_lossy(&done.stderr));
    Ok(String::from_utf8(done.stdout)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_speed_within_one_round_does_not_move_the_ratio() {
        let rounds = || Rounds(vec![[11.0, 10.0], [22.0, 10.0], [22.0, 20.0]]);
        assert_eq!((rounds().middle(), rounds().medians()), ([22.0, 20.0], [22.0, 10.0]));
    }
}
