//! Usage errors that clap cannot detect: options that undo each other, or that cannot apply.

use std::fmt::{self, Display};

use clap::error::ErrorKind;

use crate::recipe::parse_override;

/// An error that ends the program as clap's own do, with exit status 2.
pub fn wrong_call(message: impl Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

/// An option that gives a key of the recipe a value.
pub struct Assignment {
    /// As the user wrote it.
    option: String,
    key: Vec<String>,
    value: String,
}

impl Assignment {
    /// For an option such as `--seed`, which stands for the dotted `key`.
    pub fn of_option(name: &str, key: &str, value: impl Display) -> Self {
        let key = key.split('.').map(String::from).collect();
        Self { option: format!("{name} {value}"), key, value: value.to_string() }
    }

    /// For an option that takes no value, such as `--smooth`.
    #[cfg(feature = "app")]
    pub fn of_flag(name: &str, key: &str, value: bool) -> Self {
        Self { option: name.into(), ..Self::of_option(name, key, value) }
    }

    /// For each `KEY=VALUE` that was given with the option `name`. Malformed settings are skipped here, and
    /// reported when they are applied.
    pub fn of_settings(name: &str, settings: &[String]) -> Vec<Self> {
        let assignment = |text: &String| {
            let (key, _) = parse_override(text)?;
            Some(Self { option: format!("{name} {text}"), key, value: text.split_once('=')?.1.trim().into() })
        };
        settings.iter().filter_map(assignment).collect()
    }

    /// Whether it sets exactly this dotted key.
    pub fn is_of_key(&self, key: &[&str]) -> bool {
        self.key == key
    }

    /// Whether it sets a key of `[view]`.
    pub fn is_of_view(&self) -> bool {
        self.key.first().is_some_and(|table| table == "view")
    }

    /// Whether it sets something that a preset of Minecraft 1.8 can hold.
    pub fn is_of_customized(&self) -> bool {
        self.key.first().is_some_and(|table| table == "params" || table == "sea_level")
    }

    /// Refuses an assignment that would make no difference between pictures that share a camera.
    #[cfg(feature = "app")]
    pub fn check_is_visible(&self) -> anyhow::Result<()> {
        let key: Vec<_> = self.key.iter().map(String::as_str).collect();
        let cause = match key[..] {
            ["view", ..] => "all the worlds of a picture share one view",
            ["version" | "description"]
            | ["params", _, "min" | "max" | "help" | "group" | "whole" | "choices"]
            | ["noises", _, "help"]
            | ["bands", "list", _, "name"] => "this key is only for the panel",
            ["biomes", _, "colour"] => "this colour is only for the map's biome layer",
            _ => return Ok(()),
        };
        Err(wrong_call(format!("'{}' would change nothing: {cause}", self.option)))
    }
}

impl Display for Assignment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.option.fmt(formatter)
    }
}

/// Refuses an assignment that a later one undoes. They are in the order in which they are applied.
pub fn check_none_is_undone(assignments: &[Assignment]) -> anyhow::Result<()> {
    for (index, earlier) in assignments.iter().enumerate() {
        let undoes = |later: &&Assignment| {
            earlier.key.starts_with(&later.key) && !(earlier.key == later.key && earlier.value == later.value)
        };
        if let Some(later) = assignments[index + 1..].iter().find(undoes) {
            let key = later.key.join(".");
            return Err(wrong_call(format!("'{}' and '{}' both set `{key}`; give one", earlier.option, later.option)));
        }
    }
    Ok(())
}
