//! Reads a [`Field`] as a typed value.
//!
//! The `as_` methods only look. The others record a fault if the value is not of their type.

use std::ops::RangeInclusive;

use toml_edit::Value;

use super::field::{Content, Field};
use super::tree::as_number;
use crate::noise::Seed;
use crate::suggest;

impl<'a> Field<'a> {
    pub fn text(&self) -> Option<&'a str> {
        self.as_str().or_else(|| self.expected("text in quotes"))
    }

    /// The text of the entry called `name`, which is empty if there is none.
    pub fn text_of(&self, name: &str) -> String {
        self.get(name).and_then(|field| field.text()).unwrap_or_default().into()
    }

    /// The text, converted by `parse`.
    pub fn parsed<T>(&self, parse: impl FnOnce(&'a str) -> Result<T, String>) -> Option<T> {
        self.check(parse(self.text()?))
    }

    /// The value in `named` whose name the text is. A message calls such a value a `noun`.
    pub fn one_of<T: Copy>(&self, noun: &str, named: &[(&str, T)]) -> Option<T> {
        self.parsed(|name| {
            let found = named.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
            found.ok_or_else(|| suggest::unknown(noun, name, named.iter().map(|&(known, _)| known)))
        })
    }

    /// The items of a list of `N`. `form` describes that list.
    pub fn exactly<const N: usize>(&self, form: &str) -> Option<[Self; N]> {
        self.items()?.try_into().ok().or_else(|| self.fail(format!("expected {form}")))
    }

    /// A list of `N` numbers. `form` describes it.
    pub fn numbers_in<const N: usize>(&self, range: RangeInclusive<f64>, form: &str) -> Option<[f64; N]> {
        let numbers = self.exactly::<N>(form)?.map(|item| item.number_in(range.clone()));
        numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
    }

    pub fn seed(&self) -> Option<Seed> {
        match self.as_str() {
            Some(text) => Seed::from_text(text).or_else(|| self.fail("a seed cannot be blank")),
            None => self.integer(i64::MIN..=i64::MAX).map(Seed),
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.content {
            Content::Value(value) => value.as_bool(),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        self.as_bool().or_else(|| self.expected("true or false"))
    }

    pub fn number(&self) -> Option<f64> {
        match self.content {
            Content::Value(value) if let Some(number) = as_number(value).filter(|number| number.is_finite()) => {
                Some(number)
            }
            _ => self.expected("a finite number"),
        }
    }

    pub fn number_in(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let value = self.number()?;
        if range.contains(&value) {
            Some(value)
        } else {
            self.expected(&format!("{} to {}", range.start(), range.end()))
        }
    }

    /// A whole number, which may be written like `64.0`.
    pub fn integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
        let whole = match self.content {
            Content::Value(Value::Integer(value)) => Some(*value.value()),
            Content::Value(value) => value
                .as_float()
                .filter(|value| value.fract() == 0.0 && value.abs() <= LARGEST_EXACT)
                .map(|value| value as i64),
            _ => None,
        };
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        whole.filter(|value| range.contains(value)).or_else(|| self.expected(&wanted()))
    }
}
