//! Maps, drawn in pieces and by `farlands map`.

use crate::export::map::{Biomes, ColourScale, Field, Layer, MAX_SCALE, Mapper, Rgb, View};
use crate::recipe::Document;
use crate::terrain::World;

fn map(arguments: &str) -> Vec<Rgb> {
    super::picture(&format!("map {arguments}"), None).0.pixels
}

fn brightness(pixel: Rgb) -> u32 {
    pixel.into_iter().map(u32::from).sum()
}

fn highlands() -> World {
    World::new(Document::open("highlands").and_then(|document| document.check()).expect("a sound preset"))
}

#[test]
fn a_function_is_drawn_in_the_colours_of_its_values() {
    let world = highlands();
    let recipe = world.recipe();
    let function = world.recipe().function("density").unwrap();
    let mut field = Field::new(recipe, function, 55.0);
    field.scale = ColourScale { low: -20.0, high: 200.0 };
    let pixels = map("--area -100,30,300,2 --layer density --y 55 --range -20,200");
    assert_ne!(pixels[0], pixels[299]);
    for (index, pixel) in (0..).zip(pixels) {
        let value = recipe.graph.sample(function, [index % 300 - 100, 55, 30 + index / 300].map(f64::from));
        assert!(brightness(pixel).abs_diff(brightness(field.scale.colour(value as f32))) <= 3, "pixel {index}");
    }
}

#[test]
fn pieces_fit_together_with_no_seam() {
    let world = highlands();
    let mut mapper = Mapper::default();
    let field = Field::new(world.recipe(), world.recipe().function("inland").unwrap(), 0.0);
    for layer in [Layer::Terrain, Layer::Height, Layer::Function(field)] {
        for scale in [0.25, 1.0, 3.0, 64.0, MAX_SCALE / 16.0] {
            let mut draw = |first: f64, side| {
                mapper.draw(&world, &layer, View::new([first * scale; 2], scale, [side; 2]).unwrap())
            };
            let whole = draw(-50.0, 100);
            let corner = draw(-13.0, 63);
            let expected = whole.chunks(100).skip(37).flat_map(|row| &row[37..]);
            assert!(corner.iter().eq(expected), "scale {scale}");
        }
    }
}

#[test]
fn a_saved_map_is_the_view_drawn_whole() {
    let view = View::new([-300.0, 10.0], 2.0, [600, 300]).unwrap();
    let whole = Mapper::default().draw(&highlands(), &Layer::Terrain, view);
    assert!(map("--area -300,10,1200,600 --scale 2 --threads 3") == whole);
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
    let [open, open_heights] = draw("ground");
    let [roofed, heights] = draw("max(ground, min(y - 200, abs(y - 230) - 5))");
    assert_eq!(heights, open_heights);
    let [open, roofed] = [open, roofed].map(|pixels| pixels.into_iter().map(brightness).sum::<u32>() / 512);
    assert!(open.abs_diff(roofed) < 12, "{open} and {roofed}");
}
