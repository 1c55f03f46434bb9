//! A pretty printer in Oppen's style: an expression stays on one line if it fits, and otherwise breaks at all of its
//! own break points. The text reads back as the same graph.

use std::borrow::Cow;
use std::fmt;

use super::tokens::{Token, tokenise};
use crate::formula::builtins::table::SPLINE;
use crate::formula::operator::{Operator, Precedence};
use crate::formula::tree::{ExprKind, Formula};

const INDENT: usize = 2;

/// A piece of an expression's text.
enum Piece<'a> {
    Text(Cow<'a, str>),
    /// An expression, with its indent relative to that of the expression around it.
    Expr(usize, usize),
    /// The left operand of an operator of its own precedence. It is broken into lines if the operator is.
    Chain(usize),
    /// A new line with this relative indent, or else this text if the expression stays on one line.
    Break(usize, &'static str),
}

/// A piece that is still to be printed, with the layout of the expression that it belongs to.
struct Pending<'a> {
    piece: Piece<'a>,
    indent: usize,
    is_broken: bool,
}

impl Formula {
    /// The formula over several lines, indented, each at most `width` long where that is possible.
    /// A spline has one point to a line.
    pub(crate) fn pretty(&self, width: usize) -> String {
        self.print(Some(width))
    }

    /// How deep brackets nest in the printed formula. It can be parsed again if that is at most
    /// [`MAX_NESTING`](super::parser::MAX_NESTING).
    pub(crate) fn nesting(&self) -> usize {
        let mut depths: Vec<usize> = Vec::with_capacity(self.exprs.len());
        for (index, expr) in self.exprs.iter().enumerate() {
            let of_operand =
                |operand: usize, needed: Precedence| depths[operand] + usize::from(self.precedence(operand) < needed);
            let precedence = self.precedence(index);
            let depth = match &expr.kind {
                ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Text(_) => 0,
                ExprKind::Negate(value) => of_operand(*value, Precedence::Atom),
                ExprKind::Binary(_, left, right) => {
                    of_operand(*left, precedence.of_left_operand()).max(of_operand(*right, precedence.tighter()))
                }
                ExprKind::List(items)
                | ExprKind::Call { arguments: items, .. }
                | ExprKind::Builtin { arguments: items, .. } => {
                    items.iter().map(|&item| depths[item] + 1).max().unwrap_or(0)
                }
            };
            depths.push(depth);
        }
        depths[self.exprs.len() - 1]
    }

    fn print(&self, width: Option<usize>) -> String {
        let lengths = if width.is_some() { self.lengths() } else { Vec::new() };
        let mut text = String::new();
        let mut line_start = 0;
        let mut stack = vec![Pending { piece: Piece::Expr(self.exprs.len() - 1, 0), indent: 0, is_broken: false }];
        while let Some(Pending { piece, indent, is_broken }) = stack.pop() {
            let mut expand = |expr: usize, indent: usize, is_broken: bool| {
                stack.extend(self.pieces(expr).into_iter().rev().map(|piece| Pending { piece, indent, is_broken }));
            };
            match piece {
                Piece::Text(piece) => text += &piece,
                Piece::Break(_, flat) if !is_broken => text += flat,
                Piece::Break(deeper, _) => {
                    text.push('\n');
                    line_start = text.len();
                    text += &" ".repeat((indent + deeper).min(width.unwrap_or(0)));
                }
                Piece::Chain(expr) => expand(expr, indent, is_broken),
                Piece::Expr(expr, deeper) => {
                    // One column is kept for a comma.
                    let is_long = |width| lengths[expr].saturating_add(text.len() - line_start) >= width;
                    expand(expr, indent + deeper, width.is_some_and(is_long));
                }
            }
        }
        text
    }

    /// For each expression, its length on one line. Points that need a line each count as endless.
    fn lengths(&self) -> Vec<usize> {
        let mut lengths: Vec<usize> = Vec::new();
        for expr in 0..self.exprs.len() {
            let length = |piece: &Piece| match piece {
                Piece::Text(text) => text.len(),
                Piece::Break(_, flat) => flat.len(),
                Piece::Expr(expr, _) | Piece::Chain(expr) => lengths[*expr],
            };
            let length = self.pieces(expr).iter().map(length).fold(0, usize::saturating_add);
            let must_break = self.points(expr).is_some_and(|(_, points)| points.len() > 1);
            lengths.push(if must_break { usize::MAX } else { length });
        }
        lengths
    }

    fn pieces(&self, expr: usize) -> Vec<Piece<'_>> {
        let text = |text: &'static str| Piece::Text(text.into());
        if let Some((coordinate, points)) = self.points(expr) {
            let head = [text("spline("), Piece::Expr(coordinate, 0), text(", [")];
            return head.into_iter().chain(lines(points)).chain([text("])")]).collect();
        }
        let (open, items, close) = match &self.exprs[expr].kind {
            ExprKind::Number(value) => return vec![Piece::Text(number(*value).into())],
            ExprKind::Name(name) => return vec![Piece::Text(quoted(name))],
            ExprKind::Text(word) if word.contains('"') => return vec![Piece::Text(format!("'{word}'").into())],
            ExprKind::Text(word) => return vec![Piece::Text(format!("\"{word}\"").into())],
            ExprKind::Negate(value) => {
                return [text("-")].into_iter().chain(self.operand(*value, Precedence::Atom)).collect();
            }
            ExprKind::List(items) => ("[".into(), &items[..], "]"),
            ExprKind::Call { name, arguments, .. } => (format!("{}(", quoted(name)), &arguments[..], ")"),
            ExprKind::Builtin { builtin, arguments } => (format!("{}(", builtin.name), &arguments[..], ")"),
            ExprKind::Binary(op, left, right) => return self.operation_pieces(*op, *left, *right),
        };
        self.bracketed(open, items, close)
    }

    fn bracketed(&self, open: String, items: &[usize], close: &'static str) -> Vec<Piece<'_>> {
        // A lone call, or a spline that is a point's value, opens on the line of the bracket before it.
        let inside = match items {
            [] => Vec::new(),
            [only] if self.exprs[*only].kind.as_call().is_some() => vec![Piece::Expr(*only, 0)],
            [_, value, _] if close == "]" && self.points(*value).is_some() => {
                let items = items.iter().flat_map(|&item| [Piece::Text(", ".into()), Piece::Expr(item, 0)]);
                items.skip(1).collect()
            }
            _ => lines(items),
        };
        [Piece::Text(open.into())].into_iter().chain(inside).chain([Piece::Text(close.into())]).collect()
    }

    fn operation_pieces(&self, op: Operator, left: usize, right: usize) -> Vec<Piece<'_>> {
        let precedence = op.precedence();
        let is_chain = self.precedence(left) == precedence && precedence == precedence.of_left_operand();
        let mut pieces =
            if is_chain { vec![Piece::Chain(left)] } else { self.operand(left, precedence.of_left_operand()) };
        let is_factor = precedence == Precedence::Product
            && matches!(self.exprs[left].kind, ExprKind::Number(_) | ExprKind::Name(_));
        let gap = if is_factor {
            Piece::Text(" ".into())
        } else if precedence == Precedence::Sum {
            Piece::Break(0, " ")
        } else {
            Piece::Break(INDENT, " ")
        };
        pieces.extend([gap, Piece::Text(op.text().into()), Piece::Text(" ".into())]);
        let deeper = if precedence == Precedence::Product && !is_factor { INDENT } else { 0 };
        pieces.extend(self.operand(right, precedence.tighter()).into_iter().map(|piece| match piece {
            Piece::Expr(expr, indent) => Piece::Expr(expr, indent + deeper),
            piece => piece,
        }));
        pieces
    }

    /// An expression, in brackets unless it is of at least this precedence.
    fn operand(&self, expr: usize, precedence: Precedence) -> Vec<Piece<'_>> {
        if self.precedence(expr) >= precedence {
            vec![Piece::Expr(expr, 0)]
        } else {
            vec![Piece::Text("(".into()), Piece::Expr(expr, INDENT), Piece::Text(")".into())]
        }
    }

    pub(super) fn precedence(&self, expr: usize) -> Precedence {
        match self.exprs[expr].kind {
            ExprKind::Binary(op, ..) => op.precedence(),
            ExprKind::Negate(_) => Precedence::Signed,
            ExprKind::Number(value) if value < 0.0 => Precedence::Signed,
            _ => Precedence::Atom,
        }
    }

    /// The coordinate and the points of a spline.
    fn points(&self, expr: usize) -> Option<(usize, &[usize])> {
        let (name, &[coordinate, points]) = self.exprs[expr].kind.as_call()? else { return None };
        match &self.exprs[points].kind {
            ExprKind::List(points) if name == SPLINE.name => Some((coordinate, points)),
            _ => None,
        }
    }
}

/// The formula on one line, with as few brackets as give the same graph.
impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.print(None))
    }
}

/// Items between brackets, which get a line each if they do not fit on one.
fn lines<'a>(items: &[usize]) -> Vec<Piece<'a>> {
    let mut pieces = vec![Piece::Break(INDENT, "")];
    for (position, &item) in items.iter().enumerate() {
        if position > 0 {
            pieces.extend([Piece::Text(",".into()), Piece::Break(INDENT, " ")]);
        }
        pieces.push(Piece::Expr(item, INDENT));
    }
    pieces.push(Piece::Break(0, ""));
    pieces
}

/// The shortest digits that read back as `value`.
pub fn number(value: f64) -> String {
    if value == 0.0 || (1e-5..1e15).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// The name, in backticks unless it is a word.
pub fn quoted(name: &str) -> Cow<'_, str> {
    let is_word = tokenise(name).is_ok_and(|tokens| tokens[0].0 == Token::Name(name));
    if is_word { name.into() } else { format!("`{name}`").into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::MAX_NESTING;

    fn parse(text: &str) -> Formula {
        Formula::parse(text).unwrap()
    }

    #[test]
    fn only_the_brackets_that_matter_are_kept() {
        for (text, printed) in [
            ("((a+b))+(c*d)", "a + b + c * d"),
            ("a+(b+c)-(d-e)", "a + (b + c) - (d - e)"),
            ("(a*b)/(c*d)*(-e)", "a * b / (c * d) * -e"),
            ("((a<b)>=(c+d%(e*f)))*2", "((a < b) >= c + d % (e * f)) * 2"),
            ("-(-a) - -(b*c)", "-(-a) - -(b * c)"),
            ("`x` + `a:b/c` + `2d`(1.50, 1e-7, 1e300,)", "x + `a:b/c` + `2d`(1.5, 1e-7, 1e300)"),
            ("add(f(), ['a', '\"'])", "add(f(), [\"a\", '\"'])"),
        ] {
            assert_eq!(parse(text).to_string(), printed);
        }
    }

    #[test]
    fn long_parts_and_splines_are_broken_into_lines() {
        let text = "2 * abs(max(first_long_name, second_long_name)) - spline(x, [[0, 1, 0], \
                    [1, spline(z, [[0, 0, 0], [2, 3, 0]]), 0]]) + min(a, b)";
        let expected = "\
2 * abs(max(
  first_long_name,
  second_long_name
))
- spline(x, [
  [0, 1, 0],
  [1, spline(z, [
    [0, 0, 0],
    [2, 3, 0]
  ]), 0]
])
+ min(a, b)";
        assert_eq!(parse(text).pretty(40), expected);
    }

    #[test]
    fn nesting_says_whether_the_printed_text_parses() {
        for text in ["x", "f()", "-(-a)", "a - (b - c) * -d", "(a + b) / (c * f([1, []]))", "a * b * c + -1"] {
            let inner = parse(text);
            for depth in [MAX_NESTING, MAX_NESTING + 1] {
                let (mut builder, mut root) = inner.to_builder();
                for _ in inner.nesting()..depth {
                    root = builder.list(&[root]);
                }
                let formula = builder.finish(root);
                assert_eq!(formula.nesting(), depth);
                assert_eq!(Formula::parse(&formula.pretty(80)).is_ok(), depth <= MAX_NESTING, "{text}");
            }
        }
    }

    #[test]
    fn length_is_not_limited() {
        let text = vec!["x"; 50_000].join(" + ");
        assert_eq!(parse(&text).to_string(), text);
        assert_eq!(parse(&text).pretty(80).lines().count(), 50_000);
    }
}
