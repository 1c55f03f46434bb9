//! `--for`.

use std::fs;

use crate::{Workshop, words};

/// The numbers in the line of the instructions that holds `label`, after that.
fn numbers(workshop: &Workshop, label: &str) -> Vec<f64> {
    let text = String::from_utf8(workshop.read("out/import.txt")).unwrap();
    let line = text.split_once(label).unwrap().1.lines().next().unwrap();
    line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
}

/// Checks that the greys use all 16 bits. `place` gives the x, z and y of a grey with its column and row.
fn check_heights(workshop: &Workshop, greys: &[u16], width: usize, place: impl Fn(f64, f64, f64) -> [f64; 3]) {
    assert!(greys.contains(&0) && greys.contains(&u16::MAX));
    for (index, &grey) in greys.iter().enumerate().step_by(7) {
        let [x, z, y] = place((index % width) as f64, (index / width) as f64, grey.into());
        assert!((y - workshop.ground(x, z)).abs() < 2e-3, "{x}, {y}, {z}");
    }
}

#[test]
fn unity_gets_rows_from_the_south_and_splat_maps_that_add_up() {
    let workshop = Workshop::new();
    workshop.export("--area -70,-33,128,100 --for unity -o out");
    let [128.0, height, 100.0] = numbers(&workshop, "Terrain Size:")[..] else { panic!() };
    let floor = numbers(&workshop, "Position:")[1];
    let greys = words(&workshop.read("out/height.raw"), u16::from_le_bytes);
    assert_eq!(greys.len(), 129 * 129);
    check_heights(&workshop, &greys, 129, |i, j, grey| {
        [i - 70.0, 67.0 - j * 100.0 / 128.0, floor + height * grey / 65535.0]
    });
    let (size, splats) = workshop.png("out/splat-0.png");
    assert_eq!(size, [128; 2]);
    assert!(splats.chunks(4).all(|pixel| pixel.iter().map(|&weight| u32::from(weight)).sum::<u32>() == 255));
}

#[test]
fn unreal_gets_its_scale_and_location() {
    let workshop = Workshop::new();
    workshop.export("--area -70,-33,126,252 --for unreal -o out");
    let [25.0, 50.0, scale] = numbers(&workshop, "Scale:")[..] else { panic!() };
    let middle = numbers(&workshop, "first vertex:")[2];
    let (size, bytes) = workshop.png("out/height.png");
    assert_eq!(size, [505; 2]);
    let y = |grey: f64| (middle + (grey - 32768.0) / 128.0 * scale) / 100.0;
    check_heights(&workshop, &words(&bytes, u16::from_be_bytes), 505, |i, j, grey| {
        [i / 4.0 - 70.0, j / 2.0 - 33.0, y(grey)]
    });
}

#[test]
fn godot_gets_masks_water_colours_and_objects_and_other_files_stay() {
    let workshop = Workshop::new();
    workshop.export("--area 0,0,9,9 --for godot -o out");
    fs::write(workshop.sandbox.path("out/mine.txt"), "mine").unwrap();
    workshop.export("--area -70,-33,150,110 --for godot -o out");
    assert_eq!(workshop.read("out/mine.txt"), b"mine");
    assert_eq!(numbers(&workshop, "R16 Size:"), [151.0, 111.0]);
    let [low, high] = numbers(&workshop, "R16 Range:")[..] else { panic!() };
    let greys = words(&workshop.read("out/height.r16"), u16::from_le_bytes);
    check_heights(&workshop, &greys, 151, |i, j, grey| [i - 70.0, j - 33.0, low + (high - low) * grey / 65535.0]);

    let blocks = ["grass", "dirt", "sand"];
    let masks = blocks.map(|block| workshop.png(&format!("out/mask-{block}.png")).1);
    let [water, colours] = ["out/water.png", "out/colour.png"].map(|name| workshop.png(name).1);
    let palette = &workshop.terrain.recipe().palette;
    for index in 0..151 * 111 {
        let [x, z] = [index as i64 % 151 - 70, index as i64 / 151 - 33];
        let top_y = workshop.terrain.ground(x, z).unwrap().ceil() as i32 - 1;
        let top = &palette[workshop.terrain.block(x, top_y, z)];
        let weights = blocks.map(|block| if block == top.name { 255 } else { 0 });
        assert_eq!(masks.each_ref().map(|mask| mask[index]), weights, "{x}, {top_y}, {z}");
        assert_eq!(colours[3 * index..][..3], top.colour);
        assert_eq!(water[index] == 255, top_y < if x > 30 { 69 } else { 39 }, "{x}, {top_y}, {z}");
    }
    workshop.export("--area -70,-33,150,110 -o a.csv");
    assert_eq!(workshop.read("out/objects.csv"), workshop.read("a.csv"));
}

#[test]
fn the_rarest_of_many_blocks_share_masks() {
    let workshop = Workshop::of(
        "sea_level = 0\nfunctions.density = '10.5 + x - y'\n\
         bands = { count = 40, from = 0, to = 200, colours = ['#000000', '#ffffff'] }",
    );
    workshop.export("--area 0,0,128,128 --for unity -o out");
    let maps = [0, 1, 2, 3].map(|map| workshop.png(&format!("out/splat-{map}.png")).1);
    assert!(!workshop.sandbox.path("out/splat-4.png").exists());
    for pixel in 0..128 * 128 {
        assert_eq!(
            maps.iter().flat_map(|map| &map[4 * pixel..][..4]).map(|&weight| u32::from(weight)).sum::<u32>(),
            255
        );
    }
}
