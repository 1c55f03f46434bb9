//! The list of functions, parameters and noises.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use super::prompt::Prompt;
use super::{EditorCommand, EditorContext, Entry, icon, matches, short, theme};
use crate::edit::{Function, Table};

#[derive(Default)]
pub struct List {
    search: String,
    /// The entry that was last scrolled into sight.
    revealed: Option<Entry>,
}

pub fn show(ui: &mut Ui, desk: &mut EditorContext, List { search, revealed }: &mut List, selected: Option<&Entry>) {
    let must_reveal = std::mem::replace(revealed, selected.cloned()).as_ref() != selected;
    let field = ui.add(egui::TextEdit::singleline(search).hint_text("Search").desired_width(f32::INFINITY));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Search the list"));
    let (outline, error) = (desk.outline, desk.form.workbench.document_error().cloned());
    let row = |ui: &mut Ui, desk: &mut EditorContext, entry: Entry, text: RichText, note: &str| {
        let is_selected = selected == Some(&entry);
        let text = if is_selected { text.color(egui::Color32::WHITE) } else { text };
        let button = egui::Button::selectable(is_selected, text).truncate();
        let button = ui.add(button).on_hover_text(format!("{}{note}", entry.name));
        if is_selected && must_reveal {
            button.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
        }
        if button.clicked() {
            desk.wish = Some(EditorCommand::Go(entry));
        }
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.y = 1.0;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            heading(ui, desk, "Functions", Table::Functions);
            // What this world does not use is listed only when it is looked for.
            let is_listed = |it: &&Function| matches(&it.name, search) && (it.is_used || !search.is_empty());
            let mut functions: Vec<_> = outline.functions.iter().filter(is_listed).collect();
            functions.sort_by_key(|it| (it.is_in_pack, !it.is_used, it.is_in_pack.then(|| place(&it.name))));
            for group in functions.chunk_by(|a, b| place(&a.name).0 == place(&b.name).0) {
                if let (folder, _) = place(&group[0].name)
                    && !folder.is_empty()
                {
                    ui.add_space(3.0);
                    ui.add(egui::Label::new(RichText::new(folder).weak().size(11.0)).truncate());
                }
                for function in group {
                    let text = RichText::new(place(&function.name).1);
                    let (text, note) = match () {
                        () if error.as_ref().is_some_and(|error| outline.is_faulty(function, error)) => {
                            (text.color(theme::ERROR), "\nIt has a fault")
                        }
                        () if function.is_in_pack && function.key.is_some() => {
                            (text.color(theme::ACCENT), "\nChanged from the pack's")
                        }
                        () if !function.is_used => (text.weak(), "\nThis world does not use it"),
                        () => (text, ""),
                    };
                    row(ui, desk, Entry::function(&function.name), text, note);
                }
            }
            for (title, table, names) in
                [("Parameters", Table::Params, &outline.params), ("Noises", Table::Noises, &outline.noises)]
            {
                heading(ui, desk, title, table);
                for name in names.iter().filter(|name| matches(name, search)) {
                    row(ui, desk, Entry { table, name: name.clone() }, short(name).into(), "");
                }
            }
        });
    });
}

/// The folder of an id, and the rest.
fn place(name: &str) -> (&str, &str) {
    short(name).rsplit_once(['/', ':']).unwrap_or(("", short(name)))
}

fn heading(ui: &mut Ui, desk: &mut EditorContext, title: &str, table: Table) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.strong(title);
        if icon(ui, "➕", &format!("Add a {}", table.noun())).clicked() {
            desk.wish = Some(EditorCommand::Ask(Prompt::add(desk.outline, table)));
        }
    });
}
