//! Holds the crate to the direction of imports that docs/architecture.md describes.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const ARCHITECTURE: &str = include_str!("../docs/architecture.md");

/// The modules in the order of the table in the manual. Each may import only from those before it.
fn documented_modules() -> Vec<&'static str> {
    let table = ARCHITECTURE.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    table.map_while(|row| row.strip_prefix("| `")?.split('`').next()).collect()
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// A file without its comments and its tests, which may use any module.
fn production_code(file: &Path) -> String {
    if file.components().any(|part| part.as_os_str().to_string_lossy().contains("tests")) {
        return String::new();
    }
    let text = fs::read_to_string(source_folder().join(file)).unwrap();
    let test_module = Regex::new(r"#\[cfg\(test\)\]\n(pub\S* )?mod \w+ \{").unwrap();
    let code = test_module.split(&text).next().unwrap();
    Regex::new("//.*").unwrap().replace_all(code, "").into_owned()
}

/// The code of each file of a top-level module, by its path within `src`.
fn files_of(module: &str) -> Vec<(PathBuf, String)> {
    let files = rust_files(&source_folder().join(module)).into_iter();
    let relative = files.map(|file| file.strip_prefix(source_folder()).unwrap().to_owned());
    relative.map(|file| (file.clone(), production_code(&file))).collect()
}

#[test]
fn the_manual_lists_every_module() {
    let entries = fs::read_dir(source_folder()).unwrap().map(|entry| entry.unwrap().path());
    let mut actual: Vec<_> = entries.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned()).collect();
    actual.retain(|name| !["lib", "main", "tests"].contains(&name.as_str()));
    actual.sort();
    let mut documented = documented_modules();
    documented.sort();
    assert_eq!(documented, actual);
}

#[test]
fn a_module_imports_only_from_those_above_it_in_the_manual() {
    let modules = documented_modules();
    let import = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    let mut wrong = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        for (file, code) in files_of(module) {
            for found in import.captures_iter(&code) {
                // A re-export at the crate's root, or a list in braces, would hide where an import comes from.
                if !modules[..=index].contains(&&found[1]) {
                    wrong.push(format!("{}: {}", file.display(), &found[0]));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_core_needs_no_engine_and_the_plugin_no_interface() {
    let modules = documented_modules();
    let position = |name| modules.iter().position(|&module| module == name).unwrap();
    for (first_user, crates) in [("plugin", "bevy|wgpu"), ("app", "bevy_egui|egui|winit"), ("cli", "clap|indicatif")] {
        let used = Regex::new(&format!(r"\b({crates})::")).unwrap();
        for (file, code) in modules[..position(first_user)].iter().flat_map(|module| files_of(module)) {
            assert!(!used.is_match(&code), "{} uses one of {crates}", file.display());
        }
    }
}
