//! The water of the rivers at each column: the nearest channel, the lakes, and the banks that hold them.

use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::nodes::Confluence;
use super::reaches::{LakeDisc, Reach};
use super::search::{GROUP, Group, Groups, Kernel, all};
use super::{DRY, Rivers, confined};
use crate::lanes::{Lanes, greatest, least};

/// A column is a bank if it is within this many columns of water. The meanders' warp stretches distances.
const BANK_COLUMNS: f32 = 2.2;
/// Within this many blocks of a channel, the ground slopes down to the water.
const SHORE_BLOCKS: f32 = 7.0;
/// Columns that are this far apart are meshed as slopes, and need neither banks nor shores.
const FAR_SPACING: f32 = 4.0;
/// The greatest depth of a channel, in blocks.
const DEEPEST_CHANNEL: f32 = 7.0;

/// What [`Rivers::channels`] gives, in order.
#[derive(Clone, Copy)]
pub(crate) enum ChannelOutput {
    /// Water fills the open space below this y, which is [`DRY`] away from rivers and lakes.
    Level,
    /// The area in km² that the channel drains, or 0 outside it.
    Flow,
    /// The same for a lake, all within its rim.
    LakeFlow,
    /// In blocks from the nearest channel's edge: below 0 within it, and at most the finest grid's spacing.
    Distance,
    /// The ground must be at least this high, to hold the water beside it.
    Bank,
    /// The ground must be at most this high, to leave room for the water and its shore.
    Bed,
}

impl ChannelOutput {
    pub const ALL: [Self; 6] = [Self::Level, Self::Flow, Self::LakeFlow, Self::Distance, Self::Bank, Self::Bed];
}

/// The nearest channel to each point, and the lakes.
pub(super) struct Nearest {
    /// Channels whose edges are farther away than this are left out.
    range: f32,
    /// The distance between columns. Channels are widened, so that such columns do not miss them.
    spacing: f32,
    distances: Groups,
    levels: Groups,
    flows: Groups,
    half_widths: Groups,
    /// From the middle of the channel to the point, along x and z.
    offsets: [Groups; 2],
    lake_levels: Groups,
    lake_flows: Groups,
    /// The highest water that may stand in a column beside the point.
    levels_beside: Groups,
}

impl Rivers {
    /// Fills one of `outputs` for each [`ChannelOutput`].
    pub(crate) fn channels(&self, level: Level, spacing: f64, at: [&Lanes<f64>; 2], outputs: &mut [Lanes<f32>]) {
        let mut nearest = Nearest::new(self.settings.spacing as f32, spacing as f32);
        let at = dispatch!(level, _simd => confined(at));
        for tier in 0..self.tiers_shown(spacing) {
            self.search(level, tier, &at, &mut nearest);
        }
        dispatch!(level, _simd => nearest.write(self.settings.sea_level, outputs));
    }

    /// The nearest channel of the first `tiers` tiers within `range`, at points of the network's plane.
    pub(super) fn nearest(&self, level: Level, tiers: usize, at: &[Lanes<f64>; 2], range: f32) -> Nearest {
        let mut nearest = Nearest::new(range, 0.0);
        for tier in 0..tiers {
            self.search(level, tier, at, &mut nearest);
        }
        nearest
    }
}

impl Nearest {
    fn new(range: f32, spacing: f32) -> Self {
        Self {
            range,
            spacing: spacing.max(1.0),
            distances: all(range),
            levels: all(DRY),
            flows: all(0.0),
            half_widths: all(1.0),
            offsets: [all(0.0); 2],
            lake_levels: all(DRY),
            lake_flows: all(0.0),
            levels_beside: all(DRY),
        }
    }

    /// The nearest point of a channel to the lane at `position`, and the level of the lake there.
    pub fn at(&self, lane: usize, position: DVec2) -> (Option<Confluence>, f32) {
        let read = |groups: &Groups| groups.as_flattened()[lane];
        let confluence = (read(&self.distances) < self.range).then(|| Confluence {
            position: position - DVec2::from(self.offsets.each_ref().map(|offsets| f64::from(read(offsets)))),
            level: read(&self.levels),
            flow: read(&self.flows),
        });
        (confluence, read(&self.lake_levels))
    }

    /// Half the width that a channel is drawn with. One that is far narrower than a column is not drawn.
    #[inline(always)]
    fn shown_half_width(&self, reach: &Reach) -> f32 {
        if 8.0 * reach.half_width >= self.spacing { reach.half_width.max(0.6 * self.spacing) } else { 0.0 }
    }

    #[inline(always)]
    fn write(&self, sea_level: f32, outputs: &mut [Lanes<f32>]) {
        let [distances, levels, flows, half_widths, lake_levels, lake_flows, levels_beside] = [
            &self.distances,
            &self.levels,
            &self.flows,
            &self.half_widths,
            &self.lake_levels,
            &self.lake_flows,
            &self.levels_beside,
        ]
        .map(|groups| groups.as_flattened());
        // Water is whole blocks, and the sea needs neither filling nor holding back.
        let surface = |level: f32| (level + 0.5).floor();
        let above_sea = |level: f32| if surface(level) > sea_level { surface(level) } else { DRY };
        let shore_width = if self.spacing < FAR_SPACING { SHORE_BLOCKS } else { 0.0 };
        let if_wet = |lane: usize, wet: f32, dry: f32| if distances[lane] < 0.0 { wet } else { dry };
        let water = Lanes::from_fn(|lane| above_sea(greatest(if_wet(lane, levels[lane], DRY), lake_levels[lane])));
        outputs[ChannelOutput::Level as usize] = water;
        outputs[ChannelOutput::Flow as usize].assign(|lane| if_wet(lane, flows[lane], 0.0));
        outputs[ChannelOutput::LakeFlow as usize].assign(|lane| lake_flows[lane]);
        outputs[ChannelOutput::Distance as usize].assign(|lane| distances[lane]);
        outputs[ChannelOutput::Bank as usize].assign(|lane| {
            let held = above_sea(levels_beside[lane]);
            if_wet(lane, DRY, if held > water[lane] { held - 0.4 } else { DRY })
        });
        outputs[ChannelOutput::Bed as usize].assign(|lane| {
            let inset = least(-distances[lane] / half_widths[lane], 1.0);
            let depth = least(0.6 + 0.35 * half_widths[lane], DEEPEST_CHANNEL) * inset * (2.0 - inset);
            let ashore = distances[lane];
            let shore = surface(levels[lane]) - 0.5 + ashore * (0.2 + 0.1 * ashore * ashore);
            if_wet(lane, surface(levels[lane]) - 1.2 - depth, if ashore < shore_width { shore } else { -DRY })
        });
    }
}

impl Kernel for Nearest {
    #[inline(always)]
    fn range(&self, reach: &Reach) -> f32 {
        self.shown_half_width(reach) + self.range.max(BANK_COLUMNS * self.spacing)
    }

    #[inline(always)]
    fn margin(&self) -> f32 {
        self.range + (BANK_COLUMNS + 1.0) * self.spacing
    }

    #[inline(always)]
    fn add_reach(&mut self, reach: &Reach, group: usize, x: &Group, z: &Group) {
        let half_width = self.shown_half_width(reach);
        let bank_width = if half_width > 0.0 && self.spacing < FAR_SPACING { BANK_COLUMNS * self.spacing } else { 0.0 };
        let bank_share = bank_width / (reach.step.length() + 1e-3);
        let mut distances = self.distances[group];
        let mut levels = self.levels[group];
        let mut flows = self.flows[group];
        let mut half_widths = self.half_widths[group];
        let mut offsets = [self.offsets[0][group], self.offsets[1][group]];
        let mut levels_beside = self.levels_beside[group];
        for lane in 0..GROUP {
            let (share, offset) = reach.project(x[lane], z[lane]);
            let distance = offset.length() - half_width;
            let is_tied = (distance == distances[lane]) & (reach.flow > flows[lane]) & (distance < self.range);
            let is_nearest = (distance < distances[lane]) | is_tied;
            let choose = |own: f32, so_far: f32| if is_nearest { own } else { so_far };
            distances[lane] = choose(distance, distances[lane]);
            levels[lane] = choose(reach.level_at(share), levels[lane]);
            flows[lane] = choose(reach.flow, flows[lane]);
            half_widths[lane] = choose(reach.half_width, half_widths[lane]);
            offsets[0][lane] = choose(offset.x, offsets[0][lane]);
            offsets[1][lane] = choose(offset.y, offsets[1][lane]);
            let upstream = reach.level_at(greatest(share - bank_share, 0.0));
            levels_beside[lane] = greatest(if distance < bank_width { upstream } else { DRY }, levels_beside[lane]);
        }
        self.distances[group] = distances;
        self.levels[group] = levels;
        self.flows[group] = flows;
        self.half_widths[group] = half_widths;
        [self.offsets[0][group], self.offsets[1][group]] = offsets;
        self.levels_beside[group] = levels_beside;
    }

    #[inline(always)]
    fn add_lake(&mut self, lake: &LakeDisc, group: usize, x: &Group, z: &Group) {
        for lane in 0..GROUP {
            let inset = lake.inset(x[lane], z[lane]);
            let raise = |so_far: &mut f32, least_inset: f32, value: f32| {
                *so_far = greatest(if inset > least_inset { value } else { DRY }, *so_far);
            };
            raise(&mut self.lake_levels[group][lane], 0.0, lake.level);
            raise(&mut self.lake_flows[group][lane], 0.0, lake.flow);
            raise(&mut self.levels_beside[group][lane], -BANK_COLUMNS * self.spacing, lake.level);
        }
    }
}
