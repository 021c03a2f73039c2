//! What Windows alone needs: no console beside the game, a message box in its place, and frames while a menu is open.

use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{io, ptr, thread};

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use winit::event_loop::EventLoopProxy;

use crate::Error;

const WATCH_PERIOD: Duration = Duration::from_millis(5);

/// Raised before and after each turn of the loop, so it is even between two.
static TURNS: AtomicU32 = AtomicU32::new(0);

pub(crate) fn watched<T>(turn: impl FnOnce() -> T) -> T {
    TURNS.fetch_add(1, Ordering::Relaxed);
    let outcome = turn();
    TURNS.fetch_add(1, Ordering::Relaxed);
    outcome
}

/// While the title bar's menu is open, Windows runs a loop of its own, which loses our requests for a picture. It
/// does pass on posted messages, so a thread posts one whenever the turns have stopped.
pub(super) fn keep_turning(events: EventLoopProxy<()>) {
    let watch = move || {
        let mut seen = None;
        let mut prodded = None;
        loop {
            thread::sleep(WATCH_PERIOD);
            let turns = TURNS.load(Ordering::Relaxed);
            let has_stopped = seen.replace(turns) == Some(turns) && turns.is_multiple_of(2);
            if has_stopped && prodded.replace(turns) != Some(turns) && events.send_event(()).is_err() {
                return;
            }
        }
    };
    thread::Builder::new().name("tickwright-watchdog".into()).spawn(watch).ok();
}

/// Closes a console that was opened for this program alone, as by a double click. A terminal's stays.
#[expect(unsafe_code, reason = "the standard library has no call for the console")]
pub(super) fn close_own_console() {
    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    let mut processes = [0; 2];
    // SAFETY: the list has room for the two ids that are asked for, and the other calls take no pointer to our memory.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) != 1 {
            return;
        }
        // The numbers of the console's handles could otherwise be given to a file, and be printed to.
        for (stream, is_console) in streams {
            if is_console {
                SetStdHandle(stream, ptr::null_mut());
            }
        }
        FreeConsole();
    }
}

/// Runs the window, and shows why it failed if nobody can read standard error.
pub(crate) fn showing_failure(title: &str, run: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    match panic::catch_unwind(AssertUnwindSafe(run)) {
        Ok(outcome) => outcome.inspect_err(|error| show_message(title, &error.to_string())),
        Err(panic) => {
            show_message(
                title,
                &format!("The game has crashed: {}", tickwright::internals::panic_text(&*panic)),
            );
            panic::resume_unwind(panic)
        }
    }
}

#[expect(unsafe_code, reason = "the standard library has no message box")]
fn show_message(title: &str, text: &str) {
    let [title, text] = [title, text].map(|text| text.encode_utf16().chain([0]).collect::<Vec<u16>>());
    // SAFETY: both texts end in a zero, and outlive the call.
    unsafe {
        if GetStdHandle(STD_ERROR_HANDLE).is_null() {
            MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR);
        }
    }
}
