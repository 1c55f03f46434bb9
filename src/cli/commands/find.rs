//! `farlands find`: prints the camera options that show the nearest feature of a kind, or a biome.

use std::io::Write;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::options::WorldArguments;
use crate::cli::options::values::numbers;
use crate::lod::{nearest_biome_view, nearest_view};
use crate::recipe::FeatureKind;
use crate::terrain::{WORLD_RADIUS, World};

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of feature to look for
    #[arg(long, value_parser = feature(), required_unless_present = "biome")]
    feature: Option<FeatureKind>,
    /// The biome to look for, by its name or its id
    #[arg(long, value_name = "NAME", conflicts_with = "feature")]
    biome: Option<String>,
    /// Where to look from
    #[arg(long, value_name = "X,Z", default_value = "0,0", allow_hyphen_values = true, value_parser = place)]
    near: [f64; 2],
    #[command(flatten)]
    world: WorldArguments,
}

fn feature() -> impl TypedValueParser<Value = FeatureKind> {
    let kinds = || FeatureKind::ALL.into_iter().filter(|kind| kind.info().has_sites);
    PossibleValuesParser::new(kinds().map(|kind| kind.info().name))
        .try_map(move |name| kinds().find(|kind| kind.info().name == name).context("no such feature"))
}

fn place(text: &str) -> Result<[f64; 2], String> {
    numbers(text, "X,Z", WORLD_RADIUS as f64)
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let world = World::new(self.world.load()?.recipe);
        let pose = match (self.feature, self.biome.as_deref().unwrap_or_default()) {
            (Some(feature), _) => nearest_view(&world, feature, self.near)?,
            (None, biome) => nearest_biome_view(&world, biome, self.near).map_err(anyhow::Error::msg)?,
        };
        let [x, y, z] = pose.at;
        Ok(writeln!(output, "--at {x:.1},{y:.1},{z:.1} --look {:.0},{:.0}", pose.yaw, pose.pitch)?)
    }
}
