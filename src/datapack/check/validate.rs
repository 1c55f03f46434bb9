//! Schema validation of a pack's JSON, as one version of the game reads it.
//!
//! Values wait on an explicit stack, because surface rules can nest deeper than the call stack allows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::de::IgnoredAny;

use crate::datapack::findings::MAX_FINDINGS;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, Node, PackFault, PackResult, Value};
use crate::datapack::read::Stack;
use crate::datapack::version::Format;
use crate::files::Encoding;
use crate::suggest;

/// What the game takes as a JSON value.
pub(super) enum Schema {
    Flag,
    Text,
    Integer(RangeInclusive<i64>),
    Number(RangeInclusive<f64>),
    /// One of these strings.
    Word(&'static [&'static str]),
    /// An id of something that is not looked up, such as a block.
    Id,
    /// The id of a file that must exist.
    Reference(FileKind),
    List(&'static Schema),
    /// Other keys are allowed, as in the game.
    Object(&'static [Key]),
    /// An object whose `type` says which keys it has.
    Typed(&'static [(&'static str, &'static [Key])]),
    /// A rule that the others cannot state.
    Custom(for<'a> fn(&mut Validator<'a>, Node<'a>) -> PackResult<()>),
}

/// One entry of an object.
pub(super) struct Key {
    pub name: &'static str,
    pub schema: &'static Schema,
    pub is_required: bool,
}

pub(super) const fn required(name: &'static str, schema: &'static Schema) -> Key {
    Key { name, schema, is_required: true }
}

pub(super) const fn optional(name: &'static str, schema: &'static Schema) -> Key {
    Key { name, schema, is_required: false }
}

/// The files of one pack that a version of the game reads, by kind and id.
pub(super) type Files = BTreeMap<(FileKind, String), Arc<File>>;

/// Collects what one version of the game refuses in the files of one pack.
pub(super) struct Validator<'a> {
    pub stack: &'a Stack,
    /// The files of the pack. They differ from those in `stack` if the pack is checked for another version.
    files: &'a Files,
    pub format: Format,
    waiting: Vec<(Node<'a>, &'static Schema)>,
    faults: Vec<PackFault>,
    ignored_keys: Vec<PackFault>,
}

/// What a [`Validator`] has found.
pub(super) struct Findings {
    pub refusals: Vec<PackFault>,
    pub ignored_keys: Vec<PackFault>,
}

impl<'a> Validator<'a> {
    pub fn new(stack: &'a Stack, files: &'a Files, format: Format) -> Self {
        Self { stack, files, format, waiting: Vec::new(), faults: Vec::new(), ignored_keys: Vec::new() }
    }

    pub fn finish(self) -> Findings {
        Findings { refusals: self.faults, ignored_keys: self.ignored_keys }
    }

    pub fn validate(&mut self, file: &'a Arc<File>, schema: &'static Schema) {
        if self.is_full() {
            return;
        }
        match file.root() {
            Ok(root) => self.expect(root, schema),
            Err(fault) => return self.refuse(fault),
        }
        if let Err(fault) = self.check_text(file) {
            self.refuse(fault);
        }
        while let Some((node, schema)) = self.waiting.pop() {
            let first_child = self.waiting.len();
            if !self.is_full()
                && let Err(fault) = self.value(node, schema)
            {
                self.refuse(fault);
            }
            // So that faults come in the order of the file.
            self.waiting[first_child..].reverse();
        }
    }

    /// Queues `node`, to be validated after the current value.
    pub fn expect(&mut self, node: Node<'a>, schema: &'static Schema) {
        self.waiting.push((node, schema));
    }

    pub fn refuse(&mut self, fault: PackFault) {
        if !self.is_full() {
            self.faults.push(fault);
        }
    }

    /// Records that the game passes over the key of `entry`.
    pub fn ignore(&mut self, entry: Node, message: String) {
        if self.ignored_keys.len() < MAX_FINDINGS {
            self.ignored_keys.push(entry.fault(message));
        }
    }

    /// Whether `modifier` is one of those that change the stack.
    pub fn applies(&self, modifier: &Arc<File>) -> bool {
        self.stack.mods.modifiers.iter().any(|known| Arc::ptr_eq(&known.file, modifier))
    }

    /// Whether no more faults would be kept. Describing one takes time.
    pub fn is_full(&self) -> bool {
        self.faults.len() >= MAX_FINDINGS
    }

    /// Checks the encoding and the syntax of a file that the lenient parser has read.
    fn check_text(&self, file: &Arc<File>) -> PackResult<()> {
        let fault = |offset: usize, message: String| PackFault::within(file, offset..offset, String::new(), message);
        if file.is_malformed || !matches!(file.encoding, Encoding::Utf8 | Encoding::Utf8WithBom) {
            let offset = file.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(fault(offset, "the game reads only UTF-8 text: save this file as UTF-8".into()));
        }
        if !self.format.needs_standard_json() {
            return Ok(());
        }
        let Err(error) = serde_json::from_str::<IgnoredAny>(&file.text) else { return Ok(()) };
        let line_start: usize = file.text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let offset = file.text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let advice = if file.text[offset..].starts_with('/') {
            "remove the comments"
        } else {
            "write strings in double quotes, numbers as in 0.5, and only plain spaces"
        };
        Err(fault(offset, format!("from 1.21.6 the game refuses all but standard JSON: {advice}")))
    }

    fn value(&mut self, node: Node<'a>, schema: &'static Schema) -> PackResult<()> {
        match schema {
            Schema::Flag => node.flag().map(drop),
            Schema::Text => node.text().map(drop),
            Schema::Id => node.id().map(drop),
            Schema::Integer(range) => node.integer(range.clone()).map(drop),
            Schema::Number(range) => node.number_in(range).map(drop),
            Schema::Word(choices) => word_among(node, choices),
            Schema::Reference(kind) => self.reference(node, *kind),
            Schema::List(schema) => {
                for item in node.items()? {
                    self.expect(item, schema);
                }
                Ok(())
            }
            Schema::Object(keys) => {
                self.misspelt_keys(node, &names_of(keys));
                self.object(node, keys)
            }
            Schema::Typed(types) => {
                let field = node.require_among("type", &[])?;
                let name = field.game_type()?;
                match types.iter().find(|(known, _)| *known == name) {
                    Some((_, keys)) => {
                        self.unknown_keys(node, &names_of(keys), |key| {
                            let (owner, _) = types.iter().find(|(_, keys)| names_of(keys).contains(&key))?;
                            Some(format!("to another type, such as `{owner}`"))
                        });
                        self.object(node, keys)
                    }
                    None => Err(field.fault(suggest::unknown("type", &name, types.iter().map(|(known, _)| *known)))),
                }
            }
            Schema::Custom(rule) => rule(self, node),
        }
    }

    pub fn object(&mut self, node: Node<'a>, keys: &'static [Key]) -> PackResult<()> {
        if !matches!(node.value(), Value::Object(_)) {
            return Err(node.expected("an object"));
        }
        let mut names = names_of(keys);
        names.push("type");
        for key in keys.iter().filter(|key| key.is_required || node.get(key.name).is_some()) {
            match node.require_among(key.name, &names) {
                Ok(value) => self.expect(value, key.schema),
                Err(fault) => {
                    let message = format!("the game refuses this file: {}", fault.message);
                    self.refuse(PackFault { message, ..fault });
                }
            }
        }
        Ok(())
    }

    /// Whether the packs are held to another version than the one that was read.
    pub fn is_for_other_version(&self) -> bool {
        self.stack.format != self.format
    }

    /// Whether the game may have a file that the data which was read lacks.
    pub fn may_be_games(&self, kind: FileKind, id: &str) -> bool {
        self.stack.may_be_games(kind, id) || (self.is_for_other_version() && id.starts_with("minecraft:"))
    }

    /// Checks that `node` is the id of a file of this kind.
    pub fn reference(&self, node: Node, kind: FileKind) -> PackResult<()> {
        self.reference_to(node, kind, node.id()?)
    }

    /// [`Self::reference`], for an id that is not the value of `node`.
    pub fn reference_to(&self, node: Node, kind: FileKind, id: String) -> PackResult<()> {
        // The game's data is of no help if there is none, or if it is of another version.
        let trusts_game_ids =
            self.stack.game.is_none() || self.is_for_other_version() || kind == FileKind::DimensionType;
        let exists = self.stack.file(kind, &id).is_some()
            || self.files.contains_key(&(kind, id.clone()))
            || (trusts_game_ids && kind.is_game_id(&id));
        if exists {
            return Ok(());
        }
        let game_ids: Vec<_> = kind.game_names().iter().map(|name| format!("minecraft:{name}")).collect();
        let known = self.stack.all(kind).map(|(id, _)| id).chain(game_ids.iter().map(String::as_str));
        Err(node.fault(suggest::unknown(kind.noun(), &id, known.filter(|&known| known != id))))
    }
}

fn names_of(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

pub(super) fn word_among(node: Node, choices: &[&str]) -> PackResult<()> {
    if choices.contains(&node.text()?) {
        Ok(())
    } else {
        Err(node.expected(&format!("\"{}\"", choices.join("\" or \""))))
    }
}
