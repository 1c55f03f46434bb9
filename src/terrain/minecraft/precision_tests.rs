//! Holds tiles to the `f64` reference, for the densities of packs that `f32` would get wrong.

use crate::density::SampleContext;
use crate::recipe::BlockId;
use crate::terrain::tests::spires;
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};

const NOISES: &str = "hills = { kind = 'minecraft', first_octave = -5, amplitudes = [1, 1] }
                      stripes = { kind = 'minecraft', first_octave = 78, amplitudes = [1] }
                      far = { kind = 'minecraft', first_octave = 79, amplitudes = [1] }";
/// 1 where x or z is more than about 512 blocks from the origin, and otherwise 0.
const OVERFLOWS: &str = "range_choice(noise(far, 1, 0), -10, 10, 0, 1)";

fn world(density: &str) -> World {
    let density = density.replace('@', "noise(hills, 1, 1)");
    spires(&format!(
        "min_y = 0\nheight = 16\nsea_level = 0\n[noises]\n{NOISES}\n\
         [functions]\ndensity = '{density}'\nfluid_level_floodedness = 1"
    ))
}

#[test]
fn ill_conditioned_densities_give_the_blocks_of_the_reference() {
    let slope = "(shifted_noise(hills, 1, 1, 1e-6, 0, 0) - @) * 1e7";
    let stripe = |scale| format!("shifted_noise(stripes, {scale}, 0, 0.99, 0, 1.5)");
    let mut generator = Generator::default();
    for density in [
        format!("{OVERFLOWS} - 0.5"),
        "interpolated(min(abs(noise(far, 1, 1)), 2) - 1)".into(),
        format!("range_choice({} - {}, 0, 5e-324, 1, -1)", stripe("1.3877787807814457e-17"), stripe("0")),
        slope.into(),
        format!("interpolated({slope})"),
        "interpolated(shifted_noise(hills, 1, 1, 1e-6, 0, 0)) - interpolated(@)".into(),
        "interpolated(@ + 1e6) - 1e6".into(),
        "range_choice(interpolated(@ + 1e6), 0, 1e6, 1, -1)".into(),
        "@ * 1e-60".into(),
        "interpolated(@ * 1e-60)".into(),
        "interpolated(@ * 1e60)".into(),
        "@ * 1e30 * 1e30 * 1e-30 * 1e-30 - 0.1".into(),
        // Underflow rounds to whole numbers.
        "9 * @ * 5e-324 * 1e300 * 2.024e23 - 9 * @".into(),
        "shifted_noise(hills, 1, 1, 1e9 * @, 0, 0)".into(),
    ] {
        let world = world(&density);
        let recipe = world.recipe();
        let (graph, outputs) =
            recipe.graph.resolve_markers(&[(recipe.density, SampleContext::Block)], recipe.cell.width);
        let tile = generator.generate(&world, TileKey::containing([448, 0], 0), Stage::Terrain);
        let mut random = fastrand::Rng::with_seed(1);
        let mut solid = 0;
        for _ in 0..2000 {
            let at = BlockPos { x: random.i64(448..512), y: random.i32(0..16), z: random.i64(0..64) };
            let expected = graph.sample_block(outputs[0], [at.x as f64, at.y.into(), at.z as f64], recipe.cell);
            assert_eq!(tile.block(at) == Some(BlockId::STONE), expected > 0.0, "{density} is {expected} at {at:?}");
            solid += usize::from(expected > 0.0);
        }
        assert!((1..2000).contains(&solid), "{density} has {solid} solid blocks");
    }
}

#[test]
fn a_noise_overflows_on_every_side_and_at_every_level_of_detail() {
    let world = world(&format!("interpolated(4.5 + 8 * flat_cache({OVERFLOWS}) - y)"));
    let mut generator = Generator::default();
    for level in 0..6 {
        for (column, top) in [([100, -300], 4), ([700, 0], 12), ([-700, 0], 12), ([0, 90_000], 12), ([-9000; 2], 12)] {
            let tile = generator.generate(&world, TileKey::containing(column, level), Stage::Terrain);
            assert_eq!(tile.ground_y(column).map(|y| y.floor() as i32), Some(top), "{column:?} at level {level}");
        }
    }
}

#[test]
fn ordinary_densities_need_nothing() {
    for density in [
        "interpolated(squeeze(@ + y_clamped_gradient(0, 16, 1, -1) + old_blended_noise(0.25, 0.125, 80, 160, 8)))",
        "interpolated(clamp(1e6 * @, -1, 1)) + max(range_choice(@, -1e6, 0.03, -1e6, @), -0.2)",
        "shifted_noise(hills, 1500, 0, shift_a(hills), 0, 0) - shifted_noise(hills, 1, 1, 4, 0, 0) + @",
    ] {
        let world = world(density);
        let graph = &world.recipe().graph;
        let nodes = graph.dependencies(&[world.recipe().density], true);
        assert!(nodes.into_iter().all(|id| !graph.needs(id).is_any()), "{density}");
    }
}
