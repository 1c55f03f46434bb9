//! The numbers of a pack's function that a user may want to change, and where each one is.

use std::ops::RangeInclusive;

use super::function::Argument;
use crate::datapack::json::{Node, Value};
use crate::datapack::types::FunctionType;
use crate::datapack::version::Format;
use crate::formula::builtins::table::{CONSTANT, SPLINE_HOLDER};
use crate::formula::{Operator, Parameter, Span};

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
    /// The number at `node`, in the function at `root`. It has no `argument` if it is the whole function.
    pub(super) fn new(
        node: Node,
        root: Node,
        value: f64,
        is_whole: bool,
        argument: Option<Argument>,
        format: Format,
    ) -> Self {
        let span = node.index..node.index;
        let Some(Argument { object, row, field }) = argument else {
            let parameter = &CONSTANT.parameters[0];
            return Self { path: "value".into(), parameter, context: String::new(), value, is_whole, span, holder: 0 };
        };
        let context = call_text(row, arguments(object, row, format).map(|node| abbreviated(node, format)));
        let path = node.path_from(root.index);
        Self { path, parameter: field.parameter, context, value, is_whole, span, holder: object.index }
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
fn arguments<'a>(object: Node<'a>, row: &FunctionType, format: Format) -> impl Iterator<Item = Node<'a>> {
    row.fields(format).into_iter().filter_map(move |field| field.find(object, &[]).ok().flatten())
}

fn operator(row: &FunctionType) -> Option<Operator> {
    row.builtin().and_then(Operator::of)
}

fn call_text(row: &FunctionType, arguments: impl Iterator<Item = String>) -> String {
    let arguments: Vec<_> = arguments.collect();
    match operator(row) {
        Some(operator) => arguments.join(&format!(" {} ", operator.text())),
        None => format!("{}({})", row.short_id(), arguments.join(", ")),
    }
}

/// An argument for the context of a slider: numbers and ids are kept, and anything deeper becomes an ellipsis.
fn abbreviated(node: Node, format: Format) -> String {
    if let Value::Number(value) = node.value() {
        return value.to_string();
    }
    match node.get("type").and_then(|_| FunctionType::of_object(node, format).ok()) {
        Some(row) if row.builtin() == Some(&SPLINE_HOLDER) => format!("{}(…)", row.short_id()),
        Some(row) if operator(row).is_some() => {
            format!("({})", call_text(row, arguments(node, row, format).map(short_name)))
        }
        Some(row) => call_text(row, arguments(node, row, format).take(1).map(short_name)),
        None => short_name(node),
    }
}

/// The last step of an id, or an ellipsis for anything else.
fn short_name(node: Node) -> String {
    node.text().ok().and_then(|id| id.rsplit([':', '/']).next()).unwrap_or("…").to_owned()
}

#[cfg(test)]
mod tests {
    use crate::datapack::{File, Format, Function};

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
            let file = File::new(String::new(), json.as_bytes());
            let function = Function::read(file.root().unwrap(), Format::WITHOUT_GAME).unwrap();
            let constant = function.constants.iter().find(|constant| constant.path == path).unwrap();
            assert_eq!((constant.label(), constant.range()), (label, range), "{json}");
        }
    }
}
