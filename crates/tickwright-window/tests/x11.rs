//! The icon, the handle, the cursor and the clipboard of a real window, as other programs on its own Xvfb see them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use tickwright_window::prelude::*;

const IS_CHILD: &str = "TICKWRIGHT_TEST_IS_CHILD";

/// Does what a key says, and prints what it has done.
#[derive(Default)]
struct Obedient {
    has_started: bool,
    typed: String,
}

impl App for Obedient {
    fn update(&mut self, host: &mut Host) {
        if !std::mem::replace(&mut self.has_started, true)
            && let RawWindowHandle::Xlib(handle) =
                host.window_handle().unwrap().window_handle().unwrap().as_raw()
        {
            println!("{}", handle.window);
        }
        host.controls().edit(&mut self.typed, 100);
        match [Key::F1, Key::F2, Key::F4, Key::F5].iter().position(|&key| host.controls().pressed(key)) {
            Some(0) => host.set_cursor(Cursor::Locked),
            Some(1) => host.set_cursor(Cursor::Shown),
            Some(2) => host.copy("K7QM-2XRD"),
            Some(_) => host.controls_mut().set_typing(true),
            None => return,
        }
        println!("typed: {}", self.typed);
    }

    fn draw(&self, _: &mut Canvas) {}
}

struct Process(Child);

impl Process {
    /// With the lines that it prints.
    fn start(command: &mut Command) -> (Self, impl Iterator<Item = String> + use<>) {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        (Self(child), lines)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let has_held = (0..600).any(|_| {
        thread::sleep(Duration::from_millis(50));
        holds()
    });
    assert!(has_held);
}

fn main() {
    if env::var_os(IS_CHILD).is_some() {
        let icon = Image::from_rgba([2, 1], vec![1, 2, 3, 255, 0, 0, 0, 0]).unwrap();
        return Window::new("Obedient", [300.0, 300.0]).icon(icon).run(Obedient::default()).unwrap();
    }
    let is_installed = |tool| Command::new(tool).arg("-version").output().is_ok();
    if !["Xvfb", "xdotool", "xclip", "xprop"].into_iter().all(is_installed) && env::var_os("CI").is_none() {
        return eprintln!("skipped: it needs Xvfb, xdotool, xclip and xprop");
    }
    let options = "-displayfd 1 -nolisten tcp -noreset -screen 0 900x400x24";
    let (_server, mut lines) = Process::start(Command::new("Xvfb").args(options.split(' ')));
    let display = format!(":{}", lines.next().unwrap());
    let command = |words: &str| {
        let mut words = words.split('|');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        command
    };
    let run =
        |words: &str| String::from_utf8(command(&words.replace(' ', "|")).output().unwrap().stdout).unwrap();

    let (_game, mut lines) =
        Process::start(command(env::current_exe().unwrap().to_str().unwrap()).env(IS_CHILD, "1"));
    let window = lines.next().unwrap();
    assert_eq!(run("xdotool search --name ^Obedient$").trim(), window);
    let icon = run(&format!("xprop -id {window} -notype -f _NET_WM_ICON 32x _NET_WM_ICON"));
    assert_eq!(icon.trim(), "_NET_WM_ICON = 0x2, 0x1, 0xff010203, 0x0");

    run(&format!("xdotool windowfocus --sync {window}"));
    let mut press = |keys: &str| {
        run(&format!("xdotool key {keys}"));
        lines.next().unwrap()
    };
    let can_leave =
        || run("xdotool mousemove 9 9 mousemove_relative 800 0 getmouselocation").starts_with("x:809");
    press("F1");
    eventually(|| !can_leave());
    run("xdotool search --maxdepth 0 --name .* windowfocus");
    eventually(can_leave);
    run(&format!("xdotool windowfocus --sync {window}"));
    eventually(|| !can_leave());
    press("F2");
    eventually(can_leave);

    press("F4");
    eventually(|| run("xclip -out -selection clipboard") == "K7QM-2XRD");
    let mut xclip = command("xclip|-quiet|-selection|clipboard");
    let (mut owner, _lines) = Process::start(xclip.stdin(Stdio::piped()).stderr(Stdio::null()));
    owner.0.stdin.take().unwrap().write_all("\r\n Zoë\u{8}\t7 \r\nmore".as_bytes()).unwrap();
    eventually(|| run("xclip -out -selection clipboard").contains("Zoë"));
    press("ctrl+v F5");
    assert_eq!(press("ctrl+v F5"), "typed: Zoë7");
    println!("a window has its icon and its handle, locks the cursor, copies and pastes: ok");
}
