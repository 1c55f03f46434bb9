//! Off-screen rendering, with no window. The renderer has a device of its own, so a screenshot can be taken on
//! another thread, at any size, while the explorer flies on.

mod contact_sheets;
mod labels;
mod shared;
mod world;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Context;
use futures_lite::future::block_on;

pub use self::contact_sheets::{Layout, contact_sheet_size};
pub use self::shared::SharedOffscreenRenderer;
pub use self::world::{OffscreenWorld, start_pool};
use crate::bug::contain;
use crate::picture::{Image, View};
use crate::plugin::render::{Renderer, Scene, ViewState};

const NO_ADAPTER: &str = "found no graphics adapter. Install your graphics card's Vulkan driver or, to render in \
    software, Mesa's. On Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers";

pub const DEVICE_LOST: &str = "the graphics device was lost, as happens when its driver is reset or updated";

/// The adapter that Bevy would choose too.
pub fn find_adapter() -> anyhow::Result<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    block_on(instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }))
        .ok()
        .context(NO_ADAPTER)
}

pub struct OffscreenRenderer {
    pub adapter: wgpu::AdapterInfo,
    renderer: Renderer,
    view_state: ViewState,
    /// How long the last picture spent sending new tiles to the device.
    pub upload_time: Duration,
    /// The most that a picture was coarsened, to fit the memory budget. Usually 1.
    pub coarsening: f32,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first thing that went wrong on the device, such as running out of memory.
    failure: Arc<OnceLock<String>>,
    is_lost: Arc<AtomicBool>,
}

impl OffscreenRenderer {
    pub fn open() -> anyhow::Result<Self> {
        let adapter = find_adapter()?;
        let request = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            block_on(adapter.request_device(&request)).context("the graphics adapter cannot be used")?;
        let failure = Arc::<OnceLock<String>>::default();
        let is_lost = Arc::<AtomicBool>::default();
        let record = Arc::clone(&failure);
        let flag = Arc::clone(&is_lost);
        device.on_uncaptured_error(Arc::new(move |error| {
            record.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, _| flag.store(true, Relaxed));
        Ok(Self {
            adapter: adapter.get_info(),
            coarsening: 1.0,
            view_state: ViewState::default(),
            upload_time: Duration::ZERO,
            renderer: Renderer::new(device.clone(), queue.clone()),
            device,
            queue,
            failure,
            is_lost,
        })
    }

    /// Draws `scene`, and waits until the device has finished. It calls `waiting` now and then meanwhile.
    pub fn draw(&mut self, scene: &Scene, waiting: impl Fn()) -> anyhow::Result<wgpu::Texture> {
        self.on_device(|offscreen| {
            let start = Instant::now();
            offscreen.renderer.set_tiles([scene]);
            offscreen.upload_time = start.elapsed();
            let mut encoder = offscreen.device.create_command_encoder(&Default::default());
            let picture = offscreen.renderer.draw(&mut encoder, &mut offscreen.view_state, scene).colour;
            offscreen.queue.submit([encoder.finish()]);
            offscreen.wait(waiting).map(|()| picture)
        })
    }

    /// The finished picture of `world`. `progress` is told the share that is done.
    pub fn render(
        &mut self,
        mut world: OffscreenWorld,
        view: &View,
        size: [u32; 2],
        progress: impl Fn(f32),
    ) -> anyhow::Result<Image> {
        // The device does not say how far it is, so making the tiles counts for most of the work.
        const STREAMING_SHARE: f32 = 0.8;
        world.stream_until(view, size, |stream| {
            progress(STREAMING_SHARE * stream.progress());
            stream.is_settled()
        })?;
        self.coarsening = self.coarsening.max(world.stream.coarsening());
        let scene = world.scene(view, size, false).expect("a settled stream has tiles to show");
        let picture = self.draw(&scene, || progress(STREAMING_SHARE))?;
        self.on_device(|offscreen| offscreen.read(&picture))
    }

    /// Frees all that the last picture held, and fails if the device cannot take another.
    fn clear(&mut self) -> anyhow::Result<()> {
        self.on_device(|offscreen| {
            offscreen.renderer.set_tiles([]);
            offscreen.view_state = ViewState::default();
            offscreen.coarsening = 1.0;
            offscreen.wait(|| {})
        })
    }

    /// On a device that is lost, some of wgpu's calls panic, some fail and some do nothing. All end in one error.
    fn on_device<T>(&mut self, work: impl FnOnce(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let outcome = contain(|| work(self));
        if outcome.is_err() {
            // The loss may only be announced by the next poll.
            let _ = contain(|| self.wait(|| {}));
        }
        anyhow::ensure!(!self.is_lost.load(Relaxed), DEVICE_LOST);
        self.check()?;
        outcome?
    }

    fn read(&self, picture: &wgpu::Texture) -> anyhow::Result<Image> {
        let row_bytes = (4 * picture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(picture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            picture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            picture.size(),
        );
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            let _ = sender.send(outcome);
        });
        self.wait(|| {})?;
        mapped.recv()??;
        let bytes = buffer.get_mapped_range(..);
        Ok(Image::from_fn([picture.width(), picture.height()], |x, y| {
            let pixel = &bytes[(y * row_bytes + 4 * x) as usize..];
            [pixel[0], pixel[1], pixel[2]]
        }))
    }

    fn wait(&self, waiting: impl Fn()) -> anyhow::Result<()> {
        let briefly = || wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_millis(200)) };
        while let Err(error) = self.device.poll(briefly()) {
            anyhow::ensure!(matches!(error, wgpu::PollError::Timeout), error);
            waiting();
        }
        self.check()
    }

    fn check(&self) -> anyhow::Result<()> {
        match self.failure.get() {
            Some(failure) => anyhow::bail!("the graphics adapter failed: {failure}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lod::{Stream, good_view};
    use crate::recipe::{Document, Recipe};
    use crate::terrain::World;
    use crate::terrain::tests::{preset, unsound_recipe};

    fn render(offscreen: &mut OffscreenRenderer, recipe: Recipe) -> Result<Image, String> {
        start_pool(2);
        let view = View { distance: 200.0, detail: 32.0, quality: crate::picture::Quality::Low, ..View::default() };
        offscreen.render(recipe.into(), &view, [64, 36], |_| {}).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn a_tile_that_fails_gives_an_error_and_no_picture_with_a_hole() {
        let offscreen = &mut OffscreenRenderer::open().unwrap();
        let sound = preset("density").recipe().clone();
        let before = render(offscreen, sound.clone()).unwrap();
        let message = render(offscreen, unsound_recipe()).err().unwrap();
        assert!(message.starts_with("part of the landscape could not be made: a bug"), "{message}");
        assert!(render(offscreen, sound) == Ok(before));
    }

    #[test]
    fn a_shared_renderer_keeps_its_device_until_that_is_lost() {
        let shared = SharedOffscreenRenderer::default();
        let recipe = preset("density").recipe().clone();
        let take =
            || shared.with(|offscreen| Ok((render(offscreen, recipe.clone()), offscreen.device.clone()))).unwrap();
        let first = take();
        let second = take();
        assert!(first.0.is_ok() && first == second);

        let lose_device = |offscreen: &mut OffscreenRenderer| {
            offscreen.device.destroy();
            Ok([(); 2].map(|()| render(offscreen, recipe.clone()).err().unwrap()))
        };
        assert_eq!(shared.with(lose_device).unwrap(), [DEVICE_LOST; 2]);
        let (after_loss, device) = take();
        device.destroy();
        assert!(after_loss == first.0 && take().0 == first.0);
    }

    /// Frames in flight build on each other's pixels and shadow maps, and must not drift from the truth.
    #[test]
    fn a_frame_in_flight_is_close_to_the_still_picture() {
        start_pool(2);
        let recipe = Document::open("highlands").unwrap().check().unwrap();
        let pose = good_view(&World::new(recipe.clone()));
        let mut view = View { pose, distance: 900.0, detail: 64.0, time: 17.3, ..View::default() };
        let size = [192, 108];
        let mut offscreen = OffscreenRenderer::open().unwrap();
        let mut world = OffscreenWorld::from(recipe);
        let mut frame = |view: &View, is_in_flight| {
            world.stream_until(view, size, Stream::is_settled).unwrap();
            let picture = offscreen.draw(&world.scene(view, size, is_in_flight).unwrap(), || {}).unwrap();
            offscreen.read(&picture).unwrap()
        };
        let first = frame(&view, false);
        let mut flown = first.clone();
        for _ in 0..24 {
            (view.pose.at[0], view.pose.yaw) = (view.pose.at[0] - 5.0, view.pose.yaw + 1.0);
            flown = frame(&view, true);
        }
        let still = frame(&view, false);
        let error = |image: &Image| {
            let channels = image.pixels.as_flattened().iter().zip(still.pixels.as_flattened());
            channels.map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / f64::from(3 * size[0] * size[1])
        };
        assert!(
            error(&flown) < error(&first) / 8.0 && error(&first) > 15.0,
            "off by {}, from {}",
            error(&flown),
            error(&first)
        );
    }
}
