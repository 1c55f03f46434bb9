//! A recursive descent parser for the grammar in [`crate::formula`].

use super::tokens::{Token, tokenise};
use crate::formula::error::{FormulaError, Span};
use crate::formula::operator::Operator;
use crate::formula::tree::{Expr, ExprKind, Formula};

/// How deep brackets may nest in one formula.
pub const MAX_NESTING: usize = 512;

/// The index of the expression that was read.
type Parsed = Result<usize, FormulaError>;

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    depth: usize,
    exprs: Vec<Expr>,
}

impl Formula {
    /// Reads a formula. Its names are not looked up yet.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        let mut parser = Parser { tokens: tokenise(text)?, next: 0, depth: 0, exprs: Vec::new() };
        parser.comparison()?;
        match parser.peek() {
            Token::End => Ok(Self { exprs: parser.exprs.into() }),
            _ => Err(parser.expected("an operator")),
        }
    }
}

impl<'a> Parser<'a> {
    fn comparison(&mut self) -> Parsed {
        const OPERATORS: &[(char, Operator)] =
            &[('<', Operator::Less), ('≤', Operator::AtMost), ('>', Operator::Greater), ('≥', Operator::AtLeast)];
        let start = self.span().start;
        let left = self.sum()?;
        let Some(op) = self.take_operator(OPERATORS) else { return Ok(left) };
        let right = self.sum()?;
        let next = self.span();
        if self.take_operator(OPERATORS).is_some() {
            return Err(FormulaError::new(&next, "comparisons do not chain; write min(a < b, b < c)"));
        }
        Ok(self.push(start, ExprKind::Binary(op, left, right)))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[('+', Operator::Add), ('-', Operator::Sub)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(&[('*', Operator::Mul), ('/', Operator::Div), ('%', Operator::Mod)], Self::signed)
    }

    fn take_operator(&mut self, operators: &[(char, Operator)]) -> Option<Operator> {
        operators.iter().find(|&&(symbol, _)| self.take(symbol)).map(|&(_, op)| op)
    }

    /// Operands that are joined by these operators, grouped to the left.
    fn chain(&mut self, operators: &[(char, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.span().start;
        let mut left = operand(self)?;
        while let Some(op) = self.take_operator(operators) {
            let right = operand(self)?;
            left = self.push(start, ExprKind::Binary(op, left, right));
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
        let start = self.span().start;
        let mut negative = false;
        while let Some(sign) = ['+', '-'].into_iter().find(|&sign| self.take(sign)) {
            negative ^= sign == '-';
        }
        let value = self.atom()?;
        Ok(if negative { self.push(start, ExprKind::Negate(value)) } else { value })
    }

    fn atom(&mut self) -> Parsed {
        let token = self.peek();
        let span = self.span();
        if token == Token::End || matches!(token, Token::Symbol(symbol) if symbol != '(' && symbol != '[') {
            return Err(self.expected("a value"));
        }
        self.next += 1;
        let kind = match token {
            Token::Number(value) => ExprKind::Number(value),
            Token::Text(text) => ExprKind::Text(text.into()),
            Token::Name(name) if self.take('(') => {
                ExprKind::Call { name: name.into(), name_span: span.clone(), arguments: self.items(')')? }
            }
            Token::Name(name) => ExprKind::Name(name.into()),
            Token::Symbol('[') => ExprKind::List(self.items(']')?),
            _ => {
                let inner = self.nested()?;
                return if self.take(')') { Ok(inner) } else { Err(self.expected("an operator or `)`")) };
            }
        };
        Ok(self.push(span.start, kind))
    }

    fn items(&mut self, close: char) -> Result<Vec<usize>, FormulaError> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.nested()?);
            if !self.take(',') && self.peek() != Token::Symbol(close) {
                return Err(self.expected(&format!("an operator, `,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn nested(&mut self) -> Parsed {
        if self.depth == MAX_NESTING {
            return Err(FormulaError::new(&self.span(), format!("brackets nest more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let inner = self.comparison();
        self.depth -= 1;
        inner
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    /// Consumes the next token if it is `symbol`, and says whether it was.
    fn take(&mut self, symbol: char) -> bool {
        let found = self.peek() == Token::Symbol(symbol);
        if found {
            self.next += 1;
        }
        found
    }

    /// Adds an expression that runs from `start` to the end of the last token read.
    fn push(&mut self, start: usize, kind: ExprKind) -> usize {
        self.exprs.push(Expr { kind, span: start..self.tokens[self.next - 1].1.end });
        self.exprs.len() - 1
    }

    fn expected(&self, what: &str) -> FormulaError {
        let found = match self.peek() {
            Token::End => "the formula ends".into(),
            Token::Symbol(',') => "found `,` (a decimal is written with a point, as in 0.5)".into(),
            Token::Symbol(symbol) => format!("found `{symbol}`"),
            Token::Number(value) => format!("found `{value}`"),
            Token::Name(text) | Token::Text(text) => format!("found `{text}`"),
        };
        FormulaError::new(&self.span(), format!("expected {what}, but {found}"))
    }
}
