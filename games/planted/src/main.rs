//! The wall game in a window, with the debugger on F2.

fn main() -> Result<(), tickwright_window::Error> {
    planted::wall::run()
}
