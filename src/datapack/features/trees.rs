//! Reads the blocks, the height and the rough shape of a configured tree.

use super::{Crown, GameTree};
use crate::datapack::ids::without_namespace;
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::providers::mean_integer;

/// Taller trunks are cut to this.
const MAX_TRUNK_HEIGHT: f64 = 96.0;
const WIDE_TRUNKS: [&str; 3] = ["giant_trunk_placer", "mega_jungle_trunk_placer", "dark_oak_trunk_placer"];

/// `None` if a feature of the type `name` is no tree.
pub(super) fn read_tree(name: &str, config: Node) -> PackResult<Option<GameTree>> {
    let block = |key| {
        let provider = config.require(key)?;
        first_block(provider).ok_or_else(|| provider.fault("expected a block state, or a provider of one"))?.id()
    };
    let fungus = |[stem, cap]: [&'static str; 2], trunk_heights, crown| {
        Ok(Some(GameTree { log: block(stem)?, leaves: block(cap)?, trunk_heights, is_wide: false, crown }))
    };
    match name {
        "tree" => {}
        "huge_red_mushroom" => return fungus(["stem_provider", "cap_provider"], 4..=6, Crown::Bell),
        "huge_brown_mushroom" => return fungus(["stem_provider", "cap_provider"], 4..=6, Crown::Disc),
        "huge_fungus" => return fungus(["stem_state", "hat_state"], 4..=13, Crown::Bell),
        _ => return Ok(None),
    }
    let trunk = config.require("trunk_placer")?;
    let length = |key| Ok(trunk.require(key)?.number()?.clamp(0.0, MAX_TRUNK_HEIGHT));
    let shortest = length("base_height")?.max(1.0);
    let tallest = (shortest + length("height_rand_a")? + length("height_rand_b")?).min(MAX_TRUNK_HEIGHT);
    Ok(Some(GameTree {
        log: block("trunk_provider")?,
        leaves: block("foliage_provider")?,
        trunk_heights: shortest as u8..=tallest as u8,
        is_wide: WIDE_TRUNKS.contains(&without_namespace(&trunk.require("type")?.id()?)),
        crown: read_crown(config.require("foliage_placer")?)?,
    }))
}

fn read_crown(placer: Node) -> PackResult<Crown> {
    let size = |key| Ok(mean_integer(placer.require(key)?)?.round().clamp(0.0, 32.0) as u8);
    Ok(match without_namespace(&placer.require("type")?.id()?) {
        "blob_foliage_placer" => Crown::Blob { radius: size("radius")?, layers: size("height")? + 1 },
        "spruce_foliage_placer" => Crown::Spruce,
        "pine_foliage_placer" => Crown::Pine { height: size("height")? },
        "mega_pine_foliage_placer" => Crown::Pine { height: size("crown_height")? },
        "acacia_foliage_placer" => Crown::Plate,
        "dark_oak_foliage_placer" | "jungle_foliage_placer" => Crown::Umbrella,
        "bush_foliage_placer" => Crown::Bush,
        _ => Crown::Rounded,
    })
}

/// The id of a block state, or of the first state of a provider. Of a weighted list, that of the heaviest entry.
fn first_block(node: Node) -> Option<Node> {
    match node.value() {
        Value::Text(_) => Some(node),
        Value::List(_) => {
            let weight = |item: &Node| item.get("weight").and_then(|weight| weight.integer(0..=i64::MAX).ok());
            first_block(node.items().ok()?.into_iter().rev().max_by_key(weight)?)
        }
        _ => {
            let keys = [
                "Name",
                "id",
                "state",
                "data",
                "entries",
                "default_state",
                "states",
                "source",
                "fallback",
                "rules",
                "then",
            ];
            keys.iter().find_map(|key| first_block(node.get(key)?))
        }
    }
}
