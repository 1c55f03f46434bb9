//! Streaming image output: rows are written as they are drawn, with only one row of pieces in memory.

use std::io::Write;

use bytemuck::Pod;

use crate::export::{Area, ExportError, Job};

/// Writes the pixels of `image` row by row. `pieces` cover it row by row, and `draw` gives the pixels of one.
pub fn write_pixels<Buffers: Default, Pixel: Pod + Send>(
    image: Area,
    pieces: &[Area],
    job: Job,
    output: &mut dyn Write,
    draw: impl Fn(&mut Buffers, &Area) -> Vec<Pixel> + Sync,
) -> Result<(), ExportError> {
    let [image_xs, _] = image.ranges();
    let mut rows = Vec::new();
    job.run(pieces, draw, |&piece, pixels| {
        let [x, z] = piece.ranges();
        let band = Area::spanning([image_xs.clone(), z]);
        rows.resize(band.count(), Pixel::zeroed());
        paste(piece, &pixels, band, &mut rows);
        if x.end == image_xs.end {
            output.write_all(bytemuck::cast_slice(&rows))?;
        }
        Ok(())
    })
}

/// [`write_pixels`], for an image that is needed whole.
pub fn collect_pixels<Buffers: Default, Pixel: Copy + Default + Send>(
    image: Area,
    pieces: &[Area],
    job: Job,
    draw: impl Fn(&mut Buffers, &Area) -> Vec<Pixel> + Sync,
) -> Result<Vec<Pixel>, ExportError> {
    let mut all = vec![Pixel::default(); image.count()];
    job.run(pieces, draw, |&piece, pixels| {
        paste(piece, &pixels, image, &mut all);
        Ok(())
    })?;
    Ok(all)
}

fn paste<Pixel: Copy>(piece: Area, pixels: &[Pixel], canvas: Area, canvas_pixels: &mut [Pixel]) {
    let [xs, zs] = piece.ranges();
    for (z, row) in zs.zip(pixels.chunks_exact(piece.width())) {
        canvas_pixels[canvas.index([xs.start, z])..][..row.len()].copy_from_slice(row);
    }
}

/// [`encode_png`], for big-endian 16-bit greys.
pub fn encode_grey16_png<T>(
    size: [u32; 2],
    output: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, ExportError>,
) -> Result<T, ExportError> {
    encode_png(size, png::ColorType::Grayscale, png::BitDepth::Sixteen, output, write)
}

/// Wraps the rows that `write` gives in a PNG.
pub fn encode_png<T>(
    [width, height]: [u32; 2],
    colour: png::ColorType,
    depth: png::BitDepth,
    output: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, ExportError>,
) -> Result<T, ExportError> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    // Compression runs on one thread, and at any higher setting the workers would wait for it.
    encoder.set_compression(png::Compression::Fast);
    let mut file = encoder.write_header()?;
    let mut rows = file.stream_writer_with_size(1 << 16)?;
    let outcome = write(&mut rows)?;
    rows.finish()?;
    file.finish()?;
    Ok(outcome)
}
