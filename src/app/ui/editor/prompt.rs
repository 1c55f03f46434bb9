//! Questions that an edit needs answered: a name, or whether to remove something that is in use.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key, Ui};

use super::command::{EditorCommand, Entry, Prompt, Purpose};
use super::context::EditorContext;
use super::widgets::short_name;
use crate::app::ui::common::theme;
use crate::edit::Table;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Confirm,
    Cancel,
}

impl Prompt {
    /// Shows the question, and says whether it has been answered.
    pub fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> bool {
        let frame = egui::Frame::group(ui.style()).stroke((1.0, theme::ACCENT));
        let shown = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            match self {
                Self::Name { purpose, name, refusal, takes_focus } => {
                    let answer = ui.horizontal(|ui| ask_name(ui, purpose, name, std::mem::take(takes_focus))).inner;
                    if answer == Some(Answer::Confirm) {
                        *refusal = purpose.apply(context, name.trim()).err();
                        *takes_focus = true;
                    }
                    if let Some(refusal) = refusal {
                        ui.colored_label(theme::ERROR, refusal.as_str());
                    }
                    answer.is_some_and(|answer| answer == Answer::Cancel || refusal.is_none())
                }
                Self::Remove(entry, users) => {
                    let users: Vec<_> = users.iter().map(|user| short_name(user)).collect();
                    ui.label(format!("`{}` is still used by {}.", entry.name, users.join(", ")));
                    let answer = ui.horizontal(|ui| buttons(ui, "Remove anyway")).inner;
                    if answer == Some(Answer::Confirm) {
                        context.form.workbench.replace(&context.symbols.remove(entry.table, &entry.name));
                    }
                    answer.is_some()
                }
            }
        });
        shown.inner
    }
}

impl Purpose {
    fn apply(&self, context: &mut EditorContext, name: &str) -> Result<(), String> {
        let (document, table) = match self {
            Self::Add(table) => (context.symbols.add(*table, name)?, Some(*table)),
            Self::Rename(entry) => (context.symbols.rename(entry.table, &entry.name, name)?, Some(entry.table)),
            Self::Slider { function, span, value } => {
                (context.symbols.make_slider(function, span.clone(), *value, name)?, None)
            }
        };
        context.form.workbench.replace(&document);
        let command = if matches!(self, Self::Rename(_)) { EditorCommand::Go } else { EditorCommand::Write };
        context.command = table.map(|table| command(Entry { table, name: table.name_of(name) }));
        Ok(())
    }
}

fn ask_name(ui: &mut Ui, purpose: &Purpose, name: &mut String, takes_focus: bool) -> Option<Answer> {
    let label = ui.label(match purpose {
        Purpose::Add(table) => format!("New {}", table.noun()),
        Purpose::Rename(_) => "New name".into(),
        Purpose::Slider { .. } => "Slider's name".into(),
    });
    let mut output = egui::TextEdit::singleline(name).id("new name".into()).desired_width(130.0).show(ui);
    let field = output.response.response.labelled_by(label.id);
    if matches!(purpose, Purpose::Add(Table::Functions) | Purpose::Rename(Entry { table: Table::Functions, .. })) {
        field.clone().on_hover_text("A function can take arguments: name it like cone(cx, cz, r)");
    }
    if takes_focus {
        field.request_focus();
        output.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), output.galley.end())));
        output.state.store(ui.ctx(), field.id);
    }
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    buttons(ui, "OK").or(is_entered.then_some(Answer::Confirm))
}

fn buttons(ui: &mut Ui, confirm_label: &str) -> Option<Answer> {
    let is_confirmed = ui.button(confirm_label).clicked();
    let is_cancelled = ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(Key::Escape));
    if is_confirmed {
        Some(Answer::Confirm)
    } else if is_cancelled {
        Some(Answer::Cancel)
    } else {
        None
    }
}
