//! Each biome's share of the land round the camera, how it differs from that in world A, and the way to one.

use std::sync::Arc;

use bevy::prelude::DetectChangesMut;
use bevy_egui::egui::{self, Align, Color32, Label, Rect, RichText, Ui};

use super::probe::Landscape;
use super::table::{cell, table};
use crate::address::ByAddress;
use crate::app::background::JobFinished;
use crate::app::document::CheckedWorld;
use crate::app::ui::common::background::LatestResult;
use crate::app::ui::common::biome_shares::BiomeShares;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::biome_height;
use crate::app::view::ViewSettings;
use crate::datapack::without_namespace;
use crate::inspect::{BiomeShare, ShareChange};
use crate::lod::nearest_biome_view;
use crate::picture::View;
use crate::recipe::AbsentBiome;
use crate::terrain::World;

/// The sides of the areas on offer, in blocks.
const SIDES: [u32; 4] = [2048, BiomeShare::USUAL_SIDE, 32_768, 131_072];
const SHARE_WIDTH: f32 = 52.0;
const BUTTON_WIDTH: f32 = 46.0;
const GAIN: Color32 = Color32::from_rgb(140, 210, 140);

pub struct BiomesTab {
    side: u32,
    /// `None` for the surface.
    y: Option<i32>,
    shares: BiomeShares,
    absent: LatestResult<ByAddress<World>, Vec<AbsentBiome>>,
}

/// A biome's line of the table.
struct Row<'a> {
    name: &'a str,
    /// `None` for one that no biome source lists.
    change: Option<&'a ShareChange>,
    /// Why it can never occur in B, if it cannot.
    absence: Option<&'static str>,
}

impl Default for BiomesTab {
    fn default() -> Self {
        Self { side: BiomeShare::USUAL_SIDE, y: None, shares: BiomeShares::default(), absent: LatestResult::default() }
    }
}

impl BiomesTab {
    pub fn cancel(&mut self) {
        self.shares.cancel();
        self.absent.cancel();
    }

    /// `world` is made from `source`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        source: &Arc<CheckedWorld>,
        world: ByAddress<World>,
        landscape: &mut Landscape,
    ) {
        if let Err(cause) = world.recipe().required_biomes() {
            ui.label(format!("Nothing to show: {cause}"));
            return;
        }
        let pose = landscape.pose.0;
        let place = [pose.at[0], pose.at[2]];
        ui.horizontal_wrapped(|ui| {
            let name = |side| format!("{side} blocks across");
            let sides = egui::ComboBox::from_id_salt("side").selected_text(name(self.side));
            let sides = sides.show_ui(ui, |ui| SIDES.map(|side| ui.selectable_value(&mut self.side, side, name(side))));
            sides.response.on_hover_text("The square round the camera that the shares are of");
            biome_height(ui, &mut self.y, world.recipe());
            let mut biomes = landscape.view.shows_biomes();
            ui.checkbox(&mut biomes, "Overlay").on_hover_text("Draws land and water in the colours of their biomes");
            let view = View { biomes, ..landscape.view.with_pose(pose) };
            landscape.view.set_if_neq(ViewSettings::of(&view));
        });

        let a = landscape.comparison.pinned.as_ref();
        let area = BiomeShare::area_around(place, self.side);
        let is_current = self.shares.request(ui.ctx(), a, source, area, self.y);
        self.absent.request(ui.ctx(), world.clone(), |world, _| Some(world.recipe().absent_biomes()));
        let Some((changes, absent)) = self.shares.changes.as_ref().zip(self.absent.output()) else {
            ui.weak("Measuring…");
            return;
        };
        ui.multiply_opacity(if is_current { 1.0 } else { 0.6 });
        if let Some(name) = share_table(ui, &rows(changes, absent), a.is_some()) {
            landscape.jobs.start("Searching", move |_| {
                nearest_biome_view(&world, &name, place).map(JobFinished::Place).map_err(anyhow::Error::msg)
            });
        }
    }
}

/// In the order of `changes`, but with the biomes that are nowhere last.
fn rows<'a>(changes: &'a [ShareChange], absent: &'a [AbsentBiome]) -> Vec<Row<'a>> {
    let absence = |name: &str| Some(absent.iter().find(|absent| absent.name == name)?.cause);
    let row = |change: &'a ShareChange| Row {
        name: &change.biome.name,
        change: Some(change),
        absence: absence(&change.biome.name),
    };
    let mut rows: Vec<_> = changes.iter().map(row).collect();
    let unlisted = absent.iter().filter(|absent| changes.iter().all(|change| change.biome.name != absent.name));
    rows.extend(unlisted.map(|absent| Row { name: &absent.name, change: None, absence: Some(absent.cause) }));
    rows.sort_by_key(|row| row.absence.is_some() && row.change.is_none_or(|change| change.share_in_a == 0.0));
    rows
}

/// Returns the biome whose button was clicked.
fn share_table(ui: &mut Ui, rows: &[Row], has_a: bool) -> Option<String> {
    let headings = if has_a { &["A", "B", "Change"][..] } else { &["Share"] };
    let gap = ui.spacing().item_spacing.x;
    let name_width = ui.available_width() - headings.len() as f32 * (SHARE_WIDTH + gap) - BUTTON_WIDTH - 3.0 * gap;
    let shares = || rows.iter().filter_map(|row| Some(row.change?.biome.share));
    let seen = shares().filter(|&share| share > 0.0).count();
    let never = rows.iter().filter(|row| row.absence.is_some()).count();
    ui.horizontal(|ui| {
        let count = RichText::new(format!("{seen} here, {never} never")).weak();
        cell(ui, name_width, Align::Min, Label::new(count).truncate())
            .on_hover_text("How many biomes are in this area, and how many can never occur");
        for &heading in headings {
            cell(ui, SHARE_WIDTH, Align::Max, Label::new(RichText::new(heading).weak()));
        }
    });
    let greatest = shares().fold(f64::MIN_POSITIVE, f64::max);
    let mut destination = None;
    table(ui, "biomes", rows, |ui, _, row| {
        name_cell(ui, name_width, row, greatest);
        let [a, b] = row.change.map_or([0.0; 2], |change| [change.share_in_a, change.biome.share]);
        if has_a {
            cell(ui, SHARE_WIDTH, Align::Max, Label::new(percent(a)));
        }
        match row.absence {
            Some(cause) => cell(ui, SHARE_WIDTH, Align::Max, Label::new(RichText::new("never").color(theme::ERROR)))
                .on_hover_text(format!("It can never occur: {cause}")),
            None => cell(ui, SHARE_WIDTH, Align::Max, Label::new(percent(b))),
        };
        if has_a {
            let gain = if a == b { String::new() } else { format!("{:+.2}", 100.0 * (b - a)) };
            let colour = if b > a { GAIN } else { theme::ERROR };
            cell(ui, SHARE_WIDTH, Align::Max, Label::new(RichText::new(gain).color(colour)));
        }
        if row.absence.is_none() {
            let button = cell(ui, BUTTON_WIDTH, Align::Max, egui::Button::new("Go to").small());
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Go to {}", row.name))
            });
            if button.on_hover_text("Jump to the nearest one").clicked() {
                destination = Some(row.name.to_owned());
            }
        }
    });
    destination
}

/// A swatch and the name, over a bar that fills the cell if the biome's share is `greatest`.
fn name_cell(ui: &mut Ui, width: f32, row: &Row, greatest: f64) {
    const SWATCH_WIDTH: f32 = 12.0;
    let (swatch, _) = ui.allocate_exact_size(egui::vec2(SWATCH_WIDTH, 15.0), egui::Sense::hover());
    let gap = ui.spacing().item_spacing.x;
    if let Some(BiomeShare { colour: [red, green, blue], share, .. }) = row.change.map(|change| &change.biome) {
        let colour = Color32::from_rgb(*red, *green, *blue);
        let bar = egui::vec2((width - SWATCH_WIDTH) * (share / greatest) as f32, swatch.height());
        ui.painter().rect_filled(Rect::from_min_size(swatch.right_top(), bar), 0, colour.gamma_multiply(0.25));
        ui.painter().rect_filled(swatch, 1, colour);
    }
    cell(ui, width - SWATCH_WIDTH - gap, Align::Min, Label::new(without_namespace(row.name)).truncate());
}

fn percent(share: f64) -> RichText {
    match 100.0 * share {
        0.0 => RichText::new("0%").weak(),
        small @ ..0.095 => RichText::new(format!("{small:.3}%")),
        percent => RichText::new(format!("{percent:.1}%")),
    }
}
