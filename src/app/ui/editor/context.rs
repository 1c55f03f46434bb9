//! What every pane of the editor reads and writes.

use std::rc::Rc;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;
use bevy_egui::egui::{self, Ui};

use super::command::{EditorCommand, Entry};
use super::widgets::short_name;
use crate::app::comparison::Comparison;
use crate::app::document::CheckedWorld;
use crate::app::ui::common::probed::ProbedBlock;
use crate::app::ui::form::RecipeForm;
use crate::app::view::CameraPose;
use crate::edit::{Function, SymbolTable};
use crate::formula::FormulaError;
use crate::terrain::BlockPos;

/// The block at which the panes read values: that of the probe, or else that of the camera.
#[derive(Clone, Copy, PartialEq)]
pub struct Focus {
    pub block: [f64; 3],
    pub is_probe: bool,
}

impl Focus {
    pub fn name(self) -> &'static str {
        if self.is_probe { "probe" } else { "camera" }
    }
}

/// What the panes read of the rest of the explorer.
#[derive(SystemParam)]
pub struct Surroundings<'w> {
    pose: Res<'w, CameraPose>,
    probed: Res<'w, ProbedBlock>,
    pub comparison: Res<'w, Comparison>,
}

impl Surroundings<'_> {
    pub fn focus(&self) -> Focus {
        match self.probed.0 {
            Some(BlockPos { x, y, z }) => Focus { block: [x as f64, y.into(), z as f64], is_probe: true },
            None => Focus { block: self.pose.at.map(f64::floor), is_probe: false },
        }
    }
}

/// Lent to each pane for one frame.
pub struct EditorContext<'a, 'w, 's> {
    pub form: &'a mut RecipeForm<'w, 's>,
    pub focus: Focus,
    /// World A, if one is pinned.
    pub world_a: Option<&'a Arc<CheckedWorld>>,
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
