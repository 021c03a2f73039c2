//! The code in the tutorial, the README and the first pages is code that compiles.

use std::{fs, path::Path};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

/// Whole lines, without their indentation.
fn lines(text: &str) -> String {
    text.lines().fold("\n".into(), |all, line| all + line.trim() + "\n")
}

/// A page's fenced blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    lines(page).split(&fence).skip(1).map(|rest| lines(rest.split("```").next().unwrap())).collect()
}

fn assert_quotes(page: &str, language: &str, source: &str) {
    let excerpts = blocks(page, language);
    assert!(!excerpts.is_empty(), "the page has no {language}");
    for excerpt in excerpts {
        assert!(lines(source).contains(&excerpt), "not in the source:{excerpt}");
    }
}

#[test]
fn every_excerpt_in_the_tutorial_is_in_the_source() {
    // The tutorial's crate stands beside the clone, and this one inside it.
    let page = read("docs/tutorial.md").replace("\"../tickwright/crates/", "\"../crates/");
    let code = ["main", "rules", "view", "tests"].map(|name| read(&format!("tutorial/src/{name}.rs")));
    let sources = [
        ("rust", code.concat()),
        ("toml", read("tutorial/Cargo.toml") + &read("Cargo.toml")),
        ("html", read("tutorial/index.html")),
    ];
    for (language, source) in sources {
        assert_quotes(&page, language, &source);
    }
}

#[test]
fn so_is_every_one_in_its_second_part() {
    let page = read("docs/tutorial-party.md").replace("\"../tickwright/crates/", "\"../../crates/");
    let code = ["main", "rules", "view", "party"].map(|name| read(&format!("tutorial/party/src/{name}.rs")));
    assert_quotes(&page, "rust", &code.concat());
    assert_quotes(&page, "toml", &read("tutorial/party/Cargo.toml"));
}

#[test]
fn the_readme_and_the_start_page_show_the_whole_of_the_smallest_game() {
    let example = lines(&read("crates/tickwright-window/examples/smallest.rs"));
    let (_comment, code) = example.split_once("\n\n").unwrap();
    for page in ["README.md", "docs/start.md"] {
        assert_eq!(blocks(&read(page), "rust")[0], lines(code), "{page}");
    }
}

#[test]
fn the_physics_page_quotes_shove() {
    let page = read("docs/physics.md");
    let code =
        ["src/physics.rs", "src/rules.rs", "tests/play.rs"].map(|name| read(&format!("games/shove/{name}")));
    assert_quotes(&page, "rust", &code.concat());
    assert_quotes(&page, "toml", &read("games/shove/Cargo.toml"));
}

#[test]
fn the_bevy_page_shows_what_the_platformer_adds() {
    let example = lines(&read("bevy/examples/platformer/timeline.rs"));
    assert!(example.ends_with(&blocks(&read("docs/bevy.md"), "rust")[1]));
}
