//! The probe's tree: the density from the top down, with each value and the branch that won each choice.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Align, Color32, Label, Rect, RichText, Sense, Ui};

use super::table::{Chosen, cell, table};
use crate::address::ByAddress;
use crate::app::ui::common::background::LatestResult;
use crate::app::ui::common::theme;
use crate::inspect::{Explanation, Outcome, Term, brief};
use crate::terrain::{BlockPos, World};

const VALUE_WIDTH: f32 = 66.0;
const ARROW_WIDTH: f32 = 12.0;
const MAX_INDENT: f32 = 11.0;
/// The deepest term is indented by at most this share of the width.
const MAX_INDENTED_SHARE: f32 = 0.38;
const FUNCTION: Color32 = Color32::from_rgb(125, 195, 255);

/// The routes of the terms that the user has opened or closed.
type Toggled = BTreeSet<Vec<usize>>;

#[derive(Default)]
pub struct ExplanationTree {
    toggled: Toggled,
    found: LatestResult<(ByAddress<World>, BlockPos, Toggled), Explanation>,
}

impl ExplanationTree {
    pub fn cancel(&mut self) {
        self.found.cancel();
    }

    pub fn show(&mut self, ui: &mut Ui, world: &ByAddress<World>, block: BlockPos, chosen: &mut Option<Chosen>) {
        self.found.request(ui.ctx(), (world.clone(), block, self.toggled.clone()), |(world, block, toggled), _| {
            Some(Explanation::new(world.recipe(), block, &toggled))
        });
        let Some(Explanation { terms }) = self.found.output() else { return };
        let deepest = terms.iter().fold(1, |deepest, term| term.depth.max(deepest));
        let indent = MAX_INDENT.min(MAX_INDENTED_SHARE * ui.available_width() / deepest as f32);
        table(ui, "explanation", terms, |ui, width, term| {
            ui.spacing_mut().item_spacing.x = 2.0;
            guides(ui, term.depth, indent);
            if arrow(ui, term) && !self.toggled.remove(&term.route) {
                self.toggled.insert(term.route.clone());
            }
            name_and_value(ui, width - term.depth as f32 * indent - ARROW_WIDTH - 22.0, term, chosen);
        });
    }
}

/// Indents a row, with a faint line for each term above it.
fn guides(ui: &mut Ui, depth: usize, indent: f32) {
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(depth as f32 * indent, ui.spacing().interact_size.y), Sense::hover());
    for level in 0..depth {
        let x = rect.left() + level as f32 * indent + 2.0 + ARROW_WIDTH / 2.0;
        let is_clear_of_arrow = x < rect.right() + 2.0;
        if is_clear_of_arrow {
            ui.painter().vline(x, rect.y_range().expand(0.5), (1.0, Color32::from_white_alpha(12)));
        }
    }
}

/// Says whether it was clicked.
fn arrow(ui: &mut Ui, term: &Term) -> bool {
    let sense = if term.is_open.is_some() { Sense::CLICK } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(egui::vec2(ARROW_WIDTH, ui.spacing().interact_size.y), sense);
    let Some(is_open) = term.is_open else { return false };
    let verb = if is_open { "Fold" } else { "Open" };
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{verb} {}", term.label())));
    let icon = response.clone().with_new_rect(Rect::from_center_size(rect.center(), egui::Vec2::splat(9.0)));
    egui::collapsing_header::paint_default_icon(ui, if is_open { 1.0 } else { 0.0 }, &icon);
    response.clicked()
}

fn name_and_value(ui: &mut Ui, width: f32, term: &Term, chosen: &mut Option<Chosen>) {
    let plain = if term.name.is_some() { FUNCTION } else { ui.visuals().text_color() };
    let (colour, mark, meaning) = match term.outcome {
        Outcome::Counts => (plain, "", ""),
        Outcome::Won => (theme::ACCENT, "✔ ", "This branch decides the result above it\n"),
        Outcome::Lost => (plain.gamma_multiply(0.5), "", "This branch has no part in the result here\n"),
    };
    let text = RichText::new(format!("{mark}{}", term.label())).color(colour);
    let label = Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK);
    let link = cell(ui, width - VALUE_WIDTH, Align::Min, label)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(format!("{}\n{meaning}Click to see it in {}", term.label(), term.function));
    if link.clicked() {
        let path = term.name.is_none().then(|| term.path.clone());
        *chosen = Some(Chosen::Source(term.function.clone(), path));
    }
    let value = RichText::new(brief(term.value, 4)).color(colour);
    cell(ui, VALUE_WIDTH, Align::Max, Label::new(value)).on_hover_text(term.value.to_string());
}
