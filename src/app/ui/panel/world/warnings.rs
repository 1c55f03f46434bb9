//! The list of the world's warnings, with a button for each that has a fix. It is at the bottom of its tab, so that
//! no slider moves when it comes or goes.

use std::sync::Arc;

use bevy::prelude::{InMut, Local, MessageWriter};
use bevy_egui::egui::{Frame, Panel, RichText, ScrollArea, Ui};

use crate::address::ByAddress;
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::tracked::Tracked;
use crate::app::ui::common::background::LatestResult;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::section;
use crate::app::ui::editor::{ShowInEditor, last_segment};
use crate::app::ui::panel::MARGIN;
use crate::recipe::{Fault, OldLimit, Warning, WarningKind};

/// A longer list scrolls, so that it leaves room for the sliders.
const MAX_HEIGHT_POINTS: f32 = 160.0;

/// Finding warnings samples the world, so it is done in the background.
type Lints = LatestResult<ByAddress<CheckedWorld>, (Vec<Warning>, Vec<OldLimit>)>;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut workbench: Tracked<Workbench>,
    mut lints: Local<Lints>,
    mut editor: MessageWriter<ShowInEditor>,
) {
    let world = Arc::clone(workbench.good());
    // The list holds still during a drag, so that it never covers the slider that is held.
    if !ui.input(|input| input.pointer.any_down()) {
        lints.request(ui.ctx(), ByAddress(Arc::clone(&world)), |world, _| {
            Some((world.document.warnings(&world.recipe), world.document.old_limits(&world.recipe)))
        });
    }
    let (warnings, limits) = lints.output().map_or((&[][..], &[][..]), |(warnings, limits)| (warnings, limits));
    let notes = world.document.notes();
    let has_warnings = !warnings.is_empty() || !notes.is_empty();
    // A pack that is itself taller than the one beneath it has such limits, but no warnings of them.
    let has_limits = !limits.is_empty() && warnings.iter().all(|warning| warning.kind != WarningKind::OldHeight);
    if !has_warnings && !has_limits {
        // The other controls of the tab keep their ids, with or without a list.
        return ui.skip_ahead_auto_ids(1);
    }
    // A panel offers only the height that it had in the last frame, so a list must ask for its own.
    let height = MAX_HEIGHT_POINTS.min(ui.available_height() / 4.0);
    let list = |name: &str| ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height);
    Panel::bottom("warnings").frame(Frame::new().inner_margin(MARGIN)).show(ui, |ui| {
        if has_limits {
            section(ui, "Limits at the old height", false, |ui| {
                list("limits").show(ui, |ui| {
                    for limit in limits {
                        limit_row(ui, limit, &mut editor);
                    }
                });
            });
        }
        if has_warnings {
            section(ui, "Warnings", true, |ui| {
                list("warnings").show(ui, |ui| {
                    for warning in warnings {
                        match limits.iter().find(|limit| limit.fault == warning.fault) {
                            Some(limit) => limit_row(ui, limit, &mut editor),
                            None => row(ui, &mut workbench, warning),
                        }
                    }
                    for note in notes {
                        ui.weak(note);
                    }
                });
            });
        }
    });
}

fn row(ui: &mut Ui, workbench: &mut Workbench, warning: &Warning) {
    let Fault { key, message, .. } = &warning.fault;
    let text = if key.is_empty() { message.clone() } else { format!("{key}: {message}") };
    ui.label(RichText::new(text).color(theme::ACCENT)).on_hover_text(RichText::new(warning.to_string()).monospace());
    if let Some(fix) = &warning.fix
        && ui.button(format!("Set {} to {}", fix.key, fix.value)).clicked()
    {
        workbench.set(&[fix.key], fix.value.clone());
    }
}

/// A gradient or a limit at the world's old height, with a link to its number.
fn limit_row(ui: &mut Ui, OldLimit { function, path, fault }: &OldLimit, editor: &mut MessageWriter<ShowInEditor>) {
    ui.label(RichText::new(&fault.message).color(theme::ACCENT));
    let file = fault.origin.rsplit(['/', '\\']).next().unwrap_or_default();
    let line = fault.place.as_ref().map_or(1, |place| place.line);
    let link = ui.link(format!("Go to {} ({file}:{line})", last_segment(function)));
    if link.on_hover_text(RichText::new(fault.to_string()).monospace()).clicked() {
        editor.write(ShowInEditor { function: function.clone(), path: Some(path.clone()) });
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, accesskit::Role};
    use egui_kittest::kittest::Queryable;

    use crate::app::testing::Driver;
    use crate::app::ui::testing::{Explorer, click, settle, start, wait_for, wait_until};
    use crate::recipe::Document;

    fn shows(explorer: &Explorer, text: &str) -> bool {
        explorer.query_all_by_label_contains(text).next().is_some()
    }

    #[test]
    fn every_warning_is_listed_and_a_button_fits_the_height() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = start(&folder);
        assert!(!shows(&explorer, "Warnings"));
        let text = "params.seed = 5\nblocks.stnoe = '#102030'\nfunctions.density = '400 - sqrt(x*x + z*z) / 4 - y'";
        explorer.workbench().open(Document::new("cone", text)).unwrap();
        wait_for(&mut explorer, "land is cut off");
        explorer.run_steps(3);
        for part in ["params.seed: ", "did you mean `stone`?", "land is cut off"] {
            assert!(shows(&explorer, part), "{part}");
        }

        click(&mut explorer, "Set height to 400");
        assert_eq!(explorer.workbench().recipe().height, 400);
        wait_until(&mut explorer, "the warning to go", |explorer| !shows(explorer, "land is cut off"));
        assert!(shows(&explorer, "params.seed: "));
    }

    #[test]
    fn the_list_is_in_sight_and_moves_no_slider() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = start(&folder);
        let slider = |explorer: &Explorer| explorer.get_by_role_and_label(Role::Slider, "Relief").rect();
        let before = slider(&explorer);
        explorer.workbench().set(&["params", "ground"], 300);
        wait_for(&mut explorer, "land is cut off");
        settle(&mut explorer);
        assert_eq!(slider(&explorer), before);
        let warning = explorer.get_by_label_contains("land is cut off").rect();
        assert!(warning.top() > before.bottom() && explorer.ctx.viewport_rect().contains_rect(warning), "{warning}");
    }

    #[test]
    fn warnings_wait_for_the_end_of_a_drag() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = start(&folder);
        let place = egui::pos2(900.0, 500.0);
        explorer.drag_at(place);
        explorer.run_steps(2);
        explorer.workbench().set(&["params", "ground"], 300);
        explorer.run_steps(2);
        assert!(!shows(&explorer, "land is cut off"));
        explorer.drop_at(place);
        wait_for(&mut explorer, "land is cut off");
    }
}
