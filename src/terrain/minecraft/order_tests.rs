//! Holds tiles to a slow and literal model of the game's order of work, on seeded random densities.
//!
//! The model has the game's own types, and shares nothing with the graph but the noises.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;

use crate::lanes::lerp;
use crate::noise::Noise;
use crate::recipe::BlockId;
use crate::terrain::tests::spires;
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World, column_index};

const MIN_Y: i32 = 16;
const LAYERS: i32 = 16;
/// Noises whose nominal limits are 10/3 and 5/9. A negative amplitude makes the second's too narrow.
const NOISES: &str = "a = { kind = 'minecraft', first_octave = -3, amplitudes = [1] }
                      b = { kind = 'minecraft', first_octave = -4, amplitudes = [1.5, -2.625] }";

type Point = [i32; 3];

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Add,
    Mul,
    Min,
    Max,
    Square,
    Clamp,
    RangeChoice,
    IntervalSelect,
    ShiftedNoise,
    BlendDensity,
    Interpolated,
    FlatCache,
    Cache2d,
    CacheOnce,
    CacheAllInCell,
}

/// Each type with its formula, where `@` is an operand.
const TYPES: [(Type, &str); 15] = [
    (Type::Add, "add(@, @)"),
    (Type::Mul, "mul(@, @)"),
    (Type::Min, "min(@, @)"),
    (Type::Max, "max(@, @)"),
    (Type::Square, "square(@)"),
    (Type::Clamp, "clamp(@, -0.25, 0.375)"),
    (Type::RangeChoice, "range_choice(@, -0.11, 0.23, @, @)"),
    (Type::IntervalSelect, "interval_select(@, [-0.21, 0.13], [@, @, @])"),
    (Type::ShiftedNoise, "shifted_noise(a, 1, 1, @, 0, 0)"),
    (Type::BlendDensity, "blend_density(@)"),
    (Type::Interpolated, "interpolated(@)"),
    (Type::FlatCache, "flat_cache(@)"),
    (Type::Cache2d, "cache_2d(@)"),
    (Type::CacheOnce, "cache_once(@)"),
    (Type::CacheAllInCell, "cache_all_in_cell(@)"),
];

enum Function {
    Constant(f64),
    /// 0 for `a` or 1 for `b`, and its scale in y.
    Noise(usize, f64),
    /// From the first value at the bottom of the world to the second, 11 layers higher.
    Gradient(f64, f64),
    /// With its formula, by which equal markers share their memory.
    Typed(Type, Vec<Rc<Function>>, String),
}

impl fmt::Display for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(formatter, "{value}"),
            Self::Noise(noise, y_scale) => write!(formatter, "noise({}, 1, {y_scale})", ["a", "b"][*noise]),
            Self::Gradient(from, to) => write!(formatter, "y_clamped_gradient({MIN_Y}, {}, {from}, {to})", MIN_Y + 11),
            Self::Typed(_, _, formula) => formatter.write_str(formula),
        }
    }
}

/// A function that varies. `earlier` has those made so far, some of which are used again.
fn random_function(random: &mut Rng, depth: u32, earlier: &mut Vec<Rc<Function>>) -> Rc<Function> {
    if !earlier.is_empty() && random.u8(..6) == 0 {
        return Rc::clone(random.choice(&*earlier).unwrap());
    }
    if depth == 0 {
        return Rc::new(match random.u8(..6) {
            0 => Function::Gradient(0.7, -0.4),
            1 => Function::Gradient(0.9, 0.3),
            2 => Function::Gradient(-0.2, -0.8),
            _ => Function::Noise(random.usize(..2), random.choice([0.0, 1.0, 2.0]).unwrap()),
        });
    }
    let first_choice = if random.u8(..4) == 0 { TYPES.len() - 5 } else { 0 };
    let (kind, template) = TYPES[random.usize(first_choice..TYPES.len())];
    let mut pieces = template.split('@');
    let mut formula = pieces.next().unwrap().to_owned();
    let mut operands = Vec::new();
    for piece in pieces {
        let operand = if operands.len() == 1 && random.u8(..6) == 0 {
            Rc::new(Function::Constant(random.choice([-0.5, 0.125]).unwrap()))
        } else {
            let depth = random.u32(depth.saturating_sub(2)..depth);
            random_function(random, depth, earlier)
        };
        formula += &format!("{operand}{piece}");
        operands.push(operand);
    }
    earlier.push(Rc::new(Function::Typed(kind, operands, formula)));
    Rc::clone(&earlier[earlier.len() - 1])
}

impl Function {
    fn nominal_range(&self) -> (f64, f64) {
        let within = |limit: f64| (-limit, limit);
        let (kind, operands) = match self {
            &Self::Constant(value) => return (value, value),
            &Self::Noise(noise, _) => return within([10.0 / 3.0, 5.0 / 9.0][noise]),
            &Self::Gradient(from, to) => return (from.min(to), from.max(to)),
            Self::Typed(kind, operands, _) => (kind, operands),
        };
        let ranges: Vec<_> = operands.iter().map(|operand| operand.nominal_range()).collect();
        let (l1, h1) = ranges[0];
        let (l2, h2) = ranges[ranges.len() - 1];
        match kind {
            Type::Add => (l1 + l2, h1 + h2),
            Type::Min => (min(l1, l2), min(h1, h2)),
            Type::Max => (max(l1, l2), max(h1, h2)),
            Type::Mul if l1 > 0.0 && l2 > 0.0 => (l1 * l2, h1 * h2),
            Type::Mul if h1 < 0.0 && h2 < 0.0 => (h1 * h2, l1 * l2),
            Type::Mul => (min(l1 * h2, h1 * l2), max(l1 * l2, h1 * h2)),
            Type::Square => (max(0.0, l1), max(l1 * l1, h1 * h1)),
            Type::Clamp => (-0.25, 0.375),
            Type::RangeChoice | Type::IntervalSelect => {
                ranges[1..].iter().fold(ranges[1], |(low, high), &(l, h)| (min(low, l), max(high, h)))
            }
            Type::ShiftedNoise => within(10.0 / 3.0),
            Type::BlendDensity => within(f64::INFINITY),
            _ => (l1, h1),
        }
    }

    /// The formula and the argument of each marker of one type, inner ones first. Those in a `flat_cache` are never read.
    fn markers(&self, wanted: Type, found: &mut Vec<(String, Rc<Self>)>) {
        let Self::Typed(kind, operands, formula) = self else { return };
        if *kind != Type::FlatCache {
            operands.iter().for_each(|operand| operand.markers(wanted, found));
        }
        if *kind == wanted && found.iter().all(|(other, _)| other != formula) {
            found.push((formula.clone(), Rc::clone(&operands[0])));
        }
    }
}

fn min(a: f64, b: f64) -> f64 {
    if a.is_nan() || a < b { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b { a } else { b }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Cell,
    Corner,
    Probe,
}

/// The game at work on one chunk.
#[derive(Default)]
struct Game {
    noises: Vec<Arc<Noise>>,
    /// Along x, y and z.
    cell: Point,
    batch: Vec<Point>,
    corners: HashMap<(String, Point), f64>,
    cell_caches: HashMap<String, Vec<f64>>,
    kept: HashMap<String, Vec<f64>>,
    answers_of_tick: HashMap<String, f64>,
    last_columns: HashMap<String, ([i32; 2], f64)>,
    last_block: Option<Point>,
    last_cell: HashMap<String, f64>,
}

impl Game {
    fn chunk(&mut self, density: &Function, [x0, z0]: [i32; 2]) -> HashMap<Point, f64> {
        let [width, height, _] = self.cell;
        let [mut interpolated, mut cell_caches] = [Vec::new(), Vec::new()];
        density.markers(Type::Interpolated, &mut interpolated);
        density.markers(Type::CacheAllInCell, &mut cell_caches);
        let mut densities = HashMap::new();
        for x in (x0..=x0 + 16).step_by(width as usize) {
            for z in (z0..=z0 + 16).step_by(width as usize) {
                self.start_batch((MIN_Y..=MIN_Y + LAYERS).step_by(height as usize).map(|y| [x, y, z]).collect());
                for (formula, argument) in &interpolated {
                    for (value, &at) in self.whole(argument, Mode::Corner).into_iter().zip(&self.batch) {
                        self.corners.insert((formula.clone(), at), value);
                    }
                }
            }
            for z in (z0..z0 + 16).step_by(width as usize).filter(|_| x > x0) {
                for y in (MIN_Y..MIN_Y + LAYERS).rev().filter(|y| y % height == 0) {
                    let layer = |y| (x - width..x).flat_map(move |x| (z..z + width).map(move |z| [x, y, z]));
                    self.start_batch((y..y + height).rev().flat_map(layer).collect());
                    let lowest = self.batch.iter().position(|&at| at == [x - width, y, z]).unwrap();
                    for (formula, argument) in &cell_caches {
                        let values = self.whole(argument, Mode::Cell);
                        self.last_cell.insert(formula.clone(), values[lowest]);
                        self.cell_caches.insert(formula.clone(), values);
                    }
                    let values = self.whole(density, Mode::Cell);
                    densities.extend(self.batch.iter().copied().zip(values));
                    self.last_block = self.batch.last().copied();
                }
            }
        }
        densities
    }

    fn start_batch(&mut self, batch: Vec<Point>) {
        self.batch = batch;
        self.kept.clear();
        self.answers_of_tick.clear();
    }

    fn whole(&mut self, function: &Function, mode: Mode) -> Vec<f64> {
        let mut firsts = None;
        if let Function::Typed(kind, operands, formula) = function {
            match kind {
                Type::Cache2d => return self.whole(&operands[0], mode),
                Type::Interpolated if mode == Mode::Corner => return self.whole(&operands[0], mode),
                Type::CacheOnce => {
                    if !self.kept.contains_key(formula) {
                        let results = self.whole(&operands[0], mode);
                        self.kept.insert(formula.clone(), results);
                    }
                    return self.kept[formula].clone();
                }
                Type::Add => {
                    let a = self.whole(&operands[0], mode);
                    return a.into_iter().zip(self.whole(&operands[1], mode)).map(|(a, b)| a + b).collect();
                }
                Type::Interpolated | Type::FlatCache | Type::CacheAllInCell | Type::ShiftedNoise => {}
                _ => firsts = Some(self.whole(&operands[0], mode)),
            }
        }
        let mut values = Vec::new();
        for index in 0..self.batch.len() {
            if mode == Mode::Corner {
                self.answers_of_tick.clear();
            }
            values.push(self.single(function, mode, self.batch[index], firsts.as_ref().map(|firsts| firsts[index])));
        }
        values
    }

    /// `first` is the first operand's value, if that has been asked for already.
    fn single(&mut self, function: &Function, mode: Mode, at: Point, first: Option<f64>) -> f64 {
        let [x, y, z] = at.map(f64::from);
        let (kind, operands, formula) = match function {
            &Function::Constant(value) => return value,
            &Function::Noise(noise, y_scale) => return self.noises[noise].sample(x, Some(y * y_scale), z),
            &Function::Gradient(from, to) => return lerp(((y - f64::from(MIN_Y)) / 11.0).clamp(0.0, 1.0), from, to),
            Function::Typed(kind, operands, formula) => (*kind, operands, formula),
        };
        let ask = |game: &mut Self, operand: usize| game.single(&operands[operand], mode, at, None);
        let index = || self.batch.iter().position(|&other| other == at).unwrap();
        match (kind, mode) {
            (Type::FlatCache, _) => return self.single(&operands[0], Mode::Probe, [at[0] & !3, 0, at[2] & !3], None),
            // A `flat_cache` is filled before all else, and never twice in a row at one column.
            (Type::Interpolated | Type::Cache2d | Type::CacheOnce | Type::CacheAllInCell, Mode::Probe) => {
                return ask(self, 0);
            }
            (Type::Interpolated, Mode::Cell) => return self.blend(formula, at),
            (Type::Interpolated, Mode::Corner) => return self.last_block.map_or(0.0, |at| self.blend(formula, at)),
            (Type::CacheAllInCell, Mode::Cell) => return self.cell_caches[formula][index()],
            (Type::CacheAllInCell, Mode::Corner) => return self.last_cell.get(formula).copied().unwrap_or(0.0),
            (Type::CacheOnce, _) => {
                let kept = self.kept.get(formula).map(|results| results[index()]);
                if let Some(value) = kept.or(self.answers_of_tick.get(formula).copied()) {
                    return value;
                }
                let value = ask(self, 0);
                self.answers_of_tick.insert(formula.clone(), value);
                return value;
            }
            (Type::Cache2d, _) => {
                if self.last_columns.get(formula).is_none_or(|(column, _)| *column != [at[0], at[2]]) {
                    let value = ask(self, 0);
                    self.last_columns.insert(formula.clone(), ([at[0], at[2]], value));
                }
                return self.last_columns[formula].1;
            }
            _ => {}
        }
        let a = first.unwrap_or_else(|| ask(self, 0));
        match kind {
            Type::Add => a + ask(self, 1),
            Type::Mul if a == 0.0 => 0.0,
            Type::Mul => a * ask(self, 1),
            Type::Min if a < operands[1].nominal_range().0 => a,
            Type::Min => min(a, ask(self, 1)),
            Type::Max if a > operands[1].nominal_range().1 => a,
            Type::Max => max(a, ask(self, 1)),
            Type::Square => a * a,
            Type::Clamp => a.clamp(-0.25, 0.375),
            Type::RangeChoice => ask(self, if (-0.11..0.23).contains(&a) { 1 } else { 2 }),
            Type::IntervalSelect => ask(self, 1 + usize::from(a >= -0.21) + usize::from(a >= 0.13)),
            Type::ShiftedNoise => self.noises[0].sample(x + a, Some(y), z),
            _ => a,
        }
    }

    fn blend(&self, formula: &str, at: Point) -> f64 {
        let share = |axis: usize| f64::from(at[axis].rem_euclid(self.cell[axis])) / f64::from(self.cell[axis]);
        let corner = |steps: Point| {
            let corner = [0, 1, 2].map(|axis| (at[axis].div_euclid(self.cell[axis]) + steps[axis]) * self.cell[axis]);
            self.corners[&(formula.to_owned(), corner)]
        };
        let edge = |j, k| lerp(share(0), corner([0, j, k]), corner([1, j, k]));
        let face = |k| lerp(share(1), edge(0, k), edge(1, k));
        lerp(share(2), face(0), face(1))
    }
}

fn world(cell: [i32; 2], density: &str) -> World {
    spires(&format!(
        "min_y = {MIN_Y}\nheight = {LAYERS}\nsea_level = 0\ncell = {cell:?}\n[noises]\n{NOISES}\n\
         [functions]\ndensity = '{density}'\nfluid_level_floodedness = 1"
    ))
}

#[test]
fn blocks_follow_the_games_order_of_work_and_its_nominal_ranges() {
    let mut random = Rng::with_seed(1);
    let mut generator = Generator::default();
    let mut ordered = 0;
    let trials = 150;
    for _ in 0..trials {
        let density = random_function(&mut random, 5, &mut Vec::new());
        let [width, height] = [random.choice([4, 4, 8, 16]).unwrap(), random.choice([4, 8]).unwrap()];
        let world = world([width, height], &density.to_string());
        let recipe = world.recipe();
        ordered += usize::from(recipe.plan_at(0).is_some());
        let noises = ["a", "b"].map(|name| Arc::clone(&recipe.scope.noises[name])).into();
        let origin = [(); 2].map(|()| 16 * random.i32(-40..40));
        let expected = Game { noises, cell: [width, height, width], ..Game::default() }.chunk(&density, origin);
        let tile = generator.generate(&world, TileKey::containing(origin.map(i64::from), 0), Stage::Terrain);
        let is_wrong = |&(&[x, y, z], &density): &(&Point, &f64)| {
            let is_solid = tile.block(BlockPos { x: x.into(), y, z: z.into() }) == Some(BlockId::STONE);
            density.abs() > 1e-5 && is_solid != (density > 0.0)
        };
        assert_eq!(expected.iter().filter(is_wrong).count(), 0, "{density} in cells of {width}×{height} at {origin:?}");
    }
    assert!((trials / 4..trials * 3 / 4).contains(&ordered), "{ordered} densities showed the order");
}

#[test]
fn only_caches_that_show_the_order_take_the_slow_path() {
    for (density, is_ordered) in [
        ("min(1, cache_once(@))", true),
        ("min(cache_once(@), 1) + 2 * cache_once(-@)", false),
        ("range_choice(cache_once(@), 0, 1, cache_once(@), 0)", false),
        ("min(@, cache_once(-@)) + cache_once(-@)", true),
        ("min(@, cache_once(flat_cache(@)))", false),
        ("min(@, cache_all_in_cell(cache_once(-@)))", false),
        ("interpolated(min(1, cache_once(@)))", false),
        ("interpolated(cache_2d(@) + interpolated(@))", false),
        ("interpolated(min(1, cache_2d(@)))", true),
        ("interpolated(min(1, cache_2d(noise(a, 1, 0))))", false),
        ("interpolated(min(1, interpolated(@)))", true),
        ("interpolated(min(1, flat_cache(interpolated(@))))", false),
        ("interpolated(cache_all_in_cell(@))", true),
    ] {
        let world = world([4, 8], &density.replace('@', "noise(a, 1, 1)"));
        assert_eq!(world.recipe().plan_at(0).is_some(), is_ordered, "{density}");
        let source = world.recipe().source.as_ref().unwrap();
        assert_eq!(source.notes, source.notes_on_cover, "{density}");
    }
}

#[test]
fn the_apron_of_an_ordered_tile_equals_the_neighbours_edge() {
    let world = world(
        [4, 8],
        "min(interpolated(max(noise(b, 1, 1), interpolated(@))), cache_once(@))"
            .replace('@', "noise(a, 1, 1)")
            .as_str(),
    );
    let mut generator = Generator::default();
    let key = TileKey { level: 0, x: -1, z: 2 };
    let here = generator.generate(&world, key, Stage::Terrain).clone();
    for (x, z) in [(1, 0), (0, 1)] {
        let there = generator.generate(&world, key.offset(x, z), Stage::Terrain);
        for (across, along) in [-1, 0].into_iter().flat_map(|across| (-1..=64).map(move |along| (across, along))) {
            let column = |across| if x == 1 { column_index(across, along) } else { column_index(along, across) };
            assert_eq!(here.solid.plane(0)[column(across + 64)], there.solid.plane(0)[column(across)]);
        }
    }
}

#[test]
fn the_walls_of_aquifers_read_the_ordered_density() {
    // Each cell keeps the value of its top layer, which is 7 above its bottom.
    let [ordered, plain] = ["min(1, cache_once(-0.01 - y * y / 4000))", "-0.01 - square(8 * floor(y / 8) + 7) / 4000"]
        .map(|density| {
            let functions = "fluid_level_floodedness = 'noise(a, 1, 1) + 0.5'\npreliminary_surface_level = 300";
            spires(&format!(
                "min_y = -48\nheight = 96\n[noises]\n{NOISES}\n[functions]\ndensity = '{density}'\n{functions}"
            ))
        });
    let [ordered, plain] = [ordered, plain]
        .map(|world| Generator::default().generate(&world, TileKey { level: 0, x: 0, z: 0 }, Stage::Terrain).clone());
    assert!(plain.solid.planes().as_flattened().iter().any(|&word| word != 0));
    assert!(ordered.solid == plain.solid && ordered.water == plain.water);
}

#[test]
fn a_density_that_is_too_large_to_follow_is_noted_and_takes_the_fast_path() {
    let doublings = String::from_iter((0..40).map(|index| format!("f{} = 'f{index} + f{index}'\n", index + 1)));
    let chain = String::from_iter((0..5000).map(|index| format!("f{} = 'f{index} + 1'\n", index + 1)));
    for (functions, last) in [(doublings, "f40"), (chain, "f5000")] {
        let world = spires(&format!("[functions]\nf0 = 'cache_once(70 - y)'\n{functions}density = 'min(1, {last})'"));
        assert!(world.recipe().plan_at(0).is_none());
        assert!(world.recipe().source.as_ref().unwrap().notes.concat().contains("`f0` has a marker"));
    }
}
