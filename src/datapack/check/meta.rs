//! Validation of a pack's `pack.mcmeta`, and of where that lies.

use std::sync::Arc;

use super::validate::Schema::{Custom, Object};
use super::validate::{Schema, Validator, required};
use crate::datapack::json::{File, Node, PackFault, PackResult, Value};
use crate::datapack::read::{Formats, META, Pack, has_extension};
use crate::datapack::version::{Format, LAST_PLAIN_FORMAT};

static META_FILE: Schema = Custom(meta_file);
static SECTIONS: Schema = Object(&[required("pack", &Custom(pack_section))]);
static DESCRIBED: Schema = Object(&[required("description", &Custom(description))]);

impl<'a> Validator<'a> {
    /// Checks that the game finds the pack's `pack.mcmeta`, and accepts it.
    pub fn pack_layout(&mut self, pack: &'a Pack) {
        let refusal = |why: String| {
            PackFault::plain(pack.path.display(), format!("the game would not load this pack, because {why}"))
        };
        // A mod needs no `pack.mcmeta`, and its loader decides what one must hold.
        if pack.of_mod.is_some() {
            return;
        }
        if pack.is_wrapped_in_folder() {
            self.refuse(refusal(format!("its content is in the folder `{}`, not at the top", pack.root)));
        }
        match &pack.meta_file {
            Some(file) => self.meta_file(file),
            // A jar without metadata may be a mod of another loader.
            None if has_extension(&pack.path, &["jar"]) => {}
            None => self.refuse(refusal(format!("it has no {META}"))),
        }
    }

    pub fn meta_file(&mut self, file: &'a Arc<File>) {
        self.validate(file, &META_FILE);
    }
}

/// The form of overlays and filters has been checked when the pack was opened.
fn meta_file<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    validator.expect(root, &SECTIONS);
    validator.misspelt_keys(root, &["overlays", "filter"]);
    if validator.format.has_overlays()
        && let Some(overlays) = root.get("overlays")
    {
        for entry in overlays.require("entries")?.items()? {
            check_formats(validator.format, entry, "formats")?;
        }
    }
    Ok(())
}

fn pack_section<'a>(validator: &mut Validator<'a>, pack: Node<'a>) -> PackResult<()> {
    validator.expect(pack, &DESCRIBED);
    validator.misspelt_keys(pack, &["pack_format", "supported_formats", "min_format", "max_format"]);
    Formats::read(pack, pack.get("supported_formats"))?;
    if let Some(field) = pack.get("pack_format") {
        let format = field.integer(0..=i32::MAX.into())?;
        if format > LAST_PLAIN_FORMAT && !has_versions(pack) {
            let message = format!("above format {LAST_PLAIN_FORMAT} the game needs `min_format` and `max_format` too");
            return Err(field.fault(message));
        }
    }
    check_formats(validator.format, pack, "pack_format")
}

/// Checks that `node` says which formats it is for, in a way that a game of this format reads.
fn check_formats(format: Format, node: Node, older_key: &str) -> PackResult<()> {
    let reads_versions = format.has_min_and_max_format();
    if reads_versions && node.get("min_format").is_some() != node.get("max_format").is_some() {
        return Err(node.fault("the game needs both `min_format` and `max_format`, or neither"));
    }
    if node.get(older_key).is_none() && !(reads_versions && has_versions(node)) {
        let needed = if reads_versions { "`min_format` and `max_format`".into() } else { format!("`{older_key}`") };
        return Err(node.fault(format!("Minecraft {} needs {needed} here", format.version())));
    }
    if Formats::read(node, node.get("supported_formats").or(node.get("formats")))?.is_reversed() {
        return Err(node.fault("the lowest format is above the highest"));
    }
    Ok(())
}

fn has_versions(node: Node) -> bool {
    node.get("min_format").is_some() && node.get("max_format").is_some()
}

fn description<'a>(_: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.value() {
        Value::Text(_) | Value::List(_) | Value::Object(_) => Ok(()),
        _ => Err(node.expected("text in quotes, an object or a list")),
    }
}
