//! Reads a value whose type has gained fields, by taking those from another value of that type.

use serde::de::DeserializeOwned;

use super::cbor::{Token, Writer};
use super::value::Value;
use super::{Stored, decode};
use crate::Result;

impl Stored {
    /// Only fields that the type cannot do without are filled in. An item of a list takes them from the template's first.
    pub(crate) fn read_filled<T: DeserializeOwned>(&self, template: &Self) -> Result<T> {
        let mut bytes = self.as_bytes().to_vec();
        loop {
            let complaint = match decode(&bytes) {
                Ok(value) => return Ok(value),
                Err(complaint) => complaint,
            };
            let mut writer = Writer::default();
            if let Some((value, template)) = Value::of(&bytes).zip(Value::of(template.as_bytes())) {
                write(&value, Some(&template), &complaint.to_string(), &mut writer);
            }
            if writer.bytes.len() <= bytes.len() {
                return Err(complaint);
            }
            bytes = writer.bytes;
        }
    }
}

/// Writes a value, with each field of the template that it lacks and that the `complaint` names.
fn write(value: &Value<'_>, template: Option<&Value<'_>>, complaint: &str, out: &mut Writer) {
    match value {
        Value::Leaf(token) => out.write(*token),
        Value::Marked(mark, inner) => {
            out.write(*mark);
            write(inner, None, complaint, out);
        }
        Value::List(items) => {
            let models = if let Some(Value::List(models)) = template { &models[..] } else { &[] };
            out.write(Token::List(Some(items.len())));
            for (index, item) in items.iter().enumerate() {
                write(item, models.get(index).or(models.first()), complaint, out);
            }
        }
        Value::Map(entries) => {
            let models = if let Some(Value::Map(models)) = template { &models[..] } else { &[] };
            let is_missing = |key: &[u8]| {
                matches!(Value::key(key), Value::Leaf(Token::Text(name)) if complaint.contains(&format!("missing field `{name}`")))
                    && entries.iter().all(|(own, _)| *own != key)
            };
            let missing: Vec<_> = models.iter().filter(|(key, _)| is_missing(key)).collect();
            out.write(Token::Map(Some(entries.len() + missing.len())));
            for (index, (key, value)) in entries.iter().chain(missing).enumerate() {
                let same = models.get(index).filter(|(other, _)| other == key);
                let model = same.or_else(|| models.iter().find(|(other, _)| other == key)).or(models.first());
                out.bytes.extend(*key);
                write(value, model.map(|(_, model)| model), complaint, out);
            }
        }
    }
}
