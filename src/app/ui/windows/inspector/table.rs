//! The tables of functions in the inspector's tabs.

use bevy_egui::egui::{self, Ui};

use crate::datapack::without_namespace;

/// What the user wants to see of a function in a table.
pub enum Chosen {
    HeatMap(String),
    /// With the path in its formula of an expression to select.
    Source(String, Option<Vec<usize>>),
}

/// A function's name, `width` points wide. A click with either button puts it in `chosen`.
pub fn function_link(ui: &mut Ui, width: f32, name: &str, help: &str, chosen: &mut Option<Chosen>) {
    let label = egui::Label::new(without_namespace(name)).truncate().show_tooltip_when_elided(false);
    let link = cell(ui, width, egui::Align::Min, label.sense(egui::Sense::CLICK))
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(format!("{help}\nClick for its heat map, or right-click for its formula and its file"));
    if link.clicked() {
        *chosen = Some(Chosen::HeatMap(name.into()));
    } else if link.secondary_clicked() {
        *chosen = Some(Chosen::Source(name.into(), None));
    }
}

/// One cell of a table's row.
pub fn cell(ui: &mut Ui, width: f32, align: egui::Align, widget: impl egui::Widget) -> egui::Response {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let layout = match align {
        egui::Align::Max => egui::Layout::right_to_left(egui::Align::Center),
        _ => egui::Layout::left_to_right(egui::Align::Center),
    };
    let cell = ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        ui.add(widget)
    });
    cell.inner
}

/// The rows of a table, of which only those in sight are laid out. `row` is given the width that it has.
/// Each `name` has its own scrolling.
pub fn table<T>(ui: &mut Ui, name: &str, rows: &[T], mut row: impl FnMut(&mut Ui, f32, &T)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let width = ui.available_width();
    let height = ui.spacing().interact_size.y;
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(ui, height, rows.len(), |ui, range| {
        for item in &rows[range] {
            ui.horizontal(|ui| row(ui, width, item));
        }
    });
}
