//! The code in the guide and the README is code that compiles.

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
fn the_physics_page_quotes_shoves_dependency() {
    assert_quotes(&read("docs/physics.md"), "toml", &read("games/shove/Cargo.toml"));
}

/// The text of each file in a folder whose name ends so.
fn files_in(folder: &str, ending: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.ends_with(ending))
        .map(|name| (read(&format!("{folder}/{name}")), name))
        .collect()
}

#[test]
fn every_rust_example_in_the_guide_is_from_a_file_that_is_compiled() {
    let folders = [
        "tutorial/src",
        "tutorial/guide/src",
        "tutorial/party/src",
        "crates/tickwright-window/examples",
        "games/planted/tests",
        "games/shove/src",
        "games/shove/tests",
        "bevy/examples",
        "bevy/examples/breakout",
        "bevy/examples/platformer",
    ];
    let sources = folders.iter().flat_map(|folder| files_in(folder, ".rs"));
    let code = lines(&sources.map(|(source, _)| source).collect::<String>());
    let mut examples = 0;
    for (page, name) in files_in("docs", ".md") {
        for example in blocks(&page, "rust") {
            assert!(code.contains(&example), "{name} has an example that is in no source:{example}");
            examples += 1;
        }
    }
    assert!(examples > 60, "{examples}");
}
