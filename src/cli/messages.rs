//! Notes and warnings on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use crate::recipe::{Document, Recipe};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if the stream is closed or full.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints all the warnings of the world that was opened from `path`, and returns how many there were.
pub fn print_warnings(path: &Path, document: &Document, recipe: &Recipe) -> usize {
    let of_file = document.mistakes.iter().cloned().chain(document.game_mismatch());
    let mut warnings: Vec<_> = of_file.map(|message| format!("{}: {message}", path.display())).collect();
    warnings.extend(document.warnings(recipe).iter().map(ToString::to_string));
    for warning in &warnings {
        remark(format_args!("warning: {warning}"));
    }
    warnings.len()
}

/// Says so if `--y` was given for biomes that do not depend on it.
pub fn note_unused_y(y: Option<i32>, recipe: &Recipe) {
    if y.is_some() && !recipe.has_biomes_by_height() {
        remark("note: --y has no effect, as the biomes are the same at every height");
    }
}
