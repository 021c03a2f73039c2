//! Takes out of a message what could tell who the player is, or where.

use std::net::{IpAddr, SocketAddr};

const MOST_LETTERS: usize = 2000;
/// These end a word, and a path that is not in quotes.
const SEPARATORS: &str = "\"'`(){}<>,;=";

/// What the system calls its user. A page is not told.
pub fn user_names() -> Vec<String> {
    ["USER", "USERNAME", "LOGNAME"].into_iter().filter_map(|name| std::env::var(name).ok()).collect()
}

pub(super) fn scrub(message: &str, names: &[String]) -> String {
    let message: String = message.chars().take(MOST_LETTERS).collect();
    let mut clean = String::new();
    let mut rest = &message[..];
    while let Some(first) = rest.chars().next() {
        let is_separator = |letter: char| letter.is_whitespace() || SEPARATORS.contains(letter);
        let mut end = rest.find(is_separator).unwrap_or(rest.len()).max(first.len_utf8());
        let word = rest[..end].trim_end_matches([':', '.']);
        if is_path(word) {
            // A path may have spaces in it, so it is taken to go on to its quote, or else to the end of the clause.
            let quote = clean.chars().next_back().filter(|last| "\"'`".contains(*last));
            let ends = quote.map_or_else(
                || vec![": ".into(), "\n".into(), " (at ".into()],
                |quote| vec![quote.to_string()],
            );
            end = ends.iter().filter_map(|end| rest.find(end)).min().unwrap_or(rest.len()).max(word.len());
            clean += "<path>";
        } else if is_address(word) || is_join_code(word) {
            clean += if is_address(word) { "<address>" } else { "<code>" };
            // What follows a `=` in a URL belongs to it.
            let is_in_url = |letter| letter == '=' || !is_separator(letter);
            end = if word.contains("://") {
                rest.find(|letter| !is_in_url(letter)).unwrap_or(rest.len())
            } else {
                word.len()
            };
        } else {
            clean += &rest[..end];
        }
        rest = &rest[end..];
    }
    names.iter().fold(clean, |text, name| without_word(&text, name))
}

fn is_path(word: &str) -> bool {
    let has_drive =
        matches!(word.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    has_drive || (word.len() > 1 && (word.starts_with(['/', '\\']) || word.starts_with("~/")))
}

fn is_address(word: &str) -> bool {
    let is_mail = word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    let is_host = word.rsplit_once(':').is_some_and(|(host, port)| {
        host.contains('.') && !host.contains('/') && !host.ends_with(".rs") && port.parse::<u16>().is_ok()
    });
    let is_ip = word.parse::<SocketAddr>().is_ok() || word.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    word.contains("://") || is_mail || is_host || is_ip
}

/// As netplay prints one: groups of four capitals or digits.
fn is_join_code(word: &str) -> bool {
    let is_symbol = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    word.contains('-') && word.split('-').all(|group| group.len() == 4 && group.bytes().all(is_symbol))
}

/// In any letter case, but not within a longer word.
fn without_word(text: &str, name: &str) -> String {
    let mut clean = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_name = !name.is_empty()
            && !clean.ends_with(char::is_alphanumeric)
            && rest.split_at_checked(name.len()).is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(name) && !after.starts_with(char::is_alphanumeric)
            });
        let length = if is_name { name.len() } else { first.len_utf8() };
        clean += if is_name { "<user>" } else { &rest[..length] };
        rest = &rest[length..];
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_addresses_codes_and_the_users_name_go_and_the_rest_stays() {
        for (message, clean) in [
            ("cannot open /home/ann/My Game/a.png: denied", "cannot open <path>: denied"),
            (
                r#"Err(Os { path: "C:\\Users\\Bo Li\\x" }) (at src/a.rs:7)"#,
                r#"Err(Os { path: "<path>" }) (at src/a.rs:7)"#,
            ),
            ("no file ~/saves (at src/a.rs:7)", "no file <path> (at src/a.rs:7)"),
            ("lost 192.168.1.20:7777, [::1]:9 and fe80::1.", "lost <address>, <address> and <address>."),
            (
                "wss://example.org/r?room=k7qm2xrd or example.org:77 or bo@example.org",
                "<address> or <address> or <address>",
            ),
            ("wrong code K7QM-2XRD for Ann, who cannot", "wrong code <code> for <user>, who cannot"),
            (
                "the len is 3 but 7 / 2 is 3.5 in World::é (at main.rs:12)",
                "the len is 3 but 7 / 2 is 3.5 in World::é (at main.rs:12)",
            ),
        ] {
            assert_eq!(scrub(message, &["ann".into(), String::new()]), clean);
        }
    }
}
