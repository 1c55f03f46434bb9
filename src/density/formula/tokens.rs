//! Splits a formula's text into tokens.

use super::{FormulaError, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(&'a str),
    Text(&'a str),
    Symbol(char),
    End,
}

/// The tokens of `text`, always ending in [`Token::End`].
pub(super) fn tokenise(text: &str) -> Result<Vec<(Token<'_>, Span)>, FormulaError> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let fail = |length, message: String| FormulaError::new(&(start..start + length), message);
        let (token, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '+' | '-' | '*' | '/' | '(' | ')' | '[' | ']' | ',' => (Some(Token::Symbol(first)), 1),
            '`' | '"' | '\'' => {
                let inner =
                    rest[1..].split_once(first).ok_or_else(|| fail(1, format!("this {first} is never closed")))?.0;
                (Some(if first == '`' { Token::Name(inner) } else { Token::Text(inner) }), inner.len() + 2)
            }
            '0'..='9' | '.' => {
                let digits = &rest[..number_length(rest)];
                let value = digits.parse().ok().filter(|value: &f64| value.is_finite());
                let value = value.ok_or_else(|| fail(digits.len(), format!("`{digits}` is not a finite number")))?;
                (Some(Token::Number(value)), digits.len())
            }
            _ if is_in_word(first) => {
                let word = rest.split(|c| !is_in_word(c)).next().unwrap_or(rest);
                (Some(Token::Name(word)), word.len())
            }
            '^' => return Err(fail(1, "there is no `^`; use square(a), cube(a) or sqrt(a)".into())),
            _ => return Err(fail(first.len_utf8(), format!("unexpected character `{}`", first.escape_debug()))),
        };
        tokens.extend(token.map(|token| (token, start..start + length)));
        start += length;
    }
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, end..end));
    Ok(tokens)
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
