//! Choosing an image or a model for the recipe.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::Message;
use bevy_egui::egui::{self, Ui};

use super::RecipeForm;
use crate::app::ui::common::widgets::row;
use crate::recipe::{Document, RecipeError, Value};

/// What a file dialog asks for.
#[derive(Clone, Copy)]
pub struct FileKind {
    pub noun: &'static str,
    pub extensions: &'static [&'static str],
}

impl FileKind {
    pub const IMAGE: Self = Self { noun: "Image", extensions: &["png", "r16"] };
    pub const MODEL: Self = Self { noun: "Model", extensions: &["vox"] };
}

type LinkEdit = dyn Fn(&mut Document, &str) -> Result<(), RecipeError> + Send + Sync;

/// Opens a file dialog. `edit` then gets the chosen file's path, as the recipe should write it.
#[derive(Message, Clone)]
pub struct ChooseFile {
    pub kind: FileKind,
    pub edit: Arc<LinkEdit>,
}

impl RecipeForm<'_, '_> {
    pub fn choose_file(
        &mut self,
        kind: FileKind,
        edit: impl Fn(&mut Document, &str) -> Result<(), RecipeError> + Send + Sync + 'static,
    ) {
        self.file_choices.write(ChooseFile { kind, edit: Arc::new(edit) });
    }

    /// [`Self::choose_file`], to set `key` to what `value` makes of the path.
    pub fn choose_file_for(
        &mut self,
        kind: FileKind,
        key: &[&str],
        value: impl Fn(&str) -> Value + Send + Sync + 'static,
    ) {
        let key: Vec<String> = key.iter().map(|&part| part.into()).collect();
        self.choose_file(kind, move |document, link| {
            document.set(&Vec::from_iter(key.iter().map(String::as_str)), value(link))
        });
    }
}

/// A row with the name of the file at `key`. A click on it chooses another.
pub fn file_row(ui: &mut Ui, form: &mut RecipeForm, key: &[&str], kind: FileKind) {
    let link = form.workbench.document().value(key).and_then(|value| value.as_str()).unwrap_or_default().to_owned();
    let name = Path::new(&link).file_name().map_or("Choose…".into(), |name| name.to_string_lossy());
    let help = "Click to choose another file. It is read again whenever it is saved";
    let button = row(ui, kind.noun, help, |ui, label| ui.add(egui::Button::new(name).truncate()).labelled_by(label.id));
    if button.on_hover_text(&link).clicked() {
        form.choose_file_for(kind, key, |link| link.into());
    }
}
