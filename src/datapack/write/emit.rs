//! Writes terms out as JSON. A term that is named, used twice or nested deep gets a file of its own.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};

use super::new_pack::{NewPack, slug};
use super::terms::{Entry, Form, TermId};
use super::translate::Translator;
use crate::datapack::function::{LARGEST, SPLINE_KEY};
use crate::datapack::{FileKind, MAX_DEPTH};
use crate::formula::builtins::FieldType;
use crate::formula::builtins::table::{ADD, MUL, SPLINE};
use crate::formula::{Builtin, Span};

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

/// What became of the terms that were asked for.
pub struct Emitted {
    /// The JSON of each term that has no id.
    pub values: Vec<Value>,
    /// Every id that the JSON mentions.
    pub ids: HashSet<String>,
}

impl Translator<'_> {
    /// Adds a file to `pack` for each of `files`, and for what they and `loose` need.
    pub fn emit(
        &self,
        pack: &mut NewPack,
        files: &[(&str, TermId)],
        loose: &[TermId],
    ) -> Result<Emitted, Vec<Obstacle>> {
        let entries = &self.terms.entries;
        let roots: Vec<_> = files.iter().map(|&(_, term)| term).chain(loose.iter().copied()).collect();
        let uses = self.uses(&roots)?;
        let used = || entries.iter().zip(&uses).filter(|(_, uses)| **uses > 0).map(|(entry, _)| entry);
        let mut taken: HashSet<_> = files.iter().map(|&(id, _)| id.to_owned()).collect();
        // Each term's JSON, until the term around it takes it, and how deep that nests.
        let mut built = vec![(Value::Null, 0); entries.len()];
        let take = |built: &mut [(Value, usize)], term: &TermId| match &mut built[term.0] {
            (value, 0) => (value.clone(), 0),
            (value, depth) => (value.take(), *depth),
        };
        for (index, entry) in entries.iter().enumerate().filter(|&(index, _)| uses[index] > 0) {
            let (within, depths): (_, Vec<_>) = entry.within.iter().map(|term| take(&mut built, term)).unzip();
            let (value, depth) = (self.json(entry, within), depths.into_iter().max().unwrap_or(0) + levels(entry));
            let is_named = matches!(entry.form, Form::Named);
            built[index] = match value.is_object() && (is_named || uses[index] > 1 || depth > FILE_DEPTH) {
                true => {
                    let id = self.new_id(pack, entry, &mut taken);
                    pack.add_json(FileKind::Function, &id, &value);
                    (id.into(), 0)
                }
                false => (value, depth),
            };
        }
        let mut values = roots.iter().map(|term| function(take(&mut built, term).0));
        files
            .iter()
            .zip(&mut values)
            .for_each(|((id, _), value)| pack.add_json(FileKind::Function, id, &direct(value)));

        let name = |entry: &Entry| self.functions[entry.place.function].clone();
        let rounded: BTreeSet<_> = used().filter(|entry| entry.is_rounded).map(name).collect();
        pack.note_on(
            rounded,
            "the game must multiply where the formula divides, or work in another order, so the last digit can differ",
        );
        let id = |entry: &Entry| if let Form::Text(id) = &entry.form { Some(id.clone()) } else { None };
        Ok(Emitted { values: values.collect(), ids: used().filter_map(id).collect() })
    }

    /// How often each term is needed for `roots`, unless there is something in the way.
    fn uses(&self, roots: &[TermId]) -> Result<Vec<usize>, Vec<Obstacle>> {
        let entries = &self.terms.entries;
        let (mut uses, mut depths, mut obstacles) = (vec![0; entries.len()], vec![0; entries.len()], Vec::new());
        roots.iter().for_each(|root| uses[root.0] += 1);
        for (index, entry) in entries.iter().enumerate().rev() {
            if uses[index] == 0 {
                continue;
            }
            // A part that moves to another file gains a few levels, which are allowed for.
            let depth = depths[index] + levels(entry) + usize::from(matches!(entry.form, Form::Named));
            for term in &entry.within {
                (uses[term.0], depths[term.0]) = (uses[term.0] + 1, depths[term.0].max(depth));
            }
            let limit = MAX_DEPTH - FILE_DEPTH;
            let message = match &entry.form {
                Form::Lacking(why) => why.clone(),
                Form::Number(bits) if !f64::from_bits(*bits).is_finite() => "this is not a finite number".into(),
                _ if depths[index] <= limit && depth > limit => format!("as JSON, this nests more than {limit} deep"),
                _ => continue,
            };
            let (function, span) = (self.functions[entry.place.function].clone(), entry.place.span.clone());
            obstacles.push(Obstacle { function, span, message });
        }
        obstacles.reverse();
        if obstacles.is_empty() { Ok(uses) } else { Err(obstacles) }
    }

    fn json(&self, entry: &Entry, mut within: Vec<Value>) -> Value {
        match &entry.form {
            Form::Number(bits) => number(f64::from_bits(*bits)),
            Form::Text(text) => text.as_str().into(),
            Form::List => within.into_iter().map(function).collect(),
            Form::Named | Form::Lacking(_) => within.pop().unwrap_or_default(),
            Form::Spline => {
                let mut within = within.into_iter();
                let coordinate = function(within.next().unwrap_or_default());
                let mut points = Vec::new();
                while let (Some(location), Some(value), Some(derivative)) =
                    (within.next(), within.next(), within.next())
                {
                    let value = point_value(value);
                    points.push(object([("location", location), ("value", value), ("derivative", derivative)]));
                }
                let spline = object([("coordinate", coordinate), ("points", points.into())]);
                object([type_field(&SPLINE), (SPLINE_KEY, spline)])
            }
            Form::Typed(builtin) => {
                let mut fields = Vec::new();
                for (parameter, value) in builtin.parameters.iter().zip(within) {
                    fields.push(match parameter.field {
                        field if self.terms.format.refuses_id_in(field) => direct(function(value)),
                        FieldType::Function | FieldType::InlineFunctionBefore(_) => function(value),
                        _ => value,
                    });
                }
                typed(builtin, fields)
            }
        }
    }

    /// An id in the pack's namespace that says which function the term is, or is a part of.
    fn new_id(&self, pack: &NewPack, entry: &Entry, taken: &mut HashSet<String>) -> String {
        let name = &self.functions[entry.place.function];
        let part = if entry.is_whole { "" } else { "_part" };
        let stem = format!("{}:{}{part}", pack.namespace, slug(name.rsplit(':').next().unwrap_or(name)));
        let mut ids = [stem.clone()].into_iter().chain((2usize..).map(|number| format!("{stem}_{number}")));
        // The pack may have files already, for other noise settings.
        let is_in_use = |id: &str| {
            self.stack.functions.contains_key(id)
                || FileKind::Function.is_game_id(id)
                || self.knows(id)
                || pack.files.contains_key(&FileKind::Function.path_in_pack(id))
        };
        ids.find(|id| !is_in_use(id) && taken.insert(id.clone())).unwrap_or_default()
    }
}

/// How many levels of JSON a term puts round those within it, at most.
fn levels(entry: &Entry) -> usize {
    match entry.form {
        Form::Spline => 4,
        Form::Typed(_) | Form::List => 1,
        _ => 0,
    }
}

/// Unlike `json!`, this moves the values.
fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::from_iter(fields)
}

fn type_field(builtin: &Builtin) -> (&'static str, Value) {
    ("type", format!("minecraft:{}", builtin.name).into())
}

/// An object of this type, with one of `values` for each parameter.
fn typed(builtin: &Builtin, values: impl IntoIterator<Item = Value>) -> Value {
    let keys = builtin.parameters.iter().map(|parameter| parameter.key);
    object([type_field(builtin)].into_iter().chain(keys.zip(values)))
}

/// Whole numbers have no point, as the fields that take only those expect.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// The same where a function is expected. A number that is too large becomes an exact product.
fn function(value: Value) -> Value {
    const FACTOR: f64 = 524_288.0;
    match value.as_f64() {
        Some(large) if large.abs() > LARGEST => typed(&MUL, [function(number(large / FACTOR)), number(FACTOR)]),
        _ => value,
    }
}

/// The same where the game takes no id, as in a whole file.
fn direct(value: Value) -> Value {
    if value.is_string() { typed(&ADD, [value, 0.into()]) } else { value }
}

/// A point holds only a number or a spline, so any other function becomes the coordinate of a straight line.
fn point_value(mut value: Value) -> Value {
    match value.get_mut(SPLINE_KEY).map(Value::take) {
        Some(spline) => spline,
        None if value.is_number() => value,
        None => object([("coordinate", value), ("points", json!([{"location": 0, "value": 0, "derivative": 1}]))]),
    }
}
