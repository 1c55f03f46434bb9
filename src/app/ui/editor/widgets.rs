//! Small widgets, colours and name formats that the editor's panes share.

use bevy_egui::egui::{self, Color32, Ui};

use crate::app::ui::common::theme;
pub use crate::app::ui::common::widgets::icon_button;
use crate::datapack::without_namespace;
use crate::edit::drag_step;
use crate::formula::{self, FormulaError};

// Formulas and nodes use the same colour for the same thing.
pub const FUNCTION: Color32 = Color32::from_rgb(125, 195, 255);
pub const NOISE: Color32 = Color32::from_rgb(150, 215, 140);
pub const BUILTIN: Color32 = Color32::from_rgb(205, 165, 245);

/// The footer of a tab: whatever `add` puts there, and then what is wrong or else a hint.
pub fn footer(ui: &mut Ui, faults: &[FormulaError], hint: &str, add: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 5, ..Default::default() });
    let panel = egui::Panel::bottom(ui.id().with(hint)).frame(frame).resizable(false).show_separator_line(false);
    panel.show(ui, |ui| {
        add(ui);
        match faults.first() {
            Some(fault) => {
                ui.colored_label(theme::ERROR, &fault.message).on_hover_text("The last good world is on screen")
            }
            None => ui.add(egui::Label::new(egui::RichText::new(hint).weak().size(11.5)).truncate()),
        };
    });
}

/// Fills a tab whose formula does not parse.
pub fn show_syntax_error(ui: &mut Ui, fault: &FormulaError) {
    ui.colored_label(theme::ERROR, format!("The formula cannot be read: {fault}."));
    ui.label("Its text is kept. Finish it in the Formula tab, or undo.");
}

/// A box whose number can be dragged or typed. It shows up to nine digits, and takes only finite numbers.
pub fn number_field(ui: &mut Ui, value: &mut f64) -> egui::Response {
    // The step is fixed while a drag lasts, or the drag would stall near zero.
    let id = ui.next_auto_id().with("step");
    let is_idle = !ui.input(|input| input.pointer.any_down());
    let step = ui.data_mut(|data| {
        let step = data.get_temp_mut_or(id, drag_step(*value));
        if is_idle {
            *step = drag_step(*value);
        }
        *step
    });
    let field = egui::DragValue::new(value)
        .speed(step)
        .update_while_editing(false)
        .custom_formatter(|value, _| formula::number((value as f32).to_string().parse().unwrap_or(value)))
        .custom_parser(|text| text.trim().parse().ok().filter(|value: &f64| value.is_finite()));
    ui.add(field)
}

/// A name without its backticks, or the namespace that most have.
pub fn short_name(name: &str) -> &str {
    let name = name.strip_prefix('`').and_then(|name| name.strip_suffix('`')).unwrap_or(name);
    without_namespace(name)
}

/// The last part of an id.
pub fn last_segment(name: &str) -> &str {
    short_name(name).rsplit(['/', ':']).next().unwrap_or(name)
}

pub fn matches_search(text: &str, search: &str) -> bool {
    text.to_lowercase().contains(search.trim().to_lowercase().as_str())
}
