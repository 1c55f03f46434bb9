//! The simplex noises that vary a biome's temperature and plants. They are the same in every world.

use std::sync::LazyLock;

use crate::noise::perlin::Perlin;
use crate::noise::random::Random;

static SNOW_LINE: LazyLock<Perlin> = LazyLock::new(|| Perlin::new(&mut Random::legacy(1234)));
static BIOME_INFO: LazyLock<Perlin> = LazyLock::new(|| Perlin::new(&mut Random::legacy(2345)));
static FROZEN: LazyLock<[Perlin; 3]> = LazyLock::new(|| {
    let mut random = Random::legacy(3456);
    [(); 3].map(|()| Perlin::new(&mut random))
});

/// How many blocks the snow line is lowered at a column.
pub(crate) fn snow_line_noise(x: i32, z: i32) -> f32 {
    (SNOW_LINE.simplex((x as f32 / 8.0).into(), (z as f32 / 8.0).into()) * 8.0) as f32
}

/// The noise by which the game varies the numbers of plants and the colour of swamps.
pub(crate) fn biome_info_noise(x: f64, z: f64) -> f64 {
    BIOME_INFO.simplex(x, z)
}

/// Whether a column of a frozen ocean lies in a patch of open water.
pub(crate) fn is_thawed(x: i32, z: i32) -> bool {
    let [x, z] = [x, z].map(f64::from);
    let octave = |(noise, size): (&Perlin, f64)| noise.simplex(x * 0.05 / size, z * 0.05 / size) * (size * (1.0 / 7.0));
    let patches: f64 = FROZEN.iter().zip([1.0, 2.0, 4.0]).map(octave).sum();
    patches * 7.0 + biome_info_noise(x * 0.2, z * 0.2) < 0.3 && biome_info_noise(x * 0.09, z * 0.09) < 0.8
}
