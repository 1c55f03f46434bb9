//! Adding, removing, renaming and reordering the entries of a table such as `[biomes]`, or of the list `[[surface]]`.
//! Each entry keeps its comments.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Key, KeyMut, Table, Value};

use crate::recipe::Document;

/// An edit to one of a table's entries, which are counted in the order of the file.
pub enum EntryEdit {
    /// Puts an entry first, where it wins over the others. An entry of a list has no name.
    Add {
        name: Option<String>,
        contents: Table,
    },
    Remove(usize),
    Rename(usize, String),
    Swap(usize, usize),
}

type Entry = (Key, Item);

impl EntryEdit {
    /// `document` with the edit made to `table`. Lists of biomes follow a biome that is renamed or removed.
    pub fn apply(self, document: &Document, table: &str) -> Result<Document, String> {
        let mut tree = document.tree().ok_or("the recipe is not valid TOML")?;
        let empty = match self {
            Self::Add { name: None, .. } => Item::ArrayOfTables(ArrayOfTables::new()),
            _ => Item::Table(Table::new()),
        };
        let parent = tree.entry(table).or_insert(empty);
        let mut entries = take_entries(parent);
        let names: Vec<String> = entries.iter().map(|(key, _)| key.get().into()).collect();
        let free = |name: &str| match name {
            "" => Err("a name is needed".to_owned()),
            _ if names.iter().any(|taken| taken == name) => Err(format!("[{table}] already has a `{name}`")),
            _ => Ok(Key::new(name)),
        };

        let mut change = None;
        match self {
            Self::Add { name, contents } => {
                let is_inline = parent.is_value() || entries.iter().any(|(_, item)| item.is_value());
                let item = if is_inline { Item::Value(contents.into_inline_table().into()) } else { contents.into() };
                entries.insert(0, (name.as_deref().map_or(Ok(Key::new("")), free)?, item));
            }
            Self::Remove(index) => {
                entries.remove(index);
                change = Some(BiomeChange { old: &names[index], new: None });
            }
            Self::Rename(index, name) => {
                entries[index].0 = free(&name)?.with_leaf_decor(entries[index].0.leaf_decor().clone());
                change = Some(BiomeChange { old: &names[index], new: Some(name) });
            }
            Self::Swap(a, b) => entries.swap(a, b),
        }

        if entries.is_empty() {
            tree.remove(table);
        } else {
            put_entries(parent, entries);
        }
        if let Some(change) = change.filter(|_| table == "biomes") {
            change.apply(&mut tree);
        }
        Ok(document.with_text(&tree.to_string()))
    }
}

/// Empties a table or a list. The items of a list get empty keys.
fn take_entries(parent: &mut Item) -> Vec<Entry> {
    let unnamed = |item: Item| (Key::new(""), item);
    if let Some(tables) = parent.as_array_of_tables_mut() {
        return std::mem::take(tables).into_iter().map(Item::Table).map(unnamed).collect();
    }
    if let Some(values) = parent.as_array_mut() {
        return (0..values.len()).map(|_| unnamed(Item::Value(values.remove(0)))).collect();
    }
    let Some(table) = parent.as_table_like_mut() else { return Vec::new() };
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    keys.into_iter().filter_map(|key| Some((key.clone(), table.remove(key.get())?))).collect()
}

/// Renames the key `old` of the table `parent` in its place among the others, with its comments.
pub(super) fn rename_key(parent: &mut Item, old: &str, new: &str) {
    let mut entries = take_entries(parent);
    for (key, _) in entries.iter_mut().filter(|(key, _)| key.get() == old) {
        *key = Key::new(new).with_leaf_decor(key.leaf_decor().clone());
    }
    put_entries(parent, entries);
}

/// Undoes [`take_entries`], so that they are printed in this order.
fn put_entries(parent: &mut Item, entries: Vec<Entry>) {
    for (key, item) in entries {
        match (&mut *parent, item) {
            (Item::ArrayOfTables(tables), Item::Table(table)) => tables.push(table),
            (Item::Value(Value::Array(values)), Item::Value(value)) => values.push_formatted(value),
            (parent, item) => {
                if let Some(table) = parent.as_table_like_mut() {
                    table.entry_format(&key).or_insert(item);
                }
            }
        }
    }
    if let Some(table) = parent.as_table_mut().filter(|table| table.position().is_none()) {
        table.set_implicit(true);
    }
    // Tables are printed by their positions, and those with equal ones in the order of the tree.
    let mut positions = Vec::new();
    EachTable(|table: &mut Table| positions.extend(table.position())).visit_item_mut(parent);
    let first = positions.into_iter().min();
    EachTable(|table: &mut Table| table.set_position(first)).visit_item_mut(parent);
}

struct EachTable<F>(F);

impl<F: FnMut(&mut Table)> VisitMut for EachTable<F> {
    fn visit_table_mut(&mut self, table: &mut Table) {
        self.0(table);
        visit_mut::visit_table_mut(self, table);
    }
}

/// A biome that has been renamed, or with no new name removed.
struct BiomeChange<'a> {
    old: &'a str,
    new: Option<String>,
}

impl BiomeChange<'_> {
    fn apply(mut self, tree: &mut DocumentMut) {
        self.visit_document_mut(tree);
        if tree.get("fixed_biome").and_then(Item::as_str) == Some(self.old) {
            match self.new {
                Some(new) => tree["fixed_biome"] = new.into(),
                None => drop(tree.remove("fixed_biome")),
            }
        }
    }
}

impl VisitMut for BiomeChange<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        if let Some(list) = item.as_array_mut().filter(|_| key == "biomes") {
            let index = list.iter().position(|name| name.as_str() == Some(self.old));
            match (index, &self.new) {
                (Some(index), Some(new)) => drop(list.replace(index, new)),
                (Some(index), None) => drop(list.remove(index)),
                (None, _) => {}
            }
        }
        visit_mut::visit_table_like_kv_mut(self, key, item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORLD: &str = "fixed_biome = 'a'\nfunctions.density = 1\n\n\
        # First\n[biomes.a]\nwhen = 'x'\n[biomes.a.values]\nv = 1\n\n# Second\n[biomes.b]\n\n\
        [[surface]]\ntop = 'sand' # Beach\nbiomes = ['a', 'b']\n\n[[surface]]\ntop = 'grass'\n\n[view]\ntime = 9\n";

    fn edited(text: &str, table: &str, edit: EntryEdit) -> Document {
        edit.apply(&Document::new("", text), table).unwrap()
    }

    fn biomes(document: &Document) -> Vec<String> {
        document.check().unwrap().biomes.into_iter().map(|biome| biome.name).collect()
    }

    fn tops(document: &Document) -> Vec<String> {
        let recipe = document.check().unwrap();
        recipe.surface.iter().map(|rule| recipe.palette[rule.top].name.clone()).collect()
    }

    fn add(name: Option<&str>) -> EntryEdit {
        EntryEdit::Add { name: name.map(String::from), contents: Table::from_iter([("top", "snow")]) }
    }

    #[test]
    fn entries_change_places_with_their_comments_and_a_second_swap_restores_the_text() {
        let swapped = edited(WORLD, "biomes", EntryEdit::Swap(0, 1));
        assert_eq!(biomes(&swapped), ["b", "a"]);
        assert!(swapped.text().contains("# Second\n[biomes.b]\n\n# First\n[biomes.a]\nwhen = 'x'\n[biomes.a.values]"));
        assert_eq!(edited(swapped.text(), "biomes", EntryEdit::Swap(0, 1)).text(), WORLD);
        assert_eq!(tops(&edited(WORLD, "surface", EntryEdit::Swap(0, 1))), ["grass", "sand"]);
    }

    #[test]
    fn a_new_entry_comes_first_however_the_table_is_written() {
        let inline = "functions.density = 1\nsurface = [{ top = 'sand' }]\n[biomes]\na = {}";
        for (text, rest) in [(WORLD, 2), (inline, 1), ("functions.density = 1", 0)] {
            assert_eq!(tops(&edited(text, "surface", add(None))), ["snow", "sand", "grass"][..=rest]);
            assert_eq!(biomes(&edited(text, "biomes", add(Some("new")))), ["new", "a", "b"][..=rest]);
        }
        assert!(add(Some("a")).apply(&Document::new("", WORLD), "biomes").is_err());
    }

    #[test]
    fn what_names_a_biome_follows_it() {
        let renamed = edited(WORLD, "biomes", EntryEdit::Rename(0, "heath".into()));
        assert_eq!(
            (biomes(&renamed), renamed.check().unwrap().fixed_biome),
            (vec!["heath".into(), "b".into()], Some(0))
        );
        let removed = edited(WORLD, "biomes", EntryEdit::Remove(0));
        assert_eq!((biomes(&removed), removed.check().unwrap().fixed_biome), (vec!["b".into()], None));
    }
}
