//! Gives egui the window's input in the order in which it came, so that the panel behaves the same at
//! any frame rate, and sleeps when nothing happens.
//!
//! bevy_egui sorts a frame's input by kind, and gives all of it the modifiers of the frame's end, when a
//! quick Ctrl+V is already over. So keys are translated here, and its other events are put in among them.

use bevy::input::keyboard::{self, KeyboardInput};
use bevy::prelude::*;
use bevy::time::TimeReceiver;
use bevy::window::WindowEvent;
use bevy_egui::egui::Event::{ModifiersChanged, MouseWheel, Paste, PointerButton, PointerGone, PointerMoved};
use bevy_egui::egui::{Event, Key};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiClipboard, EguiGlobalSettings, EguiInput};

use crate::app::session::Session;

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
    session: Res<Session>,
    mut window: MessageReader<WindowEvent>,
    mut clipboard: ResMut<EguiClipboard>,
    mut input: Single<&mut EguiInput>,
    mut queue: Local<Queue>,
) {
    queue.add(window.read(), std::mem::take(&mut input.events));
    input.events = queue.next_frame(session.holds_cursor, || clipboard.get_text());
}

/// The input that egui has yet to see.
#[derive(Default)]
struct Queue {
    events: Vec<Event>,
    /// As they are after the last event.
    modifiers: ModifierKeysState,
    held_cursor: bool,
}

impl Queue {
    /// Takes in a frame's input. `gathered` is what bevy_egui has made of all but the keys.
    fn add<'a>(&mut self, window: impl Iterator<Item = &'a WindowEvent>, mut gathered: Vec<Event>) {
        // It sends this every frame, and any event makes egui ask for another frame.
        gathered.retain(|event| !matches!(event, ModifiersChanged(_)));
        for event in window {
            let before = self.modifiers.to_egui_modifiers();
            let mut take = |is_twin: fn(&Event) -> bool| {
                let mut twin = gathered.remove(gathered.iter().position(is_twin)?);
                if let PointerButton { modifiers, .. } | MouseWheel { modifiers, .. } = &mut twin {
                    *modifiers = before;
                }
                Some(twin)
            };
            match event {
                WindowEvent::CursorMoved(_) => self.events.extend(take(|it| matches!(it, PointerMoved(_)))),
                WindowEvent::MouseButtonInput(_) => self.events.extend(take(|it| matches!(it, PointerButton { .. }))),
                WindowEvent::MouseWheel(_) => self.events.extend(take(|it| matches!(it, MouseWheel { .. }))),
                WindowEvent::KeyboardInput(key) => self.add_key(key),
                WindowEvent::KeyboardFocusLost(_) => self.modifiers = default(),
                _ => {}
            }
            let now = self.modifiers.to_egui_modifiers();
            self.events.extend((now != before).then_some(ModifiersChanged(now)));
        }
        self.events.append(&mut gathered);
    }

    fn add_key(&mut self, input: &KeyboardInput) {
        let (pressed, mut text) = (input.state.is_pressed(), None);
        match &input.logical_key {
            keyboard::Key::Shift => self.modifiers.shift = pressed,
            keyboard::Key::Control => self.modifiers.ctrl = pressed,
            keyboard::Key::Alt => self.modifiers.alt = pressed,
            keyboard::Key::Super | keyboard::Key::Meta => self.modifiers.win = pressed,
            keyboard::Key::Space => text = Some(" "),
            keyboard::Key::Character(letters) if !letters.contains(char::is_control) => text = Some(letters),
            _ => {}
        }
        let text = text.filter(|_| pressed && self.modifiers.text_input_is_allowed());
        self.events.extend(text.map(|text| Event::Text(text.into())));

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
        let held_cursor = std::mem::replace(&mut self.held_cursor, holds_cursor);
        if holds_cursor {
            // A held cursor is invisible but may still be over the panel, which must not react to it.
            self.events.retain(|event| !matches!(event, PointerMoved(_) | PointerButton { .. } | MouseWheel { .. }));
            self.events.extend((!held_cursor).then_some(PointerGone));
        }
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

    use bevy::input::ButtonState::{self, Pressed, Released};
    use bevy::input::keyboard::KeyboardFocusLost;
    use bevy::input::mouse::MouseButtonInput;
    use bevy::time::{TimePlugin, create_time_channels};
    use bevy_egui::egui::{self, OutputCommand, accesskit::Role};
    use egui_kittest::kittest::Queryable;
    use tempfile::TempDir;

    use super::*;
    use crate::app::ui::tests::{Explorer, session, start};

    const COMMAND: keyboard::Key =
        if cfg!(target_os = "macos") { keyboard::Key::Super } else { keyboard::Key::Control };

    /// Input that all falls within one slow frame.
    #[derive(Default)]
    struct Burst {
        window: Vec<WindowEvent>,
        gathered: Vec<Event>,
    }

    impl Burst {
        fn key(mut self, logical_key: keyboard::Key, state: ButtonState) -> Self {
            let (key_code, window) = (KeyCode::Fn, Entity::PLACEHOLDER);
            self.window.push(KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window }.into());
            self
        }

        fn tap(self, key: keyboard::Key) -> Self {
            self.key(key.clone(), Pressed).key(key, Released)
        }

        fn text(self, text: &str) -> Self {
            text.chars().fold(self, |burst, letter| burst.tap(keyboard::Key::Character(letter.to_string().into())))
        }

        fn command(self, letters: &str) -> Self {
            self.key(COMMAND, Pressed).text(letters).key(COMMAND, Released)
        }

        fn click(mut self, pos: egui::Pos2) -> Self {
            let window = Entity::PLACEHOLDER;
            self.window.push(CursorMoved { window, position: Vec2::ZERO, delta: None }.into());
            self.gathered.push(PointerMoved(pos));
            for state in [Pressed, Released] {
                self.window.push(MouseButtonInput { button: MouseButton::Left, state, window }.into());
                let (button, pressed) = (egui::PointerButton::Primary, state.is_pressed());
                self.gathered.push(PointerButton { pos, button, pressed, modifiers: default() });
            }
            self
        }

        fn play(self, explorer: &mut Explorer, clipboard: &str) {
            let (mut queue, mut clipboard) = (Queue::default(), clipboard.to_owned());
            queue.add(self.window.iter(), self.gathered);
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
        session(explorer).workbench.recipe().seed.0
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
        let (explorer, file) = (&mut start(&folder), folder.path().join("mine.toml"));
        session(explorer).save(&file);
        in_seed_box(explorer).text("5").click(explorer.get_by_label("Regenerate").rect().center()).play(explorer, "");
        assert_eq!(seed(explorer), 5);
        in_seed_box(explorer).text("6").command("s").play(explorer, "");
        assert!(std::fs::read_to_string(file).unwrap().contains("seed = 6\n"));
        Burst::default().command("zz").play(explorer, "");
        assert_eq!(seed(explorer), 3);
    }

    #[test]
    fn a_click_has_the_modifiers_of_its_moment_and_none_outlast_the_focus() {
        let mut burst = Burst::default().key(COMMAND, Pressed).click(egui::Pos2::ZERO);
        burst.window.push(KeyboardFocusLost.into());
        let (burst, mut queue) = (burst.click(egui::Pos2::ZERO), Queue::default());
        queue.add(burst.window.iter(), burst.gathered);
        let has_command = |event: &Event| match event {
            PointerButton { modifiers, .. } => Some(modifiers.command),
            _ => None,
        };
        assert_eq!(queue.events.iter().filter_map(has_command).collect::<Vec<_>>(), [true, true, false, false]);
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
        let mut queue = Queue::default();
        queue.add([].iter(), vec![ModifiersChanged(default())]);
        assert!(queue.next_frame(false, || None).is_empty());
    }
}
