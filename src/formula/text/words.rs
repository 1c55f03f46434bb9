//! Lexical highlighting: what each piece of a formula's text is, even while the text does not parse.

use super::tokens::{Token, scan};
use crate::formula::builtins::Builtin;
use crate::formula::error::Span;

/// What a [`Word`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'a> {
    /// A number, with its minus sign unless that subtracts.
    Number(f64),
    /// A coordinate, a parameter or a named function.
    Value(&'a str),
    /// A built-in function or a noise, before its arguments.
    Call(&'a str),
    /// A noise that is given to a built-in function.
    NoiseField(&'a str),
    /// Any other string.
    Text,
    /// An operator, a bracket or a comma.
    Symbol(char),
    /// From `#` to the end of the line.
    Comment,
    /// Something that no formula has.
    Fault,
}

/// A piece of a formula's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Word<'a> {
    /// What it is.
    pub role: Role<'a>,
    /// Where it is.
    pub span: Span,
}

/// All of `text` but its spaces, in order.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    // For each open bracket, how many commas remain before its noise, if one is still to come.
    let mut brackets: Vec<Option<usize>> = Vec::new();
    for (piece, mut span) in scan(text) {
        let is_noise = brackets.last() == Some(&Some(0));
        let role = match piece {
            Err(_) => Role::Fault,
            Ok(None | Some(Token::End)) => Role::Comment,
            Ok(Some(Token::Name(name) | Token::Text(name))) if is_noise => Role::NoiseField(name),
            Ok(Some(Token::Name(name))) => Role::Value(name),
            Ok(Some(Token::Text(_))) => Role::Text,
            Ok(Some(Token::Number(value))) if ends_in_sign(&words) => {
                span.start = words.pop().map_or(span.start, |sign| sign.span.start);
                Role::Number(-value)
            }
            Ok(Some(Token::Number(value))) => Role::Number(value),
            Ok(Some(Token::Symbol(symbol))) => {
                match (symbol, brackets.last_mut()) {
                    ('(', _) => brackets.push(open_call(&mut words)),
                    ('[', _) => brackets.push(None),
                    (')' | ']', _) => {
                        brackets.pop();
                    }
                    (',', Some(commas)) => *commas = commas.and_then(|commas| commas.checked_sub(1)),
                    _ => {}
                }
                Role::Symbol(symbol)
            }
        };
        words.push(Word { role, span });
    }
    words
}

/// Whether the last word is a minus that has nothing to subtract from.
fn ends_in_sign(words: &[Word]) -> bool {
    let Some((Word { role: Role::Symbol('-'), .. }, earlier)) = words.split_last() else { return false };
    let before = earlier.iter().rfind(|word| word.role != Role::Comment);
    before.is_none_or(|word| matches!(word.role, Role::Symbol(symbol) if symbol != ')' && symbol != ']'))
}

/// Marks the name before a bracket as a call, and says which of its arguments is a noise.
fn open_call(words: &mut [Word]) -> Option<usize> {
    let word = words.iter_mut().rfind(|word| word.role != Role::Comment)?;
    let (Role::Value(name) | Role::NoiseField(name)) = word.role else { return None };
    word.role = Role::Call(name);
    Builtin::named(name)?.noise_parameter()
}

/// `text` with each span replaced. The spans are in order and do not overlap.
pub fn spliced<S: AsRef<str>>(text: &str, changes: impl IntoIterator<Item = (Span, S)>) -> String {
    let mut result = String::new();
    let mut kept_from = 0;
    for (span, replacement) in changes {
        result += &text[kept_from..span.start];
        result += replacement.as_ref();
        kept_from = span.end;
    }
    result + &text[kept_from..]
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    #[test]
    fn a_half_typed_formula_still_has_words() {
        let text = "-1 - 2 * -3 + noise(`a:b`, a ^ # é\n land(";
        let found = words(text).into_iter().filter(|word| !matches!(word.role, Symbol(_)));
        assert_eq!(
            found.map(|word| (word.role, &text[word.span])).collect::<Vec<_>>(),
            [
                (Number(-1.0), "-1"),
                (Number(2.0), "2"),
                (Number(-3.0), "-3"),
                (Call("noise"), "noise"),
                (NoiseField("a:b"), "`a:b`"),
                (Value("a"), "a"),
                (Fault, "^"),
                (Comment, "# é"),
                (Call("land"), "land"),
            ]
        );
    }
}
