//! The Formula tab: a function's text, coloured, with numbers that can be dragged.

use bevy_egui::egui::text::{CCursor, CCursorRange, LayoutJob};
use bevy_egui::egui::text_edit::{TextEditOutput, TextEditState};
use bevy_egui::egui::{self, Color32, CursorIcon, FontId, Id, Rect, Sense, TextFormat, Ui};

use super::command::{EditorCommand, Entry, Prompt};
use super::context::EditorContext;
use super::palette;
use super::widgets::{BUILTIN, FUNCTION, NOISE, footer, last_segment};
use crate::app::ui::common::keys::command_key;
use crate::app::ui::common::theme;
use crate::edit::{Function, SymbolTable, Template, drag_step, rounded};
use crate::formula::{Builtin, FormulaError, Role, Span, Word, number, spliced, words};

const NUMBER: Color32 = Color32::from_rgb(244, 190, 110);
const PLAIN: Color32 = Color32::from_rgb(222, 227, 234);
const SYMBOL: Color32 = Color32::from_rgb(150, 158, 170);
const COMMENT: Color32 = Color32::from_rgb(112, 124, 136);

const HINT: &str =
    concat!("Drag a number, or right-click it for a slider. ", command_key!(), "+click a name to go there");
/// How far the pointer moves for each step of a dragged number.
const POINTS_PER_STEP: f32 = 2.0;

#[derive(Default)]
pub struct FormulaTab {
    held: Option<NumberHandle>,
    /// The text box and the two ends of its selection, in characters. It is kept while a menu has the focus.
    selection: Option<(Id, [usize; 2])>,
    /// Whether the box should take the focus, with all its text selected.
    pub takes_focus: bool,
    /// The bytes that the box should select, and scroll to.
    pub span_to_select: Option<Span>,
}

/// The number that is under the pointer, being dragged, or showing its menu.
struct NumberHandle {
    /// The function's text when the number was taken hold of.
    text: String,
    span: Span,
    value: f64,
    rect: Rect,
}

impl FormulaTab {
    pub fn show(&mut self, ui: &mut Ui, tools: &mut Ui, context: &mut EditorContext, function: &Function) {
        let symbols = context.symbols;
        let faults = context.faults(function);
        let id = Id::new(("formula", &function.name));
        let mut text = function.text().to_owned();
        let help = "Put a function, a noise or a name at the cursor, or around the selection";
        if let Some(template) = palette::button(tools, "Insert", help, symbols) {
            let cursor = self.insert(&template, &mut text, id);
            select(ui, id, [cursor; 2]);
        }
        if std::mem::take(&mut self.takes_focus) {
            select(ui, id, [0, text.chars().count()]);
        }
        let characters =
            |span: Span| Some([text.get(..span.start)?.chars().count(), text.get(..span.end)?.chars().count()]);
        let selected = self.span_to_select.take_if(|_| !ui.is_sizing_pass()).and_then(characters);
        if let Some(ends) = selected {
            select(ui, id, ends);
        }
        footer(ui, &faults, HINT, |ui| links(ui, context, function));
        egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
                let mut job = highlighted(text.as_str(), symbols, &faults);
                job.wrap.max_width = width;
                ui.fonts_mut(|fonts| fonts.layout_job(job))
            };
            let editor = egui::TextEdit::multiline(&mut text).id(id).code_editor().layouter(&mut layouter);
            let output = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label("Formula text"));
            if let Some([start, _]) = selected {
                let place = output.galley.pos_from_cursor(CCursor::new(start)).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect_animation(place, Some(egui::Align::Center), egui::style::ScrollAnimation::none());
            }
            if let Some(range) = output.cursor_range {
                self.selection = Some((id, range.sorted_cursors().map(|cursor| cursor.index.0)));
            }
            // The box's own undo must not reach back past edits that were made elsewhere.
            if output.response.gained_focus() {
                let mut state = output.state.clone();
                state.clear_undoer();
                state.store(ui.ctx(), id);
            }
            // A click outside gives the keyboard back to the camera.
            if ui.input(|input| input.pointer.any_pressed()) && !output.response.contains_pointer() {
                output.response.surrender_focus();
            }
            if text != function.text() {
                context.write(function, &text);
            } else {
                self.handle_pointer(ui, context, function, &output);
            }
        });
    }

    /// Puts `template` around the selection in the text box `id`, and returns the cursor's new place in characters.
    /// With no selection it goes around the whole text if it can, and otherwise at the end.
    fn insert(&self, template: &Template, text: &mut String, id: Id) -> usize {
        let replaced = match self.selection {
            Some((owner, [start, end])) if owner == id => byte_offset(text, start)..byte_offset(text, end),
            _ if template.subject.is_some() => 0..text.len(),
            _ => text.len()..text.len(),
        };
        let inserted = template.around(&text[replaced.clone()]);
        let cursor = text[..replaced.start].chars().count() + inserted.chars().count();
        text.replace_range(replaced, &inserted);
        cursor
    }

    /// Handles the word under the pointer: a number can be dragged, a name followed, and a built-in explained.
    fn handle_pointer(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        function: &Function,
        output: &TextEditOutput,
    ) {
        let text = function.text();
        let handle_id = output.response.id.with("number");
        let has_menu = egui::Popup::is_id_open(ui.ctx(), handle_id.with("popup"));
        let is_pressed = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let pointer = ui.input(|input| input.pointer.hover_pos());
        if !is_pressed && !has_menu {
            self.held = None;
        }
        let pointed = pointer.filter(|_| self.held.is_none() && output.response.contains_pointer());
        match pointed.and_then(|pointer| word_at(text, output, pointer)) {
            Some((Word { role: Role::Number(value), span }, rect)) if !is_pressed => {
                self.held = Some(NumberHandle { text: text.into(), span, value, rect });
            }
            Some((Word { role, .. }, rect))
                if let Some(used) = context.symbols.function_of(role)
                    && ui.input(|input| input.modifiers.command) =>
            {
                ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, FUNCTION));
                ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
                if output.response.clicked() {
                    context.command = Some(EditorCommand::Go(Entry::function(&used.name)));
                }
            }
            Some((Word { role: Role::Call(name), .. }, _)) if let Some(builtin) = Builtin::named(name) => {
                let help = format!("{}\n{}", builtin.signature(), builtin.help);
                output.response.response.clone().on_hover_text_at_pointer(help);
            }
            _ => {}
        }
        if let Some(held) = &self.held {
            held.show(ui, context, function, output, handle_id);
        }
    }
}

impl NumberHandle {
    fn show(
        &self,
        ui: &mut Ui,
        context: &mut EditorContext,
        function: &Function,
        output: &TextEditOutput,
        handle_id: Id,
    ) {
        let handle = ui.interact(self.rect, handle_id, Sense::CLICK | Sense::DRAG);
        let handle = handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if handle.drag_started() {
            output.response.surrender_focus();
            context.form.workbench.finish_step();
        }
        if handle.dragged_by(egui::PointerButton::Primary)
            && let Some(moved) = handle.total_drag_delta()
        {
            let step = drag_step(self.value);
            let value = rounded(self.value + f64::from(moved.x / POINTS_PER_STEP) * step, step);
            context.write(function, &spliced(&self.text, [(self.span.clone(), number(value))]));
        } else {
            ui.painter().rect_filled(self.rect.expand(1.0), 2, NUMBER.gamma_multiply(0.18));
        }
        if handle.clicked()
            && let Some(pointer) = ui.input(|input| input.pointer.hover_pos())
        {
            select(ui, output.response.id, [output.galley.cursor_from_pos(pointer - output.galley_pos).index.0; 2]);
        }
        handle.context_menu(|ui| {
            if ui.button("Make a slider").on_hover_text("Name this number, and give it a slider in the panel").clicked()
            {
                context.command = Some(EditorCommand::Ask(Prompt::slider(
                    context.symbols,
                    &function.name,
                    self.span.clone(),
                    self.value,
                )));
            }
        });
    }
}

/// The functions that this one reads.
fn links(ui: &mut Ui, context: &mut EditorContext, function: &Function) {
    let uses = context.symbols.uses(function);
    if uses.is_empty() {
        return;
    }
    // A floating bar would lie over the links.
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.weak("Uses");
            for name in uses {
                if ui.link(last_segment(name)).on_hover_text(format!("Go to {name}")).clicked() {
                    context.command = Some(EditorCommand::Go(Entry::function(name)));
                }
            }
        });
    });
}

fn highlighted(text: &str, symbols: &SymbolTable, faults: &[FormulaError]) -> LayoutJob {
    let format = |colour| TextFormat::simple(FontId::monospace(12.0), colour);
    let mut job = LayoutJob::default();
    let mut end = 0;
    for Word { role, span } in words(text) {
        let mut look = format(match role {
            Role::Number(_) => NUMBER,
            _ if symbols.function_of(role).is_some() => FUNCTION,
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
    let near = byte_offset(text, output.galley.cursor_from_pos(pointer - output.galley_pos).index.0);
    let edge = |byte: usize, prefer_next_row| {
        output.galley.pos_from_cursor(CCursor { prefer_next_row, ..CCursor::new(text[..byte].chars().count()) })
    };
    words(text).into_iter().filter(|word| word.span.start <= near && near <= word.span.end).find_map(|word| {
        let rect = edge(word.span.start, true).union(edge(word.span.end, false)).translate(output.galley_pos.to_vec2());
        rect.contains(pointer).then_some((word, rect))
    })
}

/// The offset of the character with this index, or the length of `text` if there is none.
fn byte_offset(text: &str, character: usize) -> usize {
    text.char_indices().nth(character).map_or(text.len(), |(byte, _)| byte)
}

/// Focuses a box, and selects from one character to another.
fn select(ui: &Ui, id: Id, [start, end]: [usize; 2]) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}
