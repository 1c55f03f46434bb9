//! The formula language: [`Formula::parse`] reads text into a syntax tree, and `Formula::lower` adds the tree to a
//! density graph.
//!
//! ```text
//! formula = sum [("<" | "<=" | ">" | ">=") sum]
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/" | "%") signed}
//! signed  = {"+" | "-"} atom
//! atom    = number | name ["(" items ")"] | string | "[" items "]" | "(" formula ")"
//! items   = [formula {"," formula} [","]]
//! ```
//!
//! A name is a word or any text in backticks. `#` starts a comment.

mod builder;
pub(crate) mod builtins;
mod error;
mod inline;
mod lower;
mod operator;
mod parts;
mod references;
mod scope;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub(crate) use builder::FormulaBuilder;
#[cfg(feature = "app")]
pub use builtins::BUILTINS;
pub use builtins::{Builtin, Parameter, ParameterType};
pub use error::{FormulaError, Span};
pub(crate) use inline::{Callable, Signature};
pub(crate) use operator::Operator;
pub use scope::{Scope, by_name_or_id};
#[cfg(feature = "app")]
pub use text::{Curve, CurveInput, PointNumbers, PointTransform, Word, Written, WrittenExpr, number, quoted};
pub use text::{MAX_NESTING, Role, spliced, words};
pub use tree::Formula;
pub(crate) use tree::{Expr, ExprKind};
