//! Lays out code in a language with braces, so that a printer need only put a statement on a line.

use std::ops::Range;

const WIDTH: usize = 100;
const INDENT: usize = 4;
/// Where a line may break, if not in brackets. The loosest come first.
const OPERATORS: [&str; 7] = [" || ", " && ", " ? ", " | ", " & ", " == ", " + "];

/// Indents each line by the braces that are open, and breaks those that are too long.
pub(super) fn formatted(code: &str) -> String {
    let mut text = String::new();
    let mut depth: usize = 0;
    for line in code.lines().map(str::trim) {
        let is_comment = line.starts_with("//");
        if line.starts_with('}') {
            depth = depth.saturating_sub(1);
        }
        if is_comment {
            push_line(&mut text, line, depth);
        } else {
            push_broken(&mut text, line, depth);
        }
        if line.ends_with('{') && !is_comment {
            depth += 1;
        }
    }
    text
}

/// A schema's comment as lines that start with `marker`. Nothing in it can end the comment.
pub(super) fn comment(marker: &str, text: &str) -> String {
    // These reorder what an editor shows, and compilers refuse them.
    let is_directional = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = text.replace(|c: char| c.is_control() || is_directional(c), " ");
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH - 2 * INDENT - 4) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| format!("{marker} {line}\n")).collect()
}

fn push_line(text: &mut String, line: &str, depth: usize) {
    if !line.is_empty() {
        text.extend(std::iter::repeat_n(' ', depth * INDENT));
    }
    *text += line;
    text.push('\n');
}

fn push_broken(text: &mut String, line: &str, depth: usize) {
    let line = line.trim();
    let room = WIDTH.saturating_sub(depth * INDENT);
    if line.len() <= room {
        return push_line(text, line, depth);
    }
    let outline = Outline::of(line);
    // A long condition reads better whole, so a block is opened before any other bracket.
    let is_block = |group: &Range<usize>| line[..group.start].ends_with('{');
    let group = outline.groups.iter().max_by_key(|group| (is_block(group), group.len()));
    let operator = OPERATORS.iter().map(|op| outline.find(line, op)).find(|at| !at.is_empty());
    // Before the arrow of a `match` arm, a bar is no operator.
    let operator = operator.filter(|_| outline.find(line, " => ").is_empty());
    match (group, operator) {
        (Some(group), operator) if operator.is_none() || is_block(group) => {
            push_broken(text, &line[..group.start], depth);
            push_items(text, &line[group.clone()], depth + 1);
            push_broken(text, &line[group.end..], depth);
        }
        (_, Some(places)) => {
            for (index, piece) in pieces(line, &places).enumerate() {
                push_broken(text, piece, depth + usize::from(index > 0));
            }
        }
        _ => push_line(text, line, depth),
    }
}

/// What stood in brackets: on one line if it fits, and else an item to a line.
fn push_items(text: &mut String, items: &str, depth: usize) {
    let commas = Outline::of(items).find(items, ", ");
    if depth * INDENT + items.len() <= WIDTH || commas.is_empty() {
        return push_broken(text, items, depth);
    }
    let after_commas: Vec<usize> = commas.iter().map(|at| at + 1).collect();
    pieces(items, &after_commas).for_each(|item| push_broken(text, item, depth));
}

fn pieces<'a>(line: &'a str, places: &'a [usize]) -> impl Iterator<Item = &'a str> {
    let starts = [0].into_iter().chain(places.iter().copied());
    let ends = places.iter().copied().chain([line.len()]);
    starts.zip(ends).map(move |(start, end)| &line[start..end])
}

/// The outermost level of a line. A bracket that opens or closes on another line is plain text.
struct Outline {
    /// The contents of each pair of brackets that has any.
    groups: Vec<Range<usize>>,
    /// Whether each byte is in a string, in a template's arguments or among a closure's parameters.
    is_enclosed: Vec<bool>,
}

impl Outline {
    fn of(line: &str) -> Self {
        let bytes = line.as_bytes();
        let mut outline = Self { groups: Vec::new(), is_enclosed: Vec::new() };
        let mut open = Vec::new();
        let mut angles: usize = 0;
        let mut in_string = false;
        let mut in_closure = false;
        for (at, &byte) in bytes.iter().enumerate() {
            let before = at.checked_sub(1).map_or(b' ', |at| bytes[at]);
            let after = bytes.get(at + 1).copied().unwrap_or(b' ');
            // Operators have a space on each side, which tells them from brackets.
            match byte {
                b'"' if before != b'\\' => in_string = !in_string,
                _ if in_string => {}
                b'(' | b'[' | b'{' => open.push(at + 1),
                b')' | b']' | b'}' => {
                    let group = open.pop().map(|start| start..at);
                    outline.groups.extend(group.filter(|g| open.is_empty() && g.len() > 1));
                }
                b'<' if !matches!(before, b' ' | b'<') => angles += 1,
                b'>' if !matches!(before, b' ' | b'-' | b'=') => angles = angles.saturating_sub(1),
                b'|' if before != b'|' && after != b'|' => in_closure = after != b' ',
                _ => {}
            }
            outline.is_enclosed.push(in_string || in_closure || angles > 0);
        }
        outline
    }

    /// Where a separator stands at this level.
    fn find(&self, line: &str, separator: &str) -> Vec<usize> {
        let is_outermost =
            |at: &usize| !self.is_enclosed[*at] && !self.groups.iter().any(|g| g.contains(at));
        line.match_indices(separator).map(|(at, _)| at).filter(is_outermost).collect()
    }
}
