//! The game's anchors, which are heights, and its value providers, which are distributions of numbers.

use std::ops::{Range, RangeInclusive};

use super::json::{Node, PackResult, Value};
use crate::noise::Random;

/// Any offset beyond this acts like this, in a world of the greatest height.
const FARTHEST_OFFSET: i64 = 1 << 20;

/// What anchors count from.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct WorldHeights {
    pub generated: Range<i32>,
    pub sea_level: i32,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Anchor {
    Absolute(i32),
    AboveBottom(i32),
    BelowTop(i32),
    AboveSea(i32),
}

/// What an anchor counts from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AnchorOrigin {
    Zero,
    Bottom,
    Top,
    Sea,
}

/// The legacy generator, with the second value of its last pair of normal deviates.
pub(super) struct Draws {
    pub random: Random,
    spare_normal: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum FloatProvider {
    Constant(f32),
    Uniform { min: f32, max: f32 },
    Trapezoid { min: f32, max: f32, plateau: f32 },
    ClampedNormal { mean: f32, deviation: f32, min: f32, max: f32 },
}

/// A number from `min` to `max`. Each draw after the first lowers the bound of the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct IntProvider {
    pub min: u32,
    pub max: u32,
    pub draws: u32,
}

#[derive(Debug)]
pub(super) enum HeightProvider {
    Constant(Anchor),
    Between { ends: [Anchor; 2], spread: Spread },
    Weighted(Vec<(HeightProvider, u32)>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Spread {
    Uniform,
    Trapezoid { plateau: i32 },
    BiasedToBottom { inner: i32 },
    VeryBiasedToBottom { inner: i32 },
}

/// A number of blocks.
pub(super) fn offset(node: Node) -> PackResult<i32> {
    Ok(node.integer(i32::MIN.into()..=i32::MAX.into())?.clamp(-FARTHEST_OFFSET, FARTHEST_OFFSET) as i32)
}

/// A provider's type, and the object with its fields. Before 1.20.5 that is an inner one.
fn type_and_fields(node: Node) -> PackResult<(String, Node)> {
    let kind = node.require("type")?.game_type()?;
    let inner = node.get("value").filter(|inner| kind != "constant" && matches!(inner.value(), Value::Object(_)));
    Ok((kind, inner.unwrap_or(node)))
}

impl AnchorOrigin {
    /// What an anchor must have, for messages.
    pub const WANTED: &str = "one of `absolute`, `above_bottom`, `below_top` and, from 26.3, `relative_to_sea_level`";

    /// Each origin that `anchor` has a key for, with that key's value.
    pub fn all_in(anchor: Node<'_>) -> impl Iterator<Item = (Self, Node<'_>)> {
        let keys = [
            ("absolute", Self::Zero),
            ("above_bottom", Self::Bottom),
            ("below_top", Self::Top),
            ("relative_to_sea_level", Self::Sea),
        ];
        keys.into_iter().filter_map(move |(key, origin)| Some((origin, anchor.get(key)?)))
    }

    /// The first of [`Self::all_in`].
    pub fn read(anchor: Node<'_>) -> PackResult<(Self, Node<'_>)> {
        Self::all_in(anchor).next().ok_or_else(|| anchor.fault(format!("expected an object with {}", Self::WANTED)))
    }
}

impl Anchor {
    pub(super) fn read(node: Node) -> PackResult<Self> {
        let (origin, blocks) = AnchorOrigin::read(node)?;
        let blocks = offset(blocks)?;
        Ok(match origin {
            AnchorOrigin::Zero => Self::Absolute(blocks),
            AnchorOrigin::Bottom => Self::AboveBottom(blocks),
            AnchorOrigin::Top => Self::BelowTop(blocks),
            AnchorOrigin::Sea => Self::AboveSea(blocks),
        })
    }

    pub fn y(self, world: &WorldHeights) -> i32 {
        match self {
            Self::Absolute(y) => y,
            Self::AboveBottom(blocks) => world.generated.start + blocks,
            Self::BelowTop(blocks) => world.generated.end - 1 - blocks,
            Self::AboveSea(blocks) => world.sea_level + blocks,
        }
    }
}

impl Draws {
    pub fn new(seed: i64) -> Self {
        Self { random: Random::legacy(seed), spare_normal: None }
    }

    /// Uniform from `low` to `high` inclusive, which must be in order.
    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.random.below((high - low + 1) as u32) as i32
    }

    /// By Marsaglia's polar method.
    fn normal(&mut self) -> f64 {
        self.spare_normal.take().unwrap_or_else(|| {
            loop {
                let [u, v] = [(); 2].map(|()| 2.0 * self.random.double() - 1.0);
                let square = u * u + v * v;
                if square > 0.0 && square < 1.0 {
                    let scale = (-2.0 * libm::log(square) / square).sqrt();
                    self.spare_normal = Some(v * scale);
                    return u * scale;
                }
            }
        })
    }
}

impl FloatProvider {
    /// Each of its numbers must lie within ±`limit`.
    pub fn read(node: Node, limit: f64) -> PackResult<Self> {
        let number = |node: Node| Ok(node.number_in(&(-limit..=limit))? as f32);
        let Value::Object(_) = node.value() else { return number(node).map(Self::Constant) };
        let (kind, fields) = type_and_fields(node)?;
        let field = |key| number(fields.require(key)?);
        Ok(match kind.as_str() {
            "constant" => Self::Constant(field("value")?),
            "uniform" => Self::Uniform { min: field("min_inclusive")?, max: field("max_exclusive")? },
            "trapezoid" => Self::Trapezoid { min: field("min")?, max: field("max")?, plateau: field("plateau")? },
            "clamped_normal" => Self::ClampedNormal {
                mean: field("mean")?,
                deviation: field("deviation")?,
                min: field("min")?,
                max: field("max")?,
            },
            other => return Err(node.fault(format!("unknown type of float provider `{other}`"))),
        })
    }

    pub fn draw(self, draws: &mut Draws) -> f32 {
        match self {
            Self::Constant(value) => value,
            Self::Uniform { min, max } => draws.random.float() * (max - min) + min,
            Self::Trapezoid { min, max, plateau } => {
                let slope = (max - min - plateau) / 2.0;
                min + draws.random.float() * (max - min - slope) + draws.random.float() * slope
            }
            Self::ClampedNormal { mean, deviation, min, max } => {
                (mean + draws.normal() as f32 * deviation).min(max).max(min)
            }
        }
    }
}

impl IntProvider {
    pub fn read(node: Node, limits: RangeInclusive<i64>) -> PackResult<Self> {
        let constant = |node: Node| {
            let value = node.integer(limits.clone())? as u32;
            Ok(Self { min: value, max: value, draws: 0 })
        };
        let Value::Object(_) = node.value() else { return constant(node) };
        let (kind, fields) = type_and_fields(node)?;
        let draws = match kind.as_str() {
            "constant" => return constant(fields.require("value")?),
            "uniform" => 1,
            "biased_to_bottom" => 2,
            "very_biased_to_bottom" => 3,
            other => return Err(node.fault(format!("Farlands does not know the integer provider `{other}` here"))),
        };
        let min = fields.require("min_inclusive")?.integer(limits.clone())?;
        let max = fields.require("max_inclusive")?.integer(min..=*limits.end())?;
        Ok(Self { min: min as u32, max: max as u32, draws })
    }

    pub fn draw(self, random: &mut Random) -> u32 {
        self.min + (0..self.draws).fold(self.max - self.min, |most, _| random.below(most + 1))
    }

    pub fn mean(self) -> f64 {
        f64::from(self.min) + f64::from(self.max - self.min) / f64::from(1 << self.draws)
    }
}

/// The mean of any integer provider. Where that is not plain, the middle of its limits stands in.
pub(super) fn mean_integer(node: Node) -> PackResult<f64> {
    let Value::Object(_) = node.value() else { return node.number() };
    let (kind, fields) = type_and_fields(node)?;
    match kind.as_str() {
        "constant" => fields.require("value")?.number(),
        "weighted_list" => {
            let (mut sum, mut total) = (0.0, 0.0);
            for (item, weight) in weighted_items(fields.require("distribution")?)? {
                sum += mean_integer(item)? * f64::from(weight);
                total += f64::from(weight);
            }
            Ok(sum / total)
        }
        _ => {
            let end = |key: &str, short: &str| fields.get(short).map_or_else(|| fields.require(key), Ok)?.number();
            let (min, max) = (end("min_inclusive", "min")?, end("max_inclusive", "max")?);
            match fields.get("source") {
                Some(source) => Ok(mean_integer(source)?.min(max).max(min)),
                None => Ok((min + max) / 2.0),
            }
        }
    }
}

/// The `data` and `weight` of each item of a list. The weights have a sum that is above 0 and fits an `i32`.
pub(super) fn weighted_items(list: Node) -> PackResult<Vec<(Node, u32)>> {
    let mut items = Vec::new();
    let mut total = 0;
    for item in list.items()? {
        let weight = item.require("weight")?.integer(0..=i64::from(i32::MAX) - total)?;
        total += weight;
        items.push((item.require("data")?, weight as u32));
    }
    if total == 0 { Err(list.fault("at least one item must have a weight above 0")) } else { Ok(items) }
}

impl HeightProvider {
    pub fn read(node: Node) -> PackResult<Self> {
        let Some(kind) = node.get("type") else { return Anchor::read(node).map(Self::Constant) };
        let inner = || node.get("inner").map_or(Ok(1), |field| field.integer(1..=FARTHEST_OFFSET).map(|n| n as i32));
        let spread = match kind.game_type()?.as_str() {
            "constant" => return Anchor::read(node.require("value")?).map(Self::Constant),
            "weighted_list" => {
                let items = weighted_items(node.require("distribution")?)?.into_iter();
                let items = items.map(|(item, weight)| Ok((Self::read(item)?, weight)));
                return items.collect::<PackResult<_>>().map(Self::Weighted);
            }
            "uniform" => Spread::Uniform,
            "trapezoid" => Spread::Trapezoid { plateau: node.get("plateau").map_or(Ok(0), offset)?.max(0) },
            "biased_to_bottom" => Spread::BiasedToBottom { inner: inner()? },
            "very_biased_to_bottom" => Spread::VeryBiasedToBottom { inner: inner()? },
            other => return Err(kind.fault(format!("unknown type of height provider `{other}`"))),
        };
        let ends = [Anchor::read(node.require("min_inclusive")?)?, Anchor::read(node.require("max_inclusive")?)?];
        Ok(Self::Between { ends, spread })
    }

    pub fn draw(&self, draws: &mut Draws, world: &WorldHeights) -> i32 {
        match self {
            Self::Constant(anchor) => anchor.y(world),
            Self::Between { ends, spread } => spread.draw(draws, ends.map(|end| end.y(world))),
            Self::Weighted(items) => {
                let mut rest = draws.random.below(items.iter().map(|(_, weight)| weight).sum());
                for (item, weight) in items {
                    if rest < *weight {
                        return item.draw(draws, world);
                    }
                    rest -= weight;
                }
                unreachable!("the draw is below the sum of the weights")
            }
        }
    }
}

impl Spread {
    fn draw(self, draws: &mut Draws, [low, high]: [i32; 2]) -> i32 {
        let range = high - low;
        match self {
            _ if range < 0 => low,
            Self::Trapezoid { plateau } if plateau < range => {
                let slope = (range - plateau) / 2;
                low + draws.between(0, range - slope) + draws.between(0, slope)
            }
            Self::Uniform | Self::Trapezoid { .. } => draws.between(low, high),
            Self::BiasedToBottom { inner } | Self::VeryBiasedToBottom { inner } if range < inner => low,
            Self::BiasedToBottom { inner } => {
                let most = draws.between(0, range - inner) + inner - 1;
                low + draws.between(0, most)
            }
            Self::VeryBiasedToBottom { inner } => {
                let mut within = |low: i32, high: i32| if low >= high { low } else { draws.between(low, high) };
                let first = within(low + inner, high);
                let second = within(low, first - 1);
                within(low, second - 1 + inner)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::datapack::json::File;

    fn read<T>(text: &str, read: impl Fn(Node) -> PackResult<T>) -> T {
        read(File::new("test".into(), text.as_bytes()).root().unwrap()).unwrap()
    }

    #[test]
    fn heights_fill_their_range_and_lean_as_their_type_says() {
        let world = WorldHeights { generated: -64..320, sea_level: 63 };
        let cases = [
            ("uniform", 100, 50.0),
            ("trapezoid", 100, 50.0),
            ("biased_to_bottom", 99, 24.75),
            ("very_biased_to_bottom", 99, 12.4),
        ];
        for (kind, highest, mean) in cases {
            let ends = r#""min_inclusive": {"above_bottom": 64}, "max_inclusive": {"relative_to_sea_level": 37}"#;
            let provider = read(&format!(r#"{{"type": "{kind}", {ends}}}"#), HeightProvider::read);
            let mut draws = Draws::new(1);
            let heights = Vec::from_iter((0..20_000).map(|_| provider.draw(&mut draws, &world)));
            assert!(heights.contains(&0) && heights.iter().all(|y| (0..=highest).contains(y)), "{kind}");
            assert!((f64::from(heights.iter().sum::<i32>()) / 20_000.0 - mean).abs() < 0.7, "{kind}");
        }
    }

    #[test]
    fn normal_deviates_are_javas() {
        let mut draws = Draws::new(0);
        assert_eq!([draws.normal(), draws.normal()].map(|value| value as f32), [0.802_533_1, -0.901_546_06]);
    }

    #[test]
    fn the_form_before_1_20_5_means_the_same() {
        let fields = r#""min_inclusive": 2, "max_inclusive": 6"#;
        for text in
            [format!(r#"{{"type": "uniform", {fields}}}"#), format!(r#"{{"type": "uniform", "value": {{{fields}}}}}"#)]
        {
            assert_eq!(read(&text, mean_integer), 4.0);
        }
    }
}
