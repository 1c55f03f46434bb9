//! Edits to the text of a JSON file that leave every other byte as it is.
//!
//! [`JsonEdit::merge`] is a three-way merge: it makes the changes between two values that a program generated in a
//! file that a person wrote. So what the program would spell differently, or does not know of, is not touched.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::{Map, Value};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::file::File;
use super::layout::{Layout, margin_at};
use super::node::Node;
use super::parser::Value as Written;
use crate::datapack::ids::{full_id, without_namespace};
use crate::formula::spliced;

/// The key that says what the other keys of an object mean.
pub(crate) const TYPE_KEY: &str = "type";

/// Changes to one file. No change may lie within a value that another replaces.
pub(crate) struct JsonEdit<'a> {
    text: &'a str,
    layout: Layout<'a>,
    splices: Vec<(Range<usize>, String)>,
}

/// What becomes of one place in a list or an object.
enum Step<'a> {
    Keep(Node<'a>),
    Remove(Node<'a>),
    /// A value, with its key if it goes in an object.
    Insert(Option<&'a str>, &'a Value),
}

/// Where an entry of a list or an object is in the text.
struct EntrySpan {
    /// From its key to the end of its value.
    extent: Range<usize>,
    comma: Option<usize>,
}

impl<'a> JsonEdit<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { text: &file.text, layout: Layout::of(&file.text), splices: Vec::new() }
    }

    /// Gives `node` this value, unless it has it. A number keeps its decimal point, and an id its lack of a namespace.
    pub fn replace(&mut self, node: Node, value: &Value) {
        let written = &self.text[node.extent()];
        let text = match (node.value(), value) {
            (Written::Number(old), Value::Number(new)) if Some(*old) == new.as_f64() => return,
            (Written::Number(_), Value::Number(new)) if written.contains('.') && !new.is_f64() => format!("{new}.0"),
            (Written::Text(old), Value::String(new)) if is_same_id(old, new) => return,
            (Written::Text(old), Value::String(new)) if !old.contains(':') => {
                Value::from(without_namespace(new)).to_string()
            }
            _ => self.layout.print(value, self.margin_like(node)),
        };
        self.splices.push((node.extent(), text));
    }

    /// Makes the changes from `before` to `after` in `node`, which means the same as `before`. Where it is not of
    /// the same form, that part is replaced.
    pub fn merge(&mut self, node: Node, before: &Value, after: &Value) {
        match (node.value(), before, after) {
            _ if before == after => {}
            (Written::Object(_), Value::Object(before), Value::Object(new)) if has_type_of(node, before) => {
                let steps = self.merge_objects(node, before, new);
                self.rearrange(node, &steps, after);
            }
            (Written::List(items), Value::Array(before), Value::Array(new)) if items.len() == before.len() => {
                let items: Vec<_> = items.iter().map(|&index| node.at(index)).collect();
                let steps = self.merge_lists(&items, before, new);
                self.rearrange(node, &steps, after);
            }
            _ => self.replace(node, after),
        }
    }

    /// The edited text of `extent`, which all the changes must lie within.
    pub fn finish_within(mut self, extent: Range<usize>) -> String {
        self.splices.sort_by_key(|(span, _)| (span.start, span.end));
        let moved = |(span, text): (Range<usize>, String)| (span.start - extent.start..span.end - extent.start, text);
        spliced(&self.text[extent.clone()], self.splices.into_iter().map(moved))
    }

    /// The edited text of the whole file.
    pub fn finish(self) -> String {
        let length = self.text.len();
        self.finish_within(0..length)
    }

    fn merge_objects<'v>(
        &mut self,
        node: Node<'v>,
        before: &Map<String, Value>,
        after: &'v Map<String, Value>,
    ) -> Vec<Step<'v>> {
        let is_dropped = |key: &str| before.contains_key(key) && !after.contains_key(key);
        let step = |entry: Node<'v>| if is_dropped(entry.key()) { Step::Remove(entry) } else { Step::Keep(entry) };
        let mut steps: Vec<_> = node.entries().map(step).collect();
        // A key that the file leaves out has its default, which another type may not have.
        let has_same_type = before.get(TYPE_KEY) == after.get(TYPE_KEY);
        for (key, value) in after {
            match (node.get(key), before.get(key)) {
                (Some(entry), Some(old)) => self.merge(entry, old, value),
                (Some(entry), None) => self.replace(entry, value),
                (None, Some(old)) if old == value && has_same_type => {}
                (None, _) => steps.push(Step::Insert(Some(key), value)),
            }
        }
        steps
    }

    fn merge_lists<'v>(&mut self, items: &[Node<'v>], before: &[Value], after: &'v [Value]) -> Vec<Step<'v>> {
        let mut steps = Vec::new();
        for (old, new) in aligned_runs(before, after) {
            let paired = old.len().min(new.len());
            for (old, new) in old.clone().zip(new.clone()) {
                self.merge(items[old], &before[old], &after[new]);
                steps.push(Step::Keep(items[old]));
            }
            steps.extend(items[old].iter().skip(paired).map(|&item| Step::Remove(item)));
            steps.extend(after[new].iter().skip(paired).map(|value| Step::Insert(None, value)));
        }
        steps
    }

    /// Removes and inserts entries of `container`, and mends its commas. If nothing is kept, it becomes `whole`.
    fn rearrange(&mut self, container: Node, steps: &[Step], whole: &Value) {
        let Some(mut neighbour) =
            steps.iter().find_map(|step| if let Step::Keep(node) = step { Some(*node) } else { None })
        else {
            return self.replace(container, whole);
        };
        let last = steps.iter().rposition(|step| !matches!(step, Step::Remove(_)));
        // The end of the previous entry of the file, and the place after the previous one that stays.
        let mut scanned_to = container.extent().start + 1;
        let mut insert_at = None;
        for (position, step) in steps.iter().enumerate() {
            let comma = if Some(position) == last { "" } else { "," };
            match *step {
                Step::Keep(node) => {
                    let entry = self.entry_span(node, &mut scanned_to);
                    match entry.comma {
                        Some(at) if comma.is_empty() => self.splices.push((at..at + 1, String::new())),
                        None if !comma.is_empty() => self.insert(entry.extent.end, comma.into()),
                        _ => {}
                    }
                    neighbour = node;
                    insert_at = Some(self.end_of_own_line(&entry).unwrap_or(scanned_to));
                }
                Step::Remove(node) => {
                    let entry = self.entry_span(node, &mut scanned_to);
                    self.remove(&entry, insert_at.is_some());
                }
                Step::Insert(key, value) => {
                    let start = neighbour.extent().start;
                    let is_on_new_line = self.text[container.extent().start..start].contains('\n');
                    let margin = is_on_new_line.then(|| margin_at(self.text, start));
                    let text = match key {
                        Some(key) => self.layout.print_entry(key, value, margin),
                        None => self.layout.print(value, self.margin_like(neighbour)),
                    };
                    let gap = margin.map_or(self.layout.space.into(), |margin| [self.layout.line_end, margin].concat());
                    let is_at_bracket = insert_at.is_none() && !is_on_new_line;
                    let text =
                        if is_at_bracket { format!("{text}{comma}{gap}") } else { format!("{gap}{text}{comma}") };
                    self.insert(insert_at.unwrap_or(container.extent().start + 1), text);
                }
            }
        }
    }

    fn insert(&mut self, at: usize, text: String) {
        self.splices.push((at..at, text));
    }

    /// Removes an entry with its line if it has one to itself, and otherwise with the spaces on one side.
    fn remove(&mut self, entry: &EntrySpan, follows_kept_entry: bool) {
        let before = self.text[..entry.extent.start].trim_end_matches([' ', '\t']);
        let end = entry.comma.map_or(entry.extent.end, |comma| comma + 1);
        let span = match self.end_of_own_line(entry) {
            Some(line_end) => before.strip_suffix("\r\n").map_or(before.len() - 1, str::len)..line_end,
            None if follows_kept_entry => before.len()..end,
            None => entry.extent.start..self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len(),
        };
        self.splices.push((span, String::new()));
    }

    /// Where the entry's last line ends, if it shares its lines with nothing but a comment at the end.
    fn end_of_own_line(&self, entry: &EntrySpan) -> Option<usize> {
        let starts_line = self.text[..entry.extent.start].trim_end_matches([' ', '\t']).ends_with('\n');
        let end = entry.comma.map_or(entry.extent.end, |comma| comma + 1);
        let rest = self.text[end..].lines().next().filter(|_| starts_line)?;
        (rest.trim().is_empty() || rest.trim_start().starts_with("//")).then_some(end + rest.len())
    }

    /// Finds the entry whose value is `node`, which is the first after `scanned_to`, and moves that past it.
    fn entry_span(&self, node: Node, scanned_to: &mut usize) -> EntrySpan {
        let value = node.extent();
        let next = self.next_token(value.end);
        let comma = self.text[next..].starts_with(',').then_some(next);
        let start = self.next_token(*scanned_to);
        *scanned_to = comma.map_or(value.end, |comma| comma + 1);
        EntrySpan { extent: start..value.end, comma }
    }

    /// Where the first token from `offset` on starts that is not a comment.
    fn next_token(&self, offset: usize) -> usize {
        let mut scanner = Scanner::new(&self.text[offset..], &ScannerOptions::default());
        while let Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) = scanner.scan() {}
        offset + scanner.token_start()
    }

    /// The margin for a value that is laid out like `node`, or `None` if that is written on one line.
    fn margin_like(&self, node: Node) -> Option<&'a str> {
        let is_container = |node: Node| matches!(node.value(), Written::List(_) | Written::Object(_));
        let model = if is_container(node) { node } else { node.parent() };
        let is_one_line = is_container(model) && !self.text[model.extent()].contains('\n');
        (!is_one_line).then(|| margin_at(self.text, node.extent().start))
    }
}

fn is_same_id(a: &str, b: &str) -> bool {
    a == b || full_id(a).is_some_and(|id| Some(id) == full_id(b))
}

fn has_type_of(node: Node, object: &Map<String, Value>) -> bool {
    match (node.get(TYPE_KEY).map(Node::value), object.get(TYPE_KEY)) {
        (Some(Written::Text(own)), Some(Value::String(other))) => is_same_id(own, other),
        (own, other) => own.is_none() && other.is_none(),
    }
}

/// Cuts two lists into runs of items that correspond, so that as few items as possible change.
fn aligned_runs(before: &[Value], after: &[Value]) -> Vec<(Range<usize>, Range<usize>)> {
    let texts = |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>();
    let operations = capture_diff_slices(Algorithm::Myers, &texts(before), &texts(after));
    let runs = operations.iter().map(|operation| operation.as_tag_tuple());
    let changed: usize =
        runs.clone().filter(|(tag, ..)| *tag != DiffTag::Equal).map(|(_, old, new)| old.len().max(new.len())).sum();
    let changed_in_place = before.iter().zip(after).filter(|(old, new)| old != new).count();
    if before.len() == after.len() && changed_in_place <= changed {
        return vec![(0..before.len(), 0..after.len())];
    }
    runs.map(|(_, old, new)| (old, new)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn merged(text: &str, before: Value, after: Value) -> String {
        let file = File::new(String::new(), text.as_bytes());
        let mut edit = JsonEdit::new(&file);
        edit.merge(file.root().unwrap(), &before, &after);
        edit.finish()
    }

    #[test]
    fn only_the_values_that_differ_are_touched() {
        let text = "{'b': 1.50, /* why */ \"type\": \"min\", \"note\": 1e0, \"a\": [1.0, 2, 3e0]}";
        let before = json!({"type": "minecraft:min", "a": [1, 2, 3], "b": 1.5, "default": true});
        let after = json!({"type": "minecraft:min", "a": [4, 2, 3], "b": 1.5, "default": true});
        assert_eq!(merged(text, before.clone(), after), text.replace("[1.0", "[4.0"));
        let after = json!({"type": "minecraft:max", "a": [1, 2, 3], "default": true});
        let expected = "{/* why */ \"type\": \"max\", \"note\": 1e0, \"a\": [1.0, 2, 3e0], \"default\": true}";
        assert_eq!(merged(text, before, after), expected);
    }

    #[test]
    fn new_values_follow_the_layout_of_the_file() {
        let before = || json!({"a": 1, "list": [{"x": 1}]});
        let after = || json!({"a": {"b": [2]}, "list": [{"x": 0}, {"x": 1}, {"x": 2}]});
        let tabs = "{\r\n\t\"a\": 1,\r\n\t\"list\": [\r\n\t\t{\"x\": 1} // one\r\n\t]\r\n}";
        let expected = "{\r\n\t\"a\": {\r\n\t\t\"b\": [\r\n\t\t\t2\r\n\t\t]\r\n\t},\r\n\t\"list\": [\r\n\t\t{\"x\": 0},\r\n\
                        \t\t{\"x\": 1}, // one\r\n\t\t{\"x\": 2}\r\n\t]\r\n}";
        assert_eq!(merged(tabs, before(), after()), expected);
        assert_eq!(merged(&before().to_string(), before(), after()), after().to_string());
    }

    #[test]
    fn any_change_to_a_list_in_any_layout_gives_that_list() {
        let layouts = [
            "[1,2,3,4]",
            "[ 1, 2, 3, 4 ]",
            "[\n  1,\n  2,\n\n  3,\n  4\n]",
            "[ // a\r\n  1, // b\r\n  2, 3, // c\r\n  /* d */ 4 // e\r\n]",
            "[1\n, 2\n, 3 /* , */ , // f\n 4]",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for text in layouts {
            for _ in 0..300 {
                let after: Vec<_> = (0..random.usize(0..7)).map(|_| random.i64(0..7)).collect();
                let result = merged(text, json!([1, 2, 3, 4]), json!(after));
                let file = File::new(String::new(), result.as_bytes());
                let items = file.root().and_then(Node::items).unwrap_or_else(|_| panic!("{result}"));
                let read: Vec<_> = items.into_iter().map(|item| item.integer(0..=9).unwrap()).collect();
                assert_eq!(read, after, "{result}");
            }
        }
        assert_eq!(merged(layouts[2], json!([1, 2, 3, 4]), json!([2, 3])), "[\n  2,\n\n  3\n]");
    }
}
