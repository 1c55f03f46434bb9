//! Chooses, among the installed games, the one that suits a world.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use super::launcher::{Game, all_games, describe_unusable, games_in, version_numbers};
use super::pack::Pack;
use crate::datapack::findings::listed;
use crate::datapack::json::{PackFault, PackResult};
use crate::datapack::version::Format;

/// Keys that only the files before 26.3 have, and keys that only those from 26.3 on have. The game converts nothing.
const OLD_KEYS: [&str; 5] = ["\"firstOctave\"", "\"surface_rule\"", "\"argument\"", "\"argument1\"", "\"from_y\""];
const NEW_KEYS: [&str; 5] =
    ["\"base_octave\"", "\"material_rule\"", "\"left\"", "\"cell_size_xz\"", "\"from_coordinate\""];

/// What is known about the game that a world should have, the most binding first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GameRequest {
    /// A jar or an unpacked one, which is taken as it is, or a launcher's folder to choose from.
    pub given: Option<PathBuf>,
    /// The version in the [`GameRecord`](super::GameRecord) of a screenshot.
    pub recorded_version: Option<String>,
    /// The version that the recipe names.
    pub version: Option<String>,
    /// The game that the user chose earlier.
    pub preferred: Option<PathBuf>,
}

/// The game that a world gets.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameChoice {
    pub path: Option<PathBuf>,
    /// Such as `1.21.4`.
    #[cfg(feature = "app")]
    pub name: Option<String>,
    /// Says which newer games were passed over, and whether the version that was asked for is missing.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program says which game it chose"))]
    pub notes: Vec<String>,
}

/// How well a game suits a world. The fields are compared in order, and the greater suits better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_recorded: bool,
    is_named: bool,
    reads_packs: bool,
    /// The user's choice gives way only to a game that more of the packs declare.
    is_preferred: bool,
    is_release: bool,
    /// The packs that do not declare its format.
    undeclared: Reverse<usize>,
    /// The game upgrades a saved world, so the next version after the named one is nearest to it.
    after_named: Option<Reverse<Vec<u32>>>,
    /// How far its format is from those that the packs declare.
    distance: Reverse<u64>,
}

impl GameRequest {
    /// Chooses the game for a world of the packs at these paths.
    pub fn choose(&self, packs: &[PathBuf]) -> PackResult<GameChoice> {
        let Some(given) = &self.given else {
            let mut games = all_games();
            let preferred = self.preferred.as_deref().and_then(Game::at);
            games.extend(preferred.filter(|game| !games.contains(game)));
            return Ok(self.choose_among(&games, packs));
        };
        let games = games_in(std::slice::from_ref(given));
        if games.is_empty() {
            let game = Game::at(given);
            let notes = Vec::from_iter(game.as_ref().and_then(|game| self.note_on_version(game)));
            return Ok(GameChoice {
                path: Some(given.clone()),
                #[cfg(feature = "app")]
                name: game.map(|game| game.name),
                notes,
            });
        }
        let choice = self.choose_among(&games, packs);
        if choice.path.is_none() {
            let message = format!("none of its games can be used: {}", listed(&describe_unusable(&games)));
            return Err(PackFault::plain(given.display(), message));
        }
        Ok(choice)
    }

    /// `games` are newest first, and the first of those that suit equally well is taken.
    fn choose_among(&self, games: &[Game], packs: &[PathBuf]) -> GameChoice {
        let usable: Vec<_> = games.iter().filter(|game| game.why_unusable().is_none()).collect();
        // Loading the stack says why a pack cannot be opened.
        let packs = if usable.len() > 1 { Pack::open_all(packs).unwrap_or_default() } else { Vec::new() };
        let fewest_undeclared = usable.iter().map(|game| undeclared(&packs, game.format)).min().unwrap_or(0);
        let fit = |game: &Game| self.fit(game, &packs, fewest_undeclared);
        let chosen = usable.iter().copied().rev().max_by_key(|game| fit(game));

        let is_newer = |game: &Game| chosen.is_none_or(|chosen| game.format >= chosen.format && game != chosen);
        let mut passed_over = describe_unusable(games);
        let mut is_surprising = games.iter().any(|game| game.why_unusable().is_some() && is_newer(game));
        let mut notes = Vec::new();
        if let Some(chosen) = chosen {
            for game in usable.iter().filter(|game| is_newer(game) || self.is_preferred(game)) {
                if let Some(reason) = fit(game).shortfall(&fit(chosen)) {
                    passed_over.push(format!("{} ({reason})", game.name));
                    is_surprising = true;
                }
            }
            notes.extend(self.note_on_version(chosen));
        }
        if is_surprising {
            let taken = chosen.map_or("no game is used".into(), |game| format!("the game is Minecraft {}", game.name));
            notes.push(format!("{taken}. Passed over: {}", listed(&passed_over)));
        }
        GameChoice {
            path: chosen.map(|game| game.path.clone()),
            #[cfg(feature = "app")]
            name: chosen.map(|game| game.name.clone()),
            notes,
        }
    }

    fn is_preferred(&self, game: &Game) -> bool {
        self.preferred.as_deref() == Some(&game.path)
    }

    fn fit(&self, game: &Game, packs: &[Pack], fewest_undeclared: usize) -> Fit {
        let undeclared = undeclared(packs, game.format);
        let numbers = version_numbers(&game.name);
        let is_after_named = self.version.as_deref().is_some_and(|named| numbers >= version_numbers(named));
        let distance = |pack: &Pack| {
            u64::from(pack.main_part().meta.formats.nearest_to(game.format).major.abs_diff(game.format.major))
        };
        Fit {
            is_recorded: self.recorded_version.as_deref() == Some(game.format.version()),
            is_named: self.version.as_deref().is_some_and(|name| game.is_version(name)),
            reads_packs: packs.iter().all(|pack| reads(game.format, pack)),
            is_preferred: self.is_preferred(game) && undeclared == fewest_undeclared,
            is_release: game.is_release,
            undeclared: Reverse(undeclared),
            after_named: is_after_named.then_some(Reverse(numbers)),
            distance: Reverse(with_terrain(packs).map(distance).sum()),
        }
    }

    fn note_on_version(&self, game: &Game) -> Option<String> {
        let version = self.version.as_deref().filter(|version| !game.is_version(version))?;
        Some(format!(
            "this world is of Minecraft {version}, but is made with the data of {}, so its terrain may differ",
            game.name
        ))
    }
}

impl Fit {
    /// Why a game with this fit loses to the one that fits `best`. `None` if that is the one which was asked for.
    fn shortfall(&self, best: &Self) -> Option<&'static str> {
        if best.is_recorded || best.is_named || best.is_preferred || self == best {
            None
        } else if !self.reads_packs && best.reads_packs {
            Some("the packs' files are in another format")
        } else if !self.is_release && best.is_release {
            Some("a snapshot")
        } else if self.undeclared == best.undeclared && self.after_named != best.after_named {
            Some("further from the world's version")
        } else {
            Some("the packs are for another version")
        }
    }
}

/// The packs that have terrain files. What the others declare does not matter.
fn with_terrain(packs: &[Pack]) -> impl Iterator<Item = &Pack> {
    packs.iter().filter(|pack| pack.all_files().next().is_some())
}

/// How many of the packs declare other formats than this one.
fn undeclared(packs: &[Pack], game: Format) -> usize {
    with_terrain(packs).filter(|pack| pack.main_part().meta.formats.nearest_to(game) != game).count()
}

/// Whether the files that a game of this format takes from `pack` are written for it. Many packs declare every format
/// to come, so only their files can tell.
fn reads(game: Format, pack: &Pack) -> bool {
    let (own, foreign) = if game.is_from_26_3() { (NEW_KEYS, OLD_KEYS) } else { (OLD_KEYS, NEW_KEYS) };
    let mut files = BTreeMap::new();
    files.extend(pack.files(game).map(|entry| ((entry.kind, &entry.id), &entry.file)));
    files.into_values().chain(&pack.loose).all(|file| {
        let has_any = |keys: [&str; 5]| keys.iter().any(|key| file.text.contains(key));
        has_any(own) || !has_any(foreign)
    })
}
