//! The probe's lines on what covers a block: the climate that chose its biome, and the surface rule that placed it.

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{Label, RichText, Sense, Ui};

use crate::app::external_editor::OpenExternally;
use crate::inspect::Probe;
use crate::recipe::Definition;

const TEXT_SIZE: f32 = 11.5;

/// Two lines of three values. It shows nothing in a world without the game's biomes.
pub fn climate(ui: &mut Ui, probe: &Probe) {
    for line in probe.climate.chunks(3) {
        ui.columns(line.len(), |columns| {
            for (ui, (name, value)) in columns.iter_mut().zip(line) {
                ui.add(Label::new(RichText::new(format!("{name} {value:.3}")).size(TEXT_SIZE)).truncate())
                    .on_hover_text(format!("The climate that chose the biome: {name} is {value}"));
            }
        });
    }
}

/// Always one line, so that what is beneath it holds still. `definition` is where the probe's rule is written.
pub fn rule(ui: &mut Ui, probe: &Probe, definition: Option<&Definition>, files: &mut MessageWriter<OpenExternally>) {
    let text = match (&probe.rule, definition) {
        (None, _) => "No surface rule placed it".into(),
        (Some(_), None) => "Placed by Farlands' own cover".into(),
        // The end of the path says the most, and the line may be cut short.
        (Some(_), Some(Definition::Pack(source))) => {
            let file = source.file.origin.rsplit(['/', '\\']).next().unwrap_or_default();
            format!("Placed by the rule at {file}:{} of {}", source.line, source.home.name)
        }
        (Some(rule), Some(definition)) => format!("Placed by {rule} in {definition}"),
    };
    let text = RichText::new(text).size(TEXT_SIZE);
    match definition.filter(|definition| !matches!(definition, Definition::Recipe { saved: None, .. })) {
        Some(definition) => {
            let label = Label::new(text.color(ui.visuals().hyperlink_color)).truncate().show_tooltip_when_elided(false);
            let link = ui.add(label.sense(Sense::CLICK)).on_hover_cursor(bevy_egui::egui::CursorIcon::PointingHand);
            if link.on_hover_text(format!("Open {definition} in your text editor")).clicked() {
                files.write(OpenExternally(definition.clone()));
            }
        }
        None => {
            ui.add(Label::new(text.weak()).truncate());
        }
    }
}
