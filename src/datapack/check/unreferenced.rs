//! Dead code in packs: files that nothing refers to, and among them the near misses of an id that matters.

use std::collections::HashSet;
use std::sync::Arc;

use crate::datapack::findings::{MAX_FINDINGS, Unreferenced};
use crate::datapack::ids::{FileKind, full_id};
use crate::datapack::json::{File, PackFault, Value};
use crate::datapack::read::{Stack, TerrainFile};
use crate::suggest;

/// The most files whose ids are compared with the others, which keeps the largest packs quick.
const MAX_COMPARED: usize = 20 * MAX_FINDINGS;

pub(super) fn find(stack: &Stack) -> Vec<Unreferenced> {
    let mentioned = mentioned_ids(stack);
    let mut found = Vec::new();
    for (index, pack) in stack.packs.iter().enumerate() {
        for TerrainFile { kind, id, file } in pack.files(stack.format).filter(|entry| entry.kind.shapes_terrain()) {
            let is_in_effect = stack.file(*kind, id).is_some_and(|top| Arc::ptr_eq(top, file));
            // These two need no reference: each adds a dimension or a choice to the game.
            let stands_alone = matches!(kind, FileKind::Dimension | FileKind::WorldPreset);
            if !is_in_effect
                || *kind == FileKind::Modifier
                || kind.is_game_id(id)
                || (!stands_alone && mentioned.contains(id))
            {
                continue;
            }
            let meant = if found.len() < MAX_COMPARED { likely_id(stack, index, *kind, id, &mentioned) } else { None };
            let near_miss = meant.map(|meant| {
                let effect =
                    if stands_alone { "adds a new one" } else { "has no effect, because nothing refers to it" };
                let path = kind.path_in_pack(&meant);
                let message = format!("the {} `{id}` {effect}. To be `{meant}`, it must be {path}", kind.noun());
                PackFault::plain(&file.origin, message)
            });
            if near_miss.is_some() || !stands_alone {
                found.push(Unreferenced { kind: *kind, id: id.clone(), near_miss });
            }
        }
    }
    found
}

/// Every string in a terrain file that could be an id, whatever the version of the game that the file is for.
fn mentioned_ids(stack: &Stack) -> HashSet<String> {
    let mut files: Vec<&Arc<File>> = Vec::new();
    for (kind, _) in FileKind::FOLDERS {
        files.extend(stack.all(kind).map(|(_, file)| file));
    }
    for pack in &stack.packs {
        files.extend(
            pack.all_files().filter(|entry| entry.kind.shapes_terrain()).map(|entry| &entry.file).chain(&pack.loose),
        );
    }
    let mut ids = HashSet::new();
    let mut waiting: Vec<_> = files.into_iter().filter_map(|file| file.root().ok()).collect();
    while let Some(node) = waiting.pop() {
        match node.value() {
            Value::Text(text) if node.key() != "type" || node.parent().get("generator").is_some() => {
                ids.extend(full_id(text));
            }
            Value::List(children) | Value::Object(children) => {
                waiting.extend(children.iter().map(|&index| node.at(index)));
            }
            _ => {}
        }
    }
    ids
}

/// The id that a file of the pack at `index` was probably meant to have.
fn likely_id(stack: &Stack, index: usize, kind: FileKind, id: &str, mentioned: &HashSet<String>) -> Option<String> {
    if let Some((stem, _)) = id.split_once(".json").or(id.split_once(".txt")) {
        return Some(stem.into());
    }
    let game_ids: Vec<_> = kind.game_names().iter().map(|name| format!("minecraft:{name}")).collect();
    let lower = stack.packs[..index].iter().flat_map(|pack| pack.files(stack.format));
    let lower_ids = lower.filter(|entry| entry.kind == kind && mentioned.contains(&entry.id)).map(|entry| &entry.id);
    let candidates = game_ids.iter().chain(lower_ids).map(String::as_str);
    if let Some(meant) = suggest::sure_misspelling_of(id, candidates) {
        return Some(meant.into());
    }

    let (namespace, name) = id.split_once(':')?;
    let in_game = |name: &&str| format!("minecraft:{name}");
    if namespace != "minecraft" {
        // A pack's own `overworld` dimension or `normal` preset is nothing odd.
        let needs_reference = !matches!(kind, FileKind::Dimension | FileKind::WorldPreset);
        return kind.game_names().iter().find(|&&known| needs_reference && known == name).map(in_game);
    }
    // The right name in the wrong folder, or `nether` for `the_nether` and the other way round.
    let short = |name: &str| name.rsplit('/').next().unwrap_or(name).trim_start_matches("the_").to_owned();
    let namesakes = kind.game_names().iter().filter(|known| short(known) == short(name));
    namesakes.min_by_key(|known| strsim::osa_distance(known, name)).map(in_game)
}
