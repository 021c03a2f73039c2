//! Stored bytes as a tree without types, for showing and comparing.

use super::cbor::{Reader, Room, Token, is_well_formed};

/// A value is shown up to about this many characters.
const BRIEF: usize = 80;

#[derive(Debug, PartialEq)]
pub(super) enum Value<'a> {
    Leaf(Token<'a>),
    /// A value behind a `Some` or a tag.
    Marked(Token<'a>, Box<Self>),
    List(Vec<Self>),
    /// Keys stay as bytes, which can be sorted.
    Map(Vec<(&'a [u8], Self)>),
}

impl<'a> Value<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Option<Self> {
        is_well_formed(bytes).then(|| Self::read(&mut Reader(bytes)))?
    }

    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        Some(match reader.read()? {
            mark @ (Token::Some | Token::Tag(_)) => Self::Marked(mark, Self::read(reader)?.into()),
            Token::List(mut left) => {
                let mut items = Vec::new();
                while reader.has_next(&mut left) {
                    items.push(Self::read(reader)?);
                }
                Self::List(items)
            }
            Token::Map(mut left) => {
                let mut entries = Vec::new();
                while reader.has_next(&mut left) {
                    let key = reader.0;
                    reader.skip(Room::STORED)?;
                    entries.push((&key[..key.len() - reader.0.len()], Self::read(reader)?));
                }
                Self::Map(entries)
            }
            leaf => Self::Leaf(leaf),
        })
    }

    pub(super) fn key(bytes: &'a [u8]) -> Self {
        Self::of(bytes).unwrap_or(Self::Leaf(Token::Unit))
    }

    /// On one short line, with control characters escaped.
    pub(super) fn brief(&self) -> String {
        let mut text = String::new();
        self.write_brief(&mut text);
        text
    }

    fn write_brief(&self, text: &mut String) {
        match self {
            Self::Leaf(leaf) => *text += &brief_leaf(*leaf),
            Self::Marked(Token::Some, inner) => write_list(text, ["Some(", ")"], &[inner], |inner, text| {
                inner.write_brief(text);
            }),
            Self::Marked(_, inner) => inner.write_brief(text),
            Self::List(items) => write_list(text, ["[", "]"], items, Self::write_brief),
            Self::Map(entries) => write_list(text, ["{", "}"], entries, |(key, value), text| {
                Value::key(key).write_brief(text);
                text.push_str(": ");
                value.write_brief(text);
            }),
        }
    }
}

pub(crate) fn brief_leaf(leaf: Token<'_>) -> String {
    match leaf {
        Token::Bool(truth) => truth.to_string(),
        Token::Natural(number) => number.to_string(),
        Token::Negative(number) => format!("-{}", number.saturating_add(1)),
        Token::Float(bits) => match f64::from_bits(bits) {
            // CBOR does not say which width a float had, and 41.500004 reads better than 41.500003814697266.
            number if f64::from(number as f32) == number => format!("{:?}", number as f32),
            number => format!("{number:?}"),
        },
        Token::Text(words) => {
            let (shown, rest) = words.split_at(words.floor_char_boundary(BRIEF));
            format!("{shown:?}{}", if rest.is_empty() { "" } else { "…" })
        }
        Token::Bytes(bytes) => format!("({} bytes)", bytes.len()),
        Token::Unit => "()".into(),
        _ => "None".into(),
    }
}

fn write_list<T>(text: &mut String, [open, close]: [&str; 2], items: &[T], write: impl Fn(&T, &mut String)) {
    text.push_str(open);
    for (index, item) in items.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        if text.len() > BRIEF {
            text.push('…');
            break;
        }
        write(item, text);
    }
    text.push_str(close);
}

/// One level of the path to a field.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Index(usize),
    Name(&'a str),
    /// As CBOR.
    Key(&'a [u8]),
}

impl Part<'_> {
    pub(crate) fn text(self) -> String {
        let is_name = |name: &str| {
            (1..BRIEF).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        match self {
            Self::Index(index) => format!("[{index}]"),
            Self::Name(name) if is_name(name) => format!(".{name}"),
            Self::Name(name) => format!("[{}]", brief_leaf(Token::Text(name))),
            Self::Key(key) => match Value::key(key) {
                Value::Leaf(Token::Text(name)) => Part::Name(name).text(),
                key => format!("[{}]", key.brief()),
            },
        }
    }
}

/// A path such as `enemies[3].position`, from the [text](Part::text) of its parts.
pub(super) fn path_text(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<String>().trim_start_matches('.').to_owned()
}
