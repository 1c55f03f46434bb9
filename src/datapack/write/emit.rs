//! Writes terms out as JSON. A term that is named, used twice or nested deep gets a file of its own.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::Value;

use super::new_pack::{NewPack, slug};
use super::terms::{Term, TermId, TermKind};
use super::to_json::{as_function, levels, not_an_id, to_json};
use super::translate::Translator;
use crate::datapack::ids::FileKind;
use crate::datapack::json::MAX_DEPTH;
use crate::formula::Span;

/// How deep one file nests before a part moves to another. The game's parser stops at 255.
const FILE_DEPTH: usize = 120;

/// A part of a formula that the game cannot be given.
#[derive(Debug)]
pub struct Obstacle {
    /// The name of the function that has it.
    pub function: String,
    pub span: Span,
    pub message: String,
}

/// What [`Translator::emit`] gives back, besides the files that it adds.
pub struct Emitted {
    /// The JSON of each inline term.
    pub values: Vec<Value>,
    /// Every id that the JSON mentions.
    pub ids: HashSet<String>,
}

/// The JSON of a term, while it waits for its parent.
#[derive(Clone, Default)]
struct Fragment {
    json: Value,
    /// How many levels it nests. A number or an id has none.
    depth: usize,
}

impl Fragment {
    /// Moves an object out, since it has one parent. A number or an id may have several, and is copied.
    fn take(&mut self) -> Value {
        if self.depth == 0 { self.json.clone() } else { self.json.take() }
    }
}

impl Translator<'_> {
    /// Adds a file to `pack` for each of `files`, and for the terms that they and `inline` need.
    pub fn emit(
        &self,
        pack: &mut NewPack,
        files: &[(&str, TermId)],
        inline: &[TermId],
    ) -> Result<Emitted, Vec<Obstacle>> {
        let roots: Vec<_> = files.iter().map(|&(_, id)| id).chain(inline.iter().copied()).collect();
        let format = self.terms.format;
        let uses = self.count_uses(&roots)?;
        let mut taken: HashSet<_> = files.iter().map(|&(id, _)| id.to_owned()).collect();
        let mut fragments = vec![Fragment::default(); uses.len()];
        let mut functions_by_caveat = BTreeMap::<_, BTreeSet<_>>::new();
        let mut ids = HashSet::new();
        for (index, term) in self.terms.all.iter().enumerate().filter(|&(index, _)| uses[index] > 0) {
            let depth = term.children.iter().map(|child| fragments[child.0].depth).max().unwrap_or(0) + levels(term);
            let children = term.children.iter().map(|child| fragments[child.0].take()).collect();
            let json = to_json(term, children, format);
            let needs_file = matches!(term.kind, TermKind::Named) || uses[index] > 1 || depth > FILE_DEPTH;
            fragments[index] = if json.is_object() && needs_file {
                let id = self.new_id(pack, term, &mut taken);
                pack.add_json(FileKind::Function, &id, &json);
                Fragment { json: id.into(), depth: 0 }
            } else {
                Fragment { json, depth }
            };
            if let Some(caveat) = term.caveat {
                functions_by_caveat.entry(caveat).or_default().insert(&self.functions[term.place.function]);
            }
            if let TermKind::Text(id) = &term.kind {
                ids.insert(id.clone());
            }
        }
        for (id, root) in files {
            pack.add_json(FileKind::Function, id, &not_an_id(as_function(fragments[root.0].take(), format), format));
        }
        for (caveat, functions) in functions_by_caveat {
            pack.note_on(functions, caveat);
        }
        let values = inline.iter().map(|root| as_function(fragments[root.0].take(), format)).collect();
        Ok(Emitted { values, ids })
    }

    /// How often `roots` use each term, or the obstacles among the terms that they use.
    fn count_uses(&self, roots: &[TermId]) -> Result<Vec<usize>, Vec<Obstacle>> {
        let terms = &self.terms.all;
        let mut uses = vec![0; terms.len()];
        let mut depths = vec![0; terms.len()];
        let mut obstacles = Vec::new();
        for root in roots {
            uses[root.0] += 1;
        }
        for (index, term) in terms.iter().enumerate().rev() {
            if uses[index] == 0 {
                continue;
            }
            // A part that moves to another file gains a few levels, which are allowed for.
            let depth = depths[index] + levels(term) + usize::from(matches!(term.kind, TermKind::Named));
            for child in &term.children {
                uses[child.0] += 1;
                depths[child.0] = depths[child.0].max(depth);
            }
            let limit = MAX_DEPTH - FILE_DEPTH;
            let message = match &term.kind {
                TermKind::Lacking(why) => why.clone(),
                TermKind::Number(bits) if !f64::from_bits(*bits).is_finite() => "this is not a finite number".into(),
                _ if depths[index] <= limit && depth > limit => format!("as JSON, this nests more than {limit} deep"),
                _ => continue,
            };
            let function = self.functions[term.place.function].clone();
            let span = term.place.span.clone();
            obstacles.push(Obstacle { function, span, message });
        }
        obstacles.reverse();
        if obstacles.is_empty() { Ok(uses) } else { Err(obstacles) }
    }

    /// An id in the pack's namespace that says which function the term is, or is a part of.
    fn new_id(&self, pack: &NewPack, term: &Term, taken: &mut HashSet<String>) -> String {
        let name = &self.functions[term.place.function];
        let part = if term.is_whole { "" } else { "_part" };
        let stem = format!("{}:{}{part}", pack.namespace, slug(name.rsplit(':').next().unwrap_or(name)));

        // The pack may have files already, for other noise settings.
        let is_in_use = |id: &str| {
            self.stack.functions.contains_key(id)
                || FileKind::Function.is_game_id(id)
                || self.knows(id)
                || pack.files.contains_key(&FileKind::Function.path_in_pack(id))
        };
        let mut id = stem.clone();
        let mut number = 1;
        while is_in_use(&id) || taken.contains(&id) {
            number += 1;
            id = format!("{stem}_{number}");
        }
        taken.insert(id.clone());
        id
    }
}
