//! The lexer: splits a formula's text into tokens.

use crate::formula::error::{FormulaError, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(&'a str),
    Text(&'a str),
    /// `<=` and `>=` are `≤` and `≥`.
    Symbol(char),
    End,
}

/// The tokens of `text`, always ending in [`Token::End`].
pub(super) fn tokenise(text: &str) -> Result<Vec<(Token<'_>, Span)>, FormulaError> {
    let mut tokens = Vec::new();
    for (lexeme, span) in scan(text) {
        if let Some(token) = lexeme.map_err(|message| FormulaError::new(&span, message))? {
            tokens.push((token, span));
        }
    }
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

/// A token, `None` for a comment, or what is wrong.
pub(super) type Lexeme<'a> = Result<Option<Token<'a>>, String>;

/// All of `text` but its spaces. It goes on after a fault.
pub(super) fn scan(text: &str) -> impl Iterator<Item = (Lexeme<'_>, Span)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let (lexeme, length) = first_lexeme(rest.chars().next()?, rest);
        end = text.len() - rest.len() + length;
        Some((lexeme, end - length..end))
    })
}

/// The lexeme that `rest` starts with, and its length in bytes. `first` is the first character of `rest`.
fn first_lexeme(first: char, rest: &str) -> (Lexeme<'_>, usize) {
    match first {
        '#' => (Ok(None), rest.find('\n').unwrap_or(rest.len())),
        '<' if rest.starts_with("<=") => (Ok(Some(Token::Symbol('≤'))), 2),
        '>' if rest.starts_with(">=") => (Ok(Some(Token::Symbol('≥'))), 2),
        '+' | '-' | '*' | '/' | '%' | '<' | '>' | '≤' | '≥' | '(' | ')' | '[' | ']' | ',' => {
            (Ok(Some(Token::Symbol(first))), first.len_utf8())
        }
        '=' | '!' => (Err("the comparisons are <, <=, > and >=; for nearly equal, write abs(a - b) < 0.5".into()), 1),
        '&' | '|' => (Err("for both of two conditions write min(a, b), and for either max(a, b)".into()), 1),
        '`' | '"' | '\'' => match rest[1..].split_once(first) {
            Some((inner, _)) if first == '`' => (Ok(Some(Token::Name(inner))), inner.len() + 2),
            Some((inner, _)) => (Ok(Some(Token::Text(inner))), inner.len() + 2),
            None => (Err(format!("this {first} is never closed")), 1),
        },
        '0'..='9' | '.' => {
            let digits = &rest[..number_length(rest)];
            match digits.parse().ok().filter(|value: &f64| value.is_finite()) {
                Some(value) => (Ok(Some(Token::Number(value))), digits.len()),
                None => (Err(format!("`{digits}` is not a finite number")), digits.len()),
            }
        }
        _ if is_in_word(first) => {
            let word = rest.split(|c| !is_in_word(c)).next().unwrap_or(rest);
            (Ok(Some(Token::Name(word))), word.len())
        }
        '^' => (Err("there is no `^`; use pow(a, b), square(a) or sqrt(a)".into()), 1),
        '–' | '—' | '−' => (Err(format!("`{first}` is a typographic dash; write a plain `-`")), first.len_utf8()),
        _ => (Err(format!("unexpected character `{}`", first.escape_debug())), first.len_utf8()),
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    let mantissa = digits(text);
    let exponent = text[mantissa..].strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    match exponent {
        Some(exponent) if digits(exponent) > 0 => text.len() - exponent.len() + digits(exponent),
        _ => mantissa,
    }
}
