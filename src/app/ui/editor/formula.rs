//! The Formula tab: a function's text, coloured, with numbers that can be dragged.

use bevy_egui::egui::text::{CCursor, CCursorRange, LayoutJob};
use bevy_egui::egui::text_edit::{TextEditOutput, TextEditState};
use bevy_egui::egui::{self, Color32, CursorIcon, FontId, Id, Rect, Sense, TextFormat, Ui};

use super::prompt::Prompt;
use super::{EditorCommand, EditorContext, Entry, foot, palette, shortest, theme};
use crate::app::ui::common::keys::command_key;
use crate::edit::{Function, SymbolTable, drag_step, rounded};
use crate::formula::{Builtin, FormulaError, Role, Span, Word, number, spliced, words};

pub const NUMBER: Color32 = Color32::from_rgb(244, 190, 110);
pub const FUNCTION: Color32 = Color32::from_rgb(125, 195, 255);
pub const NOISE: Color32 = Color32::from_rgb(150, 215, 140);
pub const BUILTIN: Color32 = Color32::from_rgb(205, 165, 245);
const PLAIN: Color32 = Color32::from_rgb(222, 227, 234);
const SYMBOL: Color32 = Color32::from_rgb(150, 158, 170);
const COMMENT: Color32 = Color32::from_rgb(112, 124, 136);

const HINT: &str =
    concat!("Drag a number, or right-click it for a slider. ", command_key!(), "+click a name to go there");
/// How far the pointer moves for each step of a dragged number.
const POINTS_PER_STEP: f32 = 2.0;

#[derive(Default)]
pub struct FormulaTab {
    grip: Option<Grip>,
    /// In characters, with the box that it is in. It outlasts the focus, which a menu takes.
    selection: Option<(Id, [usize; 2])>,
    /// Whether the box should take the focus, with all its text selected.
    pub takes_keys: bool,
}

/// The number that is under the pointer, being dragged, or showing its menu.
struct Grip {
    /// The function's text when the number was taken hold of.
    text: String,
    span: Span,
    value: f64,
    rect: Rect,
}

impl FormulaTab {
    pub fn show(&mut self, ui: &mut Ui, tools: &mut Ui, desk: &mut EditorContext, function: &Function) {
        let (outline, faults, id) = (desk.outline, desk.faults(function), Id::new(("formula", &function.name)));
        let mut text = function.text().to_owned();
        let help = "Put a function, a noise or a name at the cursor, or around the selection";
        if let Some(template) = palette::button(tools, "Insert", help, outline) {
            let selection = self.selection.filter(|(owner, _)| *owner == id);
            let [start, end] = selection.map_or([0, text.len()], |(_, ends)| ends.map(|end| byte(&text, end)));
            let (start, subject) =
                if selection.is_some() || template.subject.is_some() { (start, &text[start..end]) } else { (end, "") };
            let inserted = template.around(subject);
            let cursor = text[..start].chars().count() + inserted.chars().count();
            text.replace_range(start..end, &inserted);
            select(ui, id, [cursor; 2]);
        }
        if std::mem::take(&mut self.takes_keys) {
            select(ui, id, [0, text.chars().count()]);
        }
        foot(ui, &faults, HINT, |ui| links(ui, desk, function));
        egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
                let mut job = highlighted(text.as_str(), outline, &faults);
                job.wrap.max_width = width;
                ui.fonts_mut(|fonts| fonts.layout_job(job))
            };
            let editor = egui::TextEdit::multiline(&mut text).id(id).code_editor().layouter(&mut layouter);
            let output = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label("Formula text"));
            if let Some(range) = output.cursor_range {
                self.selection = Some((id, range.sorted_cursors().map(|cursor| cursor.index.0)));
            }
            // The box's own undo must not reach back past edits that were made elsewhere.
            if output.response.gained_focus() {
                let mut state = output.state.clone();
                state.clear_undoer();
                state.store(ui.ctx(), id);
            }
            // Whoever drags the landscape next expects W to fly.
            if ui.input(|input| input.pointer.any_pressed()) && !output.response.contains_pointer() {
                output.response.surrender_focus();
            }
            if text != function.text() {
                desk.write(function, &text);
            } else {
                self.point(ui, desk, function, &output);
            }
        });
    }

    /// Whatever the pointer does with the word under it.
    fn point(&mut self, ui: &mut Ui, desk: &mut EditorContext, function: &Function, output: &TextEditOutput) {
        let (text, grip_id) = (function.text(), output.response.id.with("number"));
        let has_menu = egui::Popup::is_id_open(ui.ctx(), grip_id.with("popup"));
        let (is_pressed, pointer) =
            ui.input(|it| (it.pointer.any_down() || it.pointer.any_released(), it.pointer.hover_pos()));
        if !is_pressed && !has_menu {
            self.grip = None;
        }
        let pointed = pointer.filter(|_| self.grip.is_none() && output.response.contains_pointer());
        match pointed.and_then(|pointer| word_at(text, output, pointer)) {
            Some((Word { role: Role::Number(value), span }, rect)) if !is_pressed => {
                self.grip = Some(Grip { text: text.into(), span, value, rect });
            }
            Some((Word { role: Role::Value(name), .. }, rect))
                if let Some(used) = desk.outline.function(name)
                    && ui.input(|input| input.modifiers.command) =>
            {
                ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, FUNCTION));
                ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
                desk.wish = output.response.clicked().then(|| EditorCommand::Go(Entry::function(&used.name)));
            }
            Some((Word { role: Role::Call(name), .. }, _)) if let Some(builtin) = Builtin::named(name) => {
                let help = format!("{}\n{}", builtin.signature(), builtin.help);
                output.response.response.clone().on_hover_text_at_pointer(help);
            }
            _ => {}
        }

        let Some(grip) = &self.grip else { return };
        let handle = ui.interact(grip.rect, grip_id, Sense::CLICK | Sense::DRAG);
        let handle = handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if handle.drag_started() {
            output.response.surrender_focus();
            desk.form.workbench.finish_step();
        }
        if let Some(moved) = handle.total_drag_delta().filter(|_| handle.dragged_by(egui::PointerButton::Primary)) {
            let step = drag_step(grip.value);
            let value = rounded(grip.value + f64::from(moved.x / POINTS_PER_STEP) * step, step);
            desk.write(function, &spliced(&grip.text, [(grip.span.clone(), number(value))]));
        } else {
            ui.painter().rect_filled(grip.rect.expand(1.0), 2, NUMBER.gamma_multiply(0.18));
        }
        if let Some(pointer) = pointer.filter(|_| handle.clicked()) {
            select(ui, output.response.id, [output.galley.cursor_from_pos(pointer - output.galley_pos).index.0; 2]);
        }
        handle.context_menu(|ui| {
            if ui.button("Make a slider").on_hover_text("Name this number, and give it a slider in the panel").clicked()
            {
                desk.wish = Some(EditorCommand::Ask(Prompt::slider(
                    desk.outline,
                    &function.name,
                    grip.span.clone(),
                    grip.value,
                )));
            }
        });
    }
}

/// The functions that this one reads.
fn links(ui: &mut Ui, desk: &mut EditorContext, function: &Function) {
    let uses = desk.outline.uses(function);
    if uses.is_empty() {
        return;
    }
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.weak("Uses");
            for name in uses {
                if ui.link(shortest(name)).on_hover_text(format!("Go to {name}")).clicked() {
                    desk.wish = Some(EditorCommand::Go(Entry::function(name)));
                }
            }
        });
    });
}

fn highlighted(text: &str, outline: &SymbolTable, faults: &[FormulaError]) -> LayoutJob {
    let format = |colour| TextFormat::simple(FontId::monospace(12.0), colour);
    let (mut job, mut end) = (LayoutJob::default(), 0);
    for Word { role, span } in words(text) {
        let mut look = format(match role {
            Role::Number(_) => NUMBER,
            Role::Value(name) if outline.function(name).is_some() => FUNCTION,
            Role::Value(_) => PLAIN,
            Role::Call(name) if Builtin::named(name).is_some() => BUILTIN,
            Role::Call(_) | Role::NoiseField(_) | Role::Text => NOISE,
            Role::Symbol(_) => SYMBOL,
            Role::Comment => COMMENT,
            Role::Fault => theme::ERROR,
        });
        // A formula that ends too soon has its fault just after the last word.
        let is_at = |fault: &Span| (span.start < fault.end && fault.start < span.end) || *fault == (span.end..span.end);
        if faults.iter().any(|fault| is_at(&fault.span)) {
            look.underline = egui::Stroke::new(2.0, theme::ERROR);
            look.background = theme::ERROR.gamma_multiply(0.2);
        }
        job.append(&text[end..span.start], 0.0, format(PLAIN));
        end = span.end;
        job.append(&text[span], 0.0, look);
    }
    job.append(&text[end..], 0.0, format(PLAIN));
    job
}

/// The word under `pointer`, with its place on the screen.
fn word_at<'a>(text: &'a str, output: &TextEditOutput, pointer: egui::Pos2) -> Option<(Word<'a>, Rect)> {
    let near = byte(text, output.galley.cursor_from_pos(pointer - output.galley_pos).index.0);
    let edge = |byte: usize, prefer_next_row| {
        output.galley.pos_from_cursor(CCursor { prefer_next_row, ..CCursor::new(text[..byte].chars().count()) })
    };
    words(text).into_iter().filter(|word| word.span.start <= near && near <= word.span.end).find_map(|word| {
        let rect = edge(word.span.start, true).union(edge(word.span.end, false)).translate(output.galley_pos.to_vec2());
        rect.contains(pointer).then_some((word, rect))
    })
}

/// Where a character starts.
fn byte(text: &str, character: usize) -> usize {
    text.char_indices().nth(character).map_or(text.len(), |(byte, _)| byte)
}

/// Focuses a box, and selects from one character to another.
fn select(ui: &Ui, id: Id, [start, end]: [usize; 2]) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}
