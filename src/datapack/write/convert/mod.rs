//! Converts whole packs of 26.2 or earlier to the format of 26.3 or later.
//!
//! | Module | Job |
//! |---|---|
//! | `markers` | Restates `interpolated` and `flat_cache`, whose meaning depended on where they were used |
//! | `mods` | Keeps the modifiers that wrap functions, and refuses what else depends on mods |
//! | `settings` | The new form of noise settings, block states and surface rules |

mod markers;
mod mods;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use self::markers::Markers;
pub(crate) use self::settings::blank_settings_text;
use self::settings::{NewFunctions, upgraded_json, upgraded_settings, upgraded_with};
use super::emit::Obstacle;
use super::new_pack::NewPack;
use super::terms::TermId;
use super::translate::Translator;
use crate::datapack::findings::listed;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{self, File, Node, PackFault, PackResult};
use crate::datapack::read::{Settings, Stack};
use crate::datapack::rules::aquifer::{FIXED_EXCLUSION, INITIAL_DENSITY_OF_GROUND};
use crate::datapack::rules::vein::{FIXED_VEINS, FixedVein};
use crate::datapack::version::Format;
use crate::density::Cell;
use crate::formula::Formula;

/// The files of the packs that are in effect, by kind and id.
type OwnFiles<'a> = BTreeMap<(FileKind, &'a str), &'a Arc<File>>;

struct Converter<'a> {
    stack: &'a Stack,
    markers: Markers<'a>,
    pack: NewPack,
}

impl Stack {
    /// The terrain files of all its packs, as one new pack called `name` for a game of this format.
    pub(crate) fn converted(&self, name: &str, format: Format) -> PackResult<NewPack> {
        let in_packs =
            self.packs.iter().flat_map(|pack| pack.files(self.format)).filter(|entry| entry.kind.shapes_terrain());
        let in_effect =
            in_packs.filter(|entry| self.file(entry.kind, &entry.id).is_some_and(|top| Arc::ptr_eq(top, &entry.file)));
        let mut files: OwnFiles = in_effect.map(|entry| ((entry.kind, entry.id.as_str()), &entry.file)).collect();
        mods::list_layers(self, &mut files)?;
        if files.is_empty() {
            return Err(PackFault::plain("", "there is nothing to convert: this world has no pack with terrain files"));
        }
        let pack = NewPack::standing_alone(name, self, format);
        let markers = Markers::new(self, &files, &pack.namespace);
        let mut converter = Converter { stack: self, markers, pack };
        for (&(kind, id), file) in &files {
            converter.file(kind, id, file)?;
        }
        converter.functions()?;
        converter.finish()
    }
}

impl<'a> Converter<'a> {
    /// Converts any file but a density function.
    fn file(&mut self, kind: FileKind, id: &str, file: &Arc<File>) -> PackResult<()> {
        let root = file.root()?;
        let json = match kind {
            FileKind::Function => return Ok(()),
            FileKind::Noise => {
                self.pack.add_noise(id, self.stack.noises[id].as_ref().map_err(Clone::clone)?);
                return Ok(());
            }
            FileKind::Settings => self.settings(root)?,
            FileKind::Dimension => self.dimension(root)?,
            FileKind::WorldPreset => self.world_preset(root)?,
            _ => upgraded_json(root),
        };
        self.pack.add_json(kind, id, &json);
        Ok(())
    }

    fn world_preset(&mut self, root: Node) -> PackResult<Value> {
        let old = root.require("dimensions")?;
        if !matches!(old.value(), json::Value::Object(_)) {
            return Err(old.expected("an object"));
        }
        let mut new = Map::new();
        for dimension in old.entries() {
            new.insert(dimension.key().into(), self.dimension(dimension)?);
        }
        Ok(upgraded_with(root, "dimensions", new.into()))
    }

    fn dimension(&mut self, root: Node) -> PackResult<Value> {
        let generator = root.require("generator")?;
        let Some(settings) = generator.get("settings").filter(|settings| settings.get("noise_router").is_some()) else {
            return Ok(upgraded_json(root));
        };
        Ok(upgraded_with(root, "generator", upgraded_with(generator, "settings", self.settings(settings)?)))
    }

    fn settings(&mut self, root: Node) -> PackResult<Value> {
        let old = Settings::read(root, self.stack.format)?;
        if old.is_legacy && !self.stack.format.has_nether_climate_noises() {
            let note = "with `legacy_random_source`, the noises `minecraft:temperature`, `minecraft:vegetation` and \
                        `minecraft:offset` are no longer special. The Nether now uses `minecraft:nether/temperature` and \
                        `minecraft:nether/vegetation`";
            self.pack.notes.push(note.into());
        }
        let mut translator = Translator::new(self.stack, self.pack.format, old.cell);
        for (field, function) in &old.router {
            let is_at_blocks = ["final_density", "barrier"].contains(field) || Settings::VEINS.contains(field);
            let formula = self.markers.restated(&function.formula, is_at_blocks.then_some(old.cell));
            let body = translated(&mut translator, field, &formula);
            translator.define_function([*field].into_iter(), body);
        }
        if !translator.knows(Settings::SURFACE_LEVEL) {
            let (density, Cell { height, .. }) = (Settings::INITIAL_DENSITY, old.cell);
            let (lowest, highest) = (old.heights.start, old.heights.end);
            let search =
                format!("find_top_surface({density} - {INITIAL_DENSITY_OF_GROUND}, {highest}, {lowest}, {height})");
            let body = of_text(&mut translator, Settings::SURFACE_LEVEL, &search);
            translator.define_function([Settings::SURFACE_LEVEL].into_iter(), body);
        }

        // Each new function, as a formula over the old router.
        let itself = |field: &'static str| (field, field.to_owned());
        let mut formulas = Vec::from(Settings::ROUTER.map(|field| match field {
            // The old game added it by itself.
            "final_density" => (field, format!("{field} + beardifier()")),
            _ => itself(field),
        }));
        formulas.push((Settings::CHUNK_SURFACE, format!("interpolated({}, 16, 1)", Settings::SURFACE_LEVEL)));
        let router_count = formulas.len();
        if old.has_aquifers {
            formulas.extend(Settings::AQUIFERS.map(itself));
            formulas.push((Settings::EXCLUSION, format!("min({})", FIXED_EXCLUSION.join(", "))));
            formulas.push((Settings::AQUIFER_SURFACE, Settings::SURFACE_LEVEL.into()));
        }
        let aquifer_count = formulas.len() - router_count;
        let veins = if old.has_veins { &FIXED_VEINS[..] } else { &[] };
        for vein in veins {
            formulas.extend(["density", "richness", "filler_gap"].into_iter().zip(vein.formulas("vein_ridged")));
        }
        let terms: Vec<_> = formulas.iter().map(|(key, text)| of_text(&mut translator, key, text)).collect();
        let emitted =
            translator.emit(&mut self.pack, &[], &terms).map_err(|obstacles| root.fault(described(&obstacles)))?;

        let mut values = formulas.iter().map(|(key, _)| key.to_string()).zip(emitted.values);
        let mut next = |count| values.by_ref().take(count).collect::<Map<_, _>>();
        let functions = NewFunctions {
            router: next(router_count),
            aquifers: old.has_aquifers.then(|| next(aquifer_count)),
            veins: veins.iter().map(|vein| vein_rule(vein, next(3))).collect(),
        };
        upgraded_settings(root, functions, self.pack.format)
    }

    /// Writes the packs' functions, and each copy of a function that some other context needs.
    fn functions(&mut self) -> PackResult<()> {
        let mut translator = Translator::new(self.stack, self.pack.format, Settings::USUAL_CELL);
        let mut files = Vec::new();
        while let Some((new_id, function, context)) = self.markers.next_function() {
            let formula = self.markers.restated(&function.map_err(Clone::clone)?.formula, context);
            let body = translated(&mut translator, &new_id, &formula);
            files.push((new_id, body));
        }
        let files: Vec<_> = files.iter().map(|(id, body)| (id.as_str(), *body)).collect();
        translator
            .emit(&mut self.pack, &files, &[])
            .map(drop)
            .map_err(|obstacles| PackFault::plain("", described(&obstacles)))
    }

    fn finish(self) -> PackResult<NewPack> {
        let Self { stack, mut pack, .. } = self;
        pack.restore_wrapping(stack)?;
        let version = pack.format.version();
        if let Some(refusal) = pack.refusals(stack).into_iter().next() {
            return Err(PackFault {
                place: None,
                message: format!("Minecraft {version} cannot say this: {}", refusal.message),
                ..refusal
            });
        }
        pack.notes.push(format!("it is written for Minecraft {version}, which computes in single precision"));
        pack.notes.extend(pack.format.caveat().map(String::from));
        let kinds: BTreeSet<_> =
            stack.packs.iter().flat_map(|pack| pack.files(stack.format)).map(|entry| entry.kind).collect();
        let mut left_out: Vec<_> = stack.scans().iter().flat_map(|scan| scan.passed_over.clone()).collect();
        left_out.extend(kinds.into_iter().filter(|kind| !kind.shapes_terrain()).map(|kind| kind.folder().into()));
        if !left_out.is_empty() {
            pack.notes.push(format!("only terrain is converted. Carry these over yourself: {}", listed(&left_out)));
        }
        pack.notes.sort();
        pack.notes.dedup();
        Ok(pack)
    }
}

/// Translates a formula whose names with a namespace are the ids of files.
fn translated(translator: &mut Translator, name: &str, formula: &Formula) -> TermId {
    for (id, _) in formula.references(&Default::default()).into_iter().filter(|(name, _)| name.contains(':')) {
        translator.define_file(id);
    }
    for (id, _) in formula.noises(&Default::default()) {
        translator.define_noise(id, Ok(id.into()));
    }
    translator.translate(name, formula)
}

fn of_text(translator: &mut Translator, name: &str, text: &str) -> TermId {
    translator.translate(name, &Formula::parse(text).expect("the converter's own formulas parse"))
}

fn vein_rule(vein: &FixedVein, functions: Map<String, Value>) -> Value {
    let [filler, ore, raw] = vein.blocks;
    let mut rule =
        json!({"type": "minecraft:ore_vein", "ore_block": ore, "raw_ore_block": raw, "filler_block": filler});
    rule["raw_ore_chance"] = FixedVein::RAW_CHANCE.into();
    for (key, function) in functions {
        rule[key] = function;
    }
    rule
}

fn described(obstacles: &[Obstacle]) -> String {
    listed(&Vec::from_iter(obstacles.iter().map(|obstacle| format!("`{}`: {}", obstacle.function, obstacle.message))))
}
