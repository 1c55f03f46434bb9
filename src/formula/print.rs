//! Writes a formula as text that reads back as the same graph.

use std::borrow::Cow;
use std::fmt;

use super::builtins::table::SPLINE;
use super::tokens::{Token, tokenise};
use super::{ExprKind, Formula};
use crate::density::BinaryOp;

const INDENT: usize = 2;

/// How tightly a part holds together, as in the grammar.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Sum,
    Product,
    Signed,
    Atom,
}

impl Level {
    fn tighter(self) -> Self {
        match self {
            Self::Sum => Self::Product,
            Self::Product => Self::Signed,
            Self::Signed | Self::Atom => Self::Atom,
        }
    }
}

/// A piece of a part's text.
enum Piece<'a> {
    Text(Cow<'a, str>),
    /// A part, with its indent relative to that of the part around it.
    Part(usize, usize),
    /// The left operand of an operator of its own level. It is broken into lines if the operator is.
    Chain(usize),
    /// A new line with this relative indent, or else this text if the part stays on one line.
    Break(usize, &'static str),
}

impl Formula {
    /// The formula over several lines, indented, each at most `width` long where that is possible.
    /// A spline has one point to a line.
    pub fn pretty(&self, width: usize) -> String {
        self.print(Some(width))
    }

    /// How deep brackets nest in the printed formula. It can be parsed again if that is at most
    /// [`MAX_NESTING`](super::MAX_NESTING).
    pub(crate) fn nesting(&self) -> usize {
        let mut depths: Vec<usize> = Vec::with_capacity(self.parts.len());
        for (index, part) in self.parts.iter().enumerate() {
            let of_operand =
                |operand: usize, needed: Level| depths[operand] + usize::from(self.level(operand) < needed);
            let level = self.level(index);
            let depth = match &part.kind {
                ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Text(_) => 0,
                ExprKind::Negate(value) => of_operand(*value, Level::Atom),
                ExprKind::Binary(_, left, right) => of_operand(*left, level).max(of_operand(*right, level.tighter())),
                ExprKind::List(items)
                | ExprKind::Call { arguments: items, .. }
                | ExprKind::Builtin { arguments: items, .. } => {
                    items.iter().map(|&item| depths[item] + 1).max().unwrap_or(0)
                }
            };
            depths.push(depth);
        }
        depths[self.parts.len() - 1]
    }

    fn print(&self, width: Option<usize>) -> String {
        let lengths = if width.is_some() { self.lengths() } else { Vec::new() };
        let (mut text, mut line_start) = (String::new(), 0);
        // Each piece with the indent of the part that it belongs to, and whether that part is broken.
        let mut stack = vec![(Piece::Part(self.parts.len() - 1, 0), 0, false)];
        while let Some((piece, indent, is_broken)) = stack.pop() {
            let (part, indent, is_broken) = match piece {
                Piece::Text(piece) => {
                    text += &piece;
                    continue;
                }
                Piece::Break(_, flat) if !is_broken => {
                    text += flat;
                    continue;
                }
                Piece::Break(deeper, _) => {
                    line_start = text.len() + 1;
                    text += &format!("\n{:1$}", "", (indent + deeper).min(width.unwrap_or(0)));
                    continue;
                }
                Piece::Chain(part) => (part, indent, is_broken),
                Piece::Part(part, deeper) => {
                    // One place is kept for a comma.
                    let is_long = |width| lengths[part].saturating_add(text.len() - line_start) >= width;
                    (part, indent + deeper, width.is_some_and(is_long))
                }
            };
            stack.extend(self.pieces(part).into_iter().rev().map(|piece| (piece, indent, is_broken)));
        }
        text
    }

    /// For each part, its length on one line. Points that need a line each count as endless.
    fn lengths(&self) -> Vec<usize> {
        let mut lengths: Vec<usize> = Vec::new();
        for part in 0..self.parts.len() {
            let length = |piece: &Piece| match piece {
                Piece::Text(text) => text.len(),
                Piece::Break(_, flat) => flat.len(),
                Piece::Part(part, _) | Piece::Chain(part) => lengths[*part],
            };
            let length = self.pieces(part).iter().map(length).fold(0, usize::saturating_add);
            lengths.push(if self.points(part).is_some_and(|(_, points)| points.len() > 1) {
                usize::MAX
            } else {
                length
            });
        }
        lengths
    }

    fn pieces(&self, part: usize) -> Vec<Piece<'_>> {
        let text = |text: &'static str| Piece::Text(text.into());
        if let Some((coordinate, points)) = self.points(part) {
            let head = [text("spline("), Piece::Part(coordinate, 0), text(", [")];
            return head.into_iter().chain(lines(points)).chain([text("])")]).collect();
        }
        let (open, items, close) = match &self.parts[part].kind {
            ExprKind::Number(value) => return vec![Piece::Text(number(*value).into())],
            ExprKind::Name(name) => return vec![Piece::Text(quoted(name))],
            ExprKind::Text(word) if word.contains('"') => return vec![Piece::Text(format!("'{word}'").into())],
            ExprKind::Text(word) => return vec![Piece::Text(format!("\"{word}\"").into())],
            ExprKind::Negate(value) => {
                return [text("-")].into_iter().chain(self.operand(*value, Level::Atom)).collect();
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
            [only] if self.parts[*only].kind.as_call().is_some() => vec![Piece::Part(*only, 0)],
            [_, value, _] if close == "]" && self.points(*value).is_some() => {
                let items = items.iter().flat_map(|&item| [Piece::Text(", ".into()), Piece::Part(item, 0)]);
                items.skip(1).collect()
            }
            _ => lines(items),
        };
        [Piece::Text(open.into())].into_iter().chain(inside).chain([Piece::Text(close.into())]).collect()
    }

    fn operation_pieces(&self, op: BinaryOp, left: usize, right: usize) -> Vec<Piece<'_>> {
        let (symbol, level, tighter) = match op {
            BinaryOp::Add => ("+ ", Level::Sum, Level::Product),
            BinaryOp::Sub => ("- ", Level::Sum, Level::Product),
            BinaryOp::Mul => ("* ", Level::Product, Level::Signed),
            _ => ("/ ", Level::Product, Level::Signed),
        };
        let mut pieces = if self.level(left) == level { vec![Piece::Chain(left)] } else { self.operand(left, level) };
        let is_factor =
            level == Level::Product && matches!(self.parts[left].kind, ExprKind::Number(_) | ExprKind::Name(_));
        let gap = match level {
            _ if is_factor => Piece::Text(" ".into()),
            Level::Sum => Piece::Break(0, " "),
            _ => Piece::Break(INDENT, " "),
        };
        pieces.extend([gap, Piece::Text(symbol.into())]);
        let deeper = if level == Level::Product && !is_factor { INDENT } else { 0 };
        pieces.extend(self.operand(right, tighter).into_iter().map(|piece| match piece {
            Piece::Part(part, indent) => Piece::Part(part, indent + deeper),
            piece => piece,
        }));
        pieces
    }

    /// A part, in brackets unless it is of at least this level.
    fn operand(&self, part: usize, level: Level) -> Vec<Piece<'_>> {
        match self.level(part) >= level {
            true => vec![Piece::Part(part, 0)],
            false => vec![Piece::Text("(".into()), Piece::Part(part, INDENT), Piece::Text(")".into())],
        }
    }

    pub(super) fn level(&self, part: usize) -> Level {
        match self.parts[part].kind {
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, ..) => Level::Sum,
            ExprKind::Binary(..) => Level::Product,
            ExprKind::Negate(_) => Level::Signed,
            ExprKind::Number(value) if value < 0.0 => Level::Signed,
            _ => Level::Atom,
        }
    }

    /// The coordinate and the points of a spline.
    fn points(&self, part: usize) -> Option<(usize, &[usize])> {
        let (name, &[coordinate, points]) = self.parts[part].kind.as_call()? else { return None };
        match &self.parts[points].kind {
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
    let later = |&item| [Piece::Text(",".into()), Piece::Break(INDENT, " "), Piece::Part(item, INDENT)];
    let items = items.iter().flat_map(later).skip(2);
    [Piece::Break(INDENT, "")].into_iter().chain(items).chain([Piece::Break(0, "")]).collect()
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
