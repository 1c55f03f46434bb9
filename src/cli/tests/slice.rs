//! Slices, drawn directly and by `farlands slice`, and the probe.

use crate::export::map::{ColourScale, Field, Layer, Mapper, Markers, Plane, Reading, View};
use crate::inspect::Probe;
use crate::picture::Image;
use crate::recipe::{BlockId, Document};
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};

/// Has caves and overhangs, and work both inside and outside `interpolated`.
const CAVES: &str = "min_y = -32\nheight = 96\nsea_level = 10\ncell = [4, 8]\n\
    [noises.land]\nkind = 'gradient'\nwavelength = 40\noctaves = 3\n\
    [functions]\nhills = '20 * land(x, z)'\n\
    density = 'min(interpolated(land(x, y, z) + (hills + 20 - y) / 40), abs(interpolated(land(z, x, y))) - 0.03)'";

fn caves() -> World {
    World::new(Document::new("caves", CAVES).check().expect("a sound recipe"))
}

/// The picture, and what was printed.
fn slice(arguments: &str) -> (Image, String) {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    std::fs::write(&file, CAVES).unwrap();
    super::picture(&format!("slice {arguments}"), file.path().to_str())
}

fn figure<'a>(printed: &'a str, name: &str) -> &'a str {
    printed.lines().find_map(|line| line.strip_prefix(name)).expect(name).trim()
}

/// Each pixel's block and reading, on one plane for each axis.
fn readings(world: &World, layer: impl Fn(Plane) -> Layer) -> Vec<([f64; 3], Reading)> {
    let mut all = Vec::new();
    for plane in ["x=-7", "y=13", "z=70"].map(|text| text.parse::<Plane>().expect("a plane")) {
        let view = View::new([-90.0, -50.0], 1.0, [150, 70]).expect("a view");
        for (index, reading) in (0..).zip(Mapper::default().read(world, &layer(plane), view).readings) {
            let mut block = plane.position([index % 150 - 90, index / 150 - 50].map(f64::from)).map(f64::floor);
            if plane.is_upright() {
                // A pixel's top edge is one above its block.
                block[1] -= 1.0;
            }
            all.push((block, reading));
        }
    }
    all
}

fn block_at(generator: &mut Generator, world: &World, [x, y, z]: [f64; 3]) -> Option<BlockId> {
    let position = BlockPos { x: x as i64, y: y as i32, z: z as i64 };
    generator.generate(world, TileKey::containing([position.x, position.z], 0), Stage::Full).block(position)
}

#[test]
fn heat_maps_agree_with_the_plain_evaluator_both_ways() {
    let world = caves();
    let recipe = world.recipe();
    for markers in [Markers::Ignored, Markers::Applied] {
        let all = readings(&world, |plane| Layer::Function(Field::on(recipe, recipe.density, plane, markers)));
        for (position, reading) in all.into_iter().step_by(7) {
            let expected = match markers {
                Markers::Ignored => recipe.graph.sample(recipe.density, position),
                Markers::Applied => recipe.graph.sample_block(recipe.density, position, recipe.cell),
            };
            let is_close = matches!(reading, Reading::Value(value) if (f64::from(value) - expected).abs() < 1e-4);
            assert!(is_close, "{markers:?} at {position:?}: {reading:?} for {expected}");
        }
    }
}

#[test]
fn the_density_is_above_zero_exactly_where_the_section_has_rock() {
    let world = caves();
    let mut generator = Generator::default();
    let recipe = world.recipe();
    let values = readings(&world, |plane| Layer::Function(Field::on(recipe, recipe.density, plane, Markers::Applied)));
    let blocks = readings(&world, Layer::Blocks);
    for ((position, value), (_, block)) in values.iter().zip(&blocks) {
        let is_solid = matches!(value, Reading::Value(value) if *value > 0.0);
        assert_eq!(is_solid, *block == Reading::Block(BlockId::STONE), "at {position:?}");
    }
    for &(position, block) in blocks.iter().step_by(331) {
        assert_eq!(Some(block), block_at(&mut generator, &world, position).map(Reading::Block), "at {position:?}");
    }
}

#[test]
fn upright_planes_show_the_whole_height_with_y_up_and_level_ones_have_north_up() {
    let scale = ColourScale { low: -300.0, high: 300.0 };
    for (arguments, size, corner_values) in [
        ("--plane z=5 --function y", [512, 96], [63.0, -32.0]),
        ("--plane z=5 --function x+z", [512, 96], [-251.0, 260.0]),
        ("--plane x=-5 --function x+z", [512, 96], [-261.0, 250.0]),
        ("--plane y=3 --function z+y --size 20x10 --centre 0,-100", [20, 10], [-102.0, -93.0]),
        ("--plane z=0 --function y --scale 4", [512, 24], [62.0, -30.0]),
    ] {
        let image = slice(&format!("{arguments} --range -300,300 --no-contour")).0;
        assert_eq!(image.size, size, "{arguments}");
        let corners = [image.pixel(0, 0), image.pixel(size[0] - 1, size[1] - 1)];
        assert_eq!(corners, corner_values.map(|value| scale.colour(value)), "{arguments}");
    }
}

#[test]
fn the_contour_is_drawn_only_at_zero_and_has_no_seams() {
    let arguments = "--function x-0.2 --plane y=0 --size 252x200";
    let with = slice(arguments).0;
    let without = slice(&format!("{arguments} --no-contour")).0;
    for (x, y) in (0..200).flat_map(|y| (0..252).map(move |x| (x, y))) {
        assert_eq!(with.pixel(x, y) != without.pixel(x, y), [126, 127].contains(&x), "at {x}, {y}");
    }
    let world = caves();
    let mut field = Field::on(world.recipe(), world.recipe().density, "z=0".parse().unwrap(), Markers::Applied);
    field.has_contour = true;
    let view = View::new([-256.0, -64.0], 1.0, [512, 96]).unwrap();
    assert!(slice("--threads 3").0.pixels == Mapper::default().draw(&world, &Layer::Function(field), view));
}

#[test]
fn values_that_are_no_numbers_have_their_own_colour_and_stay_out_of_the_figures() {
    let (image, printed) = slice("--function 1/sqrt(x) --plane y=0 --size 4x1 --centre 1,0");
    assert_eq!(
        image.pixels.iter().map(|&pixel| pixel == ColourScale::NOT_FINITE).collect::<Vec<_>>(),
        [true, true, false, false]
    );
    let figures =
        ["lowest", "highest", "mean"].map(|name| (figure(&printed, name).parse::<f64>().unwrap() * 1e3).round());
    assert_eq!(figures, [707.0, 1000.0, 854.0]);
    assert!(figure(&printed, "not finite").starts_with("2 "));
    assert!(!slice("--function sqrt(-1-abs(x))").1.contains("mean"));
}

#[test]
fn a_section_lists_its_blocks_and_a_legend_only_adds_margins() {
    let printed = slice("--blocks --set functions.density=\"-y-0.5\"").1;
    assert_eq!(["stone", "water", "air"].map(|name| figure(&printed, name)), ["33.33%", "10.42%", "56.25%"]);
    let plain = slice("").0;
    let framed = slice("--legend").0;
    assert!(framed.size[0] > plain.size[0] && framed.size[1] > plain.size[1]);
    assert!(plain.pixels.chunks(512).step_by(19).all(|row| framed.pixels.windows(512).any(|found| found == row)));
}

#[test]
fn the_probe_gives_every_function_and_the_column_both_ways() {
    let world = caves();
    let recipe = world.recipe();
    let position = [-9.0, 21.0, 34.0];
    let probe = Probe::at(recipe, BlockPos { x: -9, y: 21, z: 34 });
    let [(first, density), (second, _)] = &probe.functions[..] else { panic!("{:?}", probe.functions) };
    assert_eq!([first, second], ["density", "hills"]);
    assert_eq!(density.raw, recipe.graph.sample(recipe.density, position));
    assert_eq!(density.blended, recipe.graph.sample_block(recipe.density, position, recipe.cell));
    assert!((density.raw - density.blended).abs() > 1e-3);
    for (column, value) in [(&probe.densities.raw, density.raw), (&probe.densities.blended, density.blended)] {
        assert!(column.len() == 96 && (f64::from(column[21 + 32]) - value).abs() < 1e-4);
    }
}
