//! A formula together with its text, so that one expression can be rewritten and the rest left as it was typed.

use super::words::spliced;
use crate::formula::error::{FormulaError, Span};
use crate::formula::operator::Precedence;
use crate::formula::tree::{ExprKind, Formula};

/// A formula and the text that it was read from.
#[derive(Clone, Debug)]
pub struct Written {
    text: String,
    formula: Formula,
}

/// An expression of a [`Written`] formula. A path to it lists which child to take at each step, and
/// still holds after edits elsewhere.
#[derive(Clone, Copy)]
pub struct WrittenExpr<'a> {
    written: &'a Written,
    index: usize,
    parent: Option<usize>,
}

impl Written {
    /// Reads a formula, and keeps its text.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        Ok(Self { formula: Formula::parse(text)?, text: text.into() })
    }

    /// The whole formula.
    pub fn root(&self) -> WrittenExpr<'_> {
        WrittenExpr { written: self, index: self.formula.exprs.len() - 1, parent: None }
    }

    /// The expression at `path`, if there is one.
    pub fn at(&self, path: &[usize]) -> Option<WrittenExpr<'_>> {
        path.iter().try_fold(self.root(), |expr, &step| expr.children().get(step).copied())
    }
}

impl<'a> WrittenExpr<'a> {
    pub(crate) fn kind(self) -> &'a ExprKind {
        &self.written.formula.exprs[self.index].kind
    }

    /// Where it is, without any brackets around it.
    pub fn span(self) -> Span {
        self.written.formula.exprs[self.index].span.clone()
    }

    /// Its own text.
    pub fn text(self) -> &'a str {
        &self.written.text[self.span()]
    }

    /// The text of the formula that it is part of.
    pub fn whole(self) -> &'a str {
        &self.written.text
    }

    /// Its operands, arguments or items.
    pub fn children(self) -> Vec<Self> {
        let child = |&index: &usize| Self { index, parent: Some(self.index), ..self };
        match self.kind() {
            ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Text(_) => Vec::new(),
            ExprKind::Negate(value) => vec![child(value)],
            ExprKind::Binary(_, a, b) => vec![child(a), child(b)],
            ExprKind::List(items)
            | ExprKind::Call { arguments: items, .. }
            | ExprKind::Builtin { arguments: items, .. } => items.iter().map(child).collect(),
        }
    }

    /// Its value, if it is written as a number.
    pub fn number(self) -> Option<f64> {
        let (index, sign) = if let ExprKind::Negate(value) = self.kind() { (*value, -1.0) } else { (self.index, 1.0) };
        if let ExprKind::Number(value) = self.written.formula.exprs[index].kind { Some(sign * value) } else { None }
    }

    /// The whole text with the formula `new` in this expression's place, in brackets only if it needs them.
    pub fn replaced(self, new: &str) -> String {
        let formula = &self.written.formula;
        let needs_no_brackets = |parent: usize| {
            let precedence =
                Written::parse(new).map_or(Precedence::Comparison, |new| new.formula.precedence(new.root().index));
            match formula.exprs[parent].kind {
                ExprKind::Binary(_, left, _) if left == self.index => {
                    precedence >= formula.precedence(parent).of_left_operand()
                }
                _ => precedence > formula.precedence(parent),
            }
        };
        let change = match self.parent.filter(|&parent| formula.precedence(parent) != Precedence::Atom) {
            None => (self.span(), new.into()),
            Some(operator) if needs_no_brackets(operator) => (self.with_brackets(), new.into()),
            Some(_) => (self.with_brackets(), format!("({new})")),
        };
        spliced(self.whole(), [change])
    }

    /// The span of an operand and its own brackets. Those of a call never lie on both sides of an operand.
    fn with_brackets(self) -> Span {
        let text = self.whole();
        let span = self.span();
        let before = text[..span.start].trim_end().strip_suffix('(');
        let is_in_comment = |before: &str| before.rsplit('\n').next().is_some_and(|line| line.contains('#'));
        match (before, text[span.end..].trim_start().strip_prefix(')')) {
            (Some(before), Some(after)) if !is_in_comment(before) => before.len()..text.len() - after.len(),
            _ => span,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_keeps_comments_and_gets_the_brackets_that_it_needs() {
        for (text, path, new, expected) in [
            ("a * b # why\n  + c", &[0, 1][..], "d - e", "a * (d - e) # why\n  + c"),
            ("a - b", &[1], "c + d", "a - (c + d)"),
            ("a - b", &[0], "c + d", "c + d - b"),
            ("f((a + b) * c)", &[0, 0], "-2", "f(-2 * c)"),
            ("f(a)", &[0], "b + c", "f(b + c)"),
            ("-a", &[0], "b * c", "-(b * c)"),
            ("2 * ( # (\n a + b)", &[1], "c", "2 * ( # (\n c)"),
            ("# head\na # tail", &[], "b + c", "# head\nb + c # tail"),
        ] {
            assert_eq!(Written::parse(text).unwrap().at(path).unwrap().replaced(new), expected);
        }
    }
}
