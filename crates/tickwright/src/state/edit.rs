//! A copy of a value in which one field holds what a person has typed.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::Writer;
use super::decode;
use super::fields::{Id, Part, Token, Visitor, visit};
pub(crate) use super::value::brief_leaf;
use crate::{Error, Result};

/// Only the type knows whether `1` is a float or a name, so each reading of `text` is tried in turn.
pub(crate) fn with_field<T: Serialize + DeserializeOwned>(value: &T, field: u64, text: &str) -> Result<T> {
    let text = text.trim();
    let truth = text.to_lowercase().parse().ok().map(Token::Bool);
    let whole = text
        .parse()
        .ok()
        .map(|number: i128| u128::try_from(number).map_or(Token::Negative(!number as u128), Token::Natural));
    let float = text.replace(',', ".").parse().ok().map(|number: f64| Token::Float(number.to_bits()));
    let none = text.eq_ignore_ascii_case("none").then_some(Token::None);
    let readings = [truth, whole, float, none, Some(Token::Text(text.trim_matches('"')))];

    let mut refusal = None;
    for (keeps_variant, reading) in readings.into_iter().flatten().flat_map(|it| [(true, it), (false, it)]) {
        let mut editor =
            Editor { writer: Writer::default(), field, reading, keeps_variant, state: State::Before };
        visit(value, &mut editor)?;
        if editor.state == State::Before {
            return Err(Error::invalid("the world has no such field at this step"));
        }
        match decode(&editor.writer.bytes) {
            Ok(edited) => return Ok(edited),
            Err(error) => drop(refusal.get_or_insert(error)),
        }
    }
    Err(refusal.expect("anything reads as text"))
}

struct Editor<'a> {
    writer: Writer,
    field: u64,
    reading: Token<'a>,
    /// Whether `Player(1)` becomes `Player(2)`, rather than `2`.
    keeps_variant: bool,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Before,
    /// With whether the name of a variant comes next.
    Inside(bool),
    After,
}

impl Visitor for Editor<'_> {
    fn enter(&mut self, part: Part<'_>, id: Id) -> bool {
        if matches!(self.state, State::Inside(_)) {
            return false;
        }
        if let Part::Key(key) = part {
            self.writer.bytes.extend(key);
        }
        if id.field == self.field {
            self.state = State::Inside(false);
        }
        true
    }

    fn token(&mut self, token: Token<'_>) {
        match &mut self.state {
            State::Inside(is_name) => {
                let is_variant = self.keeps_variant && token == Token::Variant;
                if std::mem::replace(is_name, is_variant) || is_variant {
                    self.writer.write(token);
                }
            }
            _ => self.writer.write(token),
        }
    }

    fn leave(&mut self) {
        if matches!(self.state, State::Inside(_)) {
            self.writer.write(self.reading);
            self.state = State::After;
        }
    }
}
