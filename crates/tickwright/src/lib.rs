//! A game loop: exact fixed steps, no lost presses, smooth drawing, saves, replays and rewind.
