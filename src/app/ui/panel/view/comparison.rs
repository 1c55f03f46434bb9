//! Live A/B: how the two worlds share the window, and the settings in which they differ.

use std::sync::Arc;

use anyhow::Context;
use bevy::prelude::{DetectChanges, InMut, Local, Res, ResMut};
use bevy_egui::egui::{self, Color32, Ui};

use crate::app::comparison::{Comparison, Split};
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::notices::Notifier;
use crate::app::tracked::Tracked;
use crate::app::ui::common::biome_shares::BiomeShares;
use crate::app::ui::common::difference;
use crate::app::ui::common::widgets::{section, tail};
use crate::app::view::CameraPose;
use crate::compare::{Difference, differences};
use crate::datapack::without_namespace;
use crate::edit::with_pack_functions;
use crate::inspect::{BiomeShare, ShareChange};
use crate::recipe::Document;

/// The most of a setting's name that a row has room for.
const NAME_BYTES: usize = 34;

const MAX_CHANGED_SHARES: usize = 12;

pub struct Row {
    difference: Difference,
    /// The same, but with a pack's function spelled out on the side that leaves it as the pack has it.
    shown: Difference,
}

/// `cached_rows` is `None` while the rows are out of date.
pub fn show(
    InMut(ui): InMut<Ui>,
    mut comparison: Tracked<Comparison>,
    mut workbench: ResMut<Workbench>,
    mut notifier: Notifier,
    mut cached_rows: Local<Option<Vec<Row>>>,
    mut shares: Local<BiomeShares>,
    pose: Res<CameraPose>,
) {
    if comparison.is_changed() || workbench.is_changed() {
        *cached_rows = None;
    }
    let Some(a) = comparison.pinned.clone() else { return };
    let mut taken = Vec::new();
    section(ui, "A against B", true, |ui| {
        let found = cached_rows.get_or_insert_with(|| rows(&a, workbench.good(), workbench.document()));
        contents(ui, &mut comparison, [&a, workbench.good()], found, &mut taken);
        changed_shares(ui, &mut shares, [&a, workbench.good()], pose.at);
    });
    if !taken.is_empty()
        && let Some(document) = notifier.report(with_values_of_a(workbench.document(), &taken))
    {
        workbench.replace(&document);
        *cached_rows = None;
    }
}

fn rows(a: &CheckedWorld, good: &CheckedWorld, document: &Document) -> Vec<Row> {
    let row = |difference| Row { shown: with_pack_functions(&difference, [&a.recipe, &good.recipe]), difference };
    differences(&a.document, document).into_iter().map(row).collect()
}

/// One line on the biomes whose shares of the land round the camera differ the most.
fn changed_shares(ui: &mut Ui, shares: &mut BiomeShares, [a, b]: [&Arc<CheckedWorld>; 2], [x, _, z]: [f64; 3]) {
    if [a, b].iter().any(|world| world.recipe.all_biomes().is_empty()) {
        return;
    }
    // A drag needs all the threads for its landscape.
    let is_current = !ui.input(|input| input.pointer.any_down())
        && shares.request(ui.ctx(), Some(a), b, BiomeShare::area_around([x, z], BiomeShare::USUAL_SIDE), None);
    let changes = shares.changes.iter().flatten().filter(|change| change.gain() != 0.0).take(MAX_CHANGED_SHARES);
    let describe =
        |change: &ShareChange| format!("{} {:+.1}", without_namespace(&change.biome.name), 100.0 * change.gain());
    let changes: Vec<_> = changes.map(describe).collect();
    let summary = match (&shares.changes, changes.is_empty()) {
        (None, _) => "measuring…".into(),
        (_, true) => "no share has changed".into(),
        (_, false) => changes.join(", "),
    };
    let text = egui::RichText::new(format!("Biomes: {summary}"));
    let label =
        egui::Label::new(if is_current { text } else { text.weak() }).truncate().show_tooltip_when_elided(false);
    let help = "B's share of the land round the camera less A's, in percent. The inspector's tab Biomes has them all";
    ui.add(label).on_hover_text(format!("{help}\n{}", changes.join("\n")));
}

/// The differences whose buttons are clicked are added to `taken`.
fn contents(
    ui: &mut Ui,
    comparison: &mut Comparison,
    [a, b]: [&CheckedWorld; 2],
    found: &[Row],
    taken: &mut Vec<Difference>,
) {
    ui.horizontal(|ui| {
        for (split, name, help) in [
            (Split::Wipe, "Wipe", "One view, with a divider that you can drag"),
            (Split::Side, "Side", "The whole view twice"),
            (Split::OnlyA, "A", "Only the pinned world. F flips between the two"),
            (Split::OnlyB, "B", "Only the world being tuned. F flips between the two"),
        ] {
            ui.selectable_value(&mut comparison.split, split, name).on_hover_text(help);
        }
        if ui.button("Take all").on_hover_text("Give B every one of A's settings").clicked() {
            taken.extend(found.iter().map(|row| row.difference.clone()));
        }
        if ui.button("Unpin").on_hover_text("Stop comparing").clicked() {
            comparison.pinned = None;
        }
    });
    // Of a fixed height, or the sliders beneath would move while one of them is dragged.
    egui::ScrollArea::vertical().max_height(88.0).auto_shrink(false).show(ui, |ui| {
        if found.is_empty() {
            let is_same = a.portable.text() == b.portable.text() || a.recipe.source.is_none();
            ui.weak(if is_same {
                "Nothing differs yet. Move a slider."
            } else {
                "No setting differs, but a pack's files may."
            });
        }
        for row in found {
            show_row(ui, row, taken);
        }
    });
}

/// On one line if it fits. If not, the values get a line each.
fn show_row(ui: &mut Ui, row: &Row, taken: &mut Vec<Difference>) {
    let whole_name = row.shown.name();
    let name = tail(&whole_name.trim_start_matches("functions.").replace("minecraft:", ""), NAME_BYTES);
    let line = format!("{name}:  A {},  B {}", row.shown.shown(0), row.shown.shown(1));
    let fits = ui.horizontal(|ui| {
        if ui.small_button("Take A").on_hover_text("Give B the value that A has").clicked() {
            taken.push(row.difference.clone());
        }
        let font = egui::TextStyle::Body.resolve(ui.style());
        let fits = ui.painter().layout_no_wrap(line.clone(), font, Color32::WHITE).size().x <= ui.available_width();
        let label = egui::Label::new(if fits { line } else { name }).truncate().show_tooltip_when_elided(false);
        ui.add(label).on_hover_text(whole_name);
        fits
    });
    if !fits.inner {
        difference::sides(ui, &row.shown, ["A", "B"]);
    }
}

/// Fails if the result would be invalid, as it is without a parameter that a formula uses.
fn with_values_of_a(b: &Document, differences: &[Difference]) -> anyhow::Result<Document> {
    const REFUSAL: &str = "this cannot be taken without the settings that depend on it";
    let mut document = b.clone();
    for difference in differences {
        difference.take_a(&mut document).context(REFUSAL)?;
    }
    document.check().context(REFUSAL)?;
    Ok(document)
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;

    use crate::app::testing::Driver;
    use crate::app::ui::testing::{click, start};
    use crate::edit::SymbolTable;

    #[test]
    fn long_formulas_are_shown_where_they_differ() {
        let folder = tempfile::tempdir().unwrap();
        let explorer = &mut start(&folder);
        let formula = |top| format!("interpolated(min(64 + 20 * shape(x, y, z) - y, {top} - y) + shape(x, z) / 1000)");
        explorer.workbench().set(&["functions", "density"], formula(90));
        explorer.run_frame();
        click(explorer, "Pin as A");
        explorer.workbench().set(&["functions", "density"], formula(75));
        explorer.run_steps(3);
        for line in ["A  … y, z) - y, 90 - y) + shape(…", "B  … y, z) - y, 75 - y) + shape(…"] {
            assert!(explorer.get_by_label(line).rect().right() < 314.0, "{line} leaves the panel");
        }
    }

    #[test]
    fn an_edit_to_a_packs_function_is_shown_against_the_packs_own() {
        let folder = tempfile::tempdir().unwrap();
        let explorer = &mut start(&folder);
        explorer.open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires").as_ref());
        explorer.run_frame();
        click(explorer, "Pin as A");
        let workbench = explorer.workbench();
        let symbol_table = SymbolTable::new(workbench.document(), workbench.recipe());
        let text = format!("{} + 7", symbol_table.function("spires:caves").unwrap().text());
        workbench.change(|document| symbol_table.write(document, "spires:caves", &text));
        explorer.run_steps(3);
        let [a, b] = ["A  …", "B  …"].map(|side| explorer.get_by_label_contains(side).value().unwrap());
        assert_eq!(b, a.replacen('A', "B", 1) + " + 7");
        click(explorer, "Take A");
        assert!(!explorer.workbench().document().text().contains("spires:caves"));
    }
}
