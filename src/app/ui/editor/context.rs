//! What every pane of the editor reads and writes.

use std::rc::Rc;

use bevy_egui::egui::{self, Ui};

use super::command::{EditorCommand, Entry};
use super::widgets::short_name;
use crate::app::ui::form::RecipeForm;
use crate::edit::{Function, SymbolTable};
use crate::formula::FormulaError;

/// Lent to each pane for one frame.
pub struct EditorContext<'a, 'w, 's> {
    pub form: &'a mut RecipeForm<'w, 's>,
    /// The camera's position.
    pub camera: [f64; 3],
    pub symbols: &'a Rc<SymbolTable>,
    pub command: Option<EditorCommand>,
}

impl EditorContext<'_, '_, '_> {
    pub fn write(&mut self, function: &Function, text: &str) {
        self.form.workbench.change(|document| self.symbols.write(document, &function.name, text));
    }

    pub fn faults(&self, function: &Function) -> Vec<FormulaError> {
        self.form.workbench.document_error().map(|error| self.symbols.faults_in(function, error)).unwrap_or_default()
    }

    /// A button that goes to a function.
    pub fn link(&mut self, ui: &mut Ui, name: &str) {
        if ui.link(short_name(name)).on_hover_text(format!("Go to {name}")).clicked() {
            self.command = Some(EditorCommand::Go(Entry::function(name)));
            ui.close_kind(egui::UiKind::Menu);
        }
    }
}
