//! Tests of functions with arguments, and of names that hide built-in functions.

use crate::recipe::Document;

fn document(functions: &str) -> Document {
    Document::new("test", &format!("[params]\nr = 100\n[functions]\n{functions}"))
}

/// The density at x = 3, y = 10, z = 4.
fn density(functions: &str) -> f64 {
    let recipe = document(functions).check().unwrap_or_else(|error| panic!("{error}"));
    recipe.graph.sample(recipe.density, [3.0, 10.0, 4.0])
}

#[test]
fn arguments_hide_other_names_only_within_their_own_function() {
    for (functions, expected) in [
        ("'cone(cx, cz, r)' = '1 - length(x - cx, z - cz) / r'\ndensity = 'cone(0, 0, 10) + r'", 100.5),
        ("density = 'outer(2)'\n'outer(r)' = 'inner(r)'\n'inner(a)' = 'a + r'", 102.0),
        ("'swap(x, z)' = 'x - z + east'\neast = '10 * x'\ndensity = 'swap(z, x)'", 31.0),
        ("'first(a, b)' = 'a'\ndensity = 'first(x, y + 1)'", 3.0),
        ("'ramp(end)' = 'spline(x, [[0.5, 0, 0], [end, 8, 0]])'\ndensity = 'ramp(5.5)'", 4.0),
        ("'steep(h)' = 'slope(h) > 1'\ndensity = 'steep(2 * x) + steep(x / 2)'", 1.0),
    ] {
        assert_eq!(density(functions), expected, "{functions}");
    }
}

#[test]
fn a_recipes_own_names_beat_built_in_functions() {
    assert_eq!(density("slope = 7\nlength = 'slope + 1'\ndensity = 'length + slope(2 * x)'"), 10.0);
    assert_eq!(density("'pow(a, b)' = 'a + b'\ndensity = 'pow(x, z)'"), 7.0);
    assert_eq!(density("'height(x, z)' = 'x + z'\ndensity = '`height(x, z)`'"), 7.0);
    assert_eq!(
        density(
            "density = 'length(x, z)'\n[noises]\nlength = { kind = 'minecraft', first_octave = 0, amplitudes = [] }"
        ),
        0.0
    );
}

#[test]
fn a_fault_is_reported_once_where_it_is() {
    for (functions, key, message) in [
        ("'f(a)' = 'f(a - 1)'\ndensity = 'f(y)'", "f(a)", "`f` depends on itself: f → f"),
        ("'f(a)' = 'g(a)'\n'g(a)' = 'f(a)'\ndensity = '1'", "g(a)", "f → g → f"),
        ("'f(a)' = 'a + density'\ndensity = 'f(y)'", "density", "depends on itself"),
        ("'f(a)' = 'a + b'\ndensity = 'f(y)'", "f(a)", "unknown name `b`"),
        ("'f(a)' = 'a'\ndensity = 'f(x, y)'", "density", "takes 1 (a), but was given 2"),
        ("'f(a)' = 'a'\ndensity = 'f'", "density", "call it as f(a)"),
        ("'f(a, a)' = 'a'\ndensity = '1'", "f(a, a)", "two of its arguments"),
        ("'f(n)' = 'smoothed(x, n)'\ndensity = 'f(x)'", "density", "the same everywhere"),
    ] {
        let faults = document(functions).check().unwrap_err().faults;
        assert!(faults.len() == 1 && faults[0].key.ends_with(key) && faults[0].message.contains(message), "{faults:?}");
    }
}

#[test]
fn calls_that_double_at_each_level_are_refused() {
    let calls = (0..60).map(|level| format!("'f{}(a)' = 'f{level}(a) * f{level}(a + 1)'\n", level + 1));
    let slopes = (0..60).map(|level| format!("f{} = 'slope(f{level})'\n", level + 1));
    for functions in [
        "'f0(a)' = 'a'\n".to_owned() + &String::from_iter(calls),
        "f0 = 'x * z'\n".to_owned() + &String::from_iter(slopes),
    ] {
        let error = document(&(functions + "density = '1'")).check().unwrap_err();
        assert!(error.faults[0].message.contains("may copy at most"), "{error}");
    }
}

#[test]
fn a_function_with_arguments_counts_as_used_once_it_is_called() {
    let with_r_set = |density| {
        let mut document = document(&format!("'f(a)' = 'a + r'\ndensity = '{density} - y'"));
        document.apply_as("--set", &["params.r=5".into()]).unwrap().strict().err().map(|error| error.to_string())
    };
    assert_eq!(with_r_set("f(0)"), None);
    assert!(with_r_set("100").unwrap().contains("only functions that the world does not use"));
}
