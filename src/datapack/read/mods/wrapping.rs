//! Applies the modifiers that wrap a density function or a field of a noise router.
//!
//! The target's name comes to mean the outermost wrapper. What lies within becomes functions with names of their own,
//! which take the places of the markers. So a wrapped function is a few ordinary functions, to all that follows.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::modifiers::{Modifier, ModifierKind};
use crate::datapack::json::{PackFault, PackResult};
use crate::datapack::read::worldgen::{Function, Settings};
use crate::datapack::version::Format;
use crate::formula::{ExprKind, FormulaBuilder};
use crate::suggest;

/// Stands for the target as the modifiers before this one left it.
pub(crate) const WRAPPED_MARKER: &str = "lithostitched:wrapped_marker";
/// Stands for the target as its file has it.
pub(crate) const ORIGINAL_MARKER: &str = "lithostitched:original_marker";
/// What the name of a target is followed by, in the name of its original.
const ORIGINAL: &str = "/original";
/// The most terms in the files with markers, where each counts once for every wrapper that leads to it.
const MAX_BOUND_TERMS: usize = 1_000_000;

type Functions = BTreeMap<String, PackResult<Function>>;

/// Where the functions that wrapping has made or changed come from.
#[derive(Debug, Default)]
pub(crate) struct Wrapping {
    parts: BTreeMap<String, Part>,
    routers: Vec<WrappedField>,
}

/// One function that is not simply the file of its id.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub home: Home,
    /// For each name in it that has replaced a marker or an id, that marker or id.
    pub written_names: Arc<HashMap<String, String>>,
}

/// Where a function is written.
#[derive(Clone, Debug)]
pub(crate) enum Home {
    /// In the file of the function with this id.
    File(String),
    /// In the file of the function with this id, from which other wrappers have made other functions.
    SharedFile(String),
    Modifier(Modifier),
}

/// The names of the functions that the two markers stand for.
#[derive(Clone, Debug)]
struct Markers {
    wrapped: String,
    original: String,
}

/// The outermost wrapper of a field of one dimension's noise router.
#[derive(Debug)]
struct WrappedField {
    dimension: String,
    field: String,
    /// What the field that it replaces is called from then on.
    original: &'static str,
    /// Its name among the parts.
    name: String,
    wrapper: PackResult<Function>,
    modifier: Modifier,
}

/// One modifier's wrapper, before its markers are replaced.
struct Step<'a> {
    modifier: &'a Modifier,
    /// What the wrapper is to be called.
    name: String,
    is_outermost: bool,
    markers: Markers,
    written_names: Arc<HashMap<String, String>>,
    wrapper: PackResult<Function>,
}

/// Replaces the targets of `modifiers` in `functions`, and prepares the wrappers of noise routers.
pub(super) fn wrap_functions(
    functions: &mut Functions,
    modifiers: &[Modifier],
    format: Format,
) -> PackResult<Wrapping> {
    let mut wrapping = Wrapping::default();
    let mut steps = plan(functions, modifiers, format);
    if steps.is_empty() {
        return Ok(wrapping);
    }
    wrapping.replace_markers(functions, &mut steps)?;
    for Step { modifier, name, is_outermost, markers, written_names, wrapper } in steps {
        let original = markers.original;
        wrapping.parts.insert(name.clone(), Part { home: Home::Modifier(modifier.clone()), written_names });
        if is_outermost && let ModifierKind::WrapRouter { dimension, field } = &modifier.kind {
            wrapping.routers.push(WrappedField {
                dimension: dimension.clone(),
                field: router_field(field).into(),
                original: interned(original),
                name,
                wrapper,
                modifier: modifier.clone(),
            });
        } else if let Some(function) = functions.insert(name.clone(), wrapper) {
            wrapping.parts.insert(original.clone(), Part { home: Home::File(name), written_names: Arc::default() });
            functions.insert(original, function);
        }
    }
    Ok(wrapping)
}

/// Names the wrappers. A modifier whose target has no file is left out, and `check` reports it.
fn plan<'a>(functions: &Functions, modifiers: &'a [Modifier], format: Format) -> Vec<Step<'a>> {
    let mut by_target = BTreeMap::<_, Vec<_>>::new();
    for modifier in modifiers {
        let (target, original) = match &modifier.kind {
            ModifierKind::WrapFunction { target } if functions.contains_key(target) => {
                (target.clone(), unused_name(functions, format!("{target}{ORIGINAL}")))
            }
            ModifierKind::WrapRouter { dimension, field } => {
                let name = unused_name(functions, format!("{dimension}/router/{}", router_field(field)));
                (name, format!("{}{ORIGINAL}", router_field(field)))
            }
            _ => continue,
        };
        by_target.entry((target, original)).or_default().push(modifier);
    }
    let mut steps = Vec::new();
    for ((target, original), modifiers) in by_target {
        let mut wrapped = original.clone();
        for (index, &modifier) in modifiers.iter().enumerate() {
            let is_outermost = index + 1 == modifiers.len();
            let name = if is_outermost { target.clone() } else { name_for(functions, &target, modifier) };
            let markers = Markers { wrapped, original: original.clone() };
            wrapped = name.clone();
            steps.push(Step {
                modifier,
                name,
                is_outermost,
                markers,
                written_names: Arc::default(),
                wrapper: modifier.wrapper().and_then(|wrapper| Function::read(wrapper, format)),
            });
        }
    }
    steps
}

/// The field of the noise router that Lithostitched calls `target`.
fn router_field(target: &str) -> &str {
    if target == "initial_density" { Settings::INITIAL_DENSITY } else { target }
}

/// The name of what `modifier` makes of the function `id`.
fn name_for(functions: &Functions, id: &str, modifier: &Modifier) -> String {
    unused_name(functions, format!("{id}/{}", modifier.id.replace(':', "/")))
}

fn unused_name(functions: &Functions, mut name: String) -> String {
    while functions.contains_key(&name) {
        name.push('_');
    }
    name
}

impl Wrapping {
    /// Replaces the markers in each wrapper, and in the files that it leads to. Such a file keeps its id if it serves
    /// one wrapper. Otherwise each wrapper gets a copy.
    fn replace_markers(&mut self, functions: &mut Functions, steps: &mut [Step]) -> PackResult<()> {
        let with_markers = files_with_markers(functions);
        let mut terms = 0;
        let mut reached = Vec::new();
        let mut uses = HashMap::<String, usize>::new();
        for step in &*steps {
            let files = files_reached(&step.wrapper, functions, &with_markers);
            for (id, function) in &files {
                terms += function.formula.exprs().len();
                *uses.entry(id.clone()).or_default() += 1;
            }
            if terms > MAX_BOUND_TERMS {
                let message =
                    format!("too large: wrappers may lead to at most {MAX_BOUND_TERMS} terms in files with markers");
                return Err(PackFault::plain(&step.modifier.file.origin, message));
            }
            reached.push(files);
        }
        for (step, files) in steps.iter_mut().zip(reached) {
            let mut names = HashMap::from([
                (WRAPPED_MARKER, step.markers.wrapped.clone()),
                (ORIGINAL_MARKER, step.markers.original.clone()),
            ]);
            for id in files.keys().filter(|&id| uses[id] > 1) {
                names.insert(id, name_for(functions, id, step.modifier));
            }
            let mut written_names: HashMap<_, _> = names.iter().map(|(&old, new)| (new.clone(), old.into())).collect();
            // For the first wrapper the two markers are the same, and this one stays right if another comes before it.
            written_names.insert(step.markers.wrapped.clone(), WRAPPED_MARKER.into());
            step.written_names = Arc::new(written_names);
            for (id, function) in &files {
                let (name, home) = match names.get(id.as_str()) {
                    Some(copy) => (copy.clone(), Home::SharedFile(id.clone())),
                    None => (id.clone(), Home::File(id.clone())),
                };
                self.parts.insert(name.clone(), Part { home, written_names: Arc::clone(&step.written_names) });
                functions.insert(name, Ok(renamed(function, &names)));
            }
            if let Ok(wrapper) = &mut step.wrapper {
                *wrapper = renamed(wrapper, &names);
            }
        }
        Ok(())
    }

    /// Puts the wrappers into the noise router of `settings`. Each field that they replace stays in the router, under
    /// the name of its original. `is_of` says whether they are the settings of a dimension.
    pub fn wrap_router(&self, settings: &mut Settings, is_of: impl Fn(&Settings, &str) -> bool) -> PackResult<()> {
        let Some(dimension) = self.routers.iter().map(|wrapped| &wrapped.dimension).find(|id| is_of(settings, id))
        else {
            return Ok(());
        };
        for wrapped in self.routers.iter().filter(|wrapped| wrapped.dimension == *dimension) {
            let Some((_, function)) = settings.router.iter_mut().find(|(field, _)| *field == wrapped.field) else {
                let fields = settings.router.iter().map(|(field, _)| *field);
                let message = suggest::unknown("field of the noise router", &wrapped.field, fields);
                return Err(wrapped.modifier.file.root()?.require("target")?.fault(message));
            };
            let original = std::mem::replace(function, wrapped.wrapper.clone()?);
            settings.router.push((wrapped.original, original));
        }
        Ok(())
    }

    /// The functions that are not simply the files of their names.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &Part)> {
        self.parts.iter().map(|(name, part)| (name.as_str(), part))
    }

    /// The name among the parts of the wrapper that has replaced this field of `settings`, if one has.
    pub fn wrapper_of_field(&self, field: &str, settings: &Settings) -> Option<&str> {
        let (_, function) = settings.router.iter().find(|(name, _)| *name == field)?;
        let wrapped = self.routers.iter().find(|wrapped| Arc::ptr_eq(&wrapped.modifier.file, &function.file))?;
        Some(&wrapped.name)
    }

    /// The names of the originals of the router's fields, in any dimension.
    pub fn original_fields(&self) -> impl Iterator<Item = &'static str> {
        self.routers.iter().map(|wrapped| wrapped.original)
    }

    /// The key in the file of noise settings for the field of the router called `name`.
    pub fn key_of_field(name: &str) -> &str {
        name.strip_suffix(ORIGINAL).unwrap_or(name)
    }

    /// Whether `name` has a value only within a wrapper: it is a marker, or the original of a router's field.
    pub fn is_within_wrapper(name: &str) -> bool {
        [WRAPPED_MARKER, ORIGINAL_MARKER].contains(&name) || (name.ends_with(ORIGINAL) && !name.contains(':'))
    }
}

/// The names of the router's fields are static. Those of their originals are short, and each is kept once.
fn interned(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}

fn names_in(function: &Function) -> impl Iterator<Item = &str> {
    function.formula.names()
}

/// The ids of the functions that have a marker, or that lead to one.
fn files_with_markers(functions: &Functions) -> HashSet<String> {
    let mut readers = HashMap::<&str, Vec<&str>>::new();
    for (id, function) in functions {
        for name in function.iter().flat_map(names_in) {
            readers.entry(name).or_default().push(id);
        }
    }
    let mut found = HashSet::new();
    let mut waiting = vec![WRAPPED_MARKER, ORIGINAL_MARKER];
    while let Some(name) = waiting.pop() {
        for reader in readers.remove(name).unwrap_or_default() {
            found.insert(reader.to_owned());
            waiting.push(reader);
        }
    }
    found
}

/// The functions of `among` that `wrapper` leads to, by id.
fn files_reached(
    wrapper: &PackResult<Function>,
    functions: &Functions,
    among: &HashSet<String>,
) -> BTreeMap<String, Function> {
    let mut reached = BTreeMap::new();
    let mut waiting: Vec<_> = wrapper.iter().flat_map(names_in).collect();
    while let Some(id) = waiting.pop() {
        if among.contains(id)
            && !reached.contains_key(id)
            && let Some(Ok(function)) = functions.get(id)
        {
            reached.insert(id.to_owned(), function.clone());
            waiting.extend(names_in(function));
        }
    }
    reached
}

fn renamed(function: &Function, names: &HashMap<&str, String>) -> Function {
    let mut builder = FormulaBuilder::default();
    let mut root = 0;
    for expr in function.formula.exprs() {
        builder.span = expr.span.clone();
        root = match &expr.kind {
            ExprKind::Name(name) if let Some(new) = names.get(name.as_str()) => builder.name(new),
            kind => builder.push(kind.clone()),
        };
    }
    let mut copy = function.clone();
    copy.formula = builder.finish(root);
    copy
}
