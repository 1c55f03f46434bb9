//! Off-screen rendering, with no window. The renderer has a device of its own, so a screenshot can be taken on
//! another thread, at any size, while the explorer flies on.

mod contact_sheets;
mod film;
mod labels;
mod profiler;
mod shared;
mod strips;
mod world;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Context;
use futures_lite::future::block_on;

pub use self::contact_sheets::{Layout, contact_sheet_size};
pub use self::film::FilmJob;
use self::profiler::GpuProfiler;
pub use self::profiler::PassProfile;
pub use self::shared::SharedOffscreenRenderer;
use self::strips::{MAX_PIXELS_AT_ONCE, Strip, strips};
pub use self::world::{OffscreenWorld, start_pool};
use crate::bug::contain;
use crate::picture::{Image, View};
use crate::plugin::render::{Phase, Renderer, Scene, ViewState};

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
    max_pixels_at_once: u32,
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
            required_features: adapter.features() & (Renderer::OPTIONAL_FEATURES | GpuProfiler::FEATURES),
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
            max_pixels_at_once: MAX_PIXELS_AT_ONCE,
            view_state: ViewState::default(),
            upload_time: Duration::ZERO,
            renderer: Renderer::new(device.clone(), &queue),
            device,
            queue,
            failure,
            is_lost,
        })
    }

    /// Draws `scene`, and waits until the device has finished. It calls `waiting` now and then meanwhile.
    fn draw(&mut self, scene: &Scene, waiting: impl Fn()) -> anyhow::Result<wgpu::Texture> {
        self.on_device(|offscreen| {
            let mut encoder = offscreen.upload(scene);
            let picture = offscreen.renderer.draw(&mut encoder, &mut offscreen.view_state, scene, &mut ()).colour;
            offscreen.queue.submit([encoder.finish()]);
            offscreen.wait(waiting).map(|()| picture)
        })
    }

    /// Draws `scene` in the same way, and says what each pass cost.
    pub fn profile(&mut self, scene: &Scene) -> anyhow::Result<Vec<PassProfile>> {
        self.on_device(|offscreen| {
            let mut encoder = offscreen.upload(scene);
            let mut profiler = GpuProfiler::start(&offscreen.device, &mut encoder);
            offscreen.renderer.draw(&mut encoder, &mut offscreen.view_state, scene, &mut profiler);
            let timestamps = profiler.resolve(&offscreen.device, &mut encoder);
            offscreen.queue.submit([encoder.finish()]);
            let ticks = match &timestamps {
                Some(buffer) => bytemuck::pod_collect_to_vec(&offscreen.map(buffer)?),
                None => offscreen.wait(|| {}).map(|()| Vec::new())?,
            };
            Ok(profiler.finish(&ticks, offscreen.queue.get_timestamp_period()))
        })
    }

    /// Sends the scene's new tiles to the device, and starts recording.
    fn upload(&mut self, scene: &Scene) -> wgpu::CommandEncoder {
        let start = Instant::now();
        self.renderer.set_tiles([scene]);
        self.upload_time = start.elapsed();
        self.device.create_command_encoder(&Default::default())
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
        let whole = world.scene(view, size, Phase::FINAL).expect("a settled stream has tiles to show");
        self.draw_image(&whole, |share_drawn| progress(STREAMING_SHARE + (1.0 - STREAMING_SHARE) * share_drawn))
    }

    /// Draws a scene of any size, and reads it back. `progress` is told the share that is done.
    fn draw_image(&mut self, whole: &Scene, progress: impl Fn(f32)) -> anyhow::Result<Image> {
        let size = whole.camera.perspective.size;
        let mut image = Image::from_fn(size, |_, _| [0; 3]);
        for strip in strips(size, self.max_pixels_at_once) {
            let mut scene = whole.clone();
            scene.camera.perspective = whole.camera.perspective.strip(strip.drawn.clone());
            let share_drawn = strip.kept.start as f32 / size[0] as f32;
            let picture = self.draw(&scene, || progress(share_drawn))?;
            let part = self.on_device(|offscreen| offscreen.read(&picture, &strip))?;
            image.paste(&part, [strip.kept.start, 0]);
        }
        Ok(image)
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

    /// The part that is kept of a strip's picture.
    fn read(&self, picture: &wgpu::Texture, strip: &Strip) -> anyhow::Result<Image> {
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
        let bytes = self.map(&buffer)?;
        let margin = strip.kept.start - strip.drawn.start;
        Ok(Image::from_fn([strip.kept.end - strip.kept.start, picture.height()], |x, y| {
            let pixel = &bytes[(y * row_bytes + 4 * (margin + x)) as usize..];
            [pixel[0], pixel[1], pixel[2]]
        }))
    }

    /// Waits for all that has been submitted, and reads `buffer`.
    fn map(&self, buffer: &wgpu::Buffer) -> anyhow::Result<wgpu::BufferView> {
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            let _ = sender.send(outcome);
        });
        self.wait(|| {})?;
        mapped.recv()??;
        Ok(buffer.get_mapped_range(..))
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
    use crate::plugin::render::Pass;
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

    /// The mean over all channels of how much two pictures differ, and of how much brighter the first is.
    fn difference(a: &Image, b: &Image) -> [f64; 2] {
        let channels = || a.pixels.as_flattened().iter().zip(b.pixels.as_flattened());
        let differences = || channels().map(|(&a, &b)| f64::from(a) - f64::from(b));
        let count = a.pixels.as_flattened().len() as f64;
        [differences().map(f64::abs).sum::<f64>() / count, differences().sum::<f64>() / count]
    }

    /// The default world, in the evening.
    struct Scenery {
        offscreen: OffscreenRenderer,
        world: OffscreenWorld,
        view: View,
    }

    impl Scenery {
        const SIZE: [u32; 2] = [256, 144];

        fn new() -> Self {
            start_pool(2);
            let recipe = Document::open("highlands").unwrap().check().unwrap();
            let pose = good_view(&World::new(recipe.clone()));
            let view = View { pose, distance: 900.0, detail: 64.0, time: 17.3, ..View::default() };
            Self { offscreen: OffscreenRenderer::open().unwrap(), world: recipe.into(), view }
        }

        fn frame(&mut self, is_ready: fn(&Stream) -> bool, phase: Phase) -> Image {
            self.world.stream_until(&self.view, Self::SIZE, is_ready).unwrap();
            let scene = self.world.scene(&self.view, Self::SIZE, phase).unwrap();
            let picture = self.offscreen.draw(&scene, || {}).unwrap();
            self.offscreen.read(&picture, &strips(Self::SIZE, u32::MAX)[0]).unwrap()
        }
    }

    /// Frames in flight build on each other's pixels and shadow maps, and must not drift from the truth.
    #[test]
    fn a_frame_in_flight_is_close_to_the_still_picture() {
        let mut scenery = Scenery::new();
        let first = scenery.frame(Stream::is_settled, Phase::FINAL);
        let mut flown = first.clone();
        for _ in 0..24 {
            scenery.view.pose.at[0] -= 5.0;
            scenery.view.pose.yaw += 1.0;
            flown = scenery.frame(Stream::is_settled, Phase::Changing);
        }
        let still = scenery.frame(Stream::is_settled, Phase::FINAL);
        let [[error, brighter], [change, _]] = [&flown, &first].map(|image| difference(image, &still));
        assert!(error < change / 6.0 && change > 15.0 && brighter.abs() < 1.0, "{error} of {change}, {brighter}");
    }

    #[test]
    fn the_frame_after_an_edit_has_its_shadows_and_the_brightness_of_the_final_picture() {
        let mut scenery = Scenery::new();
        let expected = scenery.frame(Stream::is_settled, Phase::FINAL);
        let same_world = World::new(scenery.world.stream.world().recipe().clone());
        scenery.world.stream.set_world(same_world);
        let [error, brighter] = difference(&scenery.frame(Stream::is_settled, Phase::Changing), &expected);
        assert!(error < 4.0 && brighter.abs() < 1.0, "off by {error}, and brighter by {brighter}");
    }

    #[test]
    fn at_rest_the_last_picture_stays_until_the_final_one_is_whole() {
        let mut scenery = Scenery::new();
        let expected = scenery.frame(Stream::is_settled, Phase::FINAL);
        let changing = scenery.frame(Stream::is_settled, Phase::Changing);
        assert!(changing != expected);
        for samples in 0..4 {
            assert!(scenery.frame(Stream::is_settled, Phase::Resting { samples }) == changing, "{samples}");
        }
        assert!(scenery.frame(Stream::is_settled, Phase::Resting { samples: 4 }) == expected);
    }

    #[test]
    fn a_picture_drawn_in_strips_has_no_seams() {
        const SIZE: [u32; 2] = [480, 270];
        let Scenery { mut offscreen, world, view } = Scenery::new();
        let recipe = world.stream.world().recipe();
        let whole = offscreen.render(recipe.clone().into(), &view, SIZE, |_| {}).unwrap();
        offscreen.max_pixels_at_once = SIZE[0] * SIZE[1] / 4;
        let joined = offscreen.render(recipe.clone().into(), &view, SIZE, |_| {}).unwrap();
        assert!(joined != whole, "it was not drawn in strips");
        for x in 0..SIZE[0] {
            let [a, b] = [&whole, &joined].map(|image| Image::from_fn([1, SIZE[1]], |_, y| image.pixel(x, y)));
            assert!(difference(&a, &b)[0] < 1.5, "column {x} is off by {:?}", difference(&a, &b));
        }
    }

    #[test]
    fn a_pass_takes_a_few_calls_however_many_tiles_it_draws() {
        let Scenery { mut offscreen, mut world, view } = Scenery::new();
        world.stream_until(&view, [1280, 720], Stream::is_settled).unwrap();
        let passes = offscreen.profile(&world.scene(&view, Scenery::SIZE, Phase::Changing).unwrap()).unwrap();
        let counts = passes.iter().find(|profile| profile.pass == Pass::Geometry).unwrap().counts;
        assert!(counts.draws > 100 && counts.quads > 0 && counts.triangles > 0);
        assert!(counts.calls <= 4 || !offscreen.device.features().contains(Renderer::OPTIONAL_FEATURES));
    }
}
