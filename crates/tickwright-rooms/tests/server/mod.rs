//! The room server as a process.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub(crate) struct Server {
    pub(crate) process: Child,
    pub(crate) address: String,
}

impl Server {
    pub(crate) fn command(arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright-rooms"));
        command.args(arguments.split_whitespace()).env("TICKWRIGHT_TURN_SECRET", "hush");
        command
    }

    pub(crate) fn start(arguments: &str) -> Self {
        let (mut process, mut line) =
            (Self::command(arguments).stderr(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { process, address: line.trim().strip_prefix("serving rooms on ws://").expect(&line).into() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
