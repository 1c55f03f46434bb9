//! The screenshots folder as thumbnails. Files are read off the main thread, and only once in sight.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{InMut, MessageReader, MessageWriter, Res, ResMut, Resource};
use bevy_egui::egui::{self, TextureHandle, Ui};

use crate::app::background::{JobFinished, Pool, Task};
use crate::app::capture::CaptureSettings;
use crate::app::document::{DocumentRequest, ShotFile};
use crate::app::ui::common::{UiContext, background, pictures};
use crate::app::view::MoveCamera;
use crate::picture::{Image, Shot};

/// The room for a name and a row of buttons.
const CAPTION_HEIGHT: f32 = 44.0;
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
        self.texture = image.map(|image| pictures::texture(context, &image));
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
    InMut(ui): InMut<Ui>,
    mut gallery: ResMut<Gallery>,
    settings: Res<CaptureSettings>,
    mut requests: Requests,
) {
    if !gallery.is_listed {
        gallery.list(&settings.folder);
    }
    ui.weak(match &gallery.picked {
        _ if gallery.entries.is_empty() => "No screenshots yet. Press F2 to take one.",
        Some(_) => "Now press Compare on another.",
        None => "Click a picture to go back to its world and its camera.",
    });
    let count = gallery.entries.len();
    pictures::grid(ui, count, CAPTION_HEIGHT, |ui, index, size| gallery.card(ui, index, size, &mut requests));
}

pub fn show_enlarged(context: Res<UiContext>, mut gallery: ResMut<Gallery>) {
    gallery.show_enlarged(&context);
}

/// The folder is read again when the gallery next comes into sight.
pub fn forget_listing(mut gallery: ResMut<Gallery>) {
    gallery.is_listed = false;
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
    /// Shows a picture in a window of its own.
    fn enlarge(&mut self, path: PathBuf) {
        let preview = Preview::load(&path, ENLARGED_PIXELS);
        self.enlarged = Some((path, preview));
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

    fn card(&mut self, ui: &mut Ui, index: usize, size: egui::Vec2, requests: &mut Requests) {
        let Entry { path, preview, .. } = &mut self.entries[index];
        let path = path.clone();
        let preview = preview.get_or_insert_with(|| Preview::load(&path, THUMBNAIL_PIXELS));
        preview.poll(ui.ctx());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_clicked = pictures::button(ui, size, preview.texture.as_ref(), &format!("Open {name}"), false).clicked();
        ui.add(egui::Label::new(egui::RichText::new(name).small()).truncate());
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
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 5.0;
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
