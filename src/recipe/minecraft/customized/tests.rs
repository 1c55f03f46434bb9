//! Tests of reading and writing Customized presets.

use super::*;

const PLAIN: &str = r#"{"seaLevel":90,"useRavines":false,"baseSize":6.25,"fixedBiome":35,"ironCount":3}"#;

fn parsed(text: &str) -> Customized {
    Customized::parse("preset", text).unwrap()
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(&parsed(text).to_json()).unwrap()
}

#[test]
fn every_published_form_gives_the_same_settings() {
    let escaped = PLAIN.replace(':', "\\:");
    for text in [
        format!("\u{feff}{}\r\n", PLAIN.replace(',', ",\r\n  ")),
        format!("motd={{hi}}\r\n#generator-settings={{}}\r\ngenerator-settings={escaped}\r\nlevel-seed=\r\n"),
        format!("\u{feff}generator-settings={escaped}"),
        format!("options = '{PLAIN}'"),
        format!("preset = {}", PLAIN.replace(':', " = ")),
        format!("Try this: `{PLAIN}`!"),
        format!("[code]\n{PLAIN}\n[/code]"),
        PLAIN.replace('"', "”"),
        serde_json::to_string(&PLAIN.replace(',', ",\n")).unwrap(),
        "{seaLevel=90.9; 'useRavines'=>FALSE, /* low */ baseSize:625e-2, # mesa\n fixedBiome:35, ironCount:3,}".into(),
    ] {
        assert!(is_preset(&text), "{text}");
        assert_eq!(parsed(&text), parsed(PLAIN), "{text}");
    }
    assert_eq!(parsed("generator-settings={}\nlevel-seed=hello").seed, Some(Seed(99_162_322)));
}

#[test]
fn it_is_written_with_78_keys_in_the_games_order() {
    let text = parsed("{}").to_json();
    assert!(text.starts_with(r#"{"coordinateScale":684.412,"heightScale":684.412,"lowerLimitScale":512.0,"#));
    assert!(text.contains(r#""biomeScaleOffset":0.0,"seaLevel":63,"useCaves":true,"useDungeons":true,"#));
    assert!(text.contains(r#""useLavaOceans":false,"fixedBiome":-1,"biomeSize":4,"riverSize":4,"dirtSize":33,"#));
    assert!(text.ends_with(r#""lapisSize":7,"lapisCount":1,"lapisCenterHeight":16,"lapisSpread":16}"#));
    assert_eq!(json("{}").as_object().unwrap().len(), 78);
}

#[test]
fn values_beyond_the_sliders_survive_a_round_trip_through_a_world() {
    let text =
        "{riverSize:7, lavaLakeChance:200, biomeScaleWeight:0, heightScale:134217728, seaLevel:-5, stretchY:1e-7}";
    let recipe = parsed(text).document("wild").unwrap().check().unwrap();
    assert_eq!(Customized::of(&recipe), Some(parsed(text)));
    assert_eq!(parsed(&parsed(text).to_json()), parsed(text));
    assert_eq!((json(text)["riverSize"].as_i64(), recipe.sea_level), (Some(7), -5));
    assert_eq!(json("{fixedBiome:-3}")["fixedBiome"], -1);
    assert_eq!(json("{lapisSpread:53.5}")["lapisSpread"], 53);
}

#[test]
fn unknown_keys_are_noted_and_passed_over() {
    let preset = parsed("{useMansions:true, mod:{a:[1, '}']}, sealevel:5, coalSize:2}");
    assert_eq!(preset.values, parsed("{coalSize:2}").values);
    assert_eq!(preset.notes[0], "`useMansions` is ignored, as in 1.8");
    assert!(preset.notes[2].ends_with("did you mean `seaLevel`?"));
    assert!(preset.document("").unwrap().text().contains("# Note: `mod` is ignored"));
}

#[test]
fn a_fault_names_its_key_and_cause() {
    for (text, expected) in [
        (r#"{"seaLevel":"high"}"#, "seaLevel: expected a number, but found the text \"high\""),
        ("{useCaves:1}", "useCaves: expected true or false, but found 1"),
        ("{stretchY:NaN}", "stretchY: expected a number, but found `NaN`"),
        ("{stretchY:1e999}", "stretchY: this is too large for the game's 32-bit floats"),
        ("{coalSize:[1]}", "coalSize: expected a number, but found a list or an object"),
        ("{seaLevel:9000}", "seaLevel: expected -4096 to 4096, but found 9000"),
        ("{seaLevel 4}", "seaLevel: expected `:`, but found `4}`"),
        ("{seaLevel:4", "seaLevel: expected `,` or `}` after its value, but the text ends"),
        ("generator-settings=\nmotd={}", "this holds no Customized preset, which would start with `{`"),
    ] {
        assert!(is_preset(text), "{text}");
        assert_eq!(Customized::parse("file", text).unwrap_err().to_string(), format!("file: {expected}"));
    }
}

#[test]
fn other_worlds_are_not_taken_for_presets() {
    for text in [
        r#"{"type":"minecraft:add","argument1":1,"argument2":{"seaLevel":3}}"#,
        r#"{"sea_level":63,"noise":{}}"#,
        "0.5",
        "description = '{\"seaLevel\":3}'",
        "params = { stretchY = 3 }",
        "params = { stretchY = 3 }\n[functions]\ndensity = ",
        CLASSIC,
    ] {
        assert!(!is_preset(text), "{text}");
    }
}

#[test]
fn no_part_of_a_preset_panics() {
    let text = "{“a”:'é', seaLevel=>[{/*é*/}]; # é\n stretchY:\\\"1e3\\\"}";
    for (end, _) in text.char_indices() {
        assert!(Customized::parse("", &text[..end]).is_err());
    }
}
