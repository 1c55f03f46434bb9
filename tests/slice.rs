//! `farlands slice` and `farlands cost`.

mod common;

use common::Sandbox;

#[test]
fn bad_input_is_explained_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    for (arguments, status, message) in [
        ("--function inlnd", 1, "inland"),
        ("--function 1+", 1, "--function"),
        ("--plane w=0", 2, "such as z=0"),
        ("--plane z=NaN", 2, "within"),
        ("--scale 0", 1, "above 0"),
        ("--scale 0.001", 1, "8192"),
        ("--size 9000x2", 1, "8192"),
        ("--size 0x2", 1, "at least 1"),
        ("--range 2,1", 2, "below"),
    ] {
        let (code, printed) = sandbox.run(&format!("slice -o slice.png {arguments}")).unwrap_err();
        assert!(code == status && printed.contains(message), "{arguments}: {code} {printed}");
        assert!(!sandbox.path("slice.png").exists());
    }
}

/// Each pair differs in work by a factor of hundreds, so no load on the machine can turn it round.
#[test]
fn cost_finds_the_expensive_function_and_counts_interpolation_and_pruning() {
    let sandbox = Sandbox::new();
    let recipe = "height = 32\n[noises.slow]\nkind = 'gradient'\nwavelength = 900\noctaves = 6\n[functions]\n\
        everywhere = 'slow(x, y, z)'\nat_corners = 'slow(x + 1, y, z)'\npruned = 'slow(x + 2, y, z)'\n\
        unused = 'slow(x + 3, y, z)'\n\
        density = 'everywhere + interpolated(at_corners) + range_choice(y, 100, 200, pruned, 0)'";
    std::fs::write(sandbox.path("slow.toml"), recipe).unwrap();
    let printed = sandbox.run("cost slow.toml --tiles 1 --json --set cell=[16,16]").unwrap();
    let figures: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let functions = figures["functions"].as_array().unwrap();
    let share = |name: &str, which: &str| {
        functions.iter().find(|function| function["names"][0] == name).unwrap()[which].as_f64().unwrap()
    };
    assert_eq!(functions[0]["names"][0], "everywhere", "{printed}");
    assert!(
        share("everywhere", "own") > 3.0 * share("at_corners", "own") && share("at_corners", "own") > 0.0,
        "{printed}"
    );
    assert!(share("pruned", "own").max(share("unused", "own")) < share("everywhere", "own") / 10.0, "{printed}");
    assert!(share("density", "total") > share("everywhere", "own"), "{printed}");
    let own = functions.iter().map(|function| &function["own"]).chain([&figures["unnamed"], &figures["rest"]]);
    assert!((own.filter_map(serde_json::Value::as_f64).sum::<f64>() - 1.0).abs() < 1e-6, "{printed}");
}
