//! Tests of the keys of `[noises]`.

use std::fs;

use tempfile::TempDir;

use crate::noise::*;
use crate::recipe::Document;

const START: &str = "[functions]\ndensity = '60 * land(x, z) - y'\n[noises.land]\n";

/// A recipe with these keys for its noise, beside two images of 3×2 pixels.
fn document(noise: &str) -> (Document, TempDir) {
    let folder = TempDir::new().unwrap();
    let pixels = [0, 13107, 26214, 39321, 52428, 65535];
    fs::write(folder.path().join("a.png"), grey_png([3, 2], &pixels)).unwrap();
    fs::write(folder.path().join("a.R16"), pixels.map(u16::to_le_bytes).as_flattened()).unwrap();
    let path = folder.path().join("world.toml");
    fs::write(&path, format!("{START}{noise}")).unwrap();
    (Document::open(path).unwrap(), folder)
}

#[test]
fn each_key_reaches_its_option() {
    let (document, _folder) = document(
        "kind = 'fnl:cellular'\nwavelength = [90, 10, 70]\nperiod = [512, 256]\ndistance = 'hybrid'\n\
         return_type = 'distance2-mul'\njitter = 0.25\nstyle = 'ping-pong'\nping_pong_strength = 3\n\
         weighted_strength = 0.75\nrotation = 'improve-xz-planes'\n[noises.land.warp]\ntype = 'basic-grid'\n\
         amplitude = 30\nwavelength = 200\nfractal = 'independent'\noctaves = 4\npersistence = 0.4\nlacunarity = 2.5\n\
         seed = -8\nrotation = 'improve-xy-planes'",
    );
    let source = document.check().unwrap().noises.remove(0).source;
    let NoiseSource::Fractal { settings, options } = source else { panic!("{source:?}") };
    let warp = DomainWarp {
        kind: DomainWarpType::BasicGrid,
        amplitude: 30.0,
        wavelength: 200.0,
        fractal: WarpFractal::Independent,
        octaves: 4,
        persistence: 0.4,
        lacunarity: 2.5,
        seed: Some(Seed(-8)),
        rotation: RotationType3D::ImproveXYPlanes,
    };
    let fast = FastOptions {
        cellular: Cellular {
            distance: CellularDistanceFunction::Hybrid,
            return_type: CellularReturnType::Distance2Mul,
            jitter: 0.25,
        },
        ping_pong_strength: Some(3.0),
        weighted_strength: 0.75,
        rotation: RotationType3D::ImproveXZPlanes,
        warp: Some(warp),
    };
    assert_eq!(settings.wavelength, 70.0);
    assert_eq!(*options, NoiseOptions { wavelengths: Some([90.0, 10.0, 70.0]), period: Some([512.0, 256.0]), fast });
}

#[test]
fn only_keys_that_differ_from_their_defaults_make_another_world() {
    let digest = |noise: &str| document(noise).0.check().unwrap().terrain_digest();
    let cells = |keys: &str| digest(&format!("kind = 'fnl:cellular'\n{keys}"));
    let plain = cells("wavelength = 9");
    assert_eq!(cells("wavelength = [9, 9, 9]\njitter = 1\ndistance = 'euclidean-sq'\nrotation = 'none'"), plain);
    for key in ["jitter = 0.9", "period = 64", "style = 'ping-pong'", "warp.amplitude = 2"] {
        assert_ne!(cells(&format!("wavelength = 9\n{key}")), plain, "{key}");
    }
    let image = |keys: &str| digest(&format!("kind = 'image'\nfile = 'a.png'\n{keys}"));
    for keys in ["area = [0, 1, 9, 9]", "area = [0, 0, 9, 9]\nfilter = 'cubic'"] {
        assert_ne!(image(keys), image("area = [0, 0, 9, 9]"), "{keys}");
    }
}

#[test]
fn an_image_shapes_the_ground_with_north_at_the_top() {
    for file in ["file = 'a.png'", "file = 'a.R16'\nsize = [3, 2]"] {
        let (document, _folder) = document(&format!("kind = 'image'\narea = [-300, 0, 600, 400]\n{file}"));
        let recipe = document.check().unwrap();
        assert!(document.warnings(&recipe).is_empty());
        for (x, z, height) in [(-200.0, 100.0, 0.0), (200.0, 100.0, 24.0), (-100.0, 300.0, 42.0), (9e8, 9e8, 60.0)] {
            assert!(recipe.graph.sample(recipe.density, [x, height, z]).abs() < 1e-4, "{file} at {x} {z}");
        }
    }
}

#[test]
fn a_fault_names_its_key_and_is_the_only_one() {
    let perlin = "kind = 'fnl:perlin'\nwavelength = 9";
    let image = "kind = 'image'\narea = [0, 0, 9, 9]";
    for (start, line, key, expected) in [
        (perlin, "jitter = 1", "jitter", "the kind `fnl:perlin` has no `jitter`, which is for `fnl:cellular`"),
        (perlin, "period = 0", "period", "expected 0.000001 to"),
        (perlin, "period = [1, 2, 3]", "period", "expected one number, or [x, z]"),
        (perlin, "rotation = 'improve-xz-plane'", "rotation", "did you mean `improve-xz-planes`?"),
        (perlin, "warp = 3", "warp", "expected a table"),
        (perlin, "warp.octaves = 3", "warp", "`amplitude` is missing"),
        (perlin, "warp = { amplitude = 1, octaves = 65 }", "warp.octaves", "from 1 to 64"),
        (perlin, "warp = { amplitude = 1, tpye = 1 }", "warp.tpye", "did you mean `type`?"),
        ("kind = 'gradient'", "wavelength = [1, 2]", "wavelength", "expected one number, or [x, y, z]"),
        ("kind = 'gradient'", "wavelength = [1, 0, 2]", "wavelength.1", "expected 0.000001 to"),
        ("kind = 'gradient'\nwavelength = 9", "warp.amplitude = 1", "warp", "for the `fnl:` kinds"),
        ("kind = 'hash'\nwavelength = 9", "style = 'ping-pong'", "style", "for the `fnl:` kinds"),
        ("kind = 'fnl:celular'\nwavelength = 9", "jitter = 1", "kind", "did you mean `fnl:cellular`?"),
        ("kind = 'minecraft'\nfirst_octave = -3\namplitudes = [1]", "period = 9", "period", "has no `period`"),
        (image, "file = 'a.png'\nseed = 1", "seed", "the kind `image` has no `seed`"),
        (image, "file = 'a.png'\nfilter = 'cubik'", "filter", "did you mean `cubic`?"),
        (image, "file = 'a.png'\nsize = [3, 2]", "file", "`size` is only for a .r16 file"),
        (image, "file = 'a.R16'", "file", "give `size = [WIDTH, HEIGHT]`"),
        (image, "file = 'a.R16'\nsize = [3, 3]", "file", "it has 12 bytes, but a `size` of 3×3 takes 18"),
        (image, "file = 'a.R16'\nsize = [0, 2]", "size.0", "from 1 to"),
        (image, "file = 'a.R16'\nsize = [60000, 60000]", "file", "at most as many as 8193×8193"),
        ("kind = 'image'\nfile = 'a.png'", "area = [0, 0, 9]", "area", "expected [X, Z, WIDTH, DEPTH]"),
        ("kind = 'image'\nfile = 'a.png'", "area = [0, 0, 9, -9]", "area.3", "expected 0.000001 to"),
    ] {
        let error = document(&format!("{start}\n{line}")).0.check().unwrap_err();
        let [fault] = &error.faults[..] else { panic!("{error}") };
        assert!(fault.key == format!("noises.land.{key}") && fault.message.contains(expected), "{error}");
    }
}

#[test]
fn a_pack_cannot_have_an_image_or_an_option() {
    for (noise, kind) in [
        ("kind = 'image'\nfile = 'a.png'\narea = [0, 0, 9, 9]", "image"),
        ("kind = 'fnl:perlin'\nwavelength = [9, 9, 90]\nperiod = 512\nwarp.amplitude = 9", "fnl:perlin"),
    ] {
        let message = document(noise).0.to_pack("test").err().unwrap().to_string();
        assert!(message.contains(&format!("`land` is of the kind `{kind}`, and the game has only")), "{message}");
    }
}
