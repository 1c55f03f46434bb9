//! Properties of rivers, on the blocks of whole areas.

use std::cmp::Reverse;

use fearless_simd::Level;

use super::tests::preset;
use super::{Generator, Stage, TileKey, World, column_index, highest_layers};
use crate::density::Evaluator;
use crate::export::map::{GridFunction, Markers};
use crate::recipe::Document;

/// A square of columns, row by row along x.
struct Survey {
    side: usize,
    sea_level: i32,
    /// The y of each column's highest solid block, and of the highest water above that.
    ground: Vec<i32>,
    water: Vec<Option<i32>>,
    flow: Vec<f32>,
    distance: Vec<f32>,
}

impl Survey {
    fn new(world: &World, first: TileKey, tiles: usize) -> Self {
        let recipe = world.recipe();
        let side = 64 * tiles;
        let mut ground = vec![0; side * side];
        let mut water = vec![None; side * side];
        let mut generator = Generator::default();
        for (i, k) in (0..tiles).flat_map(|i| (0..tiles).map(move |k| (i, k))) {
            let tile = generator.generate(world, first.offset(i as i32, k as i32), Stage::Terrain);
            let [solid, wet] = [&tile.solid, &tile.water].map(highest_layers);
            for (x, z) in (0..64).flat_map(|x| (0..64).map(move |z| (x, z))) {
                let index = (64 * k + z) * side + 64 * i + x;
                ground[index] = recipe.min_y + i32::from(solid[x][z]);
                water[index] = (wet[x][z] > solid[x][z]).then(|| recipe.min_y + i32::from(wet[x][z]));
            }
        }
        let [xs, zs] = first.origin().map(|origin| Vec::from_iter((origin..).take(side).map(|blocks| blocks as f64)));
        let grid = [xs, vec![0.0], zs];
        let [flow, distance] = ["river_flow", "river_distance"].map(|name| {
            let function = GridFunction::new(recipe, recipe.function(name).unwrap(), Markers::Ignored);
            function.sample(&mut Evaluator::new(Level::new()), &grid)
        });
        Self { side, sea_level: recipe.sea_level, ground, water, flow, distance }
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        let [x, z] = [index % side, index / side];
        let steps = [(x > 0, -1), (x + 1 < side, 1), (z > 0, -(side as isize)), (z + 1 < side, side as isize)];
        steps.into_iter().filter(|step| step.0).map(move |(_, step)| index.wrapping_add_signed(step))
    }

    fn inland_water(&self) -> Vec<usize> {
        (0..self.water.len()).filter(|&index| self.water[index].is_some_and(|y| y >= self.sea_level)).collect()
    }

    /// The share of the inland water that stands higher than a dry neighbour.
    fn leaking_share(&self) -> f64 {
        let leaks = |&index: &usize| {
            self.neighbours(index)
                .any(|other| self.water[other].is_none() && Some(self.ground[other]) < self.water[index])
        };
        let inland = self.inland_water();
        inland.iter().filter(|index| leaks(index)).count() as f64 / inland.len() as f64
    }

    /// The share of the channels that lead to the sea, to a lake or out of the square by steps that `may_step` allows.
    fn draining_share(&self, may_step: impl Fn(usize, usize) -> bool) -> f64 {
        let is_end = |index: usize| {
            let is_lake = self.distance[index] > 2.0;
            self.water[index].is_some_and(|y| y < self.sea_level || is_lake || self.neighbours(index).count() < 4)
        };
        let mut drains: Vec<_> = (0..self.water.len()).map(is_end).collect();
        let mut waiting: Vec<_> = (0..drains.len()).filter(|&index| drains[index]).collect();
        while let Some(to) = waiting.pop() {
            for from in self.neighbours(to) {
                if !drains[from] && self.water[from] >= self.water[to] && may_step(from, to) {
                    drains[from] = true;
                    waiting.push(from);
                }
            }
        }
        let mut channels = self.inland_water();
        channels.retain(|&index| self.distance[index] < 0.0);
        assert!(channels.len() > 1000, "only {} columns of river", channels.len());
        channels.iter().filter(|&&index| drains[index]).count() as f64 / channels.len() as f64
    }

    /// The highest Strahler order. A *stretch* is the connected channel of one flow, and drains to the neighbouring
    /// stretch of the greatest.
    fn stream_order(&self) -> u32 {
        let is_channel = |index: usize| self.distance[index] < 0.0;
        let mut stretch_of = vec![usize::MAX; self.flow.len()];
        let mut stretches = Vec::new();
        for first in (0..self.flow.len()).filter(|&index| is_channel(index)) {
            if stretch_of[first] != usize::MAX {
                continue;
            }
            stretch_of[first] = stretches.len();
            let mut waiting = vec![first];
            let mut receiver = first;
            let mut size = 0;
            while let Some(index) = waiting.pop() {
                size += 1;
                for other in self.neighbours(index).filter(|&other| is_channel(other)) {
                    if self.flow[other] > self.flow[receiver] {
                        receiver = other;
                    } else if self.flow[other] == self.flow[first] && stretch_of[other] == usize::MAX {
                        stretch_of[other] = stretches.len();
                        waiting.push(other);
                    }
                }
            }
            // A sliver at a confluence is no stream.
            stretches.push((first, receiver, u32::from(size > 30)));
        }
        stretches.sort_by(|a, b| self.flow[a.0].total_cmp(&self.flow[b.0]));
        let mut donors = vec![Vec::new(); stretches.len()];
        let mut highest = 0;
        for (first, receiver, least) in stretches {
            let mut orders = std::mem::take(&mut donors[stretch_of[first]]);
            orders.sort_by_key(|&order| Reverse(order));
            let order = match orders[..] {
                [a, b, ..] if a == b && a > 0 => a + 1,
                [a, ..] => u32::max(a, least),
                [] => least,
            };
            highest = highest.max(order);
            donors[stretch_of[receiver]].push(order);
        }
        highest
    }
}

fn world(height: &str, rivers: &str) -> World {
    let text = format!(
        "sea_level = 30\nnoises.land = {{ kind = 'gradient', wavelength = 1500, octaves = 5 }}\n\
         noises.white = {{ kind = 'hash', wavelength = 1 }}\n\
         rivers = {{ height = '{height}', {rivers} }}\nfunctions.density = 'interpolated(river_ground - y)'"
    );
    World::new(Document::new("test", &text).check().unwrap())
}

fn assert_drains(survey: &Survey, name: &str) {
    let leaking = survey.leaking_share();
    let draining = survey.draining_share(|_, _| true);
    // The sea has no flow.
    let gathering =
        survey.draining_share(|from, to| survey.flow[from] <= survey.flow[to] || survey.distance[to] >= 0.0);
    assert!(leaking < 0.001 && draining > 0.99 && gathering > 0.98, "{name}: {leaking} {draining} {gathering}");
}

#[test]
fn the_rivers_of_highlands_drain_and_gather_and_do_not_leak() {
    for (seed, [x, z]) in [(22, [-40, -32]), (7, [15_000_000, -40])] {
        let mut document = Document::open("highlands").unwrap();
        document.set(&["seed"], seed).unwrap();
        document.set(&["params", "land"], if x > 0 { 0.5 } else { 0.05 }).unwrap();
        let survey = Survey::new(&World::new(document.check().unwrap()), TileKey { level: 0, x, z }, 72);
        assert_drains(&survey, &format!("seed {seed}"));
        assert!(survey.stream_order() >= 3, "seed {seed}");
    }
}

#[test]
fn any_height_gives_rivers_that_hold_their_water() {
    for height in
        ["150 + 120 * land(x, z)", "200 - length(x, z) / 4", "60 + length(x, z) / 9", "120 + 60 * white(x, z)"]
    {
        let survey = Survey::new(&world(height, "spacing = 48"), TileKey { level: 0, x: -10, z: -10 }, 20);
        assert_drains(&survey, height);
    }
}

#[test]
fn level_land_the_open_sea_and_an_amount_of_0_have_no_rivers() {
    for (height, amount) in [("80", 1), ("10 + 9 * land(x, z)", 1), ("100 + 90 * land(x, z)", 0)] {
        let survey = Survey::new(&world(height, &format!("amount = {amount}")), TileKey { level: 0, x: 0, z: 0 }, 8);
        assert!(survey.inland_water().is_empty() && survey.flow.iter().all(|&flow| flow == 0.0), "{height}");
    }
}

#[test]
fn far_tiles_have_the_same_valleys() {
    let world = preset("highlands");
    let mut generator = Generator::default();
    let coarse = generator.generate(&world, TileKey { level: 4, x: -1, z: 0 }, Stage::Terrain).clone();
    let mut error = 0.0;
    for (x, z) in (0..16).flat_map(|x| (0..16).map(move |z| (4 * x, 4 * z))) {
        let place = [-1024 + 16 * x as i64 + 8, 16 * z as i64 + 8];
        let fine = generator.generate(&world, TileKey::containing(place, 0), Stage::Terrain).ground_y(place).unwrap();
        error += (fine - coarse.tops[column_index(x, z)]).abs() / 256.0;
    }
    // Columns of 16 blocks leave out the finest gullies.
    assert!(error < 1.0, "{error} blocks");
}

#[test]
fn faults_name_the_key() {
    for (rivers, key, message) in [
        ("amount = 1", "rivers", "`height` is missing"),
        ("height = 'y'", "rivers", "must not depend on y"),
        ("height = 'x', width = 99", "rivers.width", "expected 0 to 8"),
        ("height = 'x', width = 'x'", "rivers", "the same everywhere"),
        ("height = 'x', widht = 1", "rivers.widht", "`width`"),
        ("height = 'river_ground'", "rivers", "depends on itself"),
    ] {
        let error =
            Document::new("", &format!("functions.density = '1 - y'\nrivers = {{ {rivers} }}")).check().unwrap_err();
        assert!(
            error.faults.iter().any(|fault| fault.key.starts_with(key) && fault.message.contains(message)),
            "{error}"
        );
    }
}
