//! The screenshots folder as thumbnails. Files are read off the main thread, and only once in sight.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy_egui::egui::{self, TextureHandle, Ui};

use super::background::{self, Task};
use crate::app::session::{Session, Split};
use crate::picture::{Image, Shot};

const THUMBNAIL: egui::Vec2 = egui::vec2(208.0, 117.0);
const COLUMNS: usize = 3;
/// The longest sides, in pixels, at which pictures are kept.
const THUMBNAIL_PIXELS: u32 = 420;
const ENLARGED_PIXELS: u32 = 2048;

/// A picture on its way from disk to the screen.
struct Preview {
    loading: Task<(Option<Image>, Result<Shot, String>)>,
    texture: Option<TextureHandle>,
    /// Or why it has none.
    shot: Result<Shot, String>,
}

impl Preview {
    fn load(path: &Path, longest_side: u32) -> Self {
        let path = path.to_owned();
        let loading = background::spawn(move || {
            let image = File::open(&path).ok().and_then(|file| Image::from_png(BufReader::new(file)).ok());
            (image.map(|image| image.thumbnail(longest_side)), Shot::read(&path).map_err(|error| error.to_string()))
        });
        Self { loading, texture: None, shot: Err("It could not be read".into()) }
    }

    fn poll(&mut self, context: &egui::Context) {
        let Some((image, shot)) = background::poll(context, &mut self.loading) else { return };
        let pixels = image
            .map(|image| egui::ColorImage::from_rgb(image.size.map(|side| side as usize), image.pixels.as_flattened()));
        self.texture = pixels.map(|pixels| context.load_texture("preview", pixels, Default::default()));
        self.shot = shot;
    }
}

struct Entry {
    path: PathBuf,
    modified: SystemTime,
    preview: Option<Preview>,
}

#[derive(Default)]
pub struct Gallery {
    is_open: bool,
    is_listed: bool,
    /// Newest first.
    entries: Vec<Entry>,
    /// The first of two to compare.
    picked: Option<(PathBuf, Shot)>,
    enlarged: Option<(PathBuf, Preview)>,
}

impl Gallery {
    pub fn button(&mut self, ui: &mut Ui) {
        if ui
            .add(egui::Button::new("Gallery").selected(self.is_open))
            .on_hover_text("Go back to any screenshot, or compare two")
            .clicked()
        {
            self.is_open ^= true;
            self.refresh();
        }
    }

    pub fn refresh(&mut self) {
        self.is_listed = false;
    }

    /// Shows a picture in a window of its own.
    pub fn enlarge(&mut self, path: PathBuf) {
        let preview = Preview::load(&path, ENLARGED_PIXELS);
        self.enlarged = Some((path, preview));
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session) {
        self.show_enlarged(context);
        if self.is_open && !std::mem::replace(&mut self.is_listed, true) {
            self.list(&session.shots_folder);
        }
        let mut is_open = self.is_open;
        let window =
            egui::Window::new("Screenshot gallery").open(&mut is_open).collapsible(false).resizable([false, true]);
        window.default_pos([330.0, 60.0]).default_height(430.0).show(context, |ui| {
            ui.set_width(COLUMNS as f32 * (THUMBNAIL.x + 8.0));
            ui.weak(match &self.picked {
                _ if self.entries.is_empty() => "No screenshots yet. Press F2 to take one.",
                Some(_) => "Now press Compare on another.",
                None => "Click a picture to go back to its world and its camera.",
            });
            let rows = self.entries.len().div_ceil(COLUMNS);
            egui::ScrollArea::vertical().show_rows(ui, THUMBNAIL.y + 48.0, rows, |ui, rows| {
                for row in rows {
                    ui.horizontal_top(|ui| {
                        for index in (row * COLUMNS..self.entries.len()).take(COLUMNS) {
                            ui.allocate_ui(THUMBNAIL + egui::vec2(0.0, 48.0), |ui| {
                                ui.vertical(|ui| self.card(ui, index, session))
                            });
                        }
                    });
                }
            });
        });
        self.is_open = is_open;
    }

    fn list(&mut self, folder: &Path) {
        let mut before = std::mem::take(&mut self.entries);
        for file in fs::read_dir(folder).into_iter().flatten().flatten().filter(|file| Shot::is_named(&file.path())) {
            let (path, modified) =
                (file.path(), file.metadata().and_then(|data| data.modified()).unwrap_or(SystemTime::UNIX_EPOCH));
            let known = before.iter_mut().find(|entry| entry.modified == modified && entry.path == path);
            self.entries.push(Entry { preview: known.and_then(|entry| entry.preview.take()), path, modified });
        }
        self.entries.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    }

    fn card(&mut self, ui: &mut Ui, index: usize, session: &mut Session) {
        let Entry { path, preview, .. } = &mut self.entries[index];
        let (preview, path) = (preview.get_or_insert_with(|| Preview::load(path, THUMBNAIL_PIXELS)), path.clone());
        preview.poll(ui.ctx());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (frame, picture) = ui.allocate_exact_size(THUMBNAIL, egui::Sense::click());
        picture.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Open {name}")));
        ui.painter().rect_filled(frame, 4, ui.visuals().extreme_bg_color);
        if let Some(texture) = &preview.texture {
            let size = texture.size_vec2() * (THUMBNAIL / texture.size_vec2()).min_elem();
            egui::Image::new(texture).corner_radius(4).paint_at(ui, egui::Rect::from_center_size(frame.center(), size));
        }
        ui.add(egui::Label::new(egui::RichText::new(name).small()).truncate());
        let is_clicked = picture.on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
        let shot = match &preview.shot {
            Ok(shot) => shot.clone(),
            Err(cause) => {
                ui.weak(if preview.loading.is_running() { "" } else { "Holds no recipe" }).on_hover_text(cause);
                if is_clicked {
                    self.enlarge(path);
                }
                return;
            }
        };
        if is_clicked {
            session.open(&path);
        }
        ui.horizontal(|ui| {
            if ui.small_button("World").on_hover_text("Its world, from the camera that you have now").clicked() {
                session.adopt_shot(&shot, &path);
            }
            if ui.small_button("Camera").on_hover_text("Its camera, in the world that you have now").clicked() {
                session.view = shot.view.clone();
            }
            let is_picked = self.picked.as_ref().is_some_and(|(picked, _)| *picked == path);
            if ui
                .add(egui::Button::new("Compare").small().selected(is_picked))
                .on_hover_text("Pick two, as A and B")
                .clicked()
            {
                self.pick(path, shot, session);
            }
        });
    }

    fn pick(&mut self, path: PathBuf, shot: Shot, session: &mut Session) {
        match self.picked.take() {
            None => self.picked = Some((path, shot)),
            Some((first, a)) if first != path && session.adopt_shot(&a, &first) => {
                let pinned = Some(session.workbench.good().clone());
                if session.adopt_shot(&shot, &path) {
                    (session.pinned, session.view, session.split) = (pinned, a.view, Split::Wipe);
                } else {
                    session.workbench.undo();
                }
            }
            Some(_) => {}
        }
    }

    fn show_enlarged(&mut self, context: &egui::Context) {
        let Some((path, preview)) = &mut self.enlarged else { return };
        preview.poll(context);
        let Some(texture) = &preview.texture else { return };
        let mut is_open = true;
        let title = path.file_name().unwrap_or_default().to_string_lossy();
        let window = egui::Window::new(title).open(&mut is_open).collapsible(false).resizable(false);
        window.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).show(context, |ui| {
            ui.add(egui::Image::new(texture).max_size(context.content_rect().size() * 0.86));
        });
        self.enlarged.take_if(|_| !is_open || context.input(|input| input.key_pressed(egui::Key::Escape)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::ui::tests::{click, start, wait_for, wait_until};

    #[test]
    fn a_bug_while_a_picture_is_read_is_reported_and_the_other_pictures_arrive() {
        let folder = tempfile::tempdir().unwrap();
        let [sound, damaged] = ["sound.png", "damaged.png"].map(|name| folder.path().join(name));
        fs::write(&sound, Image::from_fn([4, 4], |_, _| [9; 3]).to_png(None).unwrap()).unwrap();
        fs::write(damaged, "not a picture").unwrap();
        let explorer = &mut start(&folder);
        // No picture can be made this small, so the attempt divides by zero.
        explorer.state_mut().0.gallery.enlarged = Some((sound.clone(), Preview::load(&sound, 0)));
        wait_for(explorer, "a tool could not finish: a bug in Farlands");
        click(explorer, "Gallery");
        let has_picture =
            |entry: &Entry| entry.preview.as_ref().filter(|it| !it.loading.is_running()).map(|it| it.texture.is_some());
        wait_until(explorer, "both files", |it| {
            it.state().0.gallery.entries.iter().all(|it| has_picture(it).is_some())
        });
        let entries = &explorer.state().0.gallery.entries;
        assert!(entries.len() == 2 && entries.iter().all(|entry| has_picture(entry) == Some(entry.path == sound)));
    }
}
