//! The `Warning` type, which lints report.

use std::fmt;

use toml_edit::Value;

use crate::recipe::fault::Fault;

/// A fault that does not keep a world from opening.
#[derive(Clone, Debug)]
pub struct Warning {
    /// What sort of mistake it is.
    pub kind: WarningKind,
    /// Where it is, and what was probably meant.
    pub fault: Fault,
    /// An edit that removes it, if one is known.
    pub fix: Option<Fix>,
}

/// The sorts of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// An unused name that is close to one that would have an effect.
    Misspelt,
    /// A key that changes nothing, or means something other than it seems to.
    NoEffect,
    /// A key that is right, but that the world does not read at present: an amount of a feature that is
    /// off, say. A file may keep such keys, so only a `KEY=VALUE` override gets this warning.
    Inactive,
    /// Land that lies outside the world's layers.
    Clipped,
    /// Something in a pack that Farlands reads, but that the game refuses.
    RefusedByGame,
    /// A gradient or a limit of a pack that ends at the old top or floor, in a world that has been made taller.
    OldHeight,
}

/// An edit that removes a [`Warning`].
#[derive(Clone, Debug)]
pub struct Fix {
    /// The top-level key, for [`Document::set`](crate::recipe::Document::set).
    pub key: &'static str,
    /// Its new value.
    pub value: Value,
}

impl From<Fault> for Warning {
    fn from(fault: Fault) -> Self {
        Self { kind: WarningKind::NoEffect, fault, fix: None }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.fault.fmt(formatter)
    }
}
