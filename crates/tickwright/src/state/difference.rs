//! Names the fields in which two values differ. It agrees with the checksum on what is equal, and is far slower.

use std::collections::BTreeMap;
use std::fmt;

use ciborium::Value;
use serde::Serialize;

use super::{Stored, encode_into};
use crate::Result;

/// A value is shown up to about this many characters.
const BRIEF: usize = 80;

/// A field in which two values differ. It prints as `enemies[3].position.x: 41.5 != 41.500004`.
///
/// ```
/// use std::collections::BTreeMap;
/// use tickwright::Difference;
///
/// let [ours, theirs] = [41.5, 41.500004_f32].map(|x| BTreeMap::from([("shots", [0.0, x])]));
/// let difference = Difference::first(&ours, &theirs)?.unwrap();
/// assert_eq!(difference.to_string(), "shots[1]: 41.5 != 41.500004");
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    field: String,
    left: String,
    right: String,
}

impl Difference {
    /// The first field in which two values differ, if any does.
    pub fn first(left: &impl Serialize, right: &impl Serialize) -> Result<Option<Self>> {
        Ok(Stored::of(left)?.differences(&Stored::of(right)?, 1)?.pop())
    }

    /// The field's path; empty if the values differ as a whole.
    pub fn field(&self) -> &str {
        &self.field
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.field.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{} != {}", self.field, self.left, self.right)
    }
}

#[derive(Clone, Copy)]
enum Part<'a> {
    Index(usize),
    Key(&'a Value),
}

fn path_text(path: &[Part<'_>]) -> String {
    let is_name =
        |key: &str| (1..BRIEF).contains(&key.len()) && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    let parts = path.iter().map(|part| match part {
        Part::Index(index) => format!("[{index}]"),
        Part::Key(Value::Text(key)) if is_name(key) => format!(".{key}"),
        Part::Key(key) => format!("[{}]", brief(key)),
    });
    parts.collect::<String>().trim_start_matches('.').to_owned()
}

struct Search<'a> {
    path: Vec<Part<'a>>,
    found: Vec<Difference>,
    limit: usize,
}

pub(super) fn differences(left: &Value, right: &Value, limit: usize) -> Vec<Difference> {
    let mut search = Search { path: Vec::new(), found: Vec::new(), limit };
    search.compare(Some(left), Some(right));
    search.found
}

impl<'a> Search<'a> {
    fn compare(&mut self, left: Option<&'a Value>, right: Option<&'a Value>) {
        if self.found.len() >= self.limit {
            return;
        }
        match left.zip(right) {
            Some((Value::Array(left), Value::Array(right))) => {
                for index in 0..left.len().max(right.len()) {
                    self.enter(Part::Index(index), left.get(index), right.get(index));
                }
            }
            Some((Value::Map(left), Value::Map(right))) if !are_other_variants(left, right) => {
                let mut unmatched: BTreeMap<_, _> = identified(right).collect();
                for (identity, (key, value)) in identified(left) {
                    self.enter(
                        Part::Key(key),
                        Some(value),
                        unmatched.remove(&identity).map(|entry| &entry.1),
                    );
                }
                unmatched
                    .into_values()
                    .for_each(|(key, value)| self.enter(Part::Key(key), None, Some(value)));
            }
            Some((Value::Tag(ours, left), Value::Tag(theirs, right))) if ours == theirs => {
                self.compare(Some(left), Some(right));
            }
            Some((Value::Bytes(left), Value::Bytes(right))) => {
                for index in
                    (0..left.len().max(right.len())).filter(|&index| left.get(index) != right.get(index))
                {
                    self.path.push(Part::Index(index));
                    self.report([left, right].map(|bytes| bytes.get(index).map(u8::to_string)));
                    self.path.pop();
                }
            }
            Some((Value::Float(left), Value::Float(right))) if left.is_nan() && right.is_nan() => {}
            _ if left == right => {}
            _ => self.report([left, right].map(|value| value.map(brief))),
        }
    }

    fn enter(&mut self, part: Part<'a>, left: Option<&'a Value>, right: Option<&'a Value>) {
        self.path.push(part);
        self.compare(left, right);
        self.path.pop();
    }

    fn report(&mut self, values: [Option<String>; 2]) {
        if self.found.len() < self.limit {
            let [left, right] = values.map(|value| value.unwrap_or_else(|| "(absent)".into()));
            self.found.push(Difference { field: path_text(&self.path), left, right });
        }
    }
}

/// An enum's variant with data is stored as a map of one entry, and two variants have no fields to compare.
fn are_other_variants(left: &[(Value, Value)], right: &[(Value, Value)]) -> bool {
    matches!((left, right), ([(left, _)], [(right, _)]) if key_bytes(left) != key_bytes(right))
}

/// Each entry with its key and the number of times that key came before, since CBOR lets a key repeat.
fn identified(entries: &[(Value, Value)]) -> impl Iterator<Item = ((Vec<u8>, usize), &(Value, Value))> {
    let mut counts = BTreeMap::new();
    entries.iter().map(move |entry| {
        let key = key_bytes(&entry.0);
        let earlier = counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(0);
        ((key, *earlier), entry)
    })
}

fn key_bytes(key: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(&mut bytes, key).map_or_else(|_| Vec::new(), |()| bytes)
}

/// The path of the first NaN in a value.
pub(super) fn find_nan(value: &Value) -> Option<String> {
    fn reversed_path(value: &Value) -> Option<Vec<Part<'_>>> {
        let (mut path, part) = match value {
            Value::Float(number) => return number.is_nan().then(Vec::new),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .find_map(|(index, item)| Some((reversed_path(item)?, Part::Index(index)))),
            Value::Map(entries) => {
                entries.iter().find_map(|(key, item)| Some((reversed_path(item)?, Part::Key(key))))
            }
            _ => None,
        }?;
        path.push(part);
        Some(path)
    }
    let mut path = reversed_path(value)?;
    path.reverse();
    Some(path_text(&path))
}

/// A value on one short line, with control characters escaped.
pub(super) fn brief(value: &Value) -> String {
    let mut text = String::new();
    write_brief(&mut text, value);
    text
}

fn write_brief(text: &mut String, value: &Value) {
    match value {
        Value::Integer(number) => *text += &i128::from(*number).to_string(),
        // CBOR does not say which width a float had, and 41.500004 reads better than 41.500003814697266.
        Value::Float(number) if f64::from(*number as f32) == *number => {
            *text += &format!("{:?}", *number as f32)
        }
        Value::Float(number) => *text += &format!("{number:?}"),
        Value::Bool(truth) => *text += &truth.to_string(),
        Value::Text(words) => {
            let (shown, rest) = words.split_at(words.floor_char_boundary(BRIEF));
            *text += &format!("{shown:?}{}", if rest.is_empty() { "" } else { "…" });
        }
        Value::Bytes(bytes) => *text += &format!("({} bytes)", bytes.len()),
        Value::Tag(_, inner) => write_brief(text, inner),
        Value::Array(items) => write_list(text, ['[', ']'], items, write_brief),
        Value::Map(entries) => write_list(text, ['{', '}'], entries, |text, (key, value)| {
            write_brief(text, key);
            text.push_str(": ");
            write_brief(text, value);
        }),
        _ => text.push_str("None"),
    }
}

fn write_list<T>(text: &mut String, [open, close]: [char; 2], items: &[T], write: impl Fn(&mut String, &T)) {
    text.push(open);
    for (index, item) in items.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        if text.len() > BRIEF {
            text.push('…');
            break;
        }
        write(text, item);
    }
    text.push(close);
}
