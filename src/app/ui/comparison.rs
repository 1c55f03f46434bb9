//! Live A/B: how the two worlds share the window, and the settings in which they differ.

use std::cell::LazyCell;
use std::sync::Arc;

use anyhow::Context;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Sense, Ui};

use super::background::Same;
use super::difference;
use super::widgets::{section, tail};
use crate::app::session::{Checked, Session, Split};
use crate::compare::{Difference, differences};
use crate::edit::SymbolTable;
use crate::recipe::{Document, short_key};

/// The most of a setting's name that a row has room for.
const NAME_BYTES: usize = 34;

#[derive(Default)]
pub struct Comparison(Option<(Source, Vec<Row>)>);

/// What the rows are made from: world A and B's last good one, and B's document.
type Source = ([Same<Checked>; 2], Document);

struct Row {
    difference: Difference,
    /// The same, but with a pack's function spelled out on the side that leaves it as the pack has it.
    shown: Difference,
}

impl Comparison {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(a) = session.pinned.clone() else { return self.0 = None };
        section(ui, "A against B", true, |ui| {
            let (good, document) = (session.workbench.good(), session.workbench.document());
            let source = ([&a, good].map(|world| Same(Arc::clone(world))), document.clone());
            self.0.take_if(|(known, _)| *known != source);
            let (_, found) = self.0.get_or_insert_with(|| (source, rows(&a, good, document)));
            contents(ui, session, &a, found);
        });
    }
}

fn rows(a: &Checked, good: &Checked, document: &Document) -> Vec<Row> {
    let outlines = [(&a.document, a), (document, good)]
        .map(|(document, world)| LazyCell::new(move || SymbolTable::new(document, &world.recipe)));
    let row = |difference: Difference| {
        let mut shown = difference.clone();
        let open_settings = good.recipe.source.as_ref().and_then(|source| source.settings.as_deref());
        if let Some(name) = short_key(&difference.key.join("."), open_settings).strip_prefix("functions.") {
            for (value, outline) in shown.values.iter_mut().zip(&outlines).filter(|(value, _)| value.is_none()) {
                *value = outline.function(name).map(|function| function.text().into());
            }
        }
        Row { difference, shown }
    };
    differences(&a.document, document).into_iter().map(row).collect()
}

fn contents(ui: &mut Ui, session: &mut Session, a: &Checked, found: &[Row]) {
    ui.horizontal(|ui| {
        for (split, name, help) in [
            (Split::Wipe, "Wipe", "One view, with a divider that you can drag"),
            (Split::Side, "Side", "The whole view twice"),
            (Split::OnlyA, "A", "Only the pinned world. F flips between the two"),
            (Split::OnlyB, "B", "Only the world being tuned. F flips between the two"),
        ] {
            ui.selectable_value(&mut session.split, split, name).on_hover_text(help);
        }
        if ui.button("Take all").on_hover_text("Give B every one of A's settings").clicked() {
            take(session, found);
        }
        if ui.button("Unpin").on_hover_text("Stop comparing").clicked() {
            session.pinned = None;
        }
    });
    // Of a fixed height, or the sliders beneath would move while one of them is dragged.
    egui::ScrollArea::vertical().max_height(88.0).auto_shrink(false).show(ui, |ui| {
        if found.is_empty() {
            let is_same = a.portable.text() == session.workbench.good().portable.text() || a.recipe.source.is_none();
            ui.weak(if is_same {
                "Nothing differs yet. Move a slider."
            } else {
                "No setting differs, but a pack's files may."
            });
        }
        found.iter().for_each(|row| show_row(ui, session, row));
    });
}

/// On one line if it fits. If not, the values get a line each.
fn show_row(ui: &mut Ui, session: &mut Session, row: &Row) {
    let whole_name = row.shown.name();
    let name = tail(&whole_name.trim_start_matches("functions.").replace("minecraft:", ""), NAME_BYTES);
    let line = format!("{name}:  A {},  B {}", row.shown.shown(0), row.shown.shown(1));
    let fits = ui.horizontal(|ui| {
        if ui.small_button("Take A").on_hover_text("Give B the value that A has").clicked() {
            take(session, std::slice::from_ref(row));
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

/// Gives B these values of A, unless that would break it, as removing a parameter that is in use does.
fn take(session: &mut Session, taken: &[Row]) {
    let mut document = session.workbench.document().clone();
    let outcome = taken.iter().try_for_each(|row| row.difference.take_a(&mut document)).and_then(|()| document.check());
    if session.report(outcome.context("this cannot be taken without the settings that depend on it")).is_some() {
        session.workbench.replace(&document);
    }
}

/// The divider, and the letters that say which world is where.
pub fn overlay(ui: &mut Ui, session: &mut Session) {
    if session.pinned.is_none() {
        return;
    }
    let window = ui.max_rect();
    let mut x = window.center().x;
    if session.split == Split::Wipe {
        x = window.width() * session.wipe;
        let grip =
            ui.interact(Rect::from_x_y_ranges(x - 12.0..=x + 12.0, window.y_range()), "wipe".into(), Sense::DRAG);
        if let Some(pointer) = grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            session.wipe = (pointer.x / window.width()).clamp(0.0, 1.0);
            x = window.width() * session.wipe;
        }
        ui.painter().circle(
            egui::pos2(x, window.center().y),
            9.0,
            Color32::WHITE,
            (1.0, Color32::from_black_alpha(90)),
        );
    }
    let letters: &[_] = match session.split {
        Split::OnlyA => &[("A", 0.0)],
        Split::OnlyB => &[("B", 0.0)],
        Split::Wipe | Split::Side => {
            ui.painter().vline(x, window.y_range(), (2.0, Color32::WHITE));
            &[("A", -24.0), ("B", 24.0)]
        }
    };
    for &(letter, offset) in letters {
        let centre = egui::pos2(x + offset, 28.0);
        ui.painter().circle_filled(centre, 14.0, Color32::from_black_alpha(200));
        ui.painter().text(centre, Align2::CENTER_CENTER, letter, FontId::proportional(16.0), Color32::WHITE);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;

    use crate::app::ui::tests::{click, session, start};
    use crate::edit::SymbolTable;

    #[test]
    fn long_formulas_are_shown_where_they_differ() {
        let folder = tempfile::tempdir().unwrap();
        let explorer = &mut start(&folder);
        let formula = |top| format!("interpolated(min(64 + 20 * shape(x, y, z) - y, {top} - y) + shape(x, z) / 1000)");
        session(explorer).workbench.set(&["functions", "density"], formula(90));
        session(explorer).workbench.take_regeneration();
        click(explorer, "Pin as A");
        session(explorer).workbench.set(&["functions", "density"], formula(75));
        explorer.run_steps(3);
        for line in ["A  … y, z) - y, 90 - y) + shape(…", "B  … y, z) - y, 75 - y) + shape(…"] {
            assert!(explorer.get_by_label(line).rect().right() < 314.0, "{line} leaves the panel");
        }
    }

    #[test]
    fn an_edit_to_a_packs_function_is_shown_against_the_packs_own() {
        let folder = tempfile::tempdir().unwrap();
        let explorer = &mut start(&folder);
        session(explorer).open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires").as_ref());
        session(explorer).workbench.take_regeneration();
        click(explorer, "Pin as A");
        let workbench = &mut session(explorer).workbench;
        let outline = SymbolTable::new(workbench.document(), workbench.recipe());
        let text = format!("{} + 7", outline.function("spires:caves").unwrap().text());
        workbench.change(|document| outline.write(document, "spires:caves", &text));
        explorer.run_steps(3);
        let [a, b] = ["A  …", "B  …"].map(|side| explorer.get_by_label_contains(side).value().unwrap());
        assert_eq!(b, a.replacen('A', "B", 1) + " + 7");
        click(explorer, "Take A");
        assert!(!session(explorer).workbench.document().text().contains("spires:caves"));
    }
}
