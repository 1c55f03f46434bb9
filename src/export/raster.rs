//! Writes an image as it is drawn, holding only one row of pieces in memory.

use std::io::{self, Write};

use bytemuck::Pod;

use super::{Area, ExportError, Job};

/// Writes the pixels of `image` row by row. `draw` gives those of one piece, in the same order.
pub(super) fn write_pixels<Buffers: Default, Pixel: Pod + Send>(
    image: Area,
    piece_size: [usize; 2],
    job: Job,
    output: &mut dyn Write,
    draw: impl Fn(&mut Buffers, &Area) -> Vec<Pixel> + Sync,
) -> Result<(), ExportError> {
    let ([across, _], mut rows) = (image.ranges(), Vec::new());
    job.run(&image.pieces(piece_size), draw, |piece, pixels| {
        let [x, z] = piece.ranges();
        let band = Area::spanning([across.clone(), z.clone()]);
        rows.resize(band.count(), Pixel::zeroed());
        for (z, row) in z.zip(pixels.chunks_exact(piece.width())) {
            rows[band.index([x.start, z])..][..row.len()].copy_from_slice(row);
        }
        if x.end == across.end {
            output.write_all(bytemuck::cast_slice(&rows))?;
        }
        Ok(())
    })
}

/// Wraps the rows that `write` gives in a PNG.
pub(super) fn encode_png(
    [width, height]: [u32; 2],
    (colour, depth): (png::ColorType, png::BitDepth),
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

impl From<png::EncodingError> for ExportError {
    fn from(error: png::EncodingError) -> Self {
        Self::Io(match error {
            png::EncodingError::IoError(error) => error,
            other => io::Error::other(other),
        })
    }
}
