//! The screenshots folder as thumbnails. Files are read off the main thread, and only once in sight.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{MessageReader, MessageWriter, Res, ResMut, Resource};
use bevy_egui::egui::{self, TextureHandle, Ui};

use crate::app::background::{JobFinished, Pool, Task};
use crate::app::capture::CaptureSettings;
use crate::app::document::{DocumentRequest, ShotFile};
use crate::app::ui::common::{UiContext, background};
use crate::app::view::MoveCamera;
use crate::picture::{Image, Shot};

const THUMBNAIL: egui::Vec2 = egui::vec2(208.0, 117.0);
const COLUMNS: usize = 3;
/// The longest sides, in pixels, at which pictures are kept.
const THUMBNAIL_PIXELS: u32 = 420;
const ENLARGED_PIXELS: u32 = 2048;

struct LoadedFile {
    image: Option<Image>,
    shot: Result<Shot, String>,
}

/// A picture that is loaded in the background, and then kept as a texture.
struct Preview {
    loading: Task<LoadedFile>,
    texture: Option<TextureHandle>,
    /// The picture's recipe and view, or the reason why it has none.
    shot: Result<Shot, String>,
}

impl Preview {
    fn load(path: &Path, longest_side: u32) -> Self {
        let path = path.to_owned();
        let loading = Task::spawn(Pool::Io, move || {
            let image = File::open(&path).ok().and_then(|file| Image::from_png(BufReader::new(file)).ok());
            let shot = Shot::read(&path).map_err(|error| error.to_string());
            LoadedFile { image: image.map(|image| image.thumbnail(longest_side)), shot }
        });
        Self { loading, texture: None, shot: Err("It could not be read".into()) }
    }

    fn poll(&mut self, context: &egui::Context) {
        let Some(LoadedFile { image, shot }) = background::poll(context, &mut self.loading) else { return };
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

#[derive(Resource, Default)]
pub struct Gallery {
    is_open: bool,
    /// Whether `entries` is up to date with the folder.
    is_listed: bool,
    /// Newest first.
    entries: Vec<Entry>,
    /// The first of two to compare.
    picked: Option<ShotFile>,
    enlarged: Option<(PathBuf, Preview)>,
}

/// What a click in the gallery can ask for.
#[derive(SystemParam)]
pub struct Requests<'w> {
    document: MessageWriter<'w, DocumentRequest>,
    camera: MessageWriter<'w, MoveCamera>,
}

pub fn show(
    context: Res<UiContext>,
    mut gallery: ResMut<Gallery>,
    settings: Res<CaptureSettings>,
    mut requests: Requests,
) {
    gallery.show_enlarged(&context);
    if gallery.is_open && !gallery.is_listed {
        gallery.list(&settings.folder);
    }
    gallery.show_window(&context, &mut requests);
}

pub fn notice_new_pictures(mut jobs: MessageReader<JobFinished>, mut gallery: ResMut<Gallery>) {
    for job in jobs.read() {
        gallery.is_listed = false;
        if let JobFinished::ContactSheet(path) = job {
            gallery.enlarge(path.clone());
        }
    }
}

impl Gallery {
    pub fn button(&mut self, ui: &mut Ui) {
        if ui
            .add(egui::Button::new("Gallery").selected(self.is_open))
            .on_hover_text("Go back to any screenshot, or compare two")
            .clicked()
        {
            self.is_open = !self.is_open;
            self.is_listed = false;
        }
    }

    /// Shows a picture in a window of its own.
    fn enlarge(&mut self, path: PathBuf) {
        let preview = Preview::load(&path, ENLARGED_PIXELS);
        self.enlarged = Some((path, preview));
    }

    fn show_window(&mut self, context: &egui::Context, requests: &mut Requests) {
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
                                ui.vertical(|ui| self.card(ui, index, requests))
                            });
                        }
                    });
                }
            });
        });
        self.is_open = is_open;
    }

    fn list(&mut self, folder: &Path) {
        self.is_listed = true;
        let mut before = std::mem::take(&mut self.entries);
        for file in fs::read_dir(folder).into_iter().flatten().flatten().filter(|file| Shot::is_named(&file.path())) {
            let path = file.path();
            let modified = file.metadata().and_then(|data| data.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
            let known = before.iter_mut().find(|entry| entry.modified == modified && entry.path == path);
            self.entries.push(Entry { preview: known.and_then(|entry| entry.preview.take()), path, modified });
        }
        self.entries.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    }

    fn card(&mut self, ui: &mut Ui, index: usize, requests: &mut Requests) {
        let Entry { path, preview, .. } = &mut self.entries[index];
        let path = path.clone();
        let preview = preview.get_or_insert_with(|| Preview::load(&path, THUMBNAIL_PIXELS));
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
            requests.document.write(DocumentRequest::Open(path.clone()));
        }
        ui.horizontal(|ui| self.card_buttons(ui, ShotFile { shot, path }, requests));
    }

    fn card_buttons(&mut self, ui: &mut Ui, file: ShotFile, requests: &mut Requests) {
        if ui.small_button("World").on_hover_text("Its world, from the camera that you have now").clicked() {
            requests.document.write(DocumentRequest::OpenWorldOf(Box::new(file.clone())));
        }
        if ui.small_button("Camera").on_hover_text("Its camera, in the world that you have now").clicked() {
            requests.camera.write(MoveCamera::Restore(file.shot.view.clone()));
        }
        let is_picked = self.picked.as_ref().is_some_and(|picked| picked.path == file.path);
        let compare = ui.add(egui::Button::new("Compare").small().selected(is_picked));
        if compare.on_hover_text("Pick two, as A and B").clicked() {
            match self.picked.take() {
                None => self.picked = Some(file),
                Some(_) if is_picked => {}
                Some(first) => {
                    requests.document.write(DocumentRequest::Compare { a: Box::new(first), b: Box::new(file) });
                }
            }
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
        if !is_open || context.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.enlarged = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::ui::testing::{click, start, wait_for, wait_until};

    #[test]
    fn a_bug_while_a_picture_is_read_is_reported_and_the_other_pictures_arrive() {
        let folder = tempfile::tempdir().unwrap();
        let [sound, damaged] = ["sound.png", "damaged.png"].map(|name| folder.path().join(name));
        fs::write(&sound, Image::from_fn([4, 4], |_, _| [9; 3]).to_png(None).unwrap()).unwrap();
        fs::write(damaged, "not a picture").unwrap();
        let explorer = &mut start(&folder);
        // No picture can be made this small, so the attempt divides by zero.
        explorer.state_of::<Gallery>().enlarged = Some((sound.clone(), Preview::load(&sound, 0)));
        wait_for(explorer, "a tool could not finish: a bug in Farlands");
        click(explorer, "Gallery");
        let has_picture =
            |entry: &Entry| entry.preview.as_ref().filter(|it| !it.loading.is_running()).map(|it| it.texture.is_some());
        wait_until(explorer, "both files", |it| {
            it.state().world().resource::<Gallery>().entries.iter().all(|it| has_picture(it).is_some())
        });
        let entries = &explorer.state().world().resource::<Gallery>().entries;
        assert!(entries.len() == 2 && entries.iter().all(|entry| has_picture(entry) == Some(entry.path == sound)));
    }
}
