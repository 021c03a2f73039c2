//! The `tanks` command.

fn main() {}
