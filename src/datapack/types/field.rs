//! The fields of a type of density function, and where each is in an object.

use super::{FunctionType, Meaning};
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::version::Format;
use crate::formula::Parameter;

/// The keys that 26.3 renamed in every type, with their new names.
const RENAMED: [(&str, &str); 3] = [("argument", "input"), ("argument1", "left"), ("argument2", "right")];

/// One field of a type, in one version of the game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// A key, or for a value within an object or a list, the steps to it with dots between them.
    pub key: &'static str,
    /// Another key that is accepted. Which of the two a mod takes depends on its own version.
    other_key: Option<&'static str>,
    pub parameter: &'static Parameter,
    /// Its value if it is left out.
    pub default: Option<f64>,
}

/// What 26.3 calls `key`.
pub(crate) fn renamed_in_26_3(key: &str) -> &str {
    RENAMED.iter().find(|(old, _)| *old == key).map_or(key, |(_, new)| new)
}

impl FunctionType {
    /// One for each argument of its call.
    pub fn fields(&self, format: Format) -> Vec<Field> {
        let field = |(index, parameter): (usize, &'static Parameter)| {
            let old = self.keys.map_or(parameter.key, |keys| keys[index]);
            let new = renamed_in_26_3(old);
            let (key, other) = if format.is_from_26_3() { (new, old) } else { (old, new) };
            let default = self.defaults.iter().find(|(key, _)| *key == old).map(|&(_, value)| value);
            Field { key, other_key: (!self.is_of_game()).then_some(other), parameter, default }
        };
        match self.meaning {
            Meaning::Call(builtin) => {
                let count = self.keys.map_or(builtin.parameters.len(), <[_]>::len);
                builtin.parameters_in_turn().take(count).enumerate().map(field).collect()
            }
            Meaning::Name(_) => Vec::new(),
            Meaning::Template(template) => template.parameters.iter().enumerate().map(field).collect(),
        }
    }
}

impl Field {
    /// The key in the function's own object.
    pub fn outer_key(&self) -> &'static str {
        self.key.split('.').next().unwrap_or_default()
    }

    /// Every key of the function's own object that can give it.
    pub fn outer_keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.outer_key()].into_iter().chain(self.other_key)
    }

    /// Its value in the function `object`. `None` if it has its default. `known` has all the keys of the type.
    pub fn find<'a>(&self, object: Node<'a>, known: &[&str]) -> PackResult<Option<Node<'a>>> {
        if object.get(self.outer_key()).is_none() {
            let other = self.other_key.and_then(|key| object.get(key));
            if other.is_some() || self.default.is_some() {
                return Ok(other);
            }
        }
        let step = |node: Node<'a>, step: &str| match (step.parse::<usize>(), node.value()) {
            (Ok(index), Value::List(items)) if items.len() == 3 => Ok(node.at(items[index])),
            (Ok(_), _) => Err(node.expected("[x, y, z]")),
            (Err(_), _) => node.require_among(step, known),
        };
        self.key.split('.').try_fold(object, step).map(Some)
    }
}
