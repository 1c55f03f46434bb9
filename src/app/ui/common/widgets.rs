//! Rows of the panel: a name, a control, and a button that resets it.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Response, Ui};

use crate::recipe::Recipe;

const NAME_WIDTH: f32 = 100.0;
const LONGEST_NAME_ON_ONE_LINE: usize = 15;
/// A slider takes the room that its row has, within these limits.
const SLIDER_WIDTHS: egui::Rangef = egui::Rangef { min: 92.0, max: 240.0 };
/// The room for a slider's number and its reset button.
const AFTER_SLIDER: f32 = 86.0;

/// `mountain_height` or `mountainHeight` as "Mountain height".
pub fn title(name: &str) -> String {
    let mut words = String::new();
    let mut previous: Option<char> = None;
    for letter in name.chars() {
        match previous {
            None => words.extend(letter.to_uppercase()),
            Some(previous) if previous.is_lowercase() && letter.is_uppercase() => {
                words.push(' ');
                words.extend(letter.to_lowercase());
            }
            Some(_) => words.push(if letter == '_' { ' ' } else { letter }),
        }
        previous = Some(letter);
    }
    words
}

/// The end of a long id or key, which is the part that says the most.
pub fn tail(name: &str, bytes: usize) -> String {
    if name.len() <= bytes {
        return name.into();
    }
    format!("…{}", &name[name.ceil_char_boundary(name.len() - bytes)..])
}

/// A label that shows `help` on hover, followed by the widgets that `add` puts beside it.
pub fn row<T>(ui: &mut Ui, name: &str, help: &str, add: impl FnOnce(&mut Ui, &Response) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let size = egui::vec2(NAME_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            // A long name gets two small lines, since its end is often what tells it from the next.
            let mut text = egui::text::LayoutJob::default();
            let is_long = name.chars().count() > LONGEST_NAME_ON_ONE_LINE;
            let words = egui::RichText::new(name);
            let words = if is_long { words.size(11.0).line_height(Some(10.5)) } else { words };
            words.append_to(&mut text, ui.style(), egui::FontSelection::Default, egui::Align::Center);
            text.wrap = egui::text::TextWrapping { max_width: NAME_WIDTH, max_rows: 2, ..Default::default() };
            let text = ui.fonts_mut(|fonts| fonts.layout_job(text));
            ui.add(egui::Label::new(text).show_tooltip_when_elided(false).sense(egui::Sense::CLICK))
                .on_hover_text(format!("{name}\n{help}"))
        });
        add(ui, &label.inner)
    });
    row.inner
}

/// A row with a drop-down list, which shows `chosen` and which `entries` fills.
pub fn choice_row(ui: &mut Ui, name: &str, help: &str, chosen: &str, entries: impl FnOnce(&mut Ui)) {
    row(ui, name, help, |ui, label| {
        let list = egui::ComboBox::from_id_salt(name).selected_text(chosen).width(168.0).truncate();
        list.show_ui(ui, entries).response.labelled_by(label.id);
    });
}

/// A button that shows only when there is something to reset. Says whether it was clicked.
pub fn reset_button(ui: &mut Ui, is_changed: bool, name: &str, to: &str) -> bool {
    let button = ui.add_visible(is_changed, egui::Button::new("↺").frame(false));
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_changed, format!("Reset {name}")));
    button.on_hover_text(format!("Reset to {to}")).clicked()
}

/// A small button with a symbol, and a name for hovering and for screen readers.
pub fn icon_button(ui: &mut Ui, symbol: &str, name: &str) -> egui::Response {
    let button = ui.add(egui::Button::new(symbol).small().frame(false));
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), name));
    button.on_hover_text(name)
}

/// Returns the colour that was picked, if one was.
pub fn swatch(ui: &mut Ui, mut colour: [u8; 3]) -> Option<[u8; 3]> {
    // A scope of its own would keep a row of swatches from wrapping.
    let usual_width = ui.spacing().interact_size.x;
    ui.spacing_mut().interact_size.x = 20.0;
    let picker = ui.color_edit_button_srgb(&mut colour).on_hover_text("Changing a colour regenerates nothing");
    ui.spacing_mut().interact_size.x = usual_width;
    picker.changed().then_some(colour)
}

/// A number with a slider. The range limits only the slider: any value can be typed.
pub struct SliderRow<'a> {
    pub name: &'a str,
    pub help: &'a str,
    pub range: RangeInclusive<f64>,
    pub default: f64,
    pub is_whole: bool,
}

impl SliderRow<'_> {
    /// Says whether `value` was changed. `menu` fills the menu of the right mouse button.
    pub fn show(&self, ui: &mut Ui, value: &mut f64, mut menu: Option<&mut dyn FnMut(&mut Ui)>) -> bool {
        let before = *value;
        row(ui, self.name, self.help, |ui, label| {
            ui.spacing_mut().slider_width = SLIDER_WIDTHS.clamp(ui.available_width() - AFTER_SLIDER);
            ui.spacing_mut().interact_size.x = 54.0;
            let low = *self.range.start();
            let high = *self.range.end();
            let slider = egui::Slider::new(value, self.range.clone())
                .clamping(egui::SliderClamping::Never)
                .logarithmic(low > 0.0 && high >= 30.0 * low)
                .update_while_editing(false)
                .custom_formatter(|value, _| format_number(value));
            let slider = if self.is_whole { slider.integer() } else { slider };
            let slider = ui.add(slider).labelled_by(label.id);
            let slider = if slider.dragged() { slider } else { slider.on_hover_text(self.help) };
            if let Some(menu) = &mut menu {
                let is_asked = slider.union(label.clone()).contains_pointer()
                    && ui.input(|input| input.pointer.secondary_clicked());
                let open = is_asked.then_some(egui::SetOpenCommand::Bool(true));
                egui::Popup::context_menu(&slider).open_memory(open).show(menu);
            }
            // The right button opens the menu, and must not move the slider.
            if ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released())
                || !value.is_finite()
            {
                *value = before;
            }
            if reset_button(ui, before != self.default, self.name, &format_number(self.default)) {
                *value = self.default;
            }
        });
        *value != before
    }

    /// Like [`Self::show`], for a setting that must stay within its range. Returns the new value.
    pub fn show_within(&self, ui: &mut Ui, value: f64) -> f64 {
        let mut value = value;
        self.show(ui, &mut value, None);
        value.clamp(*self.range.start(), *self.range.end())
    }
}

/// Formats a number to five significant digits, which is what the panel has room for.
pub fn format_number(value: f64) -> String {
    if value.fract() == 0.0 {
        return value.to_string();
    }
    let rounded: f64 = format!("{value:.4e}").parse().unwrap_or(value);
    rounded.to_string()
}

/// Chooses the height at which biomes are sampled, where `None` is the surface. It shows only if that matters.
pub fn biome_height(ui: &mut Ui, y: &mut Option<i32>, recipe: &Recipe) {
    if !recipe.has_biomes_by_height() {
        *y = None;
        return;
    }
    let mut is_level = y.is_some();
    let help = "On: the biomes at one height, such as those of caves.\nOff: those at the surface";
    let label = ui.checkbox(&mut is_level, "At y").on_hover_text(help);
    let mut height = y.unwrap_or(recipe.min_y.midpoint(recipe.sea_level));
    if is_level {
        ui.add(egui::DragValue::new(&mut height).range(recipe.min_y..=recipe.ceiling() - 1)).labelled_by(label.id);
    }
    *y = is_level.then_some(height);
}

/// A collapsible section of the panel.
pub fn section(ui: &mut Ui, name: &str, starts_open: bool, add: impl FnOnce(&mut Ui)) {
    ui.add_space(2.0);
    egui::CollapsingHeader::new(egui::RichText::new(name).strong()).default_open(starts_open).show_unindented(ui, add);
}

/// A text box that commits its edit when it loses the focus, and returns the new text then. Escape cancels.
pub fn text_box(ui: &mut Ui, label: &Response, shown: &str, width: f32) -> Option<String> {
    committing_box(ui, label, shown, |text| egui::TextEdit::singleline(text).desired_width(width))
}

/// Like [`text_box`], for a formula, which wraps on to more lines.
pub fn formula_box(ui: &mut Ui, label: &Response, shown: &str, width: f32) -> Option<String> {
    committing_box(ui, label, shown, |text| {
        egui::TextEdit::multiline(text).desired_width(width).desired_rows(1).return_key(None)
    })
}

fn committing_box(
    ui: &mut Ui,
    label: &Response,
    shown: &str,
    build: impl FnOnce(&mut String) -> egui::TextEdit,
) -> Option<String> {
    let id = label.id.with("text");
    let draft = ui.data(|data| data.get_temp::<String>(id));
    let mut text = draft.unwrap_or_else(|| shown.into());
    let response = ui.add(build(&mut text).id(id)).labelled_by(label.id);
    // A press elsewhere counts, since the click that follows may close the section that the box is in.
    let is_pressed_elsewhere = !response.contains_pointer() && ui.input(|input| input.pointer.any_pressed());
    if response.has_focus() && (is_pressed_elsewhere || ui.input(|input| input.key_pressed(egui::Key::Enter))) {
        response.surrender_focus();
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (response.lost_focus() && text != shown && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(text)
}

/// A list of `count` rows of one height, inside a scroll area that also holds other things. Only the rows in sight are
/// laid out, so a long list costs no more than a short one.
pub fn visible_rows(ui: &mut Ui, count: usize, mut add_row: impl FnMut(&mut Ui, usize)) {
    let height = ui.spacing().interact_size.y;
    let gap = ui.spacing().item_spacing.y;
    let pitch = height + gap;
    let (id, list) = ui.allocate_space(egui::vec2(ui.available_width(), (count as f32 * pitch - gap).max(0.0)));
    // A float below zero casts to row 0.
    let row_at = |y: f32| ((y - list.top()) / pitch) as usize;
    let first = row_at(ui.clip_rect().top());
    let end = row_at(ui.clip_rect().bottom()).saturating_add(1).min(count);
    for index in first..end {
        let corner = list.min + egui::vec2(0.0, index as f32 * pitch);
        let rect = egui::Rect::from_min_size(corner, egui::vec2(list.width(), height));
        add_row(&mut ui.new_child(egui::UiBuilder::new().id(id.with(index)).max_rect(rect)), index);
    }
}
