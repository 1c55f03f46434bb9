//! Every level of detail shows the same land as full detail: as much of it, at the same heights.

use std::ops::RangeInclusive;

use fastrand::Rng;
use fearless_simd::Level;

use super::lattice::HeightSampler;
use super::tests::spires;
use super::*;
use crate::density::Cell;
use crate::recipe::Document;

const FAR_LEVELS: RangeInclusive<u8> = 1..=9;
/// How far two shares may differ. Chance alone gives a standard deviation of up to 0.011 for one tile.
const TOLERANCE: f64 = 0.045;
/// The same for any kind of noise. One octave has the mean and the variance of a sum, but not its whole distribution.
const WIDE_TOLERANCE: f64 = 0.08;

/// A world from y = -16 to 63, whose sea covers y = 19. `noise` has the keys of the noise `land`.
fn world(cell: [u32; 2], noise: &str, density: &str) -> World {
    let text = format!(
        "min_y = -16\nheight = 80\nsea_level = 20\ncell = {cell:?}
        noises.land = {{ {noise} }}\nfunctions.density = '{density}'"
    );
    World::new(Document::new("levels", &text).check().unwrap())
}

fn columns() -> impl Iterator<Item = [usize; 2]> {
    (0..TILE_WIDTH).flat_map(|x| (0..TILE_WIDTH).map(move |z| [x, z]))
}

/// The y of the highest solid block in some columns. An empty column has the y just below the world.
struct Heights(Vec<i32>);

impl Heights {
    fn of_tile(tile: &Tile) -> Self {
        Self(highest_layers(&tile.solid).as_flattened().iter().map(|&layer| tile.min_y + i32::from(layer)).collect())
    }

    /// As [`Tile::tops`] gives them.
    fn of_tops(tile: &Tile) -> Self {
        let top = |[x, z]: [usize; 2]| tile.tops[column_index(x as isize, z as isize)];
        Self(columns().map(|column| tile.min_y + top(column).ceil() as i32 - 1).collect())
    }

    /// At full detail, at one random place within each column of the tile `key`.
    fn at_full_detail(world: &World, key: TileKey, random: &mut Rng) -> Self {
        let stride = i64::from(key.stride());
        let place = |column: [usize; 2]| {
            [0, 1].map(|axis| key.origin()[axis] + column[axis] as i64 * stride + random.i64(0..stride))
        };
        let places: Vec<_> = columns().map(place).collect();
        let tops =
            HeightSampler::new(Level::new()).tops(world.recipe(), &world.compiled().programs(0).density, &places);
        Self(tops.iter().map(|top| top.y).collect())
    }

    /// The share of columns that reach `y`.
    fn share_from(&self, y: i32) -> f64 {
        self.0.iter().filter(|&&top| top >= y).count() as f64 / self.0.len() as f64
    }
}

/// Compares a tile of each level with full detail, by the share of columns that reach each y. That includes the share
/// of land against the void and against the sea. Returns the heights of the farthest tile.
fn assert_levels_agree(world: &World, random: &mut Rng, tolerance: f64, name: &str) -> Heights {
    let recipe = world.recipe();
    let mut generator = Generator::default();
    let mut far = Heights(Vec::new());
    for level in FAR_LEVELS {
        let key = TileKey { level, x: random.i32(-9..9), z: random.i32(-9..9) };
        let tile = generator.generate(world, key, Stage::Terrain);
        far = Heights::of_tile(tile);
        let near = Heights::at_full_detail(world, key, random);
        for y in recipe.min_y..recipe.min_y + recipe.height as i32 {
            let [far, near] = [&far, &near].map(|heights| heights.share_from(y));
            assert!((far - near).abs() < tolerance, "{far} reach y = {y} at level {level}, not {near}: {name}");
        }
        // At any level, rounding can move a crossing that is all but on a layer to its other side.
        let misplaced = far.0.iter().zip(&Heights::of_tops(tile).0).filter(|(block, top)| block != top).count();
        assert!(misplaced <= 8, "{misplaced} tops are not in the highest block at level {level}: {name}");
    }
    far
}

/// The keys of a noise whose finest octave is several cells wide.
fn random_noise(random: &mut Rng, cell_width: u32) -> String {
    let kind = random.choice(["gradient", "gradient", "fnl:perlin", "fnl:opensimplex2", "noise-rs:perlin"]).unwrap();
    let style = random.choice(["plain", "plain", "ridged", "billowy"]).unwrap();
    let octaves = random.u32(1..=4);
    let wavelength = (random.choice([16, 21, 32]).unwrap() * cell_width) << (octaves - 1);
    let persistence = random.choice([0.4, 0.5, 0.8]).unwrap();
    format!(
        "kind = '{kind}', style = '{style}', wavelength = {wavelength}, octaves = {octaves}, persistence = {persistence}"
    )
}

/// A density whose land is where `mask` is above 0.
fn random_shape(random: &mut Rng, mask: &str) -> String {
    let high = random.i32(19..56);
    let low = random.i32(-12..16);
    match random.u8(0..6) {
        0 => format!("range_choice({mask}, 0, 9, {high}.5, {low}.5) - y"),
        1 => format!("min({} - abs(y - {high}), 9 * {mask})", random.choice([0.4, 1.6, 3.5]).unwrap()),
        2 => format!("max({low} - y, range_choice(y, {high}, {}, {mask}, -1))", high + random.i32(1..4)),
        3 => format!("y_clamped_gradient({high}, {}, 0, -10) + {mask} + ({high} - y) / 64", high + 1),
        4 => format!("min({high}, 20 + 70 * {mask}) - y"),
        _ => format!("5 * floor(4 + 12 * {mask}) + 0.5 - y"),
    }
}

#[test]
fn random_recipes_have_the_same_land_at_every_level() {
    let mut random = Rng::with_seed(7);
    let mut varied = 0;
    for _ in 0..150 {
        let cell = [(); 2].map(|()| random.choice(Cell::SIZES).unwrap());
        let noise = random_noise(&mut random, cell[0]);
        let field = random.choice(["land(x, z)", "land(x, z)", "abs(land(x, z))", "land(x, y / 4, z)"]).unwrap();
        // A value that the field takes somewhere, so that there is land on both sides of it.
        let probe = world(cell, &noise, field);
        let threshold = probe.recipe().graph.sample(probe.recipe().density, [1e4 * random.f64(), 20.0, 77.7]);
        let mask = format!("({field} - {threshold:.4})");
        let density = match random.u8(0..3) {
            0 => random_shape(&mut random, &mask),
            1 => random_shape(&mut random, &format!("interpolated{mask}")),
            _ => format!("interpolated({})", random_shape(&mut random, &mask)),
        };
        let name = format!("{density} with cells of {cell:?} and {noise}");
        let far = assert_levels_agree(&world(cell, &noise, &density), &mut random, WIDE_TOLERANCE, &name);
        varied += usize::from((0.1..0.9).contains(&far.share_from(19)));
    }
    assert!(varied >= 75, "only {varied} recipes have both land and sea");
}

#[test]
fn a_plain_that_is_level_with_the_sea_stays_dry() {
    let density = "interpolated(land(x, z) + (29 - y) / 60) + y_clamped_gradient(19, 20, 0, -8)";
    let world = world([4, 8], "kind = 'gradient', wavelength = 350", density);
    let far = assert_levels_agree(&world, &mut Rng::with_seed(8), TOLERANCE, density);
    assert!((0.65..0.8).contains(&far.share_from(19)), "{} is dry", far.share_from(19));
    assert_eq!(far.share_from(20), 0.0);
}

#[test]
fn a_thin_floating_sheet_keeps_its_area_and_its_height() {
    let density = "max(min(8 * land(x, z) + 1, 1.5 - abs(y - 42)), 4 - y)";
    let world = world([8, 4], "kind = 'gradient', wavelength = 180, octaves = 2", density);
    let far = assert_levels_agree(&world, &mut Rng::with_seed(9), TOLERANCE, density);
    assert!((0.65..0.8).contains(&far.share_from(43)), "{} is covered", far.share_from(43));
    assert!(far.0.iter().all(|y| [3, 43].contains(y)));
}

#[test]
fn a_threshold_far_from_the_mean_keeps_its_share_without_the_fine_octaves() {
    let rough = "kind = 'gradient', wavelength = 300, octaves = 6, persistence = 0.85";
    for (noise, mask) in [
        (rough, "land(x, z) - 0.12"),
        (rough, "0.04 - abs(land(x, z))"),
        (&format!("{rough}, style = 'ridged'"), "land(x, z) - 0.7"),
        ("kind = 'gradient', wavelength = 3000, octaves = 2, lacunarity = 90, persistence = 1", "land(x, z) - 0.15"),
        (rough, "octave_stack(0, 6, x / 1.7, 0, z / 1.7, 0, 0) - 12"),
    ] {
        let density = format!("range_choice({mask}, 0, 99, 30.5, 10.5) - y");
        let far = assert_levels_agree(&world([4, 4], noise, &density), &mut Rng::with_seed(10), TOLERANCE, &density);
        assert!((0.08..0.35).contains(&far.share_from(19)), "{} of {density}", far.share_from(19));
    }
}

#[test]
fn columns_that_are_whole_wavelengths_apart_see_all_of_a_noise() {
    for kind in ["gradient", "fnl:perlin", "fnl:value", "noise-rs:perlin"] {
        let world = world([4, 4], &format!("kind = '{kind}', wavelength = 2"), "20 + 30 * land(x / 8, z / 8) - y");
        assert_levels_agree(&world, &mut Rng::with_seed(11), WIDE_TOLERANCE, kind);
    }
}

#[test]
fn level_ground_whose_density_is_zero_at_a_layer_has_one_height_at_every_level() {
    let mut generator = Generator::default();
    for tenths in 1..10 {
        let plain = format!("y_clamped_gradient(0, 100, 1, 0) - 0.{tenths}");
        for density in [format!("interpolated({plain})"), format!("squeeze(interpolated({plain}))"), plain] {
            let world = spires(&format!("[functions]\ndensity = '{density}'\npreliminary_surface_level = -1000"));
            let mut ground = |level| {
                let tile = generator.generate(&world, TileKey { level, x: 1, z: -1 }, Stage::Terrain);
                (Heights::of_tile(tile).0, Heights::of_tops(tile).0)
            };
            let near = ground(0);
            for level in FAR_LEVELS {
                assert!(ground(level) == near, "{density} at level {level}");
            }
        }
    }
}
