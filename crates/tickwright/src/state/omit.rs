//! Passes a value's tokens on without those of some of its fields.

use super::cbor::Token;
use super::walk::Sink;

/// A field, wherever its owner appears.
#[derive(Clone, PartialEq)]
pub(super) struct Field {
    /// The struct or variant. Empty for a map, as which serde writes a struct that has `flatten`.
    owner: &'static str,
    name: String,
}

pub(super) struct Omit<'a> {
    sink: &'a mut dyn Sink,
    fields: &'a [Field],
    /// What their values become. With none, their names go too.
    filler: Option<Token<'static>>,
    /// For each list or map that is open: a map's owner, and the name of its current entry if that has one.
    open: Vec<(Option<&'static str>, Option<String>)>,
    /// The name that the last token gave.
    owner: &'static str,
    is_at_key: bool,
    /// How many were open at the field that is being left out.
    omitting_at: Option<usize>,
}

impl<'a> Omit<'a> {
    pub(super) fn new(sink: &'a mut dyn Sink, fields: &'a [Field], filler: Option<Token<'static>>) -> Self {
        Self { sink, fields, filler, open: Vec::new(), owner: "", is_at_key: false, omitting_at: None }
    }

    /// Those in which the walk ended, from the inside out.
    pub(super) fn open_fields(self) -> Vec<Field> {
        self.open
            .into_iter()
            .rev()
            .filter_map(|(owner, name)| Some(Field { owner: owner?, name: name? }))
            .collect()
    }
}

impl Sink for Omit<'_> {
    fn put(&mut self, token: Token<'_>) -> bool {
        let owner = std::mem::take(&mut self.owner);
        let was_at_key = std::mem::take(&mut self.is_at_key);
        match token {
            Token::Text(name) | Token::Name(name) if was_at_key && self.omitting_at.is_none() => {
                return self.put_key(token, name);
            }
            Token::Type(name, _) | Token::Name(name) => self.owner = name,
            Token::List(_) => self.open.push((None, None)),
            Token::Map(_) => self.open.push((Some(owner), None)),
            Token::End { .. } => drop(self.open.pop()),
            _ => {}
        }
        if let (Token::Map(_) | Token::Next, Some((Some(_), name))) = (token, self.open.last_mut()) {
            self.is_at_key = true;
            *name = None;
        }
        match self.omitting_at {
            Some(depth) if token == Token::Next && depth == self.open.len() => self.omitting_at = None,
            Some(_) => {}
            None => return self.sink.put(token),
        }
        true
    }
}

impl Omit<'_> {
    fn put_key(&mut self, key: Token<'_>, name: &str) -> bool {
        let depth = self.open.len();
        let Some((Some(owner), current)) = self.open.last_mut() else { return self.sink.put(key) };
        if self.fields.iter().any(|field| field.owner == *owner && field.name == name) {
            self.omitting_at = Some(depth);
            return self.filler.is_none_or(|filler| self.sink.put(key) && self.sink.put(filler));
        }
        // A flattened `Option` swallows errors, so an entry that a map has lost is lost, not left unread.
        let is_taken = self.sink.put(key);
        *current = (is_taken || !owner.is_empty()).then(|| name.into());
        is_taken
    }
}
