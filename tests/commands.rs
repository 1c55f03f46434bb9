//! The commands that need no graphics adapter.
#![cfg(test)]

mod common;

use common::Sandbox;
use serde_json::Value;

fn sandbox_with(recipe: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("world.toml"), recipe).unwrap();
    sandbox
}

fn json(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(arguments).unwrap()).unwrap()
}

#[test]
fn sample_takes_negative_points_and_options_in_any_order() {
    let sandbox = sandbox_with("[functions]\ndensity = 'interpolated(x * x)'\nsum = 'x + y / 3 + z'");
    assert_eq!(sandbox.run("sample world.toml -5,90,-12 -.5,0,0").unwrap(), "25\n0.25\n");
    assert_eq!(sandbox.run("sample --seed -3 world.toml -5,1,-12 --function sum").unwrap(), "-16.666666666666668\n");
    assert_eq!(sandbox.run("--seed check --threads=1 sample -5,90,-12"), sandbox.run("sample -5,90,-12 --seed check"));
    assert_eq!(sandbox.run("sample -5,90,-12"), sandbox.run("sample highlands -5,90,-12"));
}

#[test]
fn a_seed_is_a_number_or_text() {
    let at = |seed| Sandbox::new().run(&format!("sample --seed {seed} 100,50,100")).unwrap();
    assert_eq!(at("hello"), at("99162322"));
    assert_ne!(at("-9223372036854775808"), at("0"));
    assert_ne!(at("12345678901234567890"), at("0"));
}

#[test]
fn chunk_lists_the_blocks_in_the_documented_order() {
    let sandbox =
        sandbox_with("min_y = -16\nheight = 48\nsea_level = 4\n[functions]\ndensity = 'x + 2 * z - y - 10.5'");
    let chunk = json(&sandbox, "chunk world.toml --chunk -1,0");
    assert_eq!((&chunk["min_y"], &chunk["height"]), (&Value::from(-16), &Value::from(48)));
    let blocks = chunk["blocks"].as_array().unwrap();
    assert_eq!(blocks.len(), 16 * 48 * 16);
    for (index, block) in (0..).zip(blocks) {
        let (x, y, z) = (index / 16 / 48 - 16, index / 16 % 48 - 16, index % 16);
        let open = if y < 4 { "water" } else { "air" };
        assert_eq!(chunk["palette"][block.as_u64().unwrap() as usize], if x + 2 * z - y > 10 { "stone" } else { open });
    }
}

#[test]
fn the_terrain_stage_has_no_soil() {
    let palette = |stage| {
        json(&Sandbox::new(), &format!("chunk density --set params.ground=60 --chunk 0,0 {stage}"))["palette"]
            .to_string()
    };
    assert_eq!(palette("--stage terrain"), r#"["stone","air"]"#);
    assert!(palette("").contains("grass"));
}

#[test]
fn presets_lists_worlds_that_pass_check() {
    let sandbox = Sandbox::new();
    let listing = sandbox.run("presets").unwrap();
    let names: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names[..2], ["highlands", "island"]);
    names[..2].iter().for_each(|name| assert!(sandbox.run(&format!("check {name}")).unwrap().contains("no faults")));
}

#[test]
fn bench_chunks_counts_the_same_work_on_any_number_of_threads() {
    let sandbox = sandbox_with("sea_level = 0\n[functions]\ndensity = '10.5 - y'");
    for threads in [1, 3] {
        let figures = json(&sandbox, &format!("bench chunks world.toml --side 12 --json --threads {threads}"));
        assert_eq!([&figures["quads_per_chunk"], &figures["faces_per_chunk"]], [1.0, 256.0]);
        assert!(figures["us_per_chunk"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn an_option_with_no_value_may_stand_before_its_command() {
    let sandbox = Sandbox::new();
    sandbox.run("--blocks --size 8x8 slice density -o blocks.png").unwrap();
    assert!(sandbox.path("blocks.png").exists());
}

#[test]
fn the_program_tells_its_version_and_gives_examples() {
    let run = |arguments| Sandbox::new().run(arguments).unwrap();
    assert_eq!(run("--version"), concat!("farlands ", env!("CARGO_PKG_VERSION"), "\n"));
    for arguments in ["--help", "map -h", "help bench chunks"] {
        assert!(run(arguments).contains("Examples:"), "{arguments}");
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.run(&format!("completions {shell}")).unwrap();
        assert!(script.contains("customized") && script.contains("no-contour"), "{shell}");
    }
}

#[test]
fn bad_input_exits_with_1_and_a_wrong_call_with_2() {
    let sandbox = sandbox_with("[functions]\ndensity = 'squeez(y)'");
    for (arguments, code, message) in [
        (
            "check world.toml",
            1,
            "world.toml:2:12: functions.density: unknown noise or function `squeez`; did you mean `squeeze`?",
        ),
        ("check higlands", 1, "did you mean `highlands`?"),
        ("check missing.toml", 1, "missing.toml: cannot be read"),
        ("check --set params.lnad=1", 1, "did you mean `land`?"),
        ("sample --function densty 0,0,0", 1, "did you mean `density`?"),
        ("sample 1,2", 2, "expected X,Y,Z"),
        ("sample density", 2, "at least one point"),
        ("chunk --chunk 200000000,0", 2, "within ±125000000"),
        ("check --threads 0", 2, "--threads"),
    ] {
        let failure = sandbox.run(arguments).unwrap_err();
        assert!(failure.0 == code && failure.1.contains(message), "{arguments}: {failure:?}");
    }
}
