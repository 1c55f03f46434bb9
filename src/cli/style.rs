//! The options that choose what is shown of a world: the smooth view, the cutaway and the x-ray.

use super::conflicts::wrong_call;
use crate::datapack::without_namespace;
use crate::mesh::filters::cut::{Axis, Side};
use crate::mesh::filters::xray::Xray;
use crate::picture::{Cutaway, View};
use crate::recipe::{BlockId, Recipe};
use crate::suggest;

/// Turns off what a screenshot has on.
const OFF: &str = "off";

#[derive(clap::Args)]
pub(super) struct StyleOptions {
    #[command(flatten)]
    smooth: super::export::SmoothOption,
    /// Slice the world: y=40, or x=camera+20 to follow the camera, or off
    #[arg(long, value_name = "PLANE", value_parser = plane)]
    cut: Option<Plane>,
    /// The side of the cut that stays [default: the far side from --at, or else lower]
    #[arg(long, value_name = "SIDE")]
    keep: Option<Side>,
    /// Show only these blocks, or `caves` for the hollows under the ground, or off
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    xray: Option<Vec<String>>,
}

#[derive(Clone, Copy)]
struct Plane(Option<Cutaway>);

fn plane(text: &str) -> Result<Plane, String> {
    (text != OFF).then(|| text.parse()).transpose().map(Plane)
}

impl StyleOptions {
    pub fn smooth(&self) -> Option<bool> {
        self.smooth.choice()
    }

    /// Changes `view`. A camera that nobody has placed is moved to where it sees what is opened.
    pub fn apply(&self, view: &mut View, recipe: &Recipe, is_placed: bool) -> anyhow::Result<()> {
        view.smooth = self.smooth.choice().unwrap_or(view.smooth);
        if let Some(Plane(cutaway)) = self.cut {
            view.cutaway = cutaway.map(|it| if is_placed || it.follows { it.facing(&view.pose) } else { it });
        }
        if let Some(keep) = self.keep {
            let missing = || wrong_call("--keep needs a plane, such as --cut y=40");
            view.cutaway.as_mut().ok_or_else(missing)?.keep = keep;
        }
        if let Some(names) = &self.xray {
            view.xray = xray(names, recipe).map_err(|cause| anyhow::anyhow!("--xray: {cause}"))?;
        }
        if self.smooth.choice() == Some(true) && (view.cutaway.is_some() || view.xray.is_some()) {
            return Err(wrong_call(
                "a cut or an x-ray always shows blocks, so --smooth has no effect; give one of them",
            ));
        }
        if let Some(Plane(Some(cutaway))) = self.cut
            && cutaway.axis == Axis::Y
            && !cutaway.follows
            && !(recipe.min_y.into()..recipe.ceiling().into()).contains(&cutaway.at)
        {
            let (floor, top) = (recipe.min_y, recipe.ceiling() - 1);
            return Err(wrong_call(format!(
                "--cut y={} misses the world, which spans y = {floor} to {top}",
                cutaway.at
            )));
        }
        match view.cutaway {
            _ if is_placed => {}
            Some(cutaway) => view.pose = cutaway.overlook(&view.pose, recipe),
            None if view.xray.is_some() => view.pose.pitch = 45.0,
            None => {}
        }
        Ok(())
    }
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
