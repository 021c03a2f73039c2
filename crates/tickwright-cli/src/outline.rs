//! A world laid out for people: a field a line, with whatever fits on a line kept there.

use crate::excerpt::Excerpt;

const WIDTH: usize = 100;

pub(crate) fn outline(world: &Excerpt) -> Vec<String> {
    let mut lines = Vec::new();
    match world {
        Excerpt::Items { is_map: true, first, count: count @ 1.. } => add_items(&mut lines, first, *count, 0),
        _ => add(&mut lines, "world", world, 0),
    }
    lines
}

fn add(lines: &mut Vec<String>, name: &str, value: &Excerpt, depth: usize) {
    let start = format!("{:1$}{name}:", "", 2 * depth);
    let mut line = format!("{start} ");
    let fits = inline(&mut line, value);
    let has_items = |(_, item): &(String, Excerpt)| matches!(item, Excerpt::Items { count: 1.., .. });
    match value {
        Excerpt::Items { is_map: false, first, count } if !fits && !first.iter().any(has_items) => {
            lines.push(format!("{line}…] ({count} items)"));
        }
        Excerpt::Items { first, count, .. } if !fits => {
            lines.push(start);
            add_items(lines, first, *count, depth + 1);
        }
        _ => lines.push(line),
    }
}

fn add_items(lines: &mut Vec<String>, first: &[(String, Excerpt)], count: usize, depth: usize) {
    for (name, item) in first {
        add(lines, name, item, depth);
    }
    if let more @ 1.. = count - first.len() {
        lines.push(format!("{:1$}… and {more} more; --json shows all", "", 2 * depth));
    }
}

/// Appends the value, or as much of it as fits. Returns whether that was all.
fn inline(line: &mut String, value: &Excerpt) -> bool {
    let (is_map, first, count) = match value {
        Excerpt::Items { is_map, first, count } => (*is_map, first, *count),
        Excerpt::Plain(text) => {
            line.push_str(text);
            return true;
        }
    };
    line.push(if is_map { '{' } else { '[' });
    for index in 0..count {
        line.push_str(if index == 0 { "" } else { ", " });
        let Some((name, item)) = first.get(index).filter(|_| line.len() <= WIDTH) else { return false };
        if is_map {
            line.push_str(&format!("{name}: "));
        }
        if !inline(line, item) {
            return false;
        }
    }
    line.push(if is_map { '}' } else { ']' });
    true
}
