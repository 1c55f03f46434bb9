//! The list of functions, parameters and noises.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use super::command::{EditorCommand, Entry, Prompt};
use super::context::EditorContext;
use super::search::{FormulaMatches, excerpt};
use super::widgets::{icon_button, matches_search, short_name};
use crate::app::ui::common::theme;
use crate::edit::{Function, Table};
use crate::formula::Span;

#[derive(Default)]
pub struct List {
    search: String,
    matches: FormulaMatches,
    /// The entry that was last scrolled into sight.
    revealed: Option<Entry>,
}

pub fn show(ui: &mut Ui, context: &mut EditorContext, list: &mut List, selected: Option<&Entry>) {
    let List { search, matches, revealed } = list;
    let must_reveal = revealed.as_ref() != selected;
    *revealed = selected.cloned();
    let field = ui.add(egui::TextEdit::singleline(search).hint_text("Search").desired_width(f32::INFINITY));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Search the list"));
    let symbols = context.symbols;
    matches.update(search, symbols);
    let error = context.form.workbench.document_error().cloned();
    let row = |ui: &mut Ui, context: &mut EditorContext, entry: Entry, text: RichText, note: &str| {
        let is_selected = selected == Some(&entry);
        let text = if is_selected { text.color(egui::Color32::WHITE) } else { text };
        let button = egui::Button::selectable(is_selected, text).truncate();
        let button = ui.add(button).on_hover_text(format!("{}{note}", entry.name));
        if is_selected && must_reveal {
            button.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
        }
        if button.clicked() {
            context.command = Some(EditorCommand::Go(entry));
        }
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.y = 1.0;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            heading(ui, context, "Functions", Table::Functions);
            // What this world does not use is listed only when it is looked for.
            let is_listed = |function: &&Function| {
                let is_found = matches_search(&function.name, search) || matches.in_function(&function.name).is_some();
                is_found && (function.is_used || !search.is_empty())
            };
            let mut functions: Vec<_> = symbols.functions.iter().filter(is_listed).collect();
            functions.sort_by_key(|function| {
                (function.is_in_pack, !function.is_used, function.is_in_pack.then(|| split_folder(&function.name)))
            });
            for group in functions.chunk_by(|a, b| split_folder(&a.name).0 == split_folder(&b.name).0) {
                if let (folder, _) = split_folder(&group[0].name)
                    && !folder.is_empty()
                {
                    ui.add_space(3.0);
                    ui.add(egui::Label::new(RichText::new(folder).weak().size(11.0)).truncate());
                }
                for function in group {
                    let is_faulty = error.as_ref().is_some_and(|error| symbols.is_faulty(function, error));
                    let (text, note) = function_label(function, is_faulty);
                    row(ui, context, Entry::function(&function.name), text, note);
                    if let Some(span) = matches.in_function(&function.name) {
                        matching_line(ui, context, function, span);
                    }
                }
            }
            for (title, table, names) in
                [("Parameters", Table::Params, &symbols.params), ("Noises", Table::Noises, &symbols.noises)]
            {
                heading(ui, context, title, table);
                for name in names.iter().filter(|name| matches_search(name, search)) {
                    row(ui, context, Entry { table, name: name.clone() }, short_name(name).into(), "");
                }
            }
        });
    });
}

/// The line of a formula that the search has found. A click selects the match.
fn matching_line(ui: &mut Ui, context: &mut EditorContext, function: &Function, span: Span) {
    let text = RichText::new(excerpt(function.text(), &span)).monospace().weak().size(10.0);
    if ui.add(egui::Button::selectable(false, text).truncate()).clicked() {
        context.command = Some(EditorCommand::Select(function.name.clone(), span));
    }
}

/// A function's text in the list, and a note for its tooltip.
fn function_label(function: &Function, is_faulty: bool) -> (RichText, &'static str) {
    let signature = function.signature();
    let (_, name) = split_folder(&signature);
    let text = RichText::new(name);
    if is_faulty {
        (text.color(theme::ERROR), "\nIt has a fault")
    } else if function.is_in_pack && function.key.is_some() {
        (text.color(theme::ACCENT), "\nChanged from the pack's")
    } else if !function.is_used {
        (text.weak(), "\nThis world does not use it")
    } else {
        (text, "")
    }
}

/// The folder of an id, and the rest.
fn split_folder(name: &str) -> (&str, &str) {
    short_name(name).rsplit_once(['/', ':']).unwrap_or(("", short_name(name)))
}

fn heading(ui: &mut Ui, context: &mut EditorContext, title: &str, table: Table) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.strong(title);
        if icon_button(ui, "➕", &format!("Add a {}", table.noun())).clicked() {
            context.command = Some(EditorCommand::Ask(Prompt::add(context.symbols, table)));
        }
    });
}
