//! The error that serde passes along. It learns the path to its field as it returns through each level.

use std::fmt;

use super::cbor::MAX_DEPTH;
use super::value::{Part, path_text};
use crate::{Error, ErrorKind};

#[derive(Debug)]
pub(super) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    why: String,
    /// From the inside out.
    path: Vec<String>,
}

impl Fault {
    #[cold]
    pub(super) fn new(kind: ErrorKind, why: &str) -> Self {
        let why = why.replace(char::is_control, "\u{fffd}");
        Self(Box::new(Details { kind, why, path: Vec::new() }))
    }

    #[cold]
    pub(super) fn too_deep() -> Self {
        Self::new(ErrorKind::TooLarge, &format!("the data nests more than {MAX_DEPTH} deep"))
    }

    #[cold]
    pub(super) fn malformed() -> Self {
        Self::new(ErrorKind::Damaged, "the data is not valid CBOR")
    }

    #[cold]
    pub(super) fn within(mut self, part: Part<'_>) -> Self {
        self.0.path.push(part.text());
        self
    }

    pub(super) fn because(mut self, why: impl Into<String>) -> Self {
        self.0.why = why.into();
        self
    }

    pub(super) fn field(&self) -> String {
        path_text(self.0.path.iter().rev().cloned())
    }
}

impl From<Fault> for Error {
    fn from(mut fault: Fault) -> Self {
        let Details { kind, path, .. } = &mut *fault.0;
        let kind = *kind;
        if kind == ErrorKind::TooLarge {
            // The way into an endless chain says where it is. Indexes alone say nothing.
            path.drain(..path.len().saturating_sub(4));
            let is_named = path.iter().any(|part| part.starts_with('.'));
            let place = if is_named { format!(", in {}…", fault.field()) } else { String::new() };
            return Self::new(kind, format!("{fault}{place}"));
        }
        let field = fault.field();
        Self::new(kind, if field.is_empty() { fault.0.why } else { format!("{field}: {fault}") })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.why)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(why: T) -> Self {
        Self::new(ErrorKind::Invalid, &format!("cannot serialize: {why}"))
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(why: T) -> Self {
        Self::new(ErrorKind::Invalid, &why.to_string())
    }
}
