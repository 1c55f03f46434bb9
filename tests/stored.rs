//! Files that users keep must go on giving the same world. Never change a file in `stored`, or a digest: add more.
//!
//! Those named `early` were written by commit ae3e3aa, and their digests are of the blocks that it gave.
//! The digests of those named `nether` are of the blocks that 0.1.0 gave, which also took the screenshot.
#![cfg(test)]

mod common;

use std::path::{Path, PathBuf};

use common::Sandbox;
use farlands::Terrain;
use farlands::mesh::filters::cut::{Axis, Side};
use farlands::mesh::filters::xray::Xray;
use farlands::picture::{Cutaway, DebugView, Image, Pose, Quality, Shot, View};
use md5::{Digest, Md5};
use serde_json::Value;

const SCATTERED: &str = "0,0 -37,21 150,-400 100000,-7";
/// In `tables.toml`, chunks with trees, caves, lakes, dungeons and the buildings of the land.
const FEATURES: &str = "0,0 1,0 -2,0 -2,-1 6,-17 7,-18 29,58 5,-5 4,-5";

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

/// The MD5 of the name of every block in `chunks`, one to a line.
fn digest(name: &str, chunks: &str) -> String {
    let (sandbox, mut hasher) = (Sandbox::new(), Md5::new());
    for position in chunks.split(' ') {
        let output = sandbox.command(&format!("chunk --chunk {position}")).arg(stored(name)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let chunk: Value = serde_json::from_slice(&output.stdout).unwrap();
        for block in chunk["blocks"].as_array().unwrap() {
            hasher.update(chunk["palette"][block.as_u64().unwrap() as usize].as_str().unwrap());
            hasher.update("\n");
        }
    }
    format!("{:032x}", u128::from_be_bytes(hasher.finalize().into()))
}

#[test]
fn stored_files_give_the_same_blocks() {
    for (name, chunks, expected) in [
        ("early-highlands.toml", SCATTERED, "079921fdd0bd6f76e15ac9319cf2a68d"),
        ("early.png", SCATTERED, "489b05dcca5a31d4ebe24db3e09f347f"),
        ("tables.toml", FEATURES, "41d5d65f7fd08102f9cc7b9d9b834fbe"),
        ("tables.png", FEATURES, "41d5d65f7fd08102f9cc7b9d9b834fbe"),
        ("packs.toml", SCATTERED, "b41cbd5f58912224b3c540a541b7b938"),
        ("packs.png", SCATTERED, "b41cbd5f58912224b3c540a541b7b938"),
        ("nether.toml", SCATTERED, "62dcdb8e8563a56ea1341a3283401efc"),
        ("nether.png", SCATTERED, "62dcdb8e8563a56ea1341a3283401efc"),
        ("alternatives.toml", SCATTERED, "83791ad43be2bfe55dcf34b6a239ec01"),
    ] {
        assert_eq!(digest(name, chunks), expected, "{name}");
    }
}

#[test]
fn the_library_opens_a_screenshot_with_its_packs() {
    for name in ["tables", "packs"] {
        let chunk = |extension| Terrain::open(stored(name).with_extension(extension)).unwrap().chunk(1, 0);
        assert!(chunk("png") == chunk("toml"), "{name}");
    }
    assert!(Terrain::open("missing.png").err().unwrap().to_string().starts_with("missing.png: cannot be read"));
}

#[test]
fn stored_screenshots_give_the_same_view() {
    let early = View {
        pose: Pose { at: [10.5, 140.0, -30.25], yaw: 45.0, pitch: 20.0 },
        fov: 60.0,
        distance: 8192.0,
        detail: 320.0,
        column_pixels: 6.0,
        quality: Quality::Medium,
        time: 9.0,
        haze: 1.0,
        debug: None,
        chunk_borders: false,
        smooth: false,
        cutaway: None,
        xray: None,
        biomes: false,
    };
    let full = View {
        distance: 2048.0,
        detail: 96.0,
        column_pixels: 8.0,
        quality: Quality::High,
        haze: 0.5,
        debug: Some(DebugView::Lod),
        chunk_borders: true,
        smooth: true,
        cutaway: Some(Cutaway { axis: Axis::X, at: -3, keep: Side::Lower, follows: true }),
        xray: Some(Xray::Blocks(["coal_ore".into()].into())),
        ..early.clone()
    };
    for (file, name, view) in [("early.png", "highlands", early), ("tables.png", "tables", full)] {
        let shot = Shot::read(&stored(file)).unwrap();
        assert_eq!((shot.name(), &shot.view, shot.size), (name, &view, [2, 2]));
    }
}

#[test]
fn a_file_from_a_newer_version_is_refused_by_name() {
    let (sandbox, recipe) = (Sandbox::new(), "version = 2\nweather = 'rain'");
    let png =
        |record: Value| Image::from_fn([2, 2], |_, _| [0; 3]).to_png(Some(("Farlands", record.to_string()))).unwrap();
    let with_recipe = serde_json::json!({"version": 1, "name": "future", "recipe": recipe, "size": [2, 2], "view": {}});
    for (name, contents, what) in [
        ("future.toml", recipe.into(), "recipe"),
        ("future.png", png(serde_json::json!({"version": 2, "worlds": []})), "screenshot"),
        ("future.png", png(with_recipe), "recipe"),
    ] {
        std::fs::write(sandbox.path(name), contents).unwrap();
        let (status, message) = sandbox.run(&format!("check {name}")).unwrap_err();
        assert!(status == 1 && message.starts_with("error: future") && !message.contains("unknown"), "{message}");
        assert!(message.contains(&format!("this {what} is of version 2, and needs a newer Farlands")), "{message}");
    }
}
