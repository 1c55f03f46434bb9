//! The panel's list of the world's warnings, with a button for each that has a fix.

use std::sync::{Arc, Weak};

use bevy_egui::egui::{Id, RichText, Ui};

use crate::app::session::{Checked, Session};
use crate::app::ui::theme;
use crate::app::ui::widgets::section;
use crate::recipe::{Fault, Warning};

/// The warnings of the last world that was at rest.
#[derive(Clone, Default)]
struct Cache {
    world: Weak<Checked>,
    warnings: Arc<Vec<Warning>>,
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let id = Id::new("warnings");
    let world = Arc::clone(session.workbench.good());
    let mut cache: Cache = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    // Finding them samples the world, and a row that came or went would move the slider that is being dragged.
    if !ui.input(|input| input.pointer.any_down()) && cache.world.as_ptr() != Arc::as_ptr(&world) {
        cache = Cache { world: Arc::downgrade(&world), warnings: Arc::new(world.document.warnings(&world.recipe)) };
        ui.data_mut(|data| data.insert_temp(id, cache.clone()));
    }
    // A scope of its own keeps the ids of the controls below as they are, with or without a list.
    ui.push_id(id, |ui| {
        let notes = world.document.notes();
        if cache.warnings.is_empty() && notes.is_empty() {
            return;
        }
        section(ui, "Warnings", true, |ui| {
            for warning in cache.warnings.iter() {
                row(ui, session, warning);
            }
            for note in notes {
                ui.weak(note);
            }
        });
    });
}

fn row(ui: &mut Ui, session: &mut Session, warning: &Warning) {
    let Fault { key, message, .. } = &warning.fault;
    let text = if key.is_empty() { message.clone() } else { format!("{key}: {message}") };
    ui.label(RichText::new(text).color(theme::ACCENT)).on_hover_text(RichText::new(warning.to_string()).monospace());
    if let Some(fix) = &warning.fix
        && ui.button(format!("Set {} to {}", fix.key, fix.value)).clicked()
    {
        session.workbench.set(&[fix.key], fix.value.clone());
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui;
    use egui_kittest::kittest::Queryable;

    use crate::app::ui::tests::{Explorer, click, session, start};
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
        assert!(session(&mut explorer).adopt(Document::new("cone", text)));
        explorer.run_steps(3);
        for part in ["params.seed: ", "did you mean `stone`?", "land is cut off"] {
            assert!(shows(&explorer, part), "{part}");
        }

        click(&mut explorer, "Set height to 400");
        assert_eq!(session(&mut explorer).workbench.recipe().height, 400);
        assert!(!shows(&explorer, "land is cut off") && shows(&explorer, "params.seed: "));
    }

    #[test]
    fn warnings_wait_for_the_end_of_a_drag() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = start(&folder);
        let place = egui::pos2(900.0, 500.0);
        explorer.drag_at(place);
        explorer.run_steps(2);
        session(&mut explorer).workbench.set(&["params", "ground"], 300);
        explorer.run_steps(2);
        assert!(!shows(&explorer, "land is cut off"));
        explorer.drop_at(place);
        explorer.run_steps(3);
        assert!(shows(&explorer, "land is cut off"));
    }
}
