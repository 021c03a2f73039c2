//! Prints how the golden replays end on this machine.

fn main() {
    print!("{}", golden::report());
}
