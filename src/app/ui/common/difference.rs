//! Two versions of a setting, one above the other.

use bevy_egui::egui::{self, RichText, Ui};

use crate::compare::Difference;

/// Hovering over a long value shows up to `MAX_LINES`, starting this many lines before the first that differs.
const LINES_BEFORE: usize = 3;
const MAX_LINES: usize = 12;

/// Shows a line for each side, from just before the first place where they differ. Hovering shows more.
pub fn sides(ui: &mut Ui, difference: &Difference, owners: [&str; 2]) {
    let width = owners[0].len().max(owners[1].len());
    for (side, owner) in owners.into_iter().enumerate() {
        let line = RichText::new(format!("{owner:width$}  {}", difference.excerpt(side))).monospace().size(11.5);
        ui.add(egui::Label::new(line).truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| {
            ui.set_max_width(640.0);
            ui.monospace(passage(difference, side));
        });
    }
}

fn passage(difference: &Difference, side: usize) -> String {
    let texts = [0, 1].map(|side| difference.in_full(side));
    let shared = texts[0].lines().zip(texts[1].lines()).take_while(|(a, b)| a == b).count();
    let first = shared.saturating_sub(LINES_BEFORE);
    let mut lines = texts[side].lines().skip(first);
    let mut shown = Vec::new();
    if first > 0 {
        shown.push("…");
    }
    shown.extend(lines.by_ref().take(MAX_LINES));
    if lines.next().is_some() {
        shown.push("…");
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hover_shows_the_lines_around_the_first_change() {
        let text: String = (1..=99).map(|line| format!("{line}\n")).collect();
        let values = [text.clone(), text.replace("50", "fifty")].map(|text| Some(text.into()));
        let shown = passage(&Difference { key: Vec::new(), values }, 1);
        assert_eq!(shown.replace('\n', " "), "… 47 48 49 fifty 51 52 53 54 55 56 57 58 …");
    }
}
