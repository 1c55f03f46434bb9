//! The numbers of a pack's function that a user may want to change, and where each one is.

use super::function::type_named;
use super::json::{Node, Value};
use crate::density::formula::Span;

/// A number in a function's JSON.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its place within the function's JSON, or `value` if it is the whole function.
    pub path: String,
    /// The type that it belongs to; empty if it is the whole function.
    pub owner: &'static str,
    /// The field that holds it, or holds the list that it is in.
    pub field: String,
    /// The call that it belongs to, cut short, as in `4 * square(…)`.
    pub context: String,
    pub value: f64,
    pub is_whole: bool,
    pub span: Span,
    /// Which value of the file that call is.
    pub(super) holder: usize,
}

impl Constant {
    /// The number at `node`, in the function at `root`.
    pub(super) fn new(node: Node, root: Node, value: f64, is_whole: bool) -> Self {
        let (span, [field, context]) = (node.index..node.index, Default::default());
        let whole = Self { path: "value".into(), owner: "", field, context, value, is_whole, span, holder: 0 };
        if node.index == root.index {
            return whole;
        }
        let field = if let Value::List(_) = node.parent().value() { node.parent() } else { node };
        let holder = field.parent();
        let (owner, arguments) = call(holder).unwrap_or_default();
        let context = written(owner, &Vec::from_iter(arguments.into_iter().map(outline)));
        Self {
            path: node.path_from(root.index),
            owner,
            field: field.key().into(),
            context,
            holder: holder.index,
            ..whole
        }
    }
}

/// The type of an object, and its fields in the order of the call.
fn call(node: Node<'_>) -> Option<(&'static str, Vec<Node<'_>>)> {
    let id = node.get("type")?.id().ok()?;
    let (name, fields) = type_named(id.strip_prefix("minecraft:")?)?;
    Some((name, fields.iter().filter_map(|(key, _)| node.get(key)).collect()))
}

fn written(name: &str, arguments: &[String]) -> String {
    match name {
        "add" => arguments.join(" + "),
        "mul" => arguments.join(" * "),
        _ => format!("{name}({})", arguments.join(", ")),
    }
}

/// An argument, with nothing of what is within it but the ids.
fn outline(node: Node) -> String {
    let short = |node: Node| node.text().ok().and_then(|id| id.rsplit([':', '/']).next()).unwrap_or("…").to_owned();
    match (node.value(), call(node)) {
        (Value::Number(value), _) => value.to_string(),
        (_, Some((name @ ("add" | "mul"), operands))) => {
            format!("({})", written(name, &Vec::from_iter(operands.into_iter().map(short))))
        }
        (_, Some((name, arguments))) => written(name, &Vec::from_iter(arguments.into_iter().take(1).map(short))),
        _ => short(node),
    }
}
