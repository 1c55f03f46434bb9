//! `farlands show` and `farlands pack`.
#![cfg(test)]

mod common;
#[path = "common/stand_in_game.rs"]
mod stand_in_game;

use std::fs;

use common::Sandbox;
use stand_in_game::{SETTINGS, check, game, on_spires, pack, recipe};

#[test]
fn a_shown_world_loads_from_anywhere_and_saves_only_what_is_then_edited() {
    let sandbox = Sandbox::new();
    let elsewhere = Sandbox::new();
    let game = game(&sandbox, 107);
    pack(&on_spires(&game, "functions.'spires:caves' = 'abs(`spires:land`)'")).save(&sandbox.path("top")).unwrap();
    let mut tuned = on_spires(&game, "");
    let slider = check(&tuned).sliders.into_iter().find(|slider| slider.group == "spires:rock").unwrap();
    tuned.set(&Vec::from_iter(slider.key.iter().map(String::as_str)), 0.5).unwrap();
    tuned.save(&sandbox.path("tuned.toml")).unwrap();
    for world in ["highlands --set sea_level=3", "tuned.toml --pack top --set noises.\"spires:land\".first_octave=-7"] {
        let world = format!("{world} --seed 4 --game {}", game.display());
        fs::write(elsewhere.path("shown.toml"), sandbox.run(&format!("show {world}")).unwrap()).unwrap();
        let again = elsewhere.run(&format!("chunk shown.toml --chunk 1,2 --game {}", game.display())).unwrap();
        assert!(sandbox.run(&format!("chunk {world} --chunk 1,2")).unwrap() == again, "{world}");
    }
    assert_eq!(elsewhere.run("show shown.toml --function spires:caves").unwrap(), "abs(`spires:land`)\n");
    assert!(sandbox.run("show --function densty").unwrap_err().1.contains("did you mean `density`?"));

    let mut shown = recipe(&game, &on_spires(&game, "").spelled_out().unwrap());
    assert!(check(&shown).formulas.iter().all(|named| named.is_own));
    assert!(shown.to_pack("new").unwrap_err().to_string().contains("nothing to save"));
    shown.set(&["functions", "spires:caves"], 1).unwrap();
    assert_eq!(pack(&shown).files.len(), 2);
}

#[test]
fn saving_replaces_nothing_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, 107);
    fs::write(sandbox.path("flat.toml"), "functions.density = '70 - y'").unwrap();
    let run = |arguments: &str| sandbox.run(&format!("pack {arguments} --game {}", game.display()));
    for output in ["first", "first.zip"] {
        assert!(run(&format!("flat.toml -o {output}")).unwrap().contains(SETTINGS));
        let before = sandbox.run(&format!("chunk {output} --chunk 0,0")).unwrap();
        assert!(run(&format!("flat.toml --set sea_level=99 -o {output}")).unwrap_err().1.contains("exists already"));
        assert!(sandbox.run(&format!("chunk {output} --chunk 0,0")).unwrap() == before);
    }
    assert!(run("first --set sea_level=9 -o first/data/new").unwrap_err().1.contains("inside the data"));
    assert!(run("highlands -o second").unwrap_err().1.contains("of the kind `gradient`"));
    assert!(run("first --set functions.\"a:../../b\"=1 -o second").unwrap_err().1.contains("not a path within"));
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 4);
}
