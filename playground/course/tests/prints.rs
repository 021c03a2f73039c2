//! Each example prints what its box prints: the browser tests hold the
//! boxes to the same files in `prints/`.

use std::cell::RefCell;
use std::fs;
use std::process::{ExitCode, Termination};

thread_local! {
    static PRINTED: RefCell<Vec<String>> = RefCell::default();
}

macro_rules! println {
    ($($format:tt)*) => {{
        let line = format!($($format)*);
        crate::PRINTED.with_borrow_mut(|lines| lines.push(line))
    }};
}

fn assert_prints(ending: impl Termination, expected: &str) {
    assert_eq!(ending.report(), ExitCode::SUCCESS);
    assert_eq!(PRINTED.take(), expected.lines().collect::<Vec<_>>());
}

macro_rules! examples {
    ($($name:ident)*) => {
        $(mod $name {
            include!(concat!("../examples/", stringify!($name), ".rs"));

            #[test]
            #[allow(clippy::unit_arg, reason = "some mains return nothing")]
            fn prints_what_the_page_says() {
                let expected = include_str!(concat!("../prints/", stringify!($name), ".txt"));
                crate::assert_prints(main(), expected);
            }
        })*

        #[test]
        fn no_example_is_left_out() {
            let examples = fs::read_dir("examples").unwrap().count();
            assert_eq!(examples, [$(stringify!($name)),*].len());
        }
    };
}

examples! {
    hop taps budget uneven race tunnel jump quake spiral interpolation
    pace replay tearing latency rollback search flow crowd tank timers
    front ahead
}
