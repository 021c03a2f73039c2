//! Hears of panics. One that unwinds is reported as the game is dropped, and one that aborts, as in a browser, in the hook.

use std::cell::RefCell;
use std::sync::Once;

use tickwright::internals::{NEW_REPORT, Reporter, describe_panic, user_names};

use crate::Storage;

thread_local! {
    static LAST_MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
    static ON_ABORT: RefCell<Option<(Reporter, Storage)>> = const { RefCell::new(None) };
}

/// Any earlier hook still runs.
pub(super) fn listen() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            LAST_MESSAGE.try_with(|message| message.replace(describe_panic(panic))).ok();
            if let Ok(Some((reporter, storage))) = ON_ABORT.try_with(RefCell::take) {
                keep(&reporter, &storage);
            }
            earlier(panic);
        }));
    });
}

/// Says which game to report, if this build aborts on a panic.
pub(super) fn report_on_abort(game: Option<(Reporter, Storage)>) {
    if cfg!(panic = "abort") {
        ON_ABORT.set(game);
    }
}

/// Stores a report of this thread's last panic. If that fails, the panic is still the news.
pub(super) fn keep(reporter: &Reporter, storage: &Storage) {
    let message = LAST_MESSAGE.try_with(RefCell::take).unwrap_or_default();
    if let Ok(report) = reporter.report_panic(&message, &user_names()) {
        storage.write(NEW_REPORT, &report).ok();
    }
}
