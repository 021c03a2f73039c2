//! A world laid out for people: a field a line, with whatever fits on a line kept there.

use serde_json::Value;

const WIDTH: usize = 100;
/// Items shown of a longer list or map.
const ITEMS_SHOWN: usize = 64;
/// A `Value` would round an integer of more than 64 bits, so that comes as text behind this noncharacter.
pub(crate) const WIDE_INTEGER: char = '\u{10ffff}';

pub(crate) fn outline(world: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    match children(world) {
        Some(_) if world.is_object() => add_children(&mut lines, world, 0),
        _ => add(&mut lines, "world", world, 0),
    }
    lines
}

fn add(lines: &mut Vec<String>, name: &str, value: &Value, depth: usize) {
    let start = format!("{:1$}{name}:", "", 2 * depth);
    let mut line = format!("{start} ");
    let fits = inline(&mut line, value);
    match value {
        Value::Array(items) if !fits && items.iter().all(|item| children(item).is_none()) => {
            lines.push(format!("{line}…] ({} items)", items.len()));
        }
        _ if !fits && children(value).is_some() => {
            lines.push(start);
            add_children(lines, value, depth + 1);
        }
        _ => lines.push(line),
    }
}

fn add_children(lines: &mut Vec<String>, value: &Value, depth: usize) {
    let Some(mut children) = children(value) else { return };
    for (name, child) in children.by_ref().take(ITEMS_SHOWN) {
        add(lines, &name, child, depth);
    }
    if let more @ 1.. = children.count() {
        lines.push(format!("{:1$}… and {more} more; --json shows all", "", 2 * depth));
    }
}

/// Appends the value, or as much of it as fits. Returns whether that was all.
fn inline(line: &mut String, value: &Value) -> bool {
    let Some(children) = children(value) else {
        let digits = value.as_str().and_then(|text| text.strip_prefix(WIDE_INTEGER));
        line.push_str(&digits.map_or_else(|| value.to_string(), String::from));
        return true;
    };
    line.push(if value.is_object() { '{' } else { '[' });
    for (index, (name, child)) in children.enumerate() {
        line.push_str(if index == 0 { "" } else { ", " });
        if line.len() > WIDTH {
            return false;
        }
        if value.is_object() {
            line.push_str(&format!("{name}: "));
        }
        if !inline(line, child) {
            return false;
        }
    }
    line.push(if value.is_object() { '}' } else { ']' });
    true
}

/// `None` for anything but a list or map that holds something.
fn children(value: &Value) -> Option<Box<dyn Iterator<Item = (String, &Value)> + '_>> {
    match value {
        Value::Array(items) if !items.is_empty() => {
            Some(Box::new(items.iter().enumerate().map(|(index, item)| (format!("[{index}]"), item))))
        }
        Value::Object(fields) if !fields.is_empty() => {
            Some(Box::new(fields.iter().map(|(name, field)| (name.clone(), field))))
        }
        _ => None,
    }
}
