//! Each function's share of generation time, as bars.

use bevy_egui::egui::{self, Align, Color32, Rect, Ui};

use super::table::{Chosen, cell, function_link, table};
use crate::address::ByAddress;
use crate::app::ui::common::background::LatestResult;
use crate::app::ui::common::theme;
use crate::export::Job;
use crate::inspect::{Cost, brief};
use crate::terrain::World;

const BAR_WIDTH: f32 = 84.0;
const SHARE_WIDTH: f32 = 46.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum SortOrder {
    Name,
    #[default]
    Own,
    Total,
}

#[derive(Default)]
pub struct CostTab {
    order: SortOrder,
    /// How often the user has asked for another measurement.
    repeats: u32,
    cost: LatestResult<(ByAddress<World>, u32), Cost>,
}

impl CostTab {
    pub fn cancel(&mut self) {
        self.cost.cancel();
    }

    pub fn show(&mut self, ui: &mut Ui, world: ByAddress<World>, chosen: &mut Option<Chosen>) {
        let is_current = self.cost.request(ui.ctx(), (world, self.repeats), |(world, _), cancel| {
            Cost::measure(world.recipe(), Cost::TILES, Job { cancel, ..Job::new(1) }).ok()
        });
        ui.horizontal(|ui| {
            let again = ui.add_enabled(is_current, egui::Button::new("Measure again"));
            if again.on_hover_text("Times vary a little with what else is running").clicked() {
                self.repeats += 1;
            }
            match self.cost.output().filter(|_| is_current) {
                Some(cost) => ui
                    .label(format!("{} µs a chunk", brief(cost.per_chunk.as_secs_f64() * 1e6, 3)))
                    .on_hover_text("Over scattered tiles at full detail, on one thread, without meshing"),
                None => ui.weak("Measuring…"),
            }
        });
        let Some(cost) = self.cost.output() else { return };
        let formulas = 1.0 - cost.rest;
        ui.label(format!("Formulas take {} of the time, and the rest {}.", percent(formulas), percent(cost.rest)))
            .on_hover_text(format!(
                "The rest is bounds, blending, fluids, soil and features. Formulas with no name, such as those of \
                surface rules, take {}",
                percent(cost.unnamed)
            ));
        cost_table(ui, cost, &mut self.order, is_current, chosen);
    }
}

/// A measurement that is not current is dimmed.
fn cost_table(ui: &mut Ui, cost: &Cost, sort_order: &mut SortOrder, is_current: bool, chosen: &mut Option<Chosen>) {
    let name_width = |width: f32| width - BAR_WIDTH - 2.0 * SHARE_WIDTH - 30.0;
    let first_width = name_width(ui.available_width()) + BAR_WIDTH + ui.spacing().item_spacing.x;
    ui.horizontal(|ui| {
        for (order, name, width, align, help) in [
            (SortOrder::Name, "Name", first_width, Align::Min, "Sort by name"),
            (SortOrder::Own, "Own", SHARE_WIDTH, Align::Max, "Sort by its own arithmetic and noises: the bright bar"),
            (SortOrder::Total, "Total", SHARE_WIDTH, Align::Max, "Sort by that and all that it uses: the whole bar"),
        ] {
            if cell(ui, width, align, egui::Button::selectable(*sort_order == order, name))
                .on_hover_text(help)
                .clicked()
            {
                *sort_order = order;
            }
        }
    });
    let mut rows: Vec<_> = cost.functions.iter().collect();
    rows.sort_by(|a, b| match sort_order {
        SortOrder::Name => a.names.cmp(&b.names),
        SortOrder::Own => b.own.total_cmp(&a.own),
        SortOrder::Total => b.total.total_cmp(&a.total),
    });
    let longest = rows.iter().map(|function| function.total).fold(f64::MIN_POSITIVE, f64::max);
    ui.multiply_opacity(if is_current { 1.0 } else { 0.5 });
    table(ui, "cost", &rows, |ui, width, function| {
        function_link(ui, name_width(width), &function.names[0], &function.names.join("\n"), chosen);
        let (track, _) = ui.allocate_exact_size(egui::vec2(BAR_WIDTH, 11.0), egui::Sense::hover());
        for (share, colour) in [(function.total, Color32::from_rgb(84, 74, 60)), (function.own, theme::ACCENT)] {
            let size = egui::vec2(BAR_WIDTH * (share / longest) as f32, track.height());
            ui.painter().rect_filled(Rect::from_min_size(track.min, size), 1, colour);
        }
        for share in [function.own, function.total] {
            cell(ui, SHARE_WIDTH, Align::Max, egui::Label::new(percent(share)));
        }
    });
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
