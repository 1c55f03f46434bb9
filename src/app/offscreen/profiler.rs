//! Counts what each pass of a picture draws, and times it on the device with timestamp queries.

use std::time::Duration;

use crate::plugin::render::{DrawCounts, Pass, Profiler};

/// Enough for every pass of eight TAA samples.
const MAX_TIMESTAMPS: u32 = 64;

/// One pass of a picture.
#[derive(Clone, Copy)]
pub struct PassProfile {
    pub pass: Pass,
    pub counts: DrawCounts,
    /// `None` if the device has no timestamps.
    pub gpu_time: Option<Duration>,
}

pub struct GpuProfiler {
    timestamps: Option<wgpu::QuerySet>,
    passes: Vec<PassProfile>,
}

impl GpuProfiler {
    /// Without these it only counts.
    pub const FEATURES: wgpu::Features =
        wgpu::Features::TIMESTAMP_QUERY.union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

    /// Starts the clock at this point of `encoder`.
    pub fn start(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MAX_TIMESTAMPS };
        let timestamps = device.features().contains(Self::FEATURES).then(|| device.create_query_set(&descriptor));
        let profiler = Self { timestamps, passes: Vec::new() };
        profiler.write_timestamp(encoder);
        profiler
    }

    fn write_timestamp(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(timestamps) = &self.timestamps {
            encoder.write_timestamp(timestamps, self.passes.len() as u32);
        }
    }

    /// Copies the timestamps into a buffer that can be mapped.
    pub fn resolve(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Option<wgpu::Buffer> {
        let count = self.passes.len() as u32 + 1;
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let resolved = buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let readable = buffer(wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        encoder.resolve_query_set(self.timestamps.as_ref()?, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        Some(readable)
    }

    /// `ticks` is what was resolved, if anything.
    pub fn finish(mut self, ticks: &[u64], nanoseconds_per_tick: f32) -> Vec<PassProfile> {
        for (pass, ends) in self.passes.iter_mut().zip(ticks.windows(2)) {
            let nanoseconds = ends[1].saturating_sub(ends[0]) as f64 * f64::from(nanoseconds_per_tick);
            pass.gpu_time = Some(Duration::from_nanos(nanoseconds as u64));
        }
        self.passes
    }
}

impl Profiler for GpuProfiler {
    fn end_pass(&mut self, encoder: &mut wgpu::CommandEncoder, pass: Pass, counts: DrawCounts) {
        self.passes.push(PassProfile { pass, counts, gpu_time: None });
        self.write_timestamp(encoder);
    }
}
