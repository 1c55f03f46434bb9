//! The options that choose what is shown of a world: the smooth view, the cutaway, the x-ray and the overlay.

use super::conflicts::wrong_call;
use super::smooth::SmoothOption;
use super::values::{Choice, one_of};
use crate::datapack::without_namespace;
use crate::mesh::filters::cut::{Axis, Side};
use crate::mesh::filters::xray::Xray;
use crate::picture::{Cutaway, ParseCutawayError, View};
use crate::recipe::{BlockId, Recipe};
use crate::suggest;

/// The value that turns off a screenshot's cutaway or x-ray.
const OFF: &str = "off";

const SIDES: &[Choice<Side>] = &[
    Choice { name: "lower", value: Side::Lower, help: "West of the plane, below it, or north of it" },
    Choice { name: "higher", value: Side::Higher, help: "East of the plane, above it, or south of it" },
];

/// Each says whether biomes are shown.
const OVERLAYS: &[Choice<bool>] = &[
    Choice { name: "biomes", value: true, help: "Each biome in its colour on the map" },
    Choice { name: OFF, value: false, help: "The blocks' own colours" },
];

#[derive(clap::Args)]
pub struct StyleOptions {
    #[command(flatten)]
    smooth: SmoothOption,
    /// Slice the world: y=40, or x=camera+20 to follow the camera, or off
    #[arg(long, value_name = "PLANE", value_parser = cut)]
    cut: Option<CutChoice>,
    /// The side of the cut that stays [default: the far side from --at, or else lower]
    #[arg(long, value_name = "SIDE", value_parser = one_of(SIDES))]
    keep: Option<Side>,
    /// Show only these blocks, or `caves` for the hollows under the ground, or off
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    xray: Option<Vec<String>>,
    /// Colour the landscape by something other than its blocks
    #[arg(long, value_name = "WHAT", value_parser = one_of(OVERLAYS))]
    overlay: Option<bool>,
}

#[derive(Clone, Copy)]
enum CutChoice {
    Off,
    On(Cutaway),
}

fn cut(text: &str) -> Result<CutChoice, ParseCutawayError> {
    if text == OFF { Ok(CutChoice::Off) } else { text.parse().map(CutChoice::On) }
}

impl StyleOptions {
    pub fn smooth(&self) -> Option<bool> {
        self.smooth.choice()
    }

    /// Changes `view`. Unless the camera `is_placed` by the user, it is turned or moved to look into the ground.
    pub fn apply(&self, view: &mut View, recipe: &Recipe, is_placed: bool) -> anyhow::Result<()> {
        view.smooth = self.smooth.choice().unwrap_or(view.smooth);
        match self.cut {
            Some(CutChoice::On(cutaway)) if is_placed || cutaway.follows => {
                view.cutaway = Some(cutaway.facing(&view.pose))
            }
            Some(CutChoice::On(cutaway)) => view.cutaway = Some(cutaway),
            Some(CutChoice::Off) => view.cutaway = None,
            None => {}
        }
        if let Some(keep) = self.keep {
            let missing = || wrong_call("--keep needs a plane, such as --cut y=40");
            view.cutaway.as_mut().ok_or_else(missing)?.keep = keep;
        }
        if let Some(names) = &self.xray {
            view.xray = xray(names, recipe).map_err(|cause| anyhow::anyhow!("--xray: {cause}"))?;
        }
        if self.overlay == Some(true) {
            recipe.required_biomes().map_err(|cause| anyhow::anyhow!("--overlay: {cause}"))?;
        }
        view.biomes = self.overlay.unwrap_or(view.biomes);
        if self.smooth.choice() == Some(true) && (view.cutaway.is_some() || view.xray.is_some()) {
            return Err(wrong_call(
                "a cut or an x-ray always shows blocks, so --smooth has no effect; give one of them",
            ));
        }
        if let Some(CutChoice::On(cutaway)) = self.cut {
            check_cuts_world(cutaway, recipe)?;
        }
        if !is_placed {
            if let Some(cutaway) = view.cutaway {
                view.pose = cutaway.overlook(&view.pose, recipe);
            } else if view.xray.is_some() {
                view.pose.pitch = 45.0;
            }
        }
        Ok(())
    }
}

/// Refuses a fixed horizontal plane that lies above or below the world.
fn check_cuts_world(cutaway: Cutaway, recipe: &Recipe) -> anyhow::Result<()> {
    let floor = i64::from(recipe.min_y);
    let top = i64::from(recipe.ceiling() - 1);
    if cutaway.axis == Axis::Y && !cutaway.follows && !(floor..=top).contains(&cutaway.at) {
        return Err(wrong_call(format!("--cut y={} misses the world, which spans y = {floor} to {top}", cutaway.at)));
    }
    Ok(())
}

fn xray(names: &[String], recipe: &Recipe) -> Result<Option<Xray>, String> {
    let known = |name: &String| match recipe.palette.find(name.trim()) {
        Some(BlockId::AIR) => Err("air is shown by `--xray caves`".into()),
        Some(id) => Ok(recipe.palette[id].name.clone()),
        None if name == "caves" => Err("`caves` cannot be shown together with blocks".into()),
        None => {
            let names = recipe.palette.blocks().iter().map(|block| without_namespace(&block.name));
            Err(suggest::unknown("block", name, names.chain(["caves"])))
        }
    };
    match names {
        [word] if word == OFF => Ok(None),
        [word] if word == "caves" => Ok(Some(Xray::Caves)),
        _ => Ok(Some(Xray::Blocks(names.iter().map(known).collect::<Result<_, _>>()?))),
    }
}
