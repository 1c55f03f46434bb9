//! Reads a density function's JSON into a syntax tree, by the fields that the table of types gives.
//!
//! The JSON is walked breadth first and the tree is built from its leaves up, so there is no recursion.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::constant::Constant;
use crate::datapack::json::{File, Node, PackFault, PackResult, Value};
use crate::datapack::limits::{FARTHEST_Y, LARGEST};
use crate::datapack::providers::AnchorOrigin;
use crate::datapack::read::mods::name_of_unknown_type;
use crate::datapack::types::{Field, FunctionType, Meaning, SPLINE_BODY, renamed_in_26_3};
use crate::datapack::version::{FOR_1_18_2, Format};
use crate::formula::builtins::table::OLD_BLENDED_NOISE;
use crate::formula::builtins::{Definition, FieldType};
use crate::formula::{Builtin, ExprKind, Formula, FormulaBuilder, Operator, Parameter, Span};

/// The heights that are read, which are a few more than the game accepts.
const READ_HEIGHTS: RangeInclusive<i64> = -4064..=4064;
/// The most constants of one function that are offered for editing.
const MAX_CONSTANTS: usize = 200;
/// The field of a `spline` that holds its coordinate and points.
pub(crate) const SPLINE_KEY: &str = "spline";

/// What formulas call the y of the world's lowest layer, and of its highest, where a pack's gradients can refer to them.
pub(crate) const WORLD_BOTTOM: &str = "world_bottom";
pub(crate) const WORLD_TOP: &str = "world_top";
/// Stands for an end that a range leaves open.
const UNLIMITED: f64 = 1e30;

/// A density function of a pack.
#[derive(Clone, Debug)]
pub struct Function {
    /// The start of each span is the index of a value in the file.
    pub formula: Formula,
    /// The numbers that can be edited: all but the points of splines. The numbers of one call are adjacent.
    pub constants: Vec<Constant>,
    pub file: Arc<File>,
    /// Its own index among the values of the file.
    pub(crate) root: usize,
    /// The index of each object in it that has fields, outer ones first, with its type.
    pub(crate) objects: Vec<(usize, &'static FunctionType)>,
}

/// What a JSON value is expected to be.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Field(FieldType),
    Point,
    /// A number that gets no slider, such as a point's location.
    PlainNumber,
    /// Nothing: the value is the object that leaves out a field, whose default this is.
    Default(f64),
    /// Nothing: the value is an anchor, which counts from this name.
    Name(&'static str),
}

/// What a JSON value becomes. A range has the places in the queue of the values within it.
enum Shape {
    Number(f64),
    Leaf(ExprKind),
    List(Range<usize>),
    Call(&'static Builtin, Range<usize>),
    Operation(Operator, Range<usize>),
    /// A formula over the names of these parameters.
    Template(Formula, &'static [Parameter], Range<usize>),
    /// Just the one value within it.
    Wrapper(Range<usize>),
}

/// The values of a function, in the order in which they are read.
struct Queue<'a> {
    format: Format,
    values: Vec<Queued<'a>>,
    objects: Vec<(usize, &'static FunctionType)>,
}

#[derive(Clone, Copy)]
struct Queued<'a> {
    node: Node<'a>,
    expected: Expected,
    /// The argument of a call that it is, or is a part of.
    argument: Option<Argument<'a>>,
}

/// A field of one object.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a> {
    pub object: Node<'a>,
    pub row: &'static FunctionType,
    pub field: Field,
}

impl Function {
    /// Reads it as a game of this format would, except that it may have the types of nearby versions.
    pub fn read(root: Node, format: Format) -> PackResult<Self> {
        let whole = Queued { node: root, expected: Expected::Field(FieldType::Function), argument: None };
        let mut queue = Queue { format, values: vec![whole], objects: Vec::new() };
        let mut shapes = Vec::new();
        let mut constants = Vec::new();
        while let Some(&value) = queue.values.get(shapes.len()) {
            let shape = queue.shape(value)?;
            if let Shape::Number(number) = shape
                && let Expected::Field(field) = value.expected
                && field != FieldType::Spline
                && number.abs() < LARGEST
                && constants.len() < MAX_CONSTANTS
            {
                let is_whole = matches!(field, FieldType::Height | FieldType::Coordinate | FieldType::Step);
                constants.push(Constant::new(value.node, root, number + 0.0, is_whole, value.argument, format));
            }
            shapes.push(shape);
        }
        constants.sort_by_key(|constant| constant.holder);
        let formula = queue.build(shapes);
        Ok(Self { formula, constants, file: Arc::clone(root.file), root: root.index, objects: queue.objects })
    }

    /// A fault in the expression at `span`.
    pub fn fault(&self, span: &Span, message: impl Into<String>) -> PackFault {
        self.file.root().map_or_else(|fault| fault, |root| root.at(span.start).fault(message))
    }

    /// How deep in its file the expression at `span` lies.
    pub fn depth(&self, span: &Span) -> usize {
        self.file.root().map_or(0, |root| root.at(span.start).depth())
    }
}

impl<'a> Queue<'a> {
    /// What a value becomes. The values within it are added to the queue.
    fn shape(&mut self, value: Queued<'a>) -> PackResult<Shape> {
        let node = value.node;
        match value.expected {
            Expected::Field(field) => self.field(value, field),
            Expected::PlainNumber => Ok(Shape::Number(node.number()?)),
            Expected::Default(number) => Ok(Shape::Number(number)),
            Expected::Name(name) => Ok(Shape::Leaf(ExprKind::Name(name.into()))),
            Expected::Point => {
                let keys = ["location", "value", "derivative"];
                let expected = [Expected::PlainNumber, Expected::Field(FieldType::Spline), Expected::PlainNumber];
                let nodes = keys.iter().map(|key| node.require_among(key, &keys)).collect::<PackResult<Vec<_>>>()?;
                Ok(Shape::List(self.push(value, nodes.into_iter().zip(expected))))
            }
        }
    }

    fn field(&mut self, value: Queued<'a>, field: FieldType) -> PackResult<Shape> {
        let node = value.node;
        let is_object = matches!(node.value(), Value::Object(_));
        match field {
            FieldType::Function | FieldType::InlineFunction => match node.value() {
                Value::Text(_) => Ok(Shape::Leaf(ExprKind::Name(node.id()?))),
                Value::Number(_) => self.field(value, FieldType::Bounded),
                Value::Object(_) if let Some(id) = FunctionType::unknown_of_mod(node) => {
                    Ok(Shape::Leaf(ExprKind::Name(name_of_unknown_type(&id))))
                }
                Value::Object(_) => self.object(node, FunctionType::of_object(node, self.format)?),
                _ => Err(node.expected("a density function: a number, an id or an object")),
            },
            FieldType::Bounded => match *node.value() {
                Value::Number(value) if value.abs() <= LARGEST => Ok(Shape::Number(value)),
                _ => Err(node.expected("a number within ±1000000")),
            },
            FieldType::Number => Ok(Shape::Number(node.number()?)),
            FieldType::Height => Ok(Shape::Number(node.integer(READ_HEIGHTS)? as f64)),
            FieldType::Coordinate if is_object && self.format.has_anchors_in_gradients() => self.anchor(value),
            FieldType::Coordinate => Ok(Shape::Number(node.integer(i32::MIN.into()..=i32::MAX.into())? as f64)),
            FieldType::Step => Ok(Shape::Number(node.integer(1..=i32::MAX.into())? as f64)),
            FieldType::Functions => self.list(value, Expected::Field(FieldType::Function)),
            FieldType::Thresholds => self.list(value, Expected::Field(FieldType::Bounded)),
            FieldType::Spline if is_object => self.object(node, &SPLINE_BODY),
            // A spline rounds its own numbers to `f32`, but one that is only a number is never lowered as a spline.
            FieldType::Spline if node.key() == SPLINE_KEY => Ok(Shape::Number((node.number()? as f32).into())),
            FieldType::Spline => Ok(Shape::Number(node.number()?)),
            FieldType::Points => self.list(value, Expected::Point),
            FieldType::Selections => {
                let selections = node.items()?.into_iter().map(selection).collect::<PackResult<Vec<_>>>()?;
                Ok(Shape::List(self.push(value, selections.into_iter().flatten())))
            }
            FieldType::Noise if is_object => {
                Err(node.fault("a noise needs a file of its own, because the game seeds it by its id"))
            }
            FieldType::Noise => Ok(Shape::Leaf(ExprKind::Text(node.id()?))),
            FieldType::Word => Ok(Shape::Leaf(ExprKind::Text(node.text()?.into()))),
        }
    }

    fn object(&mut self, object: Node<'a>, row: &'static FunctionType) -> PackResult<Shape> {
        self.objects.push((object.index, row));
        let fields = row.fields(self.format);
        let keys: Vec<_> = fields.iter().map(Field::outer_key).collect();
        let start = self.values.len();
        let mut word = None;
        for field in fields {
            let found = field.find(object, &keys).map_err(|fault| self.other_version(object, row).unwrap_or(fault))?;
            let (node, expected) = match found {
                Some(node) => (node, Expected::Field(field.parameter.field)),
                None => (object, Expected::Default(field.default.unwrap_or_default())),
            };
            if matches!(row.meaning, Meaning::Template(_)) && field.parameter.field == FieldType::Word {
                word = Some(node);
            } else {
                self.values.push(Queued { node, expected, argument: Some(Argument { object, row, field }) });
            }
        }
        let arguments = start..self.values.len();
        Ok(match row.meaning {
            Meaning::Name(name) => Shape::Leaf(ExprKind::Name(name.into())),
            Meaning::Template(template) => {
                let text = (template.formula)(word.map_or(Ok(""), Node::text)?);
                let formula = text.and_then(|text| Formula::parse(&text).map_err(|error| error.message));
                let formula = formula.map_err(|message| word.unwrap_or(object).fault(message))?;
                Shape::Template(formula, &template.parameters[usize::from(word.is_some())..], arguments)
            }
            Meaning::Call(builtin) if matches!(builtin.definition, Definition::Identity) => Shape::Wrapper(arguments),
            Meaning::Call(builtin) => match Operator::of(builtin) {
                Some(operator) => Shape::Operation(operator, arguments),
                None => Shape::Call(builtin, arguments),
            },
        })
    }

    /// For an object that lacks a field: the fault, if that is because it is written for a version that differs too much.
    fn other_version(&self, object: Node, row: &FunctionType) -> Option<PackFault> {
        let has = |key| object.get(key).is_some();
        if row.builtin() == Some(&OLD_BLENDED_NOISE) && !has("xz_factor") && !has("xz_scale") {
            return Some(object.fault(format!("`{}` with no fields is {FOR_1_18_2}", row.short_id())));
        }
        let own = row.fields(self.format);
        let missing = own.iter().find(|field| !has(field.outer_key()))?.key;
        let other = if self.format.is_from_26_3() {
            ["argument", "argument1", "argument2"].into_iter().find(|key| has(key))
        } else {
            let renamed = [renamed_in_26_3(missing), "noise", "value"];
            renamed.into_iter().find(|key| missing.starts_with("argument") && has(key))
        };
        Some(object.fault(self.format.mismatch(&format!("`{}` in place of `{missing}`", other?))))
    }

    /// A y that may be relative to an end of the world or to its sea.
    fn anchor(&mut self, value: Queued<'a>) -> PackResult<Shape> {
        let anchor = value.node;
        let offset = |node: Node<'a>| {
            node.integer(-FARTHEST_Y..=FARTHEST_Y).map(|_| (node, Expected::Field(FieldType::Coordinate)))
        };
        let (origin, blocks) = AnchorOrigin::read(anchor)?;
        let (name, operator) = match origin {
            AnchorOrigin::Zero => return Ok(Shape::Wrapper(self.push(value, [offset(blocks)?]))),
            AnchorOrigin::Bottom => (WORLD_BOTTOM, Operator::Add),
            AnchorOrigin::Top => (WORLD_TOP, Operator::Sub),
            AnchorOrigin::Sea => ("sea_level", Operator::Add),
        };
        Ok(Shape::Operation(operator, self.push(value, [(anchor, Expected::Name(name)), offset(blocks)?])))
    }

    fn list(&mut self, list: Queued<'a>, expected: Expected) -> PackResult<Shape> {
        Ok(Shape::List(self.push(list, list.node.items()?.into_iter().map(|node| (node, expected)))))
    }

    /// Queues some of the values within `parent`, and returns their places.
    fn push(&mut self, parent: Queued<'a>, values: impl IntoIterator<Item = (Node<'a>, Expected)>) -> Range<usize> {
        let start = self.values.len();
        self.values.extend(values.into_iter().map(|(node, expected)| Queued { node, expected, ..parent }));
        start..self.values.len()
    }

    /// The syntax tree, given the shape of each value in the queue.
    fn build(&self, shapes: Vec<Shape>) -> Formula {
        let mut builder = FormulaBuilder::default();
        // For each value, the index of its expression.
        let mut exprs = vec![0; shapes.len()];
        for (position, shape) in shapes.into_iter().enumerate().rev() {
            let index = self.values[position].node.index;
            builder.span = index..index;
            exprs[position] = match shape {
                Shape::Number(value) => builder.number(value),
                Shape::Leaf(kind) => builder.push(kind),
                Shape::List(items) => builder.list(&exprs[items]),
                Shape::Template(formula, parameters, arguments) => builder.expand(&formula, |name| {
                    Some(exprs[arguments.start + parameters.iter().position(|parameter| parameter.name == name)?])
                }),
                Shape::Wrapper(inner) => exprs[inner.start],
                Shape::Operation(op, operands) => builder.binary(op, exprs[operands.start], exprs[operands.start + 1]),
                Shape::Call(builtin, arguments) => builder.call(builtin, &exprs[arguments]),
            };
        }
        builder.finish(exprs[0])
    }
}

/// The lowest value, the highest and the function of one of Lithostitched's selections.
fn selection(node: Node) -> PackResult<[(Node, Expected); 3]> {
    let range = node.require("range")?;
    let given = |end| (end, Expected::PlainNumber);
    let [lowest, highest] = match range.value() {
        Value::Object(_) => [("min_inclusive", -UNLIMITED), ("max_inclusive", UNLIMITED)]
            .map(|(key, open)| range.get(key).map_or((range, Expected::Default(open)), given)),
        Value::List(_) => {
            <[Node; 2]>::try_from(range.items()?).map_err(|_| range.fault("expected [lowest, highest]"))?.map(given)
        }
        _ => [given(range); 2],
    };
    Ok([lowest, highest, (node.require("function")?, Expected::Field(FieldType::Function))])
}
