//! Puts edited functions that modifiers have wrapped back where they came from.
//!
//! The writer gives each function the file of its name. But the name of a wrapped function means its wrapper, which
//! belongs in a modifier, and its original has a name that no file has.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::new_pack::NewPack;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, PackFault, PackResult, Value as Json, margin_at, reindented};
use crate::datapack::read::mods::{Home, Part, Wrapping};
use crate::datapack::read::{Settings, Stack};
use crate::formula::spliced;

impl NewPack {
    /// Takes the wrappers out of the changed fields of a router. Returns the rest, by their keys in the settings' file.
    pub(crate) fn take_wrappers<'a>(
        &mut self,
        stack: &Stack,
        settings: &Settings,
        fields: Vec<(&'a str, Value)>,
    ) -> Vec<(&'a str, Value)> {
        let mut rest = Vec::new();
        for (field, value) in fields {
            match stack.mods.wrapping.wrapper_of_field(field, settings) {
                Some(name) => self.add_json(FileKind::Function, name, &value),
                None => rest.push((Wrapping::key_of_field(field), value)),
            }
        }
        rest
    }

    /// Moves each function that wrapping has renamed into its real file, with its markers. Call it once, last.
    pub(crate) fn restore_wrapping(&mut self, stack: &Stack) -> PackResult<()> {
        let mut moved = BTreeMap::new();
        for (name, part) in stack.mods.wrapping.parts() {
            let Some(text) = self.files.remove(&FileKind::Function.path_in_pack(name)) else { continue };
            let text = with_markers(&File::new(name.into(), text.as_bytes()), part)?;
            let (path, text) = match &part.home {
                Home::File(id) => (FileKind::Function.path_in_pack(id), text),
                Home::Modifier(modifier) => {
                    let extent = modifier.wrapper()?.extent();
                    let written = File::new(name.into(), text.as_bytes());
                    let margin = margin_at(&modifier.file.text, extent.start);
                    let wrapper = reindented(&text[written.root()?.extent()], "", margin);
                    (FileKind::Modifier.path_in_pack(&modifier.id), spliced(&modifier.file.text, [(extent, wrapper)]))
                }
                Home::SharedFile(id) => {
                    let message = format!(
                        "`{name}` is one wrapper's copy of `{id}`, which others use too, so the edit has no file to \
                         go in. Change the file of `{id}` itself"
                    );
                    return Err(PackFault::plain("", message));
                }
            };
            moved.insert(path, text);
        }
        self.files.append(&mut moved);
        Ok(())
    }
}

/// The text of `file`, with the markers and ids that the names in it have replaced.
fn with_markers(file: &Arc<File>, part: &Part) -> PackResult<String> {
    let mut changes = Vec::new();
    let mut waiting = vec![file.root()?];
    while let Some(node) = waiting.pop() {
        match node.value() {
            Json::List(children) | Json::Object(children) => {
                waiting.extend(children.iter().rev().map(|&index| node.at(index)));
            }
            Json::Text(name) if let Some(written) = part.written_names.get(&**name) => {
                let value =
                    if Wrapping::is_within_wrapper(written) { json!({"type": written}) } else { json!(written) };
                changes.push((node.extent(), value.to_string()));
            }
            _ => {}
        }
    }
    Ok(spliced(&file.text, changes))
}
