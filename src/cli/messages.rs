//! Notes and warnings on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::recipe::{Document, Recipe};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if the stream is closed or full.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints the warnings of a world, and returns how many there were.
pub fn print_warnings(document: &Document, recipe: &Recipe) -> usize {
    let warnings = document.warnings(recipe);
    for warning in &warnings {
        remark(format_args!("warning: {warning}"));
    }
    warnings.len()
}
