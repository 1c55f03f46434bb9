//! The numbers of a pack's function that a user may want to change, and where each one is.

use std::ops::RangeInclusive;

use super::function_type::{operator, type_of};
use crate::datapack::json::{Node, Value};
use crate::formula::builtins::table::{CONSTANT, SPLINE};
use crate::formula::{Builtin, Parameter, Span};

/// A number in a function's JSON.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its place within the function's JSON, or `value` if it is the whole function.
    pub path: String,
    /// The parameter that takes the number, or the list that the number is in.
    parameter: &'static Parameter,
    /// The call that it belongs to, cut short, as in `4 * square(…)`.
    pub context: String,
    pub value: f64,
    pub is_whole: bool,
    pub span: Span,
    /// The index of that call among the JSON values of the file.
    pub(super) holder: usize,
}

impl Constant {
    /// The number at `node`, in the function at `root`.
    pub(super) fn new(node: Node, root: Node, value: f64, is_whole: bool) -> Self {
        let mut constant = Self {
            path: "value".into(),
            parameter: &CONSTANT.parameters[0],
            context: String::new(),
            value,
            is_whole,
            span: node.index..node.index,
            holder: 0,
        };
        if node.index == root.index {
            return constant;
        }
        let is_in_list = matches!(node.parent().value(), Value::List(_));
        let field = if is_in_list { node.parent() } else { node };
        let holder = field.parent();
        constant.path = node.path_from(root.index);
        constant.holder = holder.index;
        // A number that is the coordinate of a spline is in an object with no type.
        let builtin = type_of(holder).unwrap_or(&SPLINE);
        if let Some(parameter) = builtin.parameters.iter().find(|parameter| parameter.key == field.key()) {
            constant.parameter = parameter;
        }
        constant.context = call_text(builtin, arguments(holder, builtin).map(abbreviated));
        constant
    }

    /// What the number is to its call, such as `factor`.
    pub fn label(&self) -> &'static str {
        self.parameter.slider.label.unwrap_or(self.parameter.key)
    }

    /// What a larger value does.
    pub fn help(&self) -> &'static str {
        self.parameter.slider.help
    }

    /// The values that are worth trying.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.parameter.slider.range.around(self.value)
    }
}

/// The fields of an object, in the order of the call.
fn arguments<'a>(node: Node<'a>, builtin: &Builtin) -> impl Iterator<Item = Node<'a>> {
    builtin.parameters.iter().filter_map(move |parameter| node.get(parameter.key))
}

fn call_text(builtin: &Builtin, arguments: impl Iterator<Item = String>) -> String {
    let arguments: Vec<_> = arguments.collect();
    match operator(builtin) {
        Some(operator) => arguments.join(&format!(" {} ", operator.text())),
        None => format!("{}({})", builtin.name, arguments.join(", ")),
    }
}

/// An argument for the context of a slider: numbers and ids are kept, and anything deeper becomes an ellipsis.
fn abbreviated(node: Node) -> String {
    if let Value::Number(value) = node.value() {
        return value.to_string();
    }
    match node.get("type").and_then(|_| type_of(node).ok()) {
        Some(builtin) if builtin == &SPLINE => format!("{}(…)", builtin.name),
        Some(builtin) if operator(builtin).is_some() => {
            format!("({})", call_text(builtin, arguments(node, builtin).map(short_name)))
        }
        Some(builtin) => call_text(builtin, arguments(node, builtin).take(1).map(short_name)),
        None => short_name(node),
    }
}

/// The last step of an id, or an ellipsis for anything else.
fn short_name(node: Node) -> String {
    node.text().ok().and_then(|id| id.rsplit([':', '/']).next()).unwrap_or("…").to_owned()
}

#[cfg(test)]
mod tests {
    use crate::datapack::{File, Function};

    #[test]
    fn a_slider_takes_its_label_and_range_from_the_parameter() {
        let blended = r#"{"type": "old_blended_noise", "xz_scale": 1, "y_scale": 1, "xz_factor": 400,
                          "y_factor": 160, "smear_scale_multiplier": 8}"#;
        let gradient = r#"{"type": "y_clamped_gradient", "from_y": 0, "to_y": 4000, "from_value": 0, "to_value": 1}"#;
        for (json, path, label, range) in [
            ("3", "value", "value", -3.0..=9.0),
            (r#"{"type": "mul", "argument1": "a", "argument2": 2}"#, "argument2", "factor", -2.0..=6.0),
            (r#"{"type": "noise", "noise": "a", "xz_scale": 2, "y_scale": 0}"#, "xz_scale", "xz_scale", 0.0..=8.0),
            (gradient, "to_y", "to_y", 3872.0..=4062.0),
            (blended, "xz_factor", "xz_factor", 100.0..=1000.0),
            (blended, "smear_scale_multiplier", "smear", 1.0..=8.0),
        ] {
            let function = Function::read(File::new(String::new(), json.as_bytes()).root().unwrap()).unwrap();
            let constant = function.constants.iter().find(|constant| constant.path == path).unwrap();
            assert_eq!((constant.label(), constant.range()), (label, range), "{json}");
        }
    }
}
