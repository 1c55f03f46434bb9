//! The lines above a function of a pack's world that say where it is written, and what it overrides.

use std::rc::Rc;

use bevy_egui::egui::{Align, Layout, RichText, Ui};

use super::command::EditorCommand;
use super::context::EditorContext;
use crate::edit::{Function, SymbolTable};
use crate::recipe::Definition;

/// How many definitions get a line each. Hovering shows the rest.
const MAX_LINES: usize = 3;
const TEXT_SIZE: f32 = 11.0;

#[derive(Default)]
pub struct SourceLines {
    /// The function and the symbol table that the definitions were found for.
    found_for: Option<(String, Rc<SymbolTable>)>,
    definitions: Vec<Definition>,
}

impl SourceLines {
    pub fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, function: &Function) {
        let symbols = context.symbols;
        // They hold still during a drag, because a line that came or went would move what is being dragged.
        let is_dragging = ui.input(|input| input.pointer.any_down());
        let is_current = |(name, table): &(String, Rc<SymbolTable>)| {
            *name == function.name && (is_dragging || Rc::ptr_eq(table, symbols))
        };
        if !self.found_for.as_ref().is_some_and(is_current) {
            self.definitions = symbols.document().definitions_of(&function.name);
            self.found_for = Some((function.name.clone(), Rc::clone(symbols)));
        }
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let help = "Copy this function in the game's format, with your edits";
            if function.parameters.is_none() && ui.small_button("Copy JSON").on_hover_text(help).clicked() {
                context.command = Some(EditorCommand::CopyJson(function.name.clone()));
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| self.lines(ui, context));
        });
    }

    fn lines(&self, ui: &mut Ui, context: &mut EditorContext) {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, definition) in self.definitions.iter().enumerate().take(MAX_LINES) {
            line(ui, context, if index == 0 { "In" } else { "Overrides" }, definition);
        }
        let rest: Vec<_> = self.definitions.iter().skip(MAX_LINES).map(ToString::to_string).collect();
        if !rest.is_empty() {
            ui.weak(RichText::new(format!("and {} more", rest.len())).size(TEXT_SIZE)).on_hover_text(rest.join("\n"));
        }
    }
}

fn line(ui: &mut Ui, context: &mut EditorContext, relation: &str, definition: &Definition) {
    let text = |mark: &str| RichText::new(format!("{relation} {definition}{mark}")).size(TEXT_SIZE);
    let link = match (definition.editable_line(), definition) {
        (Some((path, _)), _) => ui.link(text("")).on_hover_text(format!("Open {} in your text editor", path.display())),
        (None, Definition::Pack(source)) => {
            let owner = if source.home.is_game { "The game's files" } else { "Files in an archive" };
            ui.link(text(" (read-only)")).on_hover_text(format!(
                "{owner} cannot be edited in place, so this opens a copy to read. To change the function, edit it \
                 here and save it into a pack of your own"
            ))
        }
        (None, Definition::Recipe { .. }) => {
            ui.weak(text(" (not saved)"));
            return;
        }
    };
    if link.clicked() {
        context.command = Some(EditorCommand::OpenExternally(definition.clone()));
    }
}
