//! The part of the `tickwright` command that other programs can use: its reader of plain lists of frame times.

mod frame_list;

pub use frame_list::FrameList;
