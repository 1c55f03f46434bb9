//! Writes changed functions and noises as copies of their files, in which only what has changed differs.
//!
//! Only the changed parts of a function are translated. Until the pack is finished, a *placeholder* stands for each
//! piece of the author's text, so the rest of the writer sees an ordinary id.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::function_diff::{Difference, FunctionDiff, Pair, Tree};
use super::new_pack::NewPack;
use super::standard_json::standard_json;
use super::terms::{TermId, TermKind};
use super::to_json::{not_an_id, number};
use super::translate::Translator;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, JsonEdit, Node, PackResult, margin_at, reindented};
use crate::datapack::read::Function;
use crate::formula::{Formula, spliced};

/// A placeholder is this character, which no id has, and the index of an [`Excerpt`].
const MARK: char = '\0';
/// How a placeholder starts in JSON.
const MARK_IN_JSON: &str = "\"\\u0000";

/// One JSON value of a pack's file, and the changes within it.
struct Excerpt {
    file: Arc<File>,
    node: usize,
    changes: Vec<Change>,
}

struct Change {
    node: usize,
    /// The old value as the writer would spell it, if it can.
    before: Option<Value>,
    after: Value,
}

/// A change whose new value has yet to be emitted.
struct Pending {
    excerpt: usize,
    change: usize,
    term: TermId,
}

/// The edits to the functions of packs, for one new pack.
#[derive(Default)]
pub struct FunctionEdits {
    /// An excerpt has placeholders only for later ones.
    excerpts: Vec<Excerpt>,
    pending: Vec<Pending>,
}

/// The state of the edit of one function.
struct Planner<'a, 't> {
    edits: &'a mut FunctionEdits,
    translator: &'a mut Translator<'t>,
    pack: &'a NewPack,
    name: &'a str,
    diff: FunctionDiff<'a>,
    /// The excerpts whose changes have yet to be found.
    waiting: Vec<(usize, Pair)>,
}

impl FunctionEdits {
    /// A term that stands for the JSON of `original`, changed to mean `formula`.
    pub fn edit(
        &mut self,
        translator: &mut Translator,
        pack: &NewPack,
        name: &str,
        original: &Function,
        formula: &Formula,
    ) -> PackResult<TermId> {
        let root = original.file.root()?.at(original.root);
        let old = Tree::new(translator, name, &original.formula);
        let new = Tree::new(translator, name, formula);
        let whole = Pair { old: old.root(), new: new.root() };
        let diff = FunctionDiff { old, new, root };
        let mut planner = Planner { edits: self, translator, pack, name, diff, waiting: Vec::new() };
        let placeholder = planner.add_excerpt(root, Some(whole));
        planner.find_changes();
        Ok(translator.terms.push(TermKind::Text(placeholder), &[]))
    }

    /// [`Self::edit`], for a function that has the file `id` to itself. A copy of that file is added to `pack`.
    pub fn edit_file(
        &mut self,
        translator: &mut Translator,
        pack: &mut NewPack,
        id: &str,
        original: &Function,
        formula: &Formula,
    ) -> PackResult<()> {
        let placeholder = Value::from(placeholder(self.excerpts.len())).to_string();
        self.edit(translator, pack, id, original, formula)?;
        let extent = original.file.root()?.extent();
        pack.add(FileKind::Function, id, spliced(&original.file.text, [(extent, placeholder)]));
        Ok(())
    }

    /// The terms that the edits since the last [`Self::accept`] need to have emitted.
    pub fn terms(&self) -> impl Iterator<Item = TermId> {
        self.pending.iter().map(|pending| pending.term)
    }

    /// Takes the JSON of each of [`Self::terms`].
    pub fn accept(&mut self, values: Vec<Value>, pack: &NewPack) {
        for (Pending { excerpt, change, .. }, value) in self.pending.drain(..).zip(values) {
            let change = &mut self.excerpts[excerpt].changes[change];
            let is_placeholder = value.as_str().is_some_and(|text| text.starts_with(MARK));
            change.after = if change.node == 0 && !is_placeholder { not_an_id(value, pack.format) } else { value };
        }
    }

    /// Puts the edited text in the place of every placeholder in `pack`.
    pub fn finish(self, pack: &mut NewPack) -> PackResult<()> {
        let mut texts = HashMap::new();
        for (index, Excerpt { file, node, changes }) in self.excerpts.iter().enumerate().rev() {
            let root = file.root()?;
            let mut edit = JsonEdit::new(file);
            for Change { node, before, after } in changes {
                match before {
                    Some(before) => edit.merge(root.at(*node), before, after),
                    None => edit.replace(root.at(*node), after),
                }
            }
            let extent = root.at(*node).extent();
            let margin = margin_at(&file.text, extent.start);
            let text = filled(&edit.finish_within(extent), margin, &texts);
            texts.insert(index, (text, margin));
        }
        for text in pack.files.values_mut() {
            *text = filled(text, "", &texts);
        }
        Ok(())
    }
}

fn placeholder(excerpt: usize) -> String {
    format!("{MARK}{excerpt}")
}

/// `text`, whose first line is indented by `first_margin`, with the excerpts that its placeholders stand for. Each
/// of `excerpts` has the margin of its own first line.
fn filled(text: &str, first_margin: &str, excerpts: &HashMap<usize, (String, &str)>) -> String {
    let replacement = |(start, _): (usize, &str)| {
        let (digits, _) = text[start + MARK_IN_JSON.len()..].split_once('"')?;
        let (excerpt, own_margin) = excerpts.get(&digits.parse().ok()?)?;
        let margin = if text[..start].contains('\n') { margin_at(text, start) } else { first_margin };
        Some((start..start + MARK_IN_JSON.len() + digits.len() + 1, reindented(excerpt, own_margin, margin)))
    };
    spliced(text, text.match_indices(MARK_IN_JSON).filter_map(replacement))
}

impl<'a> Planner<'a, '_> {
    /// Returns the placeholder for `node`, with the changes within `pair`.
    fn add_excerpt(&mut self, node: Node, pair: Option<Pair>) -> String {
        let index = self.edits.excerpts.len();
        self.edits.excerpts.push(Excerpt { file: Arc::clone(node.file), node: node.index, changes: Vec::new() });
        self.waiting.extend(pair.map(|pair| (index, pair)));
        let placeholder = placeholder(index);
        self.translator.define_file(&placeholder);
        placeholder
    }

    fn find_changes(&mut self) {
        while let Some((excerpt, pair)) = self.waiting.pop() {
            for difference in self.diff.differences(pair) {
                let change = match difference {
                    Difference::Number(node, value) => Change { node: node.index, before: None, after: number(value) },
                    Difference::Function(pair) => self.replace_function(excerpt, pair),
                };
                self.edits.excerpts[excerpt].changes.push(change);
            }
        }
    }

    /// The next change of `excerpt`. The parts of the old function that the new one still has keep their text.
    fn replace_function(&mut self, excerpt: usize, replaced: Pair) -> Change {
        let node = self.diff.innermost(replaced.old);
        let mut reusable = self.diff.reusable(replaced);
        // The placeholders of the parts that have not changed, by their digests.
        let mut unchanged = HashMap::new();
        let mut is_wrapped = false;
        let new_formula = self.diff.new.formula;
        let after = new_formula.part(replaced.new, |new| {
            let old = reusable.take(&self.diff, new)?;
            is_wrapped |= old == replaced.old;
            let node = if old == replaced.old { node } else { self.diff.outermost(old) };
            let digest = self.diff.old.digest(old);
            Some(if digest == self.diff.new.digest(new) {
                unchanged.entry(digest).or_insert_with(|| self.add_excerpt(node, None)).clone()
            } else {
                self.add_excerpt(node, Some(Pair { old, new }))
            })
        });
        let term = self.translator.translate(self.name, &after);
        self.edits.pending.push(Pending { excerpt, change: self.edits.excerpts[excerpt].changes.len(), term });
        let before = if is_wrapped { None } else { self.old_value(replaced.old, &unchanged) };
        Change { node: node.index, before, after: Value::Null }
    }

    /// An old expression as the writer would spell it, with placeholders for its parts.
    fn old_value(&mut self, root: usize, unchanged: &HashMap<u64, String>) -> Option<Value> {
        let dropped = MARK.to_string();
        self.translator.define_file(&dropped);
        let formula = self.diff.old.formula.part(root, |old| {
            let is_part = old != root && self.diff.is_movable(old);
            is_part.then(|| unchanged.get(&self.diff.old.digest(old)).unwrap_or(&dropped).clone())
        });
        let term = self.translator.translate(self.name, &formula);
        let mut scratch = self.pack.clone();
        let value = self.translator.emit(&mut scratch, &[], &[term]).ok()?.values.pop();
        // The ids of new files say nothing of what is in them, so values that have any cannot be compared.
        value.filter(|_| scratch.files.len() == self.pack.files.len())
    }
}

impl Translator<'_> {
    /// A term for the file `id`, which has `formula`, if that means the same as `body`.
    pub fn file_meaning(&mut self, id: &str, formula: &Formula, body: TermId) -> Option<TermId> {
        let content = self.translate(id, formula);
        // A noise takes its scale from the formula of a coordinate, which an id would hide.
        let can_stand_in = self.are_same(content, body) && self.terms.affine(body).is_none();
        can_stand_in.then(|| self.terms.push(TermKind::Text(id.into()), &[]))
    }
}

impl NewPack {
    /// Turns a file of this pack into a copy of `original` with the same meaning. `write_original` must write that
    /// file as the writer would spell `original`.
    pub(crate) fn restate_as_edit(
        &mut self,
        path: &str,
        original: &Arc<File>,
        write_original: impl FnOnce(&mut Self),
    ) -> Option<()> {
        let mut scratch = self.clone();
        write_original(&mut scratch);
        let text = carried_over(original, scratch.files.get(path)?, self.files.get(path)?)?;
        self.files.insert(path.into(), text);
        Some(())
    }
}

/// The text of `file`, with the changes between two other texts of JSON. `None` if any of them cannot be read.
pub(super) fn carried_over(file: &Arc<File>, before: &str, after: &str) -> Option<String> {
    let json = |text: &str| serde_json::from_str::<Value>(&standard_json(text)).ok();
    let mut edit = JsonEdit::new(file);
    edit.merge(file.root().ok()?, &json(before)?, &json(after)?);
    Some(edit.finish())
}
