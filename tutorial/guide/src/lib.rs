//! The guide's examples, on the tutorial's game. `tutorial/tests/excerpts.rs` checks that the pages quote them exactly.

#![allow(dead_code, unused_variables, reason = "an example stops where its page does")]

mod drawing;
mod input;
mod netplay;
mod replays;
#[path = "../../src/rules.rs"]
mod rules;
mod saves;
mod testing;
mod time;
#[path = "../../src/view.rs"]
mod view;
mod window;
