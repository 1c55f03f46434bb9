//! One off-screen renderer for all the pictures that the explorer takes.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::Resource;

use super::OffscreenRenderer;

/// It opens for the first picture, and stays open. A device for each picture would compile the shaders again,
/// and the allocator would keep memory for each of the threads that its driver starts.
#[derive(Resource, Clone, Default)]
pub struct SharedOffscreenRenderer(Arc<Mutex<Option<OffscreenRenderer>>>);

impl SharedOffscreenRenderer {
    /// Waits for its turn. A renderer whose device has failed is replaced.
    pub fn with<T>(&self, work: impl FnOnce(&mut OffscreenRenderer) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut renderer = match slot.take().and_then(cleared) {
            Some(renderer) => renderer,
            None => OffscreenRenderer::open()?,
        };
        let result = work(&mut renderer);
        *slot = cleared(renderer);
        result
    }
}

/// `None` if its device has failed.
fn cleared(mut renderer: OffscreenRenderer) -> Option<OffscreenRenderer> {
    renderer.clear().ok()?;
    Some(renderer)
}
