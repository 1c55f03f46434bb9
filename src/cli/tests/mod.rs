//! Compares the pictures that commands write with those drawn directly. `tests/` runs the program itself.

mod map;
mod slice;

use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;

use clap::CommandFactory;

use super::command_line::{Arguments, parse};
use crate::picture::Image;

/// Runs a command in this process, and returns the picture that it wrote and what it printed.
fn picture(arguments: &str, world: Option<&str>) -> (Image, String) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("picture.png");
    let mut words: Vec<OsString> = format!("farlands {arguments} -o").split_whitespace().map(Into::into).collect();
    words.push(output.clone().into());
    words.extend(world.map(Into::into));
    let mut printed = Vec::new();
    parse(words).unwrap().command.unwrap().run(Arguments::command, &mut printed).unwrap();
    (Image::from_png(BufReader::new(File::open(output).unwrap())).unwrap(), String::from_utf8(printed).unwrap())
}
