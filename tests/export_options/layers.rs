//! `--layer`, `--scale`, `--size` and `--range`.

use farlands::recipe::BlockId;

use crate::{Workshop, words};

/// It crosses both axes and fits no grid.
const AREA: &str = "--area -70,-33,150,110";
const CORNER: [f64; 2] = [-70.0, -33.0];

impl Workshop {
    /// The width and depth of the array, and its values.
    fn array<T: npyz::Deserialize>(&self, options: &str) -> ([u64; 2], Vec<T>) {
        self.export(&format!("-o a.npy {options}"));
        let bytes = self.read("a.npy");
        let file = npyz::NpyFile::new(&bytes[..]).unwrap();
        ([file.shape()[1], file.shape()[0]], file.into_vec().unwrap())
    }

    /// Compares each sample of a layer with `expected` at its x and z, at several resolutions.
    fn check<T: npyz::Deserialize + Into<f64>>(&self, layer: &str, expected: impl Fn(f64, f64) -> f64) {
        for (resolution, size, spacing) in [
            ("", [150, 110], [1.0; 2]),
            ("--scale 7 --threads 3", [22, 16], [7.0; 2]),
            ("--scale 0.75", [200, 147], [0.75; 2]),
            ("--scale 20", [8, 6], [20.0; 2]),
            ("--size 5x3", [5, 3], [37.5, 55.0]),
        ] {
            let (shape, values) = self.array::<T>(&format!("{AREA} --layer {layer} {resolution}"));
            assert_eq!(shape, size);
            for (index, value) in (0..).zip(values) {
                let x = CORNER[0] + (index % size[0]) as f64 * spacing[0];
                let z = CORNER[1] + (index / size[0]) as f64 * spacing[1];
                let [value, expected] = [value.into(), expected(x, z)];
                let agrees = (value - expected).abs() < 1e-3 || value.is_nan() && expected.is_nan();
                assert!(agrees, "{layer} {resolution} at {x}, {z}: {value}, not {expected}");
            }
        }
    }
}

#[test]
fn the_ground_and_its_slope_are_interpolated_between_columns() {
    let workshop = Workshop::new();
    workshop.check::<f32>("ground", |x, z| workshop.ground(x, z));
    workshop.check::<f32>("slope", |x, z| {
        let rise = |east: f64, south: f64| workshop.ground(x + east, z + south) - workshop.ground(x - east, z - south);
        rise(0.5, 0.0).hypot(rise(0.0, 0.5))
    });
    for resolution in ["--area -201,0,2,1", "--area -230,0,60,1 --scale 30"] {
        let (_, edge) = workshop.array::<f32>(&format!("--layer ground {resolution}"));
        assert!(edge[0].is_nan() && (f64::from(edge[1]) - workshop.ground(-200.0, 0.0)).abs() < 1e-3, "{edge:?}");
    }
}

#[test]
fn heights_water_and_biomes_are_those_of_the_column() {
    let workshop = Workshop::new();
    let terrain = &workshop.terrain;
    let column = |at: f64| at.floor() as i64;
    workshop.check::<i16>("height", |x, z| terrain.height(column(x), column(z)).unwrap().into());
    workshop.check::<i16>("biome", |x, z| f64::from(terrain.biome(column(x), column(z)).unwrap().name == "north"));
    assert!(workshop.export(&format!("{AREA} --layer biome -o a.npy")).ends_with("0 south\n1 north\n"));

    let bare = Workshop::of(&crate::RECIPE.replace("features.trees.kinds.oak = 3", ""));
    bare.check::<f32>("water", |x, z| {
        let is_water = |&y: &i32| bare.terrain.block(column(x), y, column(z)) == BlockId::WATER;
        [69, 39].into_iter().find(is_water).map_or(f64::NAN, f64::from)
    });
    let (_, water) = bare.array::<f32>(&format!("{AREA} --layer water"));
    assert!(water.contains(&69.0) && water.contains(&39.0) && water.iter().any(|y| y.is_nan()));
}

#[test]
fn a_function_is_sampled_at_sea_level_or_at_y() {
    let workshop = Workshop::new();
    workshop.check::<f32>("`slope`", |x, z| x + 80.0 + 3.0 * z);
    workshop.check::<f32>("density --y -7", |x, z| workshop.terrain.function("density", [x, -7.0, z]).unwrap());
}

#[test]
fn an_image_spans_the_worlds_heights_or_its_own_values_or_the_range() {
    let workshop = Workshop::new();
    let row = "--area 0,0,4,1 --layer `slope` --y 1";
    assert!(workshop.export(&format!("{row} -o a.png")).ends_with("the greys run from 2 to 5\n"));
    assert_eq!(words(&workshop.png("a.png").1, u16::from_be_bytes), [0, 21845, 43690, 65535]);
    workshop.export(&format!("{row} --range 2.5,4.5 -o a.r16"));
    assert_eq!(words(&workshop.read("a.r16"), u16::from_le_bytes), [0, 16384, 49151, 65535]);
    workshop.export("--area 5,6,1,1 --layer ground -o a.r16");
    let grey = words(&workshop.read("a.r16"), u16::from_le_bytes)[0];
    assert_eq!(f64::from(grey), ((workshop.ground(5.0, 6.0) + 32.0) / 159.0 * 65535.0).round());
}
