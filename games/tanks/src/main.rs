//! The `tanks` command.

fn main() -> std::process::ExitCode {
    tanks::main()
}
