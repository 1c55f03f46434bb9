//! A noise of the kind `image`.

use std::path::Path;
use std::sync::Arc;

use crate::noise::{ImageFilter, ImageSettings, MipChain, Noise, Raster};
use crate::recipe::read::linked_files::{Linked, LinkedFiles};
use crate::recipe::toml::field::Field;

/// A faulty image is one black pixel.
pub(super) fn read_image(table: &Field, files: LinkedFiles) -> (ImageSettings, Noise) {
    let area = table.require("area").and_then(|field| read_area(&field));
    let filter = table.get("filter").and_then(|field| field.one_of("filter", &ImageFilter::ALL));
    let (image, digest) = match load(table, files) {
        Some(Linked { contents, digest }) => (contents, digest.0),
        None => (Arc::new(MipChain::new(Raster::new([1, 1], vec![0]))), 0),
    };
    let settings = ImageSettings {
        area: area.unwrap_or([0.0, 0.0, 1.0, 1.0]),
        filter: filter.unwrap_or_default(),
        size: image.size(),
    };
    (settings, Noise::of_image(image, digest, &settings))
}

/// Whether the file has no header, and so may need a `size`.
pub(crate) fn is_raw_image(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("r16"))
}

fn load(table: &Field, files: LinkedFiles) -> Option<Linked<MipChain>> {
    let size = match table.get("size") {
        Some(field) => Some(read_size(&field)?),
        None => None,
    };
    let options = size.map_or(0, |[width, height]| u64::from(width) << 32 | u64::from(height));
    files.load(&table.require("file")?, options, |path, bytes| {
        let raster = match size {
            _ if is_raw_image(path) => Raster::from_r16(bytes, size),
            Some(_) => return Err("`size` is only for a .r16 file, since a PNG has its own".into()),
            None => Raster::from_png(bytes),
        };
        raster.map(MipChain::new).map_err(|error| error.to_string())
    })
}

fn read_area(field: &Field) -> Option<[f64; 4]> {
    let [x, z, width, depth] = field.exactly("[X, Z, WIDTH, DEPTH], such as [-512, -512, 1024, 1024]")?;
    let [x, z] = [x, z].map(|corner| corner.number_in(ImageSettings::CORNERS));
    let [width, depth] = [width, depth].map(|side| side.number_in(ImageSettings::SIDES));
    Some([x?, z?, width?, depth?])
}

fn read_size(field: &Field) -> Option<[u32; 2]> {
    let sides = field.exactly("[WIDTH, HEIGHT] in pixels, such as [1025, 513]")?;
    // The most pixels fit in 32 bits.
    let [width, height] = sides.map(|side| side.integer(1..=Raster::MAX_PIXELS.cast_signed()).map(|side| side as u32));
    Some([width?, height?])
}
