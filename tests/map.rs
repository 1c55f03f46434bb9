//! `farlands map`, and the drawing of maps in pieces.

mod common;

use std::fs::File;
use std::io::BufReader;

use common::Sandbox;
use farlands::export::map::{Biomes, ColourScale, Field, Layer, MAX_SCALE, Mapper, Rgb, View};
use farlands::picture::Image;
use farlands::recipe::Document;
use farlands::terrain::World;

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

fn highlands() -> World {
    World::new(Document::open("highlands").and_then(|document| document.check()).expect("a sound preset"))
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
fn a_function_is_drawn_in_the_colours_of_its_values() {
    let world = highlands();
    let (recipe, function) = (world.recipe(), world.recipe().function("density").unwrap());
    let mut field = Field::new(recipe, function, 55.0);
    field.scale = ColourScale { low: -20.0, high: 90.0 };
    let pixels = map("--area -100,30,300,2 --layer density --y 55 --range -20,90").unwrap().1;
    assert_ne!(pixels[0], pixels[299]);
    for (index, pixel) in (0..).zip(pixels) {
        let value = recipe.graph.sample(function, [index % 300 - 100, 55, 30 + index / 300].map(f64::from));
        assert!(brightness(pixel).abs_diff(brightness(field.scale.colour(value as f32))) <= 3, "pixel {index}");
    }
}

#[test]
fn pieces_fit_together_with_no_seam() {
    let (world, mut mapper) = (highlands(), Mapper::default());
    let field = Field::new(world.recipe(), world.recipe().function("inland").unwrap(), 0.0);
    for layer in [Layer::Terrain, Layer::Height, Layer::Function(field)] {
        for scale in [0.25, 1.0, 3.0, 64.0, MAX_SCALE / 16.0] {
            let mut draw = |first: f64, side| {
                mapper.draw(&world, &layer, View::new([first * scale; 2], scale, [side; 2]).unwrap())
            };
            let (whole, corner) = (draw(-50.0, 100), draw(-13.0, 63));
            let expected = whole.chunks(100).skip(37).flat_map(|row| &row[37..]);
            assert!(corner.iter().eq(expected), "scale {scale}");
        }
    }
}

#[test]
fn a_saved_map_is_the_view_drawn_whole() {
    let view = View::new([-300.0, 10.0], 2.0, [600, 300]).unwrap();
    let whole = Mapper::default().draw(&highlands(), &Layer::Terrain, view);
    assert!(map("--area -300,10,1200,600 --scale 2 --threads 3").unwrap().1 == whole);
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
    ] {
        let failure = map(&format!("--area {arguments}")).unwrap_err();
        assert!(failure.contains(message), "{arguments}: {failure}");
    }
}

#[test]
fn the_biome_layer_has_each_columns_biome_or_says_that_there_are_none() {
    let text = "[functions]\ndensity = '64 - y'\n[biomes.east]\nwhen = 'x - z - 0.5'\ncolour = '#ff0000'\n\
        [biomes.west]\ncolour = '#0000ff'";
    let world = World::new(Document::new("two", text).check().unwrap());
    let layer = Layer::Biome(Biomes::new(world.recipe()).unwrap());
    let pixels = Mapper::default().draw(&world, &layer, View::new([-10.0, -5.0], 1.0, [20, 10]).unwrap());
    assert_eq!([pixels[0], pixels[19]], [[0, 0, 255], [255, 0, 0]]);
    for (index, pixel) in (0..).zip(pixels) {
        assert_eq!(pixel, world.recipe().biome_at((index % 20 - 10).into(), (index / 20 - 5).into()).unwrap().colour);
    }
    assert!(map("density --area 0,0,9,9 --layer biome").unwrap_err().contains("has no biomes"));
}

#[test]
fn a_world_with_a_roof_is_shown_without_it() {
    let draw = |density: &str| {
        let text = format!("sea_level = 0\n[functions]\nground = '50 + x / 3 - y'\ndensity = '{density}'");
        let world = World::new(Document::new("cavern", &text).check().unwrap());
        [Layer::Terrain, Layer::Height]
            .map(|layer| Mapper::default().draw(&world, &layer, View::new([0.0; 2], 1.0, [64, 8]).unwrap()))
    };
    // The pocket in the roof is not what the map is of.
    let ([open, open_heights], [roofed, heights]) =
        (draw("ground"), draw("max(ground, min(y - 200, abs(y - 230) - 5))"));
    assert_eq!(heights, open_heights);
    let [open, roofed] = [open, roofed].map(|pixels| pixels.into_iter().map(brightness).sum::<u32>() / 512);
    assert!(open.abs_diff(roofed) < 12, "{open} and {roofed}");
}
