//! Gives egui the window's input in the order in which it came, so that the panel behaves the same at
//! any frame rate, and sleeps when nothing happens.
//!
//! bevy_egui sorts a frame's input by kind, and gives all of it the modifiers of the frame's end, when a
//! quick Ctrl+V is already over. It also infers text and modifiers from the names of keys, which goes wrong after a
//! dead key, and on X11, where Alt is called Meta while Shift is down. So keys are taken from winit, with its own text
//! and modifiers, and bevy_egui's other events are put in among them.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::time::TimeReceiver;
use bevy::winit::RawWinitWindowEvent;
use bevy::winit::converters::convert_keyboard_input;
use bevy_egui::egui::Event::{ModifiersChanged, MouseWheel, Paste, PointerButton, PointerGone, PointerMoved};
use bevy_egui::egui::{Event, ImeEvent, Key};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiClipboard, EguiGlobalSettings, EguiInput};
use winit::event::{Ime, WindowEvent};
use winit::keyboard::ModifiersState;

use crate::app::camera::InputCapture;

pub fn plugin(app: &mut App) {
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    settings.input_system_settings.run_write_keyboard_input_messages_system = false;
    app.add_plugins(time_frames_from_their_start).add_systems(Update, feed_egui);
}

/// Bevy takes a frame's time from the end of the frame before, so a rest would count as part of the second
/// frame after it. A click would then last too long to be one, and a flight would start with a jump.
fn time_frames_from_their_start(app: &mut App) {
    app.world_mut().remove_resource::<TimeReceiver>();
}

fn feed_egui(
    capture: Res<InputCapture>,
    mut window: MessageReader<RawWinitWindowEvent>,
    mut clipboard: ResMut<EguiClipboard>,
    mut input: Single<&mut EguiInput>,
    mut queue: Local<InputQueue>,
) {
    let inputs = window.read().filter_map(|raw| Input::from_winit(&raw.event));
    queue.add(inputs, std::mem::take(&mut input.events));
    input.events = queue.next_frame(capture.holds_cursor, || clipboard.get_text());
}

/// An event of the window whose order matters. For variants without data, bevy_egui's event has the details.
enum Input {
    Key(KeyboardInput),
    Modifiers(ModifiersState),
    PointerMoved,
    PointerButton,
    Wheel,
    /// An input method has finished some text.
    ImeCommit,
}

impl Input {
    fn from_winit(event: &WindowEvent) -> Option<Self> {
        Some(match event {
            // Synthetic events tell of keys that were pressed in another window.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                Self::Key(convert_keyboard_input(event, Entity::PLACEHOLDER))
            }
            WindowEvent::ModifiersChanged(modifiers) => Self::Modifiers(modifiers.state()),
            WindowEvent::Focused(false) => Self::Modifiers(ModifiersState::empty()),
            WindowEvent::CursorMoved { .. } => Self::PointerMoved,
            WindowEvent::MouseInput { .. } => Self::PointerButton,
            WindowEvent::MouseWheel { .. } => Self::Wheel,
            WindowEvent::Ime(Ime::Commit(_)) => Self::ImeCommit,
            _ => return None,
        })
    }
}

/// The input that egui has yet to see.
#[derive(Default)]
struct InputQueue {
    events: Vec<Event>,
    /// The modifiers after the last event.
    modifiers: ModifierKeysState,
    /// Whether the cursor was held in the last frame.
    held_cursor: bool,
}

impl InputQueue {
    /// Takes in a frame's input. `gathered` is what bevy_egui has made of all but the keys.
    fn add(&mut self, inputs: impl IntoIterator<Item = Input>, mut gathered: Vec<Event>) {
        // bevy_egui sends this in every frame, and any event makes egui ask for another frame.
        gathered.retain(|event| !matches!(event, ModifiersChanged(_)));
        for input in inputs {
            match input {
                Input::Key(key) => self.add_key(&key),
                Input::Modifiers(state) => self.set_modifiers(state),
                Input::PointerMoved => self.take_first(&mut gathered, |event| matches!(event, PointerMoved(_))),
                Input::PointerButton => self.take_first(&mut gathered, |event| matches!(event, PointerButton { .. })),
                Input::Wheel => self.take_first(&mut gathered, |event| matches!(event, MouseWheel { .. })),
                Input::ImeCommit => {
                    // The previews that led to it come first.
                    let commit = gathered.iter().position(|event| matches!(event, Event::Ime(ImeEvent::Commit(_))));
                    let end = commit.map_or(0, |index| index + 1);
                    self.events.extend(gathered.extract_if(..end, |event| matches!(event, Event::Ime(_))));
                }
            }
        }
        self.events.append(&mut gathered);
    }

    /// Moves the first event of a kind into the queue, with the modifiers of this moment.
    fn take_first(&mut self, gathered: &mut Vec<Event>, is_of_kind: fn(&Event) -> bool) {
        let Some(index) = gathered.iter().position(is_of_kind) else { return };
        let mut event = gathered.remove(index);
        if let PointerButton { modifiers, .. } | MouseWheel { modifiers, .. } = &mut event {
            *modifiers = self.modifiers.to_egui_modifiers();
        }
        self.events.push(event);
    }

    fn set_modifiers(&mut self, state: ModifiersState) {
        self.modifiers.shift = state.shift_key();
        self.modifiers.ctrl = state.control_key();
        self.modifiers.alt = state.alt_key();
        self.modifiers.win = state.super_key();
        self.events.push(ModifiersChanged(self.modifiers.to_egui_modifiers()));
    }

    fn add_key(&mut self, input: &KeyboardInput) {
        let pressed = input.state.is_pressed();
        let can_type = pressed && self.modifiers.text_input_is_allowed();
        let text = input.text.as_deref().filter(|text| can_type && !text.contains(char::is_control));
        if let Some(text) = text {
            self.events.push(Event::Text(text.into()));
        }

        // On a layout with no Latin letters, shortcuts go by the key's place.
        let physical_key = bevy_to_egui_physical_key(&input.key_code);
        let Some(key) = bevy_to_egui_key(&input.logical_key).or(physical_key) else { return };
        let modifiers = self.modifiers.to_egui_modifiers();
        self.events.push(Event::Key { key, physical_key, pressed, repeat: input.repeat, modifiers });
        // Windows reports AltGr as Ctrl and Alt, and that types.
        if pressed && modifiers.command && text.is_none() {
            self.events.extend(match key {
                Key::C => Some(Event::Copy),
                Key::X => Some(Event::Cut),
                // Its text is read when its turn comes, since a copy may be waiting ahead of it.
                Key::V => Some(Paste(String::new())),
                _ => None,
            });
        }
    }

    /// As many events as egui can take in one frame.
    fn next_frame(&mut self, holds_cursor: bool, mut clipboard: impl FnMut() -> Option<String>) -> Vec<Event> {
        if holds_cursor {
            // A held cursor is invisible but may still be over the panel, which must not react to it.
            self.events.retain(|event| !matches!(event, PointerMoved(_) | PointerButton { .. } | MouseWheel { .. }));
            if !self.held_cursor {
                self.events.push(PointerGone);
            }
        }
        self.held_cursor = holds_cursor;
        let length = self.events.iter().position(needs_own_frame).map_or(self.events.len(), |first| first.max(1));
        let fill = |event| if let Paste(_) = event { clipboard().map(Paste) } else { Some(event) };
        self.events.drain(..length).filter_map(fill).collect()
    }
}

/// egui sees a drag only if the press, the movement and the release come in frames of their own. A shortcut
/// acts once a frame, before any text box has taken that frame's letters. And the focus takes a frame to move.
fn needs_own_frame(event: &Event) -> bool {
    match event {
        // A key that is held repeats faster than slow frames come.
        Event::Key { repeat: true, .. } => false,
        PointerButton { .. } | Event::Key { key: Key::Enter | Key::Tab | Key::Escape, .. } => true,
        Event::Key { pressed, modifiers, .. } => *pressed && modifiers.command,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use bevy::input::ButtonState::{Pressed, Released};
    use bevy::input::keyboard;
    use bevy::time::{TimePlugin, create_time_channels};
    use bevy_egui::egui::{self, OutputCommand, accesskit::Role};
    use egui_kittest::kittest::Queryable;
    use tempfile::TempDir;

    use super::*;
    use crate::app::testing::Driver;
    use crate::app::testing::Sent;
    use crate::app::ui::testing::{Explorer, start};

    const COMMAND: ModifiersState =
        if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };

    /// Input that all falls within one slow frame.
    #[derive(Default)]
    struct Burst {
        inputs: Vec<Input>,
        gathered: Vec<Event>,
    }

    impl Burst {
        fn hold(mut self, modifiers: ModifiersState) -> Self {
            self.inputs.push(Input::Modifiers(modifiers));
            self
        }

        fn tap_typing(mut self, logical_key: keyboard::Key, text: Option<&str>) -> Self {
            for state in [Pressed, Released] {
                self.inputs.push(Input::Key(KeyboardInput {
                    key_code: KeyCode::Fn,
                    logical_key: logical_key.clone(),
                    state,
                    text: text.map(Into::into),
                    repeat: false,
                    window: Entity::PLACEHOLDER,
                }));
            }
            self
        }

        fn tap(self, key: keyboard::Key) -> Self {
            self.tap_typing(key, None)
        }

        fn text(mut self, text: &str) -> Self {
            for letter in text.chars().map(String::from) {
                self = self.tap_typing(keyboard::Key::Character(letter.as_str().into()), Some(&letter));
            }
            self
        }

        fn command(self, letters: &str) -> Self {
            self.hold(COMMAND).text(letters).hold(ModifiersState::empty())
        }

        fn click(mut self, pos: egui::Pos2) -> Self {
            self.inputs.push(Input::PointerMoved);
            self.gathered.push(PointerMoved(pos));
            for pressed in [true, false] {
                self.inputs.push(Input::PointerButton);
                let button = egui::PointerButton::Primary;
                self.gathered.push(PointerButton { pos, button, pressed, modifiers: default() });
            }
            self
        }

        fn play(self, explorer: &mut Explorer, clipboard: &str) {
            let mut queue = InputQueue::default();
            let mut clipboard = clipboard.to_owned();
            queue.add(self.inputs, self.gathered);
            while !queue.events.is_empty() {
                explorer.input_mut().events = queue.next_frame(false, || Some(clipboard.clone()));
                explorer.step();
                if let [OutputCommand::CopyText(text)] = &explorer.output().platform_output.commands[..] {
                    clipboard.clone_from(text);
                }
            }
            explorer.run_steps(2);
        }
    }

    fn in_seed_box(explorer: &Explorer) -> Burst {
        Burst::default().click(explorer.get_by_role_and_label(Role::TextInput, "Seed").rect().center()).command("a")
    }

    fn seed(explorer: &mut Explorer) -> i64 {
        explorer.workbench().recipe().seed.0
    }

    #[test]
    fn letters_that_follow_a_shortcut_are_typed_and_are_no_shortcuts() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        in_seed_box(explorer).text("hello").tap(keyboard::Key::Enter).play(explorer, "");
        assert_eq!(seed(explorer), 99_162_322);
    }

    #[test]
    fn a_quick_paste_takes_the_clipboard_as_it_is_by_then() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        in_seed_box(explorer).text("1").command("v").text("4").tap(keyboard::Key::Enter).play(explorer, "23");
        assert_eq!(seed(explorer), 1234);
        in_seed_box(explorer).command("xvv").tap(keyboard::Key::Enter).play(explorer, "0");
        assert_eq!(seed(explorer), 12_341_234);
    }

    #[test]
    fn typing_comes_before_the_click_or_the_shortcuts_that_follow_it() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        let file = folder.path().join("mine.toml");
        explorer.save(&file);
        in_seed_box(explorer).text("5").click(explorer.get_by_label("Regenerate").rect().center()).play(explorer, "");
        assert_eq!(seed(explorer), 5);
        in_seed_box(explorer).text("6").command("s").play(explorer, "");
        assert!(std::fs::read_to_string(file).unwrap().contains("seed = 6\n"));
        Burst::default().command("zz").play(explorer, "");
        assert_eq!(seed(explorer), 3);
    }

    #[test]
    fn a_click_has_the_modifiers_of_its_moment_and_none_outlast_the_focus() {
        let mut burst = Burst::default().hold(COMMAND).click(egui::Pos2::ZERO);
        burst.inputs.extend(Input::from_winit(&WindowEvent::Focused(false)));
        let burst = burst.click(egui::Pos2::ZERO);
        let mut queue = InputQueue::default();
        queue.add(burst.inputs, burst.gathered);
        let has_command = |event: &Event| match event {
            PointerButton { modifiers, .. } => Some(modifiers.command),
            _ => None,
        };
        assert_eq!(queue.events.iter().filter_map(has_command).collect::<Vec<_>>(), [true, true, false, false]);
    }

    /// The text in the seed's box after `keys` have been typed over it.
    fn typed(keys: impl FnOnce(Burst) -> Burst) -> String {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        keys(in_seed_box(explorer)).play(explorer, "");
        explorer.get_by_role_and_label(Role::TextInput, "Seed").value().unwrap()
    }

    #[test]
    fn a_dead_key_and_space_type_the_accent() {
        let backtick =
            |burst: Burst| burst.tap(keyboard::Key::Dead(Some('`'))).tap_typing(keyboard::Key::Space, Some("`"));
        assert_eq!(typed(|burst| backtick(burst.text("a")).text("b")), "a`b");
    }

    #[test]
    fn an_input_method_types_in_its_turn() {
        let commit = |mut burst: Burst| {
            burst.inputs.push(Input::ImeCommit);
            burst.gathered.push(Event::Ime(ImeEvent::Commit("é".into())));
            burst
        };
        assert_eq!(typed(|burst| commit(burst.text("a")).text("b")), "aéb");
    }

    #[test]
    fn every_press_of_f2_in_one_frame_asks_for_a_screenshot() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        (0..5).fold(Burst::default(), |burst, _| burst.tap(keyboard::Key::F2)).play(explorer, "");
        assert_eq!(explorer.state_of::<Sent>().screenshots, 5);
    }

    #[test]
    fn the_first_frame_after_a_rest_has_the_time_at_which_it_woke() {
        let (mut app, (renderer, receiver)) = (App::new(), create_time_channels());
        app.insert_resource(receiver).add_plugins((TimePlugin, time_frames_from_their_start));
        let woken = Instant::now();
        let _ = renderer.0.try_send(woken - Duration::from_secs(2));
        app.update();
        assert!(app.world().resource::<Time<Real>>().last_update() >= Some(woken));
    }

    #[test]
    fn a_frame_with_no_input_has_no_events() {
        let mut queue = InputQueue::default();
        queue.add([], vec![ModifiersChanged(default())]);
        assert!(queue.next_frame(false, || None).is_empty());
    }
}
