//! Names the fields in which two values differ. It agrees with the checksum on what is equal, and is far slower.

use std::collections::BTreeMap;
use std::fmt;

use super::cbor::Token;
use super::value::{Part, Value, path_text};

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
    pub(super) left: String,
    pub(super) right: String,
}

impl Difference {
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

struct Search<'a> {
    path: Vec<Part<'a>>,
    found: Vec<Difference>,
    limit: usize,
}

pub(super) fn differences(left: &Value<'_>, right: &Value<'_>, limit: usize) -> Vec<Difference> {
    let mut search = Search { path: Vec::new(), found: Vec::new(), limit };
    search.compare(Some(left), Some(right));
    search.found
}

impl<'a> Search<'a> {
    fn compare(&mut self, left: Option<&Value<'a>>, right: Option<&Value<'a>>) {
        if self.found.len() >= self.limit {
            return;
        }
        match left.zip(right) {
            Some((Value::List(left), Value::List(right))) => {
                for index in 0..left.len().max(right.len()) {
                    self.enter(Part::Index(index), left.get(index), right.get(index));
                }
            }
            Some((Value::Map(left), Value::Map(right))) if !are_other_variants(left, right) => {
                let mut unmatched: BTreeMap<_, _> = identified(right).collect();
                for (identity, value) in identified(left) {
                    self.enter(Part::Key(identity.0), Some(value), unmatched.remove(&identity));
                }
                for ((key, _), value) in unmatched {
                    self.enter(Part::Key(key), None, Some(value));
                }
            }
            Some((Value::Marked(ours @ Token::Tag(_), left), Value::Marked(theirs, right)))
                if ours == theirs =>
            {
                self.compare(Some(left), Some(right));
            }
            Some((Value::Leaf(Token::Bytes(left)), Value::Leaf(Token::Bytes(right)))) => {
                for index in
                    (0..left.len().max(right.len())).filter(|&index| left.get(index) != right.get(index))
                {
                    self.path.push(Part::Index(index));
                    self.report([left, right].map(|bytes| bytes.get(index).map(u8::to_string)));
                    self.path.pop();
                }
            }
            Some((Value::Leaf(left), Value::Leaf(right))) if are_equal(*left, *right) => {}
            _ if left == right => {}
            _ => self.report([left, right].map(|value| value.map(Value::brief))),
        }
    }

    fn enter(&mut self, part: Part<'a>, left: Option<&Value<'a>>, right: Option<&Value<'a>>) {
        self.path.push(part);
        self.compare(left, right);
        self.path.pop();
    }

    fn report(&mut self, values: [Option<String>; 2]) {
        if self.found.len() < self.limit {
            let [left, right] = values.map(|value| value.unwrap_or_else(|| "(absent)".into()));
            self.found.push(Difference { field: field_at(&self.path), left, right });
        }
    }
}

fn field_at(path: &[Part<'_>]) -> String {
    path_text(path.iter().map(|part| part.text()))
}

fn are_equal(left: Token<'_>, right: Token<'_>) -> bool {
    match (left, right) {
        (Token::Float(left), Token::Float(right)) => {
            let [left, right] = [left, right].map(f64::from_bits);
            left == right || left.is_nan() && right.is_nan()
        }
        // Format version 1 stores both alike.
        (Token::None | Token::Unit, Token::None | Token::Unit) => true,
        _ => left == right,
    }
}

type Entry<'a> = (&'a [u8], Value<'a>);

/// An enum's variant with data is stored as a map of one entry, and two variants have no fields to compare.
fn are_other_variants(left: &[Entry<'_>], right: &[Entry<'_>]) -> bool {
    matches!((left, right), ([(left, _)], [(right, _)]) if left != right)
}

/// Each value with its key and the number of times that key came before, since CBOR lets a key repeat.
fn identified<'a, 'b>(entries: &'b [Entry<'a>]) -> impl Iterator<Item = ((&'a [u8], usize), &'b Value<'a>)> {
    let mut counts = BTreeMap::new();
    entries.iter().map(move |(key, value)| {
        let earlier = counts.entry(*key).and_modify(|count| *count += 1).or_insert(0);
        ((*key, *earlier), value)
    })
}

/// The path of the first NaN that is not `allowed`, in a value that lies at `path`.
pub(super) fn find_nan<'a>(
    value: &Value<'a>,
    path: &mut Vec<Part<'a>>,
    allowed: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let mut enter = |part, inner| {
        path.push(part);
        let found = find_nan(inner, path, allowed);
        path.pop();
        found
    };
    match value {
        Value::List(items) => {
            items.iter().enumerate().find_map(|(index, item)| enter(Part::Index(index), item))
        }
        Value::Map(entries) => entries.iter().find_map(|(key, item)| enter(Part::Key(key), item)),
        Value::Leaf(Token::Float(bits)) if f64::from_bits(*bits).is_nan() => {
            Some(field_at(path)).filter(|field| !allowed(field))
        }
        _ => None,
    }
}
