//! Rewrites lenient JSON as standard JSON, token by token, so that a copied file keeps its layout.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde::de::IgnoredAny;
use serde_json::Value;

/// `text` without comments, single quotes and the other liberties that the game refuses from 1.21.6.
pub(super) fn standard_json(text: &str) -> String {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut result = String::with_capacity(text.len());
    let mut copied_to = 0;
    while let Ok(Some(token)) = scanner.scan() {
        let written = &text[scanner.token_start()..scanner.token_end()];
        let is_standard = || serde_json::from_str::<IgnoredAny>(written).is_ok();
        let space = &text[copied_to..scanner.token_start()];
        copied_to = scanner.token_end();
        let replacement = match token {
            // The space before a comment goes with it.
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::String(string) if !is_standard() => Some(Value::from(string)),
            Token::Number(digits) if !is_standard() => digits.parse::<f64>().ok().map(Value::from),
            _ => None,
        };
        result.extend(space.chars().map(plain_space));
        match replacement {
            Some(value) => result.push_str(&value.to_string()),
            None => result.push_str(written),
        }
    }
    result.extend(text[copied_to..].chars().map(plain_space));
    result
}

fn plain_space(c: char) -> char {
    if c.is_whitespace() && !matches!(c, '\n' | '\r' | '\t') { ' ' } else { c }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_standard_changes() {
        let lenient = "{\n  // Why.\n  'a': [+1, .5, 2.50], /* b */\n  \"url\":\u{a0}\"http://c\"\n}\n";
        assert_eq!(standard_json(lenient), "{\n  \"a\": [1.0, 0.5, 2.50],\n  \"url\": \"http://c\"\n}\n");
    }
}
