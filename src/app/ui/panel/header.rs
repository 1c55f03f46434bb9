//! The rows at the top of the tab "World", which never scroll out of sight.

use bevy::prelude::{InMut, Local, MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, RichText, Ui};

use crate::app::document::{DocumentRequest, PersistentState, Workbench};
use crate::app::tracked::Tracked;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::text_box;
use crate::app::view::{CurrentView, Hardware};
use crate::noise::Seed;

/// The room for the button beside the seed.
const DICE_WIDTH: f32 = 44.0;

/// Offers the newest draft of an earlier run, until the user answers.
pub fn offer_newest_draft(
    InMut(ui): InMut<Ui>,
    mut state: ResMut<PersistentState>,
    mut requests: MessageWriter<DocumentRequest>,
    mut is_answered: Local<bool>,
) {
    if *is_answered {
        return;
    }
    let Some(draft) = state.recoverable_drafts().first().cloned() else {
        *is_answered = true;
        return;
    };
    ui.colored_label(theme::ACCENT, format!("Unsaved edits to {} were kept.", draft.name));
    ui.horizontal(|ui| {
        let restore = ui.button("Restore").on_hover_text("Go back to that world, with those edits").clicked();
        let later = ui.button("Later").on_hover_text("They stay in the list of worlds").clicked();
        let discard = ui.button("Discard").on_hover_text("Delete them for good").clicked();
        *is_answered = restore || later || discard;
        if restore {
            requests.write(DocumentRequest::RestoreDraft(draft));
        } else if discard {
            state.discard(&draft);
        }
    });
}

/// The box takes the whole row, since a seed may have twenty characters.
pub fn seed(InMut(ui): InMut<Ui>, mut workbench: ResMut<Workbench>) {
    ui.horizontal(|ui| {
        let help = "A number or any text. Each seed gives a different world with the same character";
        let label = ui.label("Seed").on_hover_text(help);
        let typed = text_box(ui, &label, &workbench.recipe().seed.0.to_string(), ui.available_width() - DICE_WIDTH);
        let random_button = ui.button("🎲").on_hover_text("A random seed. ] and [ give the next and the previous one");
        if random_button.clicked() {
            workbench.set(&["seed"], Seed::random().0);
        } else if let Some(text) = typed {
            workbench.set(&["seed"], Seed::from_text(&text).unwrap_or_else(Seed::random).0);
        }
    });
}

pub fn regenerate(InMut(ui): InMut<Ui>, mut workbench: Tracked<Workbench>) {
    ui.horizontal(|ui| {
        let regenerate =
            egui::Button::new(RichText::new("Regenerate").color(egui::Color32::from_gray(20))).fill(theme::ACCENT);
        if ui.add(regenerate).on_hover_text("Make the world again from these settings (R)").clicked() {
            workbench.regenerate();
        }
        ui.checkbox(&mut workbench.is_live, "Live").on_hover_text("Regenerate at every change");
    });
}

pub fn software_hint(InMut(ui): InMut<Ui>, hardware: Res<Hardware>, view: CurrentView) {
    if hardware.is_software {
        let help = "No graphics card was found, so the view starts at low quality and coarser, unless a screenshot \
            brings its own settings. You can change them under View";
        let is_light = view.get().quality == hardware.default_view().quality;
        let state = if is_light { "lighter view settings" } else { "low quality is quicker" };
        ui.weak(format!("Software rendering: {state}")).on_hover_text(help);
    }
}
