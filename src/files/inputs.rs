//! A process-wide register of the files that have been read, so that no output replaces one.
//!
//! The readers of recipes, screenshots and packs add to it and the writers consult it, so a command has nothing to
//! do. Files are compared by identity when one is about to be written, which sees through links and `..`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::refusal::Refusal;

/// What may be written over an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputKind {
    /// Nothing. If it is a folder, that goes for every file in it.
    Data,
    /// A recipe that is being saved.
    Recipe,
}

/// Opens a file for reading, and from then on keeps the process from replacing it.
pub fn open_input(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() {
        add_input(path, InputKind::Data);
    }
    Ok(file)
}

/// Registers a file or a folder as an input. Once a path is known as a recipe, it stays one.
pub fn add_input(path: &Path, kind: InputKind) {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut inputs = inputs();
    let known = inputs.entry(path).or_insert(kind);
    *known = kind.max(*known);
}

/// Fails if writing to `output` would replace an input, or a file in a folder that is one.
pub(super) fn refuse_if_input(output: &Path) -> Result<(), Refusal> {
    // A copy, so that readers do not wait for the disk.
    let inputs: Vec<_> = inputs().keys().cloned().collect();
    refuse_if_among(output, &inputs)
}

/// Like [`refuse_if_input`], for `inputs` in place of the register.
pub(super) fn refuse_if_among(output: &Path, inputs: &[PathBuf]) -> Result<(), Refusal> {
    if !output.is_file() {
        return Ok(());
    }
    let real_output = fs::canonicalize(output).unwrap_or_else(|_| output.to_owned());
    for input in inputs {
        if is_same_file(input, output) {
            return Err(Refusal::Input(input.clone()));
        }
        if input.is_dir() && fs::canonicalize(input).is_ok_and(|folder| real_output.starts_with(folder)) {
            return Err(Refusal::InsideInput(input.clone()));
        }
    }
    Ok(())
}

pub(super) fn is_opened_recipe(path: &Path) -> bool {
    let inputs = inputs().clone();
    inputs.iter().any(|(input, &kind)| kind == InputKind::Recipe && is_same_file(input, path))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    // The comparison opens both, which would block on a pipe.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

fn inputs() -> MutexGuard<'static, BTreeMap<PathBuf, InputKind>> {
    static INPUTS: Mutex<BTreeMap<PathBuf, InputKind>> = Mutex::new(BTreeMap::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}
