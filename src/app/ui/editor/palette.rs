//! The menu of what can be put into a formula, each with a line of help.

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{self, FontId, Key, TextFormat, Ui};

use super::widgets::matches_search;
use crate::edit::{SymbolTable, Template};

/// A button that opens the menu.
pub fn button(ui: &mut Ui, name: &str, help: &str, symbols: &SymbolTable) -> Option<Template> {
    let config = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let (button, chosen) = MenuButton::new(name).config(config).ui(ui, |ui| menu(ui, symbols, |_| true));
    button.on_hover_text(help);
    chosen?.inner
}

/// Lists the templates that `fits` accepts. Typing filters them, and Enter chooses the first.
pub fn menu(ui: &mut Ui, symbols: &SymbolTable, fits: fn(&Template) -> bool) -> Option<Template> {
    ui.set_width(330.0);
    // A search is forgotten once the menu has been closed for a frame.
    let id = egui::Id::new("palette");
    let frame = ui.ctx().cumulative_frame_nr();
    let kept = ui.data(|data| data.get_temp::<(String, u64)>(id)).filter(|(_, shown)| shown + 1 >= frame);
    let mut search = kept.unwrap_or_default().0;
    let field = ui.add(egui::TextEdit::singleline(&mut search).id(id).hint_text("Search").desired_width(f32::INFINITY));
    let is_entered = field.lost_focus() && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    if !field.has_focus() && !field.lost_focus() {
        field.request_focus();
    }

    let mut templates = Template::all(symbols);
    templates.retain(|template| {
        fits(template)
            && (matches_search(&template.label, &search)
                || matches_search(&template.text, &search)
                || matches_search(template.help, &search))
    });
    templates.sort_by_key(|template| {
        (!template.label.starts_with(search.trim()), !matches_search(&template.label, &search))
    });
    ui.data_mut(|data| data.insert_temp(id, (search, frame)));
    let mut chosen = (is_entered && !templates.is_empty()).then_some(0);
    egui::ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false).show(ui, |ui| {
        for (index, template) in templates.iter().enumerate() {
            if ui.add(egui::Button::new(label_and_help(template, ui.visuals())).wrap()).clicked() {
                chosen = Some(index);
            }
        }
    });
    let chosen = chosen?;
    ui.close();
    Some(templates.swap_remove(chosen))
}

fn label_and_help(template: &Template, visuals: &egui::Visuals) -> LayoutJob {
    let label_format = TextFormat::simple(FontId::monospace(12.0), visuals.strong_text_color());
    let help_format = TextFormat::simple(FontId::proportional(11.5), visuals.weak_text_color());
    let mut text = LayoutJob::default();
    text.append(&template.label, 0.0, label_format);
    text.append(&format!("\n{}", template.help), 0.0, help_format);
    text
}
