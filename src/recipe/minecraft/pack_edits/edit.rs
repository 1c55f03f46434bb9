//! One edit of a recipe to its packs, and its target: the value that it replaces in a pack's file.

use toml_edit::Value;

use crate::formula::Formula;

/// One value of a recipe that changes a file of its packs, or adds one.
#[derive(Clone, Debug)]
pub struct PackEdit {
    /// The path of the file within a pack.
    pub file: String,
    /// What it changes in that file.
    pub name: String,
    /// For [`Document::set`](crate::recipe::Document::set) and [`Document::remove`](crate::recipe::Document::remove).
    pub key: Vec<String>,
    /// As the recipe has it.
    pub value: Value,
    /// What the packs have in its place.
    pub target: EditTarget,
    /// Whether it gives just what the packs have.
    pub changes_nothing: bool,
}

/// What the packs have where an edit applies.
#[derive(Clone, Debug)]
pub enum EditTarget {
    /// This value, in the form in which a recipe would give it.
    Replaces(Value),
    /// Nothing that can be read, and the edit needs nothing.
    Adds,
    /// Not what the edit needs, for this reason. The edit is set aside: it stays in the recipe, and has no effect.
    Lost(String),
}

impl PackEdit {
    /// What its file now has in its place, if the file has changed there since `earlier`, and disagrees with it.
    pub fn overruled_since(&self, earlier: &Self) -> Option<&Value> {
        let EditTarget::Replaces(now) = &self.target else { return None };
        let has_changed = match &earlier.target {
            EditTarget::Replaces(before) => !values_are_equal(before, now),
            EditTarget::Adds => true,
            EditTarget::Lost(_) => false,
        };
        (has_changed && values_are_equal(&self.value, &earlier.value) && !self.changes_nothing).then_some(now)
    }
}

/// Whether two values mean the same. Text is compared as a formula, so its layout does not count.
pub(super) fn values_are_equal(a: &Value, b: &Value) -> bool {
    let canonical = |value: &Value| match value {
        Value::String(text) => {
            Formula::parse(text.value()).map_or_else(|_| text.value().clone(), |formula| formula.to_string())
        }
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        other => other.clone().decorated("", "").to_string(),
    };
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| values_are_equal(a, b))
        }
        _ => canonical(a) == canonical(b),
    }
}
