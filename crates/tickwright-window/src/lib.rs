//! Runs a game in a desktop window or a browser.
