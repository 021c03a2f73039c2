//! Text that is kept in English and translated as it is drawn, so that a change of language shows at once.

use std::borrow::Cow;
use std::fmt::Display;

/// Every phrase that the shell shows, for a [translation](super::Theme::words). `{0}` and `{1}` stand for names and
/// numbers, and a translation may put them in any order.
pub const PHRASES: &[&str] = &[
    // The title and the pause menu.
    "CONTINUE",
    "NEW GAME",
    "REPLACE YOUR GAME?",
    "NO, KEEP IT",
    "YES, START A NEW GAME",
    "PAUSED",
    "THE MATCH GOES ON",
    "RESUME",
    "QUICK SAVE",
    "QUICK LOAD",
    "WATCH REPLAY",
    "PAUSE FOR ALL",
    "END THE MATCH",
    "LEAVE THE MATCH",
    "QUIT TO TITLE",
    "QUIT",
    "BACK",
    // The options.
    "OPTIONS",
    "SOUND",
    "MUSIC",
    "FULLSCREEN",
    "LOW LATENCY",
    "ON",
    "OFF",
    "CONTROLS",
    "P{0} {1}",
    "{0} IS ALSO {1}",
    "PRESS A KEY OR A BUTTON",
    "CANCEL",
    "RESET ALL",
    "EXPORT SAVES",
    "IMPORT SAVES",
    // Bug reports.
    "REPORT A BUG",
    "BUG REPORT",
    "THE GAME CRASHED",
    "THE MATCH WENT WRONG",
    "A REPORT CAN HELP THE GAME'S AUTHOR.",
    "NOTHING HAS BEEN SENT.",
    "DOWNLOAD THE REPORT",
    "COPY THE REPORT'S PATH",
    "CLOSE",
    "A BUG REPORT IS KEPT",
    // Notices.
    "THIS GAME OPENS NO FILES",
    "SAVED",
    "LOADED",
    "NO SAVE YET",
    "NOT IN AN ONLINE MATCH",
    "CONTINUED FROM ANOTHER WINDOW",
    // Rewind and the viewer.
    "REWIND",
    "EXIT",
    "STEP {0}",
    "CUT SHORT",
    "DAMAGED",
    "DIVERGES",
    "SPACE PAUSES   B PLAYS BACKWARDS",
    "LEFT/RIGHT SKIP   UP/DOWN SPEED",
    "COMMA/PERIOD STEP   ESC LEAVES",
    // The lobby.
    "ESC",
    "A TAP",
    "PLAYER {0}",
    "CONNECTING",
    "TO {0}",
    "LOBBY",
    "{0} WITH CODE {1}",
    "{0} WATCHING",
    "A SPECTATOR",
    "HOST",
    "READY",
    "START",
    "NOT ALL ARE READY",
    "NOBODY HAS COME YET",
    "SAY",
    "COPY THE CODE",
    "COPIED",
    "REMOVE A GUEST",
    "LEAVE",
    "STARTING",
    "THE OTHERS ARE LOADING THE WORLD",
    "LOADING",
    "{0}% OF THE WORLD IS HERE",
    "BY {0}",
    "WAIT FOR THE OTHERS TO RESUME",
    "BACK TO THE LOBBY",
    "THE HOST HAS LEFT",
    "WAITING",
    "FOR THE HOST",
    "FOR THE HOST, OR FOR A NEW ONE",
    "FOR THE SERVER",
    "YOU ARE NOW THE HOST",
    "{0} IS NOW THE HOST",
    "{0} PLAYERS ARE HERE",
    "NEXT MATCH",
    "FOR 1 MORE PLAYER TO JOIN {0}",
    "FOR {0} MORE PLAYERS TO JOIN {1}",
    "{0} IS HERE",
    "FOR {0}, WHO IS NOT ANSWERING",
    "{0} GIVES UP",
    "MATCH OVER",
    "CANNOT HOST",
    "CANNOT JOIN",
    "{0} CLOSES",
    "{0} PLAYS AGAIN",
    "{0} TRIES AGAIN",
    "YOU ARE {0}",
    "YOU ARE WATCHING",
    "{0} AND {1}",
    "{0} HAS JOINED",
    "{0} HAS LEFT",
    "NO PAUSE ONLINE: {0} AGAIN LEAVES",
];

/// Each English phrase with its translation.
pub(crate) type Words = &'static [(&'static str, &'static str)];

#[derive(Clone, Debug, Default)]
pub(crate) struct Phrase {
    english: String,
    form: Form,
}

#[derive(Clone, Debug, Default)]
enum Form {
    /// It is looked up as it stands.
    #[default]
    Whole,
    /// A player's name or a number, which no translation changes.
    Verbatim,
    Pattern(&'static str, Vec<Phrase>),
    /// Phrases with a separator between them.
    Joined(Vec<Phrase>, &'static str),
}

impl Phrase {
    pub(crate) fn new(text: impl Display) -> Self {
        Self { english: text.to_string(), form: Form::Whole }
    }

    pub(crate) fn verbatim(text: impl Display) -> Self {
        Self { english: text.to_string(), form: Form::Verbatim }
    }

    /// The `pattern` has `{0}` for the first of the `parts`, and so on.
    pub(crate) fn with(pattern: &'static str, parts: impl Into<Vec<Self>>) -> Self {
        Self::of(Form::Pattern(pattern, parts.into()))
    }

    pub(crate) fn joined(parts: impl IntoIterator<Item = Self>, separator: &'static str) -> Self {
        Self::of(Form::Joined(parts.into_iter().collect(), separator))
    }

    fn of(form: Form) -> Self {
        let mut phrase = Self { english: String::new(), form };
        phrase.english = phrase.translated(&[]).into_owned();
        phrase
    }

    pub(crate) fn english(&self) -> &str {
        &self.english
    }

    pub(crate) fn translated(&self, words: Words) -> Cow<'_, str> {
        match &self.form {
            Form::Whole => look_up(&self.english, words).into(),
            Form::Verbatim => self.english.as_str().into(),
            Form::Pattern(pattern, parts) => fill(look_up(pattern, words), parts, words).into(),
            Form::Joined(parts, separator) => {
                let parts: Vec<_> = parts.iter().map(|part| part.translated(words)).collect();
                parts.join(separator).into()
            }
        }
    }
}

pub(crate) fn look_up(english: &str, words: Words) -> &str {
    words.iter().find(|(known, _)| *known == english).map_or(english, |(_, translation)| translation)
}

/// It goes through the pattern once, so a name that has braces in it stays as it is.
fn fill(pattern: &str, parts: &[Phrase], words: Words) -> String {
    let mut pieces = pattern.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let place = piece
            .split_once('}')
            .and_then(|(number, rest)| Some((parts.get(number.parse::<usize>().ok()?)?, rest)));
        match place {
            Some((part, rest)) => text.extend([&part.translated(words), rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn a_translation_reorders_the_parts_and_leaves_a_players_name_alone() {
        let words: Words = &[("{0} AND {1}", "{1} Y {0} {2} {x"), ("QUIT", "SALIR"), ("PLAYER {0}", "{0}.º")];
        let second = Phrase::with("PLAYER {0}", [Phrase::verbatim(2)]);
        for name in ["QUIT", "{1}"] {
            let both = Phrase::with("{0} AND {1}", [Phrase::verbatim(name), second.clone()]);
            assert_eq!(both.english(), format!("{name} AND PLAYER 2"));
            assert_eq!(both.translated(words), format!("2.º Y {name} {{2}} {{x"));
        }
    }

    /// The string literals in capitals, outside comments and tests.
    fn collect_capitals(path: &Path, found: &mut BTreeSet<String>) {
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                collect_capitals(&entry.unwrap().path(), found);
            }
        } else if !path.ends_with("phrase.rs") {
            let source = fs::read_to_string(path).unwrap();
            let lines = source.lines().take_while(|line| *line != "#[cfg(test)]");
            let code = lines.filter(|line| !line.trim_start().starts_with("//"));
            let literals = code.flat_map(|line| line.split('"').skip(1).step_by(2));
            let is_phrase =
                |text: &&str| text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
            found.extend(literals.filter(is_phrase).map(String::from));
        }
    }

    #[test]
    fn the_list_has_exactly_the_phrases_that_the_shell_shows() {
        let mut shown = BTreeSet::new();
        for folder in ["src/shell", "src/play"] {
            collect_capitals(folder.as_ref(), &mut shown);
        }
        assert_eq!(shown, PHRASES.iter().map(ToString::to_string).collect());
    }
}
