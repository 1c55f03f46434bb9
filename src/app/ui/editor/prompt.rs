//! Questions that an edit needs answered: a name, or whether to remove something that is in use.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key, Ui};

use super::{EditorCommand, EditorContext, Entry, short, theme};
use crate::edit::{SymbolTable, Table};
use crate::formula::Span;

pub enum Prompt {
    Name {
        purpose: Purpose,
        name: String,
        refusal: Option<String>,
        is_new: bool,
    },
    /// With what still uses the entry.
    Remove(Entry, Vec<String>),
}

pub enum Purpose {
    Add(Table),
    Rename(Entry),
    Slider { function: String, span: Span, value: f64 },
}

impl Prompt {
    fn name(purpose: Purpose, name: String) -> Self {
        Self::Name { purpose, name, refusal: None, is_new: true }
    }

    pub fn add(outline: &SymbolTable, table: Table) -> Self {
        Self::name(Purpose::Add(table), outline.free_name(table, &format!("new_{}", table.noun())))
    }

    pub fn rename(entry: &Entry) -> Self {
        Self::name(Purpose::Rename(entry.clone()), entry.name.clone())
    }

    pub fn slider(outline: &SymbolTable, function: &str, span: Span, value: f64) -> Self {
        Self::name(
            Purpose::Slider { function: function.into(), span, value },
            outline.free_name(Table::Params, "amount"),
        )
    }

    /// Says whether it has been answered.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut EditorContext) -> bool {
        let frame = egui::Frame::group(ui.style()).stroke((1.0, theme::ACCENT));
        let shown = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            match self {
                Self::Name { purpose, name, refusal, is_new } => {
                    let answer = ui.horizontal(|ui| ask_name(ui, purpose, name, std::mem::take(is_new))).inner;
                    if answer == Some(true) {
                        *refusal = purpose.fulfil(desk, name.trim()).err();
                        *is_new = true;
                    }
                    refusal.iter().for_each(|refusal| _ = ui.colored_label(theme::ERROR, refusal));
                    answer.is_some_and(|is_yes| !is_yes || refusal.is_none())
                }
                Self::Remove(entry, users) => {
                    let users: Vec<_> = users.iter().map(|user| short(user)).collect();
                    ui.label(format!("`{}` is still used by {}.", entry.name, users.join(", ")));
                    let answer = ui.horizontal(|ui| buttons(ui, "Remove anyway")).inner;
                    if answer == Some(true) {
                        desk.form.workbench.replace(&desk.outline.remove(entry.table, &entry.name));
                    }
                    answer.is_some()
                }
            }
        });
        shown.inner
    }
}

impl Purpose {
    fn fulfil(&self, desk: &mut EditorContext, name: &str) -> Result<(), String> {
        let (document, table) = match self {
            Self::Add(table) => (desk.outline.add(*table, name)?, Some(*table)),
            Self::Rename(entry) => (desk.outline.rename(entry.table, &entry.name, name)?, Some(entry.table)),
            Self::Slider { function, span, value } => {
                (desk.outline.make_slider(function, span.clone(), *value, name)?, None)
            }
        };
        desk.form.workbench.replace(&document);
        let wish = if matches!(self, Self::Rename(_)) { EditorCommand::Go } else { EditorCommand::Write };
        desk.wish = table.map(|table| wish(Entry { table, name: name.into() }));
        Ok(())
    }
}

fn ask_name(ui: &mut Ui, purpose: &Purpose, name: &mut String, takes_focus: bool) -> Option<bool> {
    let label = ui.label(match purpose {
        Purpose::Add(table) => format!("New {}", table.noun()),
        Purpose::Rename(_) => "New name".into(),
        Purpose::Slider { .. } => "Slider's name".into(),
    });
    let mut output = egui::TextEdit::singleline(name).id("new name".into()).desired_width(130.0).show(ui);
    let field = output.response.response.labelled_by(label.id);
    if takes_focus {
        field.request_focus();
        output.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), output.galley.end())));
        output.state.store(ui.ctx(), field.id);
    }
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    buttons(ui, "OK").or(is_entered.then_some(true))
}

fn buttons(ui: &mut Ui, yes: &str) -> Option<bool> {
    let (yes, no) = (ui.button(yes).clicked(), ui.button("Cancel").clicked());
    (yes || no || ui.input(|input| input.key_pressed(Key::Escape))).then_some(yes)
}
