//! Types of density function that belong to a mod, and are not known.
//!
//! A use of one is read as a name. So all uses are found in one pass, and a recipe can give the name a constant.

use crate::datapack::json::{Node, PackFault, Value};
use crate::datapack::read::worldgen::Function;
use crate::datapack::types::FunctionType;
use crate::formula::ExprKind;

/// What the id of such a type follows in its name. No function's id has this form, as it has no second `:`.
const PREFIX: &str = "stand_in:";

/// The name that formulas have for the unknown type `id`.
pub(crate) fn name_of_unknown_type(id: &str) -> String {
    format!("{PREFIX}{id}")
}

/// The id of the unknown type that `name` stands for.
pub(crate) fn unknown_type_of(name: &str) -> Option<&str> {
    name.strip_prefix(PREFIX).filter(|id| id.contains(':'))
}

/// One place where a function has an unknown type.
pub(crate) struct UnknownUse<'a> {
    pub id: &'a str,
    object: Node<'a>,
}

impl Function {
    /// Its uses of unknown types, in the order of its file. Those in the fields of another are not among them.
    pub(crate) fn unknown_types(&self) -> Vec<UnknownUse<'_>> {
        let mut uses = Vec::new();
        for expr in self.formula.exprs() {
            if let ExprKind::Name(name) = &expr.kind
                && let Some(id) = unknown_type_of(name)
                && let Ok(root) = self.file.root()
            {
                uses.push(UnknownUse { id, object: root.at(expr.span.start) });
            }
        }
        uses.sort_by_key(|found| found.object.index);
        uses
    }
}

impl UnknownUse<'_> {
    /// A fault for this use, and one for each use of an unknown type in its fields.
    pub fn faults(&self) -> impl Iterator<Item = PackFault> {
        let mut waiting = vec![self.object];
        let objects = std::iter::from_fn(move || {
            let node = waiting.pop()?;
            if let Value::List(children) | Value::Object(children) = node.value() {
                waiting.extend(children.iter().rev().map(|&index| node.at(index)));
            }
            Some(node)
        });
        objects.filter_map(move |object| {
            let field = object.get("type")?;
            let id = FunctionType::unknown_of_mod(object)?;
            Some(field.fault(format!("the type `{id}` belongs to a mod, and is not known")))
        })
    }
}
