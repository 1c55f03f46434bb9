//! `[source]`: a world that comes from the game's data and from packs.

use std::sync::Arc;

use super::fields::Field;
use super::functions::Functions;
use super::packs::{BENEATH, PackCache};
use super::{BlockId, Fault, Palette};
use crate::datapack::aquifer::{Aquifers, Fluid};
use crate::datapack::vein::{self, Veins};
use crate::datapack::{Choice, PackFault, Settings, Stack, full_id};
use crate::density::{BinaryOp, Search};

/// Before 1.21.9, the ground is estimated to be where the initial density is above this.
const INITIAL_DENSITY_OF_GROUND: f64 = 0.390625;

/// What there is to tell about a world made from packs.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The id of the dimension, unless noise settings were named or opened.
    pub dimension: Option<String>,
    /// The id of the noise settings, under which `[settings]` has their edits. A loose file's have none.
    pub settings: Option<String>,
    /// The ids that [`Document::set_dimension`](super::Document::set_dimension) takes.
    pub dimensions: Vec<String>,
    /// What the user should know, such as where the game would differ.
    pub notes: Vec<String>,
    /// Faults in files that this world does not use. The game would refuse the pack for them.
    pub unused_faults: Vec<Fault>,
}

/// How the game fills a world's open space and its rock.
#[derive(Clone, Debug)]
pub(crate) struct GameRules {
    pub sea: Fluid,
    pub sea_block: BlockId,
    pub aquifers: Option<Aquifers>,
    /// With the ids of [`vein::BLOCKS`].
    pub veins: Option<(Veins, Vec<BlockId>)>,
}

/// The packs of a recipe, and the settings chosen from them.
pub(super) struct Base {
    pub stack: Arc<Stack>,
    pub settings: Settings,
}

impl Base {
    pub fn read(table: &Field, pack_cache: &PackCache) -> Option<Self> {
        if !table.allow_only(&["packs", "dimension", "settings"]) {
            return None;
        }
        let entries = table.get("packs").map_or(Some(Vec::new()), |list| list.items())?;
        let paths: Vec<_> = entries.iter().enumerate().map(|(index, entry)| pack_path(index, entry)).collect();
        let paths: Vec<_> = paths.into_iter().collect::<Option<_>>()?;
        let field = match (table.get("dimension"), table.get("settings")) {
            (Some(_), Some(both)) => return both.fail("give either `dimension` or `settings`, not both"),
            (dimension, settings) => dimension.or(settings),
        };
        let id = match &field {
            Some(field) => {
                full_id(field.text()?).or_else(|| field.fail("expected an id such as \"minecraft:overworld\""))?
            }
            None => String::new(),
        };
        let choice = match field.as_ref().map(|field| field.name) {
            Some("dimension") => Choice::Dimension(&id),
            Some(_) => Choice::Settings(&id),
            None => Choice::Default,
        };
        let base = pack_cache.stack(&paths).and_then(|stack| Ok(Self { settings: stack.settings(choice)?, stack }));
        base.map_err(|fault| report_fault(table, fault)).ok()
    }

    /// Whether it is a land with soil, which the Nether and the End are not.
    pub fn has_soil(&self) -> bool {
        !["minecraft:netherrack", "minecraft:end_stone"].contains(&self.settings.block.as_str())
    }

    /// `None` if a function that the rules need is faulty.
    pub fn rules(
        &self,
        functions: &mut Functions,
        palette: &mut Palette,
        [floor, ceiling]: [i32; 2],
        step: u32,
    ) -> Option<GameRules> {
        let (graph, seeding) = (&mut functions.graph, functions.scope.seeding);
        let node = |name: &str| functions.scope.values.get(name).copied();
        let mut rules = GameRules {
            sea: Fluid::Other,
            sea_block: palette.game_block(&self.settings.fluid)?,
            aquifers: None,
            veins: None,
        };
        for (id, fluid) in [(BlockId::AIR, Fluid::Air), (BlockId::WATER, Fluid::Water), (BlockId::LAVA, Fluid::Lava)] {
            rules.sea = if id == rules.sea_block { fluid } else { rules.sea };
        }
        if self.settings.has_aquifers {
            let surface = node(Settings::SURFACE_LEVEL).or_else(|| {
                let [threshold, ceiling] =
                    [INITIAL_DENSITY_OF_GROUND, ceiling.into()].map(|value| graph.constant(value));
                let density = graph.binary(BinaryOp::Sub, node(Settings::INITIAL_DENSITY)?, threshold);
                graph.top_surface(Search { lowest: floor, step, otherwise: i32::MAX }, density, ceiling).or_else(|| {
                    functions.report.add(Settings::INITIAL_DENSITY, None, "`find_top_surface` nests too deep".into());
                    None
                })
            })?;
            rules.aquifers = Some(Aquifers {
                random: seeding.factory("minecraft:aquifer"),
                surface,
                barrier: node("barrier")?,
                erosion: node("erosion")?,
                depth: node("depth")?,
                floodedness: node("fluid_level_floodedness")?,
                spread: node("fluid_level_spread")?,
                lava: node("lava")?,
            });
        }
        if self.settings.has_veins {
            let inputs = [node("vein_toggle")?, node("vein_ridged")?, node("vein_gap")?];
            let blocks = vein::BLOCKS.iter().map(|name| palette.game_block(name)).collect::<Option<_>>()?;
            rules.veins = Some((Veins::new(graph, seeding.factory("minecraft:ore"), inputs), blocks));
        }
        Some(rules)
    }

    pub fn source(&self, functions: &mut Functions) -> Source {
        let Self { stack, settings } = self;
        let mut notes = stack.notes(&[&settings.files[..], &functions.used_files].concat());
        notes.extend(stack.notes_on_patches());
        notes.extend_from_slice(&settings.notes);
        notes.extend(cache_notes(settings, functions));
        let unused_faults = std::mem::take(&mut functions.unused_faults);
        notes.extend(unused_faults.first().map(|Fault { origin, message, .. }| {
            format!("the game would refuse a file that this world does not use: {origin}: {message}")
        }));
        Source {
            dimension: settings.dimension.clone(),
            settings: stack.settings_id(settings),
            dimensions: stack.dimension_ids(),
            notes,
            unused_faults,
        }
    }
}

/// Records a fault of a pack, or if it has no origin, of the recipe that `field` is in.
pub(super) fn report_fault(field: &Field, fault: PackFault) {
    match fault.origin.is_empty() {
        // The user may never have seen the recipe's text, so it is not quoted.
        true => field.report().add("", None, fault.message),
        false => field.report().push(fault.into()),
    }
}

fn pack_path<'a>(index: usize, entry: &Field<'a>) -> Option<&'a str> {
    let recorded = |key| entry.get(key).and_then(|field| field.as_str());
    let Some(name) = recorded("name") else { return entry.text() };
    if let Some(patch) = recorded(BENEATH) {
        let message =
            format!("`{patch}` holds only changes to the pack `{name}`: put that beside it, or give it with --pack");
        entry.report().add("", None, message);
        return None;
    }
    let advice = match recorded("changed") {
        Some(path) => format!(
            "it was found at {path}, but has changed since. Give the earlier version with --pack, \
             or take it as it is now with --set source.packs.{index}=PATH"
        ),
        None => "put the same version of it beside the picture, or give it with --pack".into(),
    };
    entry.report().add("", None, format!("this world was made with the pack `{name}`: {advice}"));
    None
}

/// One note for each way in which the world depends on the order of the game's work.
fn cache_notes(settings: &Settings, functions: &Functions) -> Vec<String> {
    let values = &functions.scope.values;
    let router: Vec<_> = settings.router.iter().filter_map(|(name, _)| values.get(*name).copied()).collect();
    let mut markers = values
        .get("density")
        .map(|&density| functions.graph.order_dependent_markers(density, &router))
        .unwrap_or_default();
    markers.sort_by_key(|&(_, what)| what);
    markers.dedup_by_key(|&mut (_, what)| what);
    let note = |(marker, what)| {
        // A function's own node is the last that it adds to the graph.
        let holders = values.iter().filter(|&(name, &node)| node >= marker && name != "density");
        let holder =
            holders.min_by_key(|&(name, node)| (node, !name.contains(':'))).map_or("density", |(name, _)| name);
        format!(
            "`{holder}` has {what}. The game's cache then gives values that depend on its order of work, \
             which is not reproduced, so its terrain may differ from this"
        )
    };
    markers.into_iter().map(note).collect()
}
