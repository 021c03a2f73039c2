#![cfg_attr(not(any(debug_assertions, test)), windows_subsystem = "windows")]

fn main() -> Result<(), Box<dyn std::error::Error>> {
    racer::run()
}
