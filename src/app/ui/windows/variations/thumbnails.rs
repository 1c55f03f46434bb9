//! Draws small pictures of several worlds in a job, and hands each one over as it is finished.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};

use crate::app::background::{JobFinished, Jobs};
use crate::app::offscreen::SharedOffscreenRenderer;
use crate::lod::{Enclosure, clear_camera, good_view};
use crate::picture::{Image, View};
use crate::recipe::{Document, Recipe};
use crate::terrain::World;

/// Limits on the view settings. A small picture would show no more, and takes a fraction of the time.
const MAX_DISTANCE: f64 = 4096.0;
const MAX_DETAIL: f64 = 64.0;
const MIN_COLUMN_PIXELS: f32 = 24.0;

/// Where the pictures are taken from.
pub enum Viewpoint {
    /// Each world's own good view, as when it is opened.
    OfEachWorld,
    /// The view's pose, which was chosen in this world. It rises out of ground that encloses it.
    ChosenIn(Box<Recipe>),
}

/// A picture, or why its world cannot be made.
pub type Thumbnail = Result<Image, String>;

/// Dropping it ends the job, after the picture that is being drawn.
pub struct Thumbnails(Mutex<Receiver<Thumbnail>>);

impl Thumbnails {
    /// `size` is in pixels.
    pub fn start(
        jobs: &mut Jobs,
        renderer: SharedOffscreenRenderer,
        documents: Vec<Result<Document, String>>,
        view: View,
        viewpoint: Viewpoint,
        size: [u32; 2],
    ) -> Self {
        let view = View {
            distance: view.distance.min(MAX_DISTANCE),
            detail: view.detail.min(MAX_DETAIL),
            column_pixels: view.column_pixels.max(MIN_COLUMN_PIXELS),
            ..view
        };
        let (sender, receiver) = channel();
        jobs.start("Variations", move |control| {
            let limit = match viewpoint {
                Viewpoint::OfEachWorld => None,
                Viewpoint::ChosenIn(_) if view.style().looks_inside() => Some(Enclosure::ANY),
                Viewpoint::ChosenIn(recipe) => Some(Enclosure::chosen(&[World::new(*recipe)], &view.pose)),
            };
            let count = documents.len();
            for (index, document) in documents.into_iter().enumerate() {
                let thumbnail = match document.and_then(|it| it.check().map_err(|error| error.to_string())) {
                    Err(fault) => Err(fault),
                    Ok(recipe) => {
                        let world = World::new(recipe.clone());
                        let pose = match limit {
                            Some(limit) => clear_camera(&[world], view.pose, limit),
                            None => good_view(&world),
                        };
                        let view = View { pose, ..view.clone() };
                        Ok(renderer.with(|renderer| renderer.render(recipe.into(), &view, size, |_| {}))?)
                    }
                };
                control.set_progress((index + 1) as f32 / count as f32);
                if sender.send(thumbnail).is_err() || control.is_cancelled() {
                    break;
                }
            }
            Ok(JobFinished::Thumbnails)
        });
        Self(Mutex::new(receiver))
    }

    /// The next picture, in the order of the documents, if it is finished.
    pub fn take_next(&mut self) -> Option<Thumbnail> {
        self.0.get_mut().ok()?.try_recv().ok()
    }
}
