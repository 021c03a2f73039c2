//! Opens real windows. A process can start one event loop only, so each case runs as a child process.

use std::process::Command;
use std::{env, fs};

use tickwright::Rate;
use tickwright_canvas::{Canvas, Text};
use tickwright_window::{App, Host, Window};

const CHILD_LOG: &str = "TICKWRIGHT_TEST_FRAME_LOG";

/// Changes a setting every ten frames, and quits in the fiftieth.
struct Fidget(u32);

impl App for Fidget {
    fn update(&mut self, host: &mut Host) {
        self.0 += 1;
        host.note(format_args!("frame {}", self.0));
        match self.0 {
            10 => host.set_vsync(false),
            20 => host.set_frame_cap(Rate::hz(120).ok()),
            30 => host.set_overlay(true),
            40 => host.set_size([f32::NAN, 1e9]),
            50 => host.quit(),
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.text(self.0, Text::at([4.0; 2]));
    }

    fn exit(&mut self) {
        print!("{} updates, ", self.0);
    }
}

/// Runs this program again with these changes to its environment, and returns what it printed.
fn outcome(log: &std::path::Path, change: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let output = change(Command::new(env::current_exe().unwrap()).env(CHILD_LOG, log)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn main() {
    if let Some(log) = env::var_os(CHILD_LOG) {
        let result = Window::new("tickwright test", [32.0, 200.0]).frame_log(log).run(Fidget(0));
        return print!("{:?}", result.map_err(|error| error.kind()));
    }
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("frames.csv");
    if cfg!(target_os = "linux") {
        let no_display = outcome(&log, |child| child.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
        assert_eq!(no_display, "Err(NoDisplay)");
    }

    let usual = outcome(&log, |child| child);
    if matches!(&*usual, "Err(NoDisplay)" | "Err(NoGpu)") && env::var_os("CI").is_none() {
        return eprintln!("skipped: no window can be opened: {usual}");
    }
    assert_eq!(usual, "50 updates, Ok(())");
    // The header, and every frame but the last, whose length is never known.
    assert_eq!(fs::read_to_string(&log).unwrap().lines().count(), 50);

    assert_eq!(outcome(&log, |child| child.env("WGPU_BACKEND", "noop")), "Err(NoGpu)");
    assert_eq!(outcome(&folder.path().join("missing/frames.csv"), |child| child), "Err(File)");
    println!("a window runs, logs its frames, and fails with the right kind of error: ok");
}
