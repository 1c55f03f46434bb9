//! `farlands map`.

mod common;

use std::fs::File;
use std::io::BufReader;

use common::Sandbox;
use farlands::picture::Image;

type Rgb = [u8; 3];

/// The size and pixels of the picture, or the message of a failure that left no file.
fn map(arguments: &str) -> Result<([u32; 2], Vec<Rgb>), String> {
    let sandbox = Sandbox::new();
    if let Err((status, message)) = sandbox.run(&format!("map -o map.png {arguments}")) {
        assert!(status == 1 && !sandbox.path("map.png").exists(), "{status}: {message}");
        return Err(message);
    }
    let file = BufReader::new(File::open(sandbox.path("map.png")).expect("a picture"));
    let Image { size, pixels } = Image::from_png(file).expect("a PNG");
    Ok((size, pixels))
}

fn brightness(pixel: Rgb) -> u32 {
    pixel.into_iter().map(u32::from).sum()
}

#[test]
fn the_picture_has_a_pixel_for_each_step_of_the_scale() {
    for (arguments, size) in [
        ("-7,-9,300,20", [300, 20]),
        ("0,0,100,10 --scale 3", [34, 4]),
        ("0,0,21,7 --scale 0.7", [30, 10]),
        ("1999999999,0,1,1 --scale 0.01", [100, 100]),
        ("-2000000000,-2000000000,4000000000,4000000000 --scale 1e8", [40, 40]),
    ] {
        assert_eq!(map(&format!("--area {arguments}")).unwrap().0, size, "{arguments}");
    }
}

#[test]
fn the_height_layer_has_x_across_and_z_down_at_every_scale() {
    let slope =
        "density --layer height --set functions.density=\"100.5+floor(x/64)+10*floor(z/64)-y\" --area -64,-128,192,256";
    for scale in [0.5, 1.0, 16.0] {
        let ([width, _], pixels) = map(&format!("{slope} --scale {scale}")).unwrap();
        for (index, pixel) in (0..).zip(pixels) {
            let [x, z] = [index % width, index / width].map(|pixels| (f64::from(pixels) * scale) as u8 / 64);
            assert_eq!(pixel, [79 + x + 10 * z; 3], "pixel {index} at scale {scale}");
        }
    }
}

#[test]
fn slopes_are_lit_from_the_north_west_and_water_darkens_with_depth() {
    let island =
        "density --set sea_level=40 --set surface=[] --set functions.density=\"70-0.5*abs(x)-y\" --area -128,0,256,1";
    let pixels = map(island).unwrap().1;
    let [deep, shallow, west, east] = [-125, -68, -20, 20].map(|x: i32| pixels[(x + 128) as usize]);
    assert!(brightness(west) > brightness(east) + 60, "{west:?} and {east:?}");
    assert!(brightness(shallow) > brightness(deep) + 60, "{shallow:?} and {deep:?}");
    assert!(deep[2] > 2 * deep[0], "{deep:?}");
}

#[test]
fn bad_input_is_explained() {
    for (arguments, message) in [
        ("0,0,9,9 --scale 0", "above 0"),
        ("0,0,9,9 --scale -2", "above 0"),
        ("0,0,9,9 --scale NaN", "above 0"),
        ("0,0,9,9 --scale 1e-300", "16384"),
        ("0,0,1000000,9", "16384"),
        ("0,0,9,9 --layer inlnd", "inland"),
        ("0,0,9,9 --layer biome density", "has no biomes"),
    ] {
        let failure = map(&format!("--area {arguments}")).unwrap_err();
        assert!(failure.contains(message), "{arguments}: {failure}");
    }
}
