//! The command, run as a user runs it.

mod captures;
mod formats;
mod frames;
mod game_files;
mod simulate;

use std::ffi::OsStr;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run the command in.
struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in files {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Run {
        let output = self.command(line.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

impl Run {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Whether a line of standard output reads so, whatever its spacing.
    fn has_line(&self, expected: &str) -> bool {
        self.out.lines().any(|line| line.split_whitespace().eq(expected.split_whitespace()))
    }
}

/// Runs a command line in which `in` is a file that holds `bytes`.
fn run_on(bytes: impl AsRef<[u8]>, line: &str) -> Run {
    Folder::with(&[("in", bytes)]).run(line)
}
