//! Streaming image output: rows are written as they are drawn, with only one row of pieces in memory.

use std::io::Write;

use bytemuck::Pod;

use crate::export::{Area, ExportError, Job};

/// Writes the pixels of `image` row by row. `draw` gives those of one piece, in the same order.
pub fn write_pixels<Buffers: Default, Pixel: Pod + Send>(
    image: Area,
    piece_size: [usize; 2],
    job: Job,
    output: &mut dyn Write,
    draw: impl Fn(&mut Buffers, &Area) -> Vec<Pixel> + Sync,
) -> Result<(), ExportError> {
    let [image_xs, _] = image.ranges();
    let mut rows = Vec::new();
    job.run(&image.pieces(piece_size), draw, |piece, pixels| {
        let [x, z] = piece.ranges();
        let band = Area::spanning([image_xs.clone(), z.clone()]);
        rows.resize(band.count(), Pixel::zeroed());
        for (z, row) in z.zip(pixels.chunks_exact(piece.width())) {
            rows[band.index([x.start, z])..][..row.len()].copy_from_slice(row);
        }
        if x.end == image_xs.end {
            output.write_all(bytemuck::cast_slice(&rows))?;
        }
        Ok(())
    })
}

/// Wraps the rows that `write` gives in a PNG.
pub fn encode_png(
    [width, height]: [u32; 2],
    colour: png::ColorType,
    depth: png::BitDepth,
    output: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    // Compression runs on one thread, and at any higher setting the workers would wait for it.
    encoder.set_compression(png::Compression::Fast);
    let mut file = encoder.write_header()?;
    let mut rows = file.stream_writer_with_size(1 << 16)?;
    write(&mut rows)?;
    rows.finish()?;
    Ok(file.finish()?)
}
