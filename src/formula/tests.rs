//! Tests of formulas: their values, their limits and the places of their faults.

use super::*;
use crate::density::tests::lowered;

fn value(text: &str) -> f64 {
    let (graph, node) = lowered(text).unwrap();
    graph.sample(node, [2.0, 3.0, -5.0])
}

/// The text at fault, and the message.
fn fault(text: &str) -> (&str, String) {
    let error = lowered(text).unwrap_err();
    (&text[error.span], error.message)
}

#[test]
fn formulas_have_their_documented_values() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("-x * -(y + z) # comment\n + --1", -3.0),
        ("`x` * 1e2 + .5 + 25E-2", 200.75),
        ("add(mul(x, y), min(z, max(1, 2)),)", 1.0),
        ("abs(z) + square(y) + cube(x) + sqrt(16) + floor(-0.5)", 25.0),
        ("half_negative(z) + quarter_negative(z) + half_negative(x)", -1.75),
        ("squeeze(y)", 0.5 - 1.0 / 24.0),
        ("invert(x) + clamp(z, -1, 1)", -0.5),
        ("clamp(z, 1, -1) + 10 * clamp(x, 1, -1)", -9.0),
        ("lerp(0.25, x, 10) + smoothstep(0, 8, x)", 4.15625),
        ("y_clamped_gradient(0, 4, 10, 20) + y_clamped_gradient(0, 1, 0, 100)", 117.5),
        ("range_choice(x, 2, 3, 1, 0) + range_choice(y, 2, 3, 10, 20)", 21.0),
        ("interval_select(y, [0, 3, 4], [1, 2, 30, 4])", 30.0),
        ("spline(x, [[0, 0, 0], [4, 8, 0]])", 4.0),
        ("spline(z, [[0, 1, 2]]) + spline(y, [[0, 0, 0], [1, spline(x, [[2, 7, 0]]), 0]])", -2.0),
        ("interpolated(x * x)", 4.0),
        ("(x - 2) * (1 / 0)", 0.0),
        ("flat_cache(x) + cache_2d(y) + cache_once(z) + cache_all_in_cell(constant(7))", 7.0),
        ("pow(x, 10) + pow(z, 2) + pow(z, 3) + pow(9, 0.5) + exp(0) + log(1)", 928.0),
        ("sin(0) + cos(x - 2) + tan(0) + atan2(0, z)", 1.0 + std::f64::consts::PI),
        ("sign(z) + 10 * sign(x - 2) + 100 * sign(y)", 99.0),
        ("ceil(z / 2) + 10 * round(z / 2) + 100 * round(y / 2) + fract(z / 4)", 178.75),
        ("z % y + 10 * mod(y, -2) + 100 * (1 + 7 % 4 * 2)", 691.0),
        ("min(x, y, z) + 10 * max(x, y, z, 1) + 100 * length(1, x, 2)", 325.0),
        ("smooth_min(x, y, 1) + smooth_max(x, y, 0) + smooth_min(x, x, 2) + smooth_max(x, y, 2)", 9.625),
        ("remap(y, 2, 4, 10, 30) + remap(z, 0, 1, 0, -2)", 30.0),
        ("terrace(y, 4, 0) + 10 * terrace(y, 2, 1) + 100 * terrace(y, 4, 0.5) + 1000 * terrace(y, 0, 1)", 3223.0),
        ("(x < 2) + 2 * (x <= 2) + 4 * (y > x) + 8 * (z >= x) + 16 * (1 + 1 ≥ x)", 22.0),
        ("if(x - 2, 1, 2) + if(y, 10, 20)", 12.0),
        ("at(x + 10 * y + 100 * z, y, z, 1) + at(nearby(x, 1, 0), 7, 0, 0)", 61.0),
        ("slope(3 * x - 4 * z + y)", 5.0),
        ("interpolated(x * x + y * y, 4, 6) + interpolated(interpolated(x * x, 4, 1), 3, 1)", 34.0),
        ("blend_density(x) + blend_alpha() + blend_offset() + beardifier()", 3.0),
        ("find_top_surface(21 - y, 100, -64, 8) + find_top_surface(1, 7, -9, 4) + find_top_surface(0, 9, -3, 2)", 17.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
    assert_eq!(value("land(x, z)"), value("land(x, 0, z)"));
    for (call, meaning) in [
        ("noise(land, 3, 0.5)", "land(6, 1.5, -15)"),
        ("shifted_noise('land', 2, 0, 1, y, 3)", "land(5, 3, -7)"),
        (
            "shift(land) + shift_a(land) + shift_b(land)",
            "4 * land(.5, .75, -1.25) + 4 * land(.5, 0, -1.25) + 4 * land(-1.25, .5, 0)",
        ),
        ("weird_scaled_sampler(x, fine, 'type_1')", "2 * abs(fine(1, 1.5, -2.5))"),
        ("weird_scaled_sampler(z, fine, 'type_2')", "0.5 * abs(fine(4, 6, -10))"),
    ] {
        assert_eq!(value(call), value(meaning), "{call}");
    }
}

#[test]
fn every_built_in_function_has_help_and_an_example_that_works() {
    for builtin in Builtin::all() {
        let example = builtin.example("land");
        assert!(lowered(&example).is_ok(), "{example}");
        assert!(!builtin.help.is_empty(), "{example}");
        assert!(std::ptr::eq(Builtin::named(builtin.name).unwrap(), builtin), "{example} is there twice");
    }
}

#[test]
fn faults_point_at_their_place() {
    for (text, place, message) in [
        ("1 + lnad(x, z)", "lnad", "did you mean `land`?"),
        ("land + 1", "land", "is a noise"),
        ("land(x)", "land", "takes 2 arguments"),
        ("clamp(x, 1)", "clamp", "takes 3 (input, min, max)"),
        ("min(x)", "min", "takes 2 or more"),
        ("interpolated(x, 4)", "interpolated", "takes 1 (a) or 3 (a, width, height)"),
        ("1 < x < 3", "<", "do not chain"),
        ("x == 3", "=", "the comparisons are"),
        ("x(1)", "x", "without brackets"),
        ("0,5 * y", ",", "decimal"),
        ("2x", "x", "expected an operator"),
        ("1.2.3", "1.2.3", "not a finite number"),
        ("1e999", "1e999", "not a finite number"),
        ("(1 + ", "", "the formula ends"),
        ("", "", "expected a value"),
        ("y − 1", "−", "typographic dash"),
        ("y § 1", "§", "unexpected character"),
        ("`open", "`", "never closed"),
        ("1 + [2]", "[2]", "found a list"),
        ("abs('a')", "'a'", "found the string"),
        ("spline(x, [[1, 0, 0], [0.5, 0, 0]])", "[1, 0, 0], [0.5, 0, 0]", "but 1 comes before 0.5"),
        ("spline(x, [[0, 0, 0], [1, 0, 1e39]])", "[1, 0, 1e39]", "finite"),
        ("spline(x, [[y + 1, 0, 0]])", "y + 1", "same everywhere"),
        ("noise(lnad, 1, 1)", "lnad", "did you mean `land`?"),
        ("old_blended_noise(1, 1, 80, 160, 9)", "9", "expected 1 to 8"),
        ("spline(x, [])", "[]", "at least one"),
    ] {
        let found = fault(text);
        assert!(found.0 == place && found.1.contains(message), "{text}: {found:?}");
    }
}

#[test]
fn the_point_that_was_moved_out_of_order_is_marked() {
    for (moved, place) in (0..6).flat_map(|moved| (0..6).map(move |place| (moved, place))).filter(|(a, b)| a != b) {
        let location = |index: i32| if index == moved { 10 * place + (place - moved).signum() } else { 10 * index };
        let points = Vec::from_iter((0..6).map(|index| format!("[{}, 0, 0]", location(index))));
        // A point that has passed only its neighbour cannot be told from that neighbour having passed it.
        let other = if moved.abs_diff(place) == 1 { place } else { moved };
        let expected = points[moved.min(other) as usize..=moved.max(other) as usize].join(", ");
        assert_eq!(fault(&format!("spline(x, [{}])", points.join(", "))).0, expected);
    }
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let nested = |depth| format!("{}x{}", "abs(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(MAX_NESTING)), 2.0);
    assert!(fault(&nested(100_000)).1.contains("nest"));
    assert_eq!(value(&vec!["x"; 50_000].join("+")), 100_000.0);
}
