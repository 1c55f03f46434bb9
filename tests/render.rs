//! The commands that draw, with no display. Mesa's software Vulkan is enough.
#![cfg(test)]
#![cfg(feature = "app")]

mod common;

use std::io::Cursor;

use common::Sandbox;
use farlands::picture::{Image, Shot};

const MAGENTA: [u8; 3] = [255, 0, 255];

/// Runs a command that writes `name`, and reads that.
fn draw(sandbox: &Sandbox, name: &str, arguments: &str) -> Image {
    sandbox.run(&format!("{arguments} -o {name}")).unwrap();
    Image::from_png(Cursor::new(std::fs::read(sandbox.path(name)).unwrap())).unwrap()
}

fn shot(arguments: &str) -> Image {
    draw(&Sandbox::new(), "shot.png", &format!("shot {arguments}"))
}

fn holes(image: &Image) -> usize {
    image.pixels.iter().filter(|&&pixel| pixel == MAGENTA).count()
}

fn brightness(image: &Image) -> f64 {
    image.pixels.as_flattened().iter().map(|&channel| f64::from(channel)).sum::<f64>() / (3 * image.pixels.len()) as f64
}

/// A recipe file, `world.toml`, with this density and no sea.
fn world(density: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let noise = "[noises.land]\nkind = 'gradient'\nwavelength = 60\noctaves = 2";
    std::fs::write(sandbox.path("world.toml"), format!("sea_level = 0\n{noise}\n[functions]\ndensity = '{density}'"))
        .unwrap();
    sandbox
}

#[test]
fn the_default_world_has_sky_above_and_land_and_water_below() {
    let image = shot("--size 320x180");
    let share = |rows: std::ops::Range<usize>, is: fn(&&[u8; 3]) -> bool| {
        image.pixels[rows.start * 320..rows.end * 320].iter().filter(is).count() as f64 / (rows.len() * 320) as f64
    };
    assert!(share(0..30, |[red, _, blue]| blue >= red) > 0.7);
    assert!(share(90..180, |[red, green, blue]| green > red && green > blue) > 0.15);
    assert!(share(90..180, |[red, green, blue]| blue > green && green > red) > 0.02);
}

#[test]
fn looking_down_shows_no_background_at_any_height_or_place() {
    for place in ["0", "1000000000"] {
        for height in [270, 900, 20_000] {
            // With no sea to cover them, gaps in the sea bed would show too.
            let camera =
                format!("--at {place},{height},-{place} --look 33,62 --size 400x300 --detail 60 --column-pixels 12");
            assert_eq!(holes(&shot(&format!("--set sea_level=0 --quality low --debug holes {camera}"))), 0, "{camera}");
        }
    }
    assert!(holes(&shot("--quality low --debug holes --size 64x64 --look 0,-60")) > 3000);
}

#[test]
fn levels_meet_with_no_gap_under_overhangs_and_long_quads_with_no_pinhole() {
    for density in ["interpolated(max(300 * land(x, y, z) + 90 - y, 8 - y))", "40 + floor(3 * land(x, z)) - y"] {
        let camera = "--at 5,258,9 --look 200,48 --size 480x270 --detail 24 --column-pixels 20 --debug holes";
        assert_eq!(holes(&draw(&world(density), "shot.png", &format!("shot world.toml {camera}"))), 0, "{density}");
    }
}

#[test]
fn the_smooth_view_has_no_cracks_between_tiles_or_levels() {
    for (density, place) in
        [("interpolated(max(300 * land(x, y, z) + 90 - y, 8 - y))", 5), ("90 + 90 * land(x, z) - y", 1 << 30)]
    {
        let camera = format!("--at {place},258,9 --look 200,48 --size 480x270 --detail 24 --column-pixels 20");
        let image = draw(&world(density), "shot.png", &format!("--smooth shot world.toml {camera} --debug holes"));
        assert_eq!(holes(&image), 0, "{density}");
    }
}

#[test]
fn a_smooth_slope_has_no_steps_and_an_island_is_closed() {
    let sandbox = world("60 + x / 3 - y");
    let sharpest_edge = |options: &str| {
        let camera = "--at 0,80,0 --look 0,90 --size 96x96 --quality low --distance 100 --set blocks.stone=#c8c8c8";
        let image = draw(&sandbox, "shot.png", &format!("shot world.toml {camera} {options}"));
        (1..96).map(|x| image.pixel(x - 1, 48)[1].abs_diff(image.pixel(x, 48)[1])).max().unwrap()
    };
    assert!(2 * sharpest_edge("--smooth") < sharpest_edge(""));

    let ball = world("30 - sqrt(x * x + z * z + square(y - 100))");
    for camera in ["--at 0,100,-120 --look 0,0", "--at 0,-20,0 --look 0,-90"] {
        let [smooth, blocks] = ["--smooth", ""].map(|style| {
            let options = format!("{camera} --size 96x96 --distance 300 --quality low --debug holes {style}");
            96 * 96 - holes(&draw(&ball, "shot.png", &format!("shot world.toml {options}")))
        });
        assert!(smooth.abs_diff(blocks) < blocks / 10, "{smooth} pixels against {blocks}");
    }
}

/// Ground up to 100 and a sea up to 80, which fills a round cave whose middle is at 0, 50, 0.
fn flooded_cave(options: &str) -> Image {
    let sandbox = world("min(100 - y, sqrt(x * x + z * z + square(y - 50)) - 20)");
    let arguments = format!("shot world.toml --set sea_level=80 --size 96x96 --quality low --distance 400 {options}");
    let image = draw(&sandbox, "a.png", &arguments);
    assert!(image == draw(&sandbox, "b.png", "shot a.png"), "the screenshot lost {options}");
    image
}

fn is_water([red, _, blue]: [u8; 3]) -> bool {
    blue > red.saturating_add(60)
}

#[test]
fn a_cut_face_shows_its_blocks_in_the_same_light_from_every_side() {
    let rocks = [
        "--cut y=50 --at 0,130,0 --look 0,90",
        "--cut y=50 --keep higher --at 0,-30,0 --look 0,-90",
        "--cut x=0 --at -80,50,0 --look 270,0 --time 23",
        "--cut z=camera-80 --at 0,50,80 --look 180,0",
    ]
    .map(|options| {
        let image = flooded_cave(&format!("--debug holes {options}"));
        assert!(is_water(image.pixel(48, 48)) && !is_water(image.pixel(8, 48)), "{options}");
        (0..16 * 16).map(|index| u32::from(image.pixel(index % 16, 40 + index / 16)[1])).sum::<u32>() / 256
    });
    assert!(rocks.iter().all(|rock| rock.abs_diff(rocks[0]) < 4), "{rocks:?}");
}

#[test]
fn an_xray_shows_only_what_is_chosen() {
    let look = |xray| flooded_cave(&format!("--xray {xray} --at 0,130,0 --look 0,90 --debug holes"));
    for image in ["caves", "water,lava"].map(look) {
        assert!(is_water(image.pixel(48, 48)) && image.pixel(8, 48) == MAGENTA);
    }
    assert_eq!(["lava", "stone"].map(|xray| holes(&look(xray))), [96 * 96, 0]);
}

#[test]
fn the_picture_is_as_sharp_far_from_the_origin() {
    // The ground repeats every 16 blocks and the colours every 2²⁰, so the two places look alike.
    let sandbox = world("20 + abs(x - 16 * floor(x / 16) - 8) + abs(z - 16 * floor(z / 16) - 8) - y");
    let [near, far] = [0.3, f64::from(1900 << 20) + 0.3].map(|at| {
        draw(
            &sandbox,
            "shot.png",
            &format!("shot world.toml --at {at},41,{at} --look 40,35 --size 240x160 --quality low --distance 200"),
        )
    });
    let unlike = near.pixels.iter().zip(&far.pixels).filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 2)).count();
    assert!(unlike < 20, "{unlike} pixels differ");
}

#[test]
fn a_far_wall_shades_the_ground_unless_the_quality_is_low() {
    let sandbox = world("max(20 - y, min(250 - y, 60 - abs(x + 1500)))");
    let ground = |options: String| {
        brightness(&draw(
            &sandbox,
            "shot.png",
            &format!("shot world.toml --at 0,40,0 --look 0,90 --size 64x64 --time 17.5 {options}"),
        ))
    };
    let dimming = |quality| {
        ground(format!("--quality {quality}")) / ground(format!("--quality {quality} --set functions.density=20-y"))
    };
    assert!(dimming("medium") < 0.9);
    assert_eq!(dimming("low"), 1.0);
}

#[test]
fn under_the_sea_everything_is_tinted_blue() {
    let image = draw(
        &world("20 - y"),
        "shot.png",
        "shot world.toml --set sea_level=60 --at 0,40,0 --look 0,0 --size 96x64 --quality low",
    );
    assert!(image.pixels.iter().all(|[red, _, blue]| blue > red));
}

#[test]
fn a_shot_of_a_shot_is_the_same_file() {
    let sandbox = Sandbox::new();
    let first = draw(
        &sandbox,
        "a.PNG",
        "shot density --seed 山 --set params.wild=250 --time 9.3 --haze 2 --size 200x120 --distance 900",
    );
    assert!(first == draw(&sandbox, "b.png", "shot a.PNG --threads 1"));
    assert_eq!(Shot::read(&sandbox.path("a.PNG")).unwrap(), Shot::read(&sandbox.path("b.png")).unwrap());
    assert!(first != draw(&sandbox, "c.png", "shot a.PNG --seed 1"));
    assert_eq!(sandbox.run("sample a.PNG 1,2,3"), sandbox.run("sample density --seed 山 --set params.wild=250 1,2,3"));
}

#[test]
fn comparisons_and_sheets_are_made_of_the_single_shots() {
    let sandbox = Sandbox::new();
    let run = |arguments: &str| {
        draw(&sandbox, "out.png", &format!("{arguments} --at 0,200,0 --look 0,30 --quality low --distance 600"))
    };
    let [a, b] = [1, 2].map(|seed| run(&format!("shot density --seed {seed} --size 240x200")));
    // Captions are at the bottom, and dividers at the edges.
    let shows = |image: &Image, left: u32, single: &Image, mut columns: std::ops::Range<u32>| {
        columns.all(|x| (0..90).all(|y| image.pixel(left + x, y) == single.pixel(x, y)))
    };
    let compare = |options| run(&format!("compare density density --seed 1 --set-b seed=2 {options}"));
    let (side, wipe) = (compare("--size 480x200"), compare("--size 240x200 --mode wipe"));
    assert!(shows(&side, 0, &a, 0..239) && shows(&side, 240, &b, 1..240));
    assert!(shows(&wipe, 0, &a, 0..119) && shows(&wipe, 0, &b, 121..240));
    let sheet = run("sweep density --vary seed=1,2 --size 484x200");
    assert!(shows(&sheet, 0, &a, 0..240) && shows(&sheet, 244, &b, 0..240));
    assert!((0..60).any(|x| (170..195).any(|y| sheet.pixel(x, y).iter().all(|&channel| channel > 230))), "no caption");

    let marked = |image: Image| image.pixels[..240 * 90].iter().filter(|[red, _, blue]| red != blue).count();
    assert!(marked(compare("--size 240x200 --mode diff")) > 5000);
    assert_eq!(marked(run("compare density density --size 240x200 --mode diff")), 0);
}

#[test]
fn the_benchmarks_report_their_figures() {
    for (scenario, keys) in [
        ("retune", &["first_picture_ms", "settled_ms", "quads", "mesh_bytes"][..]),
        (
            "flight --seconds 0.2",
            &["frame_ms_p50", "frame_ms_p99", "fill_ms", "peak_rss_mb", "widest_column_px_p50", "quads_p50"],
        ),
        (
            "drag --seconds 0.2",
            &[
                "pictures_per_second",
                "edit_to_pixels_ms_p50",
                "edit_to_pixels_ms_p99",
                "widest_column_px_p50",
                "settled_ms",
            ],
        ),
    ] {
        let output = Sandbox::new()
            .run(&format!("bench {scenario} --json --size 160x90 --quality low --distance 500 --detail 16"))
            .unwrap();
        let figures: serde_json::Value = serde_json::from_str(&output).unwrap();
        assert!(keys.iter().all(|key| figures[key].as_f64().unwrap() > 0.0), "{output}");
    }
}

/// See `non_uniform` in shaders/screen.wgsl.
#[test]
fn frame_after_frame_takes_no_more_memory() {
    let scene = "--size 64x36 --distance 64 --detail 16 --speed 0";
    for variant in ["", "--smooth --quality low --debug lod", "--quality low --debug wireframe --chunk-borders"] {
        let output = Sandbox::new().run(&format!("bench flight --json --seconds 1.5 {scene} {variant}")).unwrap();
        let figures: serde_json::Value = serde_json::from_str(&output).unwrap();
        let [halfway, end] = ["halfway_peak_rss_mb", "peak_rss_mb"].map(|key| figures[key].as_f64().unwrap());
        assert!(end < halfway + 8.0, "{variant}: {output}");
    }
}

#[test]
fn a_shared_camera_rises_out_of_the_ground_unless_it_was_placed() {
    let sandbox = Sandbox::new();
    let recipe = "view = { at = [0, 90, 0], look = [0, 30] }\nparams.ground = 70\nfunctions.density = 'ground - y'";
    std::fs::write(sandbox.path("w.toml"), recipe).unwrap();
    for command in ["sweep w.toml --vary params.ground=80,150", "compare w.toml w.toml --set-b params.ground=150"] {
        let [free, above, buried] = ["", "--at 0,172,0", "--at 0,90,0"].map(|camera| {
            sandbox.run(&format!("{command} {camera} --size 128x64 --quality low --distance 200 -o a.png")).unwrap();
            std::fs::read(sandbox.path("a.png")).unwrap()
        });
        assert!(free == above && free != buried, "{command}");
    }
}

#[test]
fn what_is_missing_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let output = sandbox.command("shot -o shot.png").env("WGPU_BACKEND", "noop").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
    sandbox.run("map --area 0,0,4,4 -o map.png").unwrap();
    for (arguments, code, message) in [
        ("shot map.png -o shot.png", 1, "holds no recipe"),
        ("shot -o shot.png --size 9000x10", 2, "from 2 to 8192"),
        ("shot -o shot.png --at 0,nan,0", 2, "within"),
        ("shot -o shot.png --cut w=4", 2, "such as y=40"),
        ("shot -o shot.png --keep lower", 2, "needs a plane"),
        ("shot -o shot.png --xray water,lvaa", 1, "did you mean `lava`?"),
        ("shot -o shot.jpg", 1, "must end in .png"),
        ("shot -o missing/shot.png --size 8192x8192", 1, "cannot write missing/shot.png"),
        ("compare density density --set-b height=5 -o shot.png", 1, "--set-b height=5"),
        ("bench drag --slider lnd", 1, "no parameter of that name"),
        ("sweep --vary params.lnd=1,2 -o shot.png", 1, "did you mean `land`?"),
    ] {
        let failure = sandbox.run(arguments).unwrap_err();
        assert!(failure.0 == code && failure.1.contains(message), "{arguments}: {failure:?}");
    }
    assert!(!sandbox.path("shot.png").exists());
}

#[test]
fn a_shot_of_a_pack_names_it_without_its_folder_and_asks_for_it() {
    let (sandbox, pack) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires"));
    let with_pack = |arguments: &str| assert!(sandbox.command(arguments).arg(pack).status().unwrap().success());
    with_pack("shot -o a.png --size 160x90 --distance 500 --quality low");
    let png = std::fs::read(sandbox.path("a.png")).unwrap();
    assert!(!String::from_utf8_lossy(&png).contains("assets/packs"));
    assert!(sandbox.run("shot a.png -o b.png").unwrap_err().1.contains("made with the pack `spires`"));
    with_pack("shot a.png -o b.png --pack");
    assert!(png == std::fs::read(sandbox.path("b.png")).unwrap());
}

const SMALL_FILM: &str = "--size 96x54 --distance 200 --detail 40 --quality low";

fn read_image(sandbox: &Sandbox, name: &str) -> Image {
    Image::from_png(Cursor::new(std::fs::read(sandbox.path(name)).unwrap())).unwrap()
}

#[test]
fn a_narrow_field_of_view_magnifies_and_is_recorded() {
    let sandbox = world("min(40 - y, 8 - max(abs(x), abs(z)))");
    let camera = "--at 0,140,0 --look 0,90 --size 96x96 --debug holes";
    let land = |image: &Image| (image.pixels.len() - holes(image)) as f64;
    let usual = draw(&sandbox, "usual.png", &format!("shot world.toml {camera}"));
    let narrow = draw(&sandbox, "narrow.png", &format!("shot world.toml {camera} --fov 20"));
    let magnification = 30f64.to_radians().tan() / 10f64.to_radians().tan();
    assert!(((land(&narrow) / land(&usual)).sqrt() / magnification - 1.0).abs() < 0.1);
    assert!(draw(&sandbox, "again.png", "shot narrow.png") == narrow);
}

#[test]
fn an_animation_has_its_frames_and_its_rate_and_starts_as_the_screenshot() {
    let sandbox = world("40 + 30 * land(x, z) - y");
    let camera = format!("world.toml --at 0,110,0 --look 0,40 {SMALL_FILM}");
    let first = draw(&sandbox, "film.png", &format!("film {camera} --orbit --frames 4 --fps 12"));
    assert!(first == draw(&sandbox, "shot.png", &format!("shot {camera}")));

    let file = Cursor::new(std::fs::read(sandbox.path("film.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().animation_control.map(|control| control.num_frames), Some(4));
    let mut frames = std::collections::HashSet::new();
    for _ in 0..4 {
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert_eq!(reader.info().frame_control.map(|control| (control.delay_num, control.delay_den)), Some((1, 12)));
        assert!(frames.insert(pixels));
    }
}

#[test]
fn each_numbered_frame_is_a_screenshot_of_its_own_world_and_camera() {
    let sandbox = world("40 + 30 * land(x, z) - y");
    for (name, x) in [("a.png", 0), ("b.png", 50)] {
        draw(&sandbox, name, &format!("shot world.toml --at {x},110,0 --look 0,40 {SMALL_FILM}"));
    }
    let film =
        |frames| sandbox.run(&format!("film --path a.png,b.png --vary sea_level=30..50 --frames {frames} -o out"));
    film(3).unwrap();
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 3);
    let middle = draw(&sandbox, "middle.png", "shot a.png --at 25,110,0 --set sea_level=40");
    assert!(read_image(&sandbox, "out/frame-0002.png") == middle);
    assert!(draw(&sandbox, "again.png", "shot out/frame-0002.png") == middle);

    assert!(film(2).unwrap_err().1.contains("holds a longer film"));
    let over_input = sandbox.run("film out/frame-0003.png --orbit --frames 3 -o out");
    assert!(over_input.unwrap_err().1.contains("would replace the input"));
}
