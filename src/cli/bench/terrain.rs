//! `farlands bench terrain`.

use std::hint::black_box;

use serde_json::Value;

use super::chunks::Arguments;
use crate::terrain::{Stage, Tile};

impl Arguments {
    pub(super) fn measure_terrain(&self) -> anyhow::Result<Value> {
        self.time(Stage::Terrain, || |tile: &Tile| _ = black_box(tile))
    }
}
