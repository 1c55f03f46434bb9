//! Measures the shares of the biomes round the camera in the background, in world B and in world A.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bevy_egui::egui;

use super::background::{LatestResult, WorldCache};
use crate::address::ByAddress;
use crate::app::document::CheckedWorld;
use crate::export::{Area, Job};
use crate::inspect::{BiomeShare, ShareChange};
use crate::terrain::World;

type Request = (ByAddress<World>, Area, Option<i32>);

/// The shares in one world. A world with no biomes has an empty list.
#[derive(Default)]
struct Measurement {
    world: WorldCache,
    shares: LatestResult<Request, Vec<BiomeShare>>,
}

impl Measurement {
    fn request(&mut self, context: &egui::Context, world: &Arc<CheckedWorld>, area: Area, y: Option<i32>) -> bool {
        let measure = |(world, area, y): Request, cancel: &AtomicBool| {
            if world.recipe().all_biomes().is_empty() {
                return Some(Vec::new());
            }
            BiomeShare::measure(&world, area, y, Job { cancel, ..Job::new(1) }).ok()
        };
        self.shares.request(context, (self.world.of(world), area, y), measure)
    }
}

#[derive(Default)]
pub struct BiomeShares {
    a: Measurement,
    b: Measurement,
    /// The last pair that was complete, the greatest change first. With no A, each has a share of 0 there.
    pub changes: Option<Vec<ShareChange>>,
    is_current: bool,
}

impl BiomeShares {
    /// Call it in every frame. Says whether [`Self::changes`] is up to date.
    pub fn request(
        &mut self,
        context: &egui::Context,
        a: Option<&Arc<CheckedWorld>>,
        b: &Arc<CheckedWorld>,
        area: Area,
        y: Option<i32>,
    ) -> bool {
        if a.is_none() && self.a.shares.output().is_some() {
            *self = Self::default();
        }
        let is_current = a.is_none_or(|a| self.a.request(context, a, area, y)) & self.b.request(context, b, area, y);
        if is_current && !self.is_current {
            let [a, b] = [&self.a, &self.b].map(|side| side.shares.output().map_or(&[][..], Vec::as_slice));
            self.changes = Some(ShareChange::between(a, b));
        }
        self.is_current = is_current;
        is_current
    }

    pub fn cancel(&mut self) {
        self.a.shares.cancel();
        self.b.shares.cancel();
    }
}
