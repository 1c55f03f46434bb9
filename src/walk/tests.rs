use glam::Vec3Swizzles;

use super::body::{HALF_WIDTH, HEIGHT};
use super::*;

const HEIGHTS: Range<i32> = 0..64;
const EAST: Controls = Controls { heading: DVec2::X, jump: false, run: false };
const IDLE: Controls = Controls { heading: DVec2::ZERO, ..EAST };

/// A world that is a function of position.
struct Shape<F>(F);

impl<F: Fn(I64Vec3) -> Option<Medium>> Blocks for Shape<F> {
    fn medium(&self, block: I64Vec3) -> Option<Medium> {
        let medium = self.0(block)?;
        Some(if (HEIGHTS.start.into()..HEIGHTS.end.into()).contains(&block.y) { medium } else { Medium::Air })
    }

    fn heights(&self) -> Range<i32> {
        HEIGHTS
    }
}

/// Ground whose height depends on x, with water below y = 10.
fn profile(height: impl Fn(i64) -> i64) -> impl Blocks {
    Shape(move |block: I64Vec3| {
        let open = if block.y < 10 { Medium::Water } else { Medium::Air };
        Some(if block.y < height(block.x) { Medium::Ground } else { open })
    })
}

fn start(blocks: &impl Blocks) -> Walker {
    Walker::beneath(DVec3::new(0.5, 5000.0, 0.5), blocks).unwrap().after(3.0, IDLE, blocks).unwrap()
}

#[test]
fn a_walker_drops_to_the_ground_and_comes_to_rest() {
    let flat = profile(|_| 20);
    let walker = start(&flat);
    assert_eq!(walker.eye(), DVec3::new(0.5, 21.62, 0.5));
    assert_eq!(walker.after(0.1, IDLE, &flat), Ok(walker));
    assert_eq!(Walker::beneath(DVec3::new(0.5, 3.0, 0.5), &flat).unwrap().feet.y, 20.0);
}

#[test]
fn it_walks_runs_and_jumps_like_a_player_at_any_frame_rate() {
    let flat = profile(|_| 20);
    for frames in [2, 60, 500] {
        let second = |controls| {
            let next = |walker: &Walker| walker.after(1.0 / f64::from(frames), controls, &flat).ok();
            Vec::from_iter(std::iter::successors(Some(start(&flat)), next).take(frames as usize + 1))
        };
        let distance = |controls| second(controls)[frames as usize].feet.x - 0.5;
        assert!((4.0..4.3).contains(&distance(EAST)) && (6.4..7.0).contains(&distance(Controls { run: true, ..EAST })));
        let highest = second(Controls { jump: true, ..IDLE }).iter().map(|walker| walker.feet.y).fold(0.0, f64::max);
        assert!(frames == 2 || (21.2..21.4).contains(&highest), "{highest}");
    }
}

#[test]
fn one_block_is_a_step_two_need_a_jump_and_three_are_a_wall() {
    let climbs = |ledge: i64, jump| {
        let world = profile(move |x| if x < 3 { 20 } else { 20 + ledge });
        start(&world).after(3.0, Controls { jump, ..EAST }, &world).unwrap().feet.x > 3.0
    };
    assert_eq!([climbs(1, false), climbs(2, false), climbs(2, true), climbs(3, true)], [true, false, true, false]);
}

#[test]
fn a_swimmer_floats_with_the_eyes_out_dives_and_climbs_a_bank() {
    let pool = profile(|x| if x < 5 { 2 } else { 11 });
    let floating = start(&pool);
    assert!((10.2..10.5).contains(&floating.eye().y));
    assert_eq!(floating.after(0.1, IDLE, &pool), Ok(floating));

    let diver = floating.after(4.0, Controls { run: true, ..IDLE }, &pool).unwrap();
    assert_eq!(diver.feet.y, 2.0);
    assert!(diver.after(6.0, IDLE, &pool).unwrap().eye().y > 10.0);
    assert_eq!(floating.after(3.0, EAST, &pool).unwrap().feet.y, 11.0);
}

#[test]
fn an_edit_lifts_it_out_or_lets_it_fall() {
    let walker = start(&profile(|_| 20));
    assert_eq!(walker.after(0.0, IDLE, &profile(|_| 47)).unwrap().feet, walker.feet.with_y(47.0));
    assert_eq!(walker.after(2.0, IDLE, &profile(|_| 12)).unwrap().feet, walker.feet.with_y(12.0));
}

#[test]
fn a_camera_against_the_wall_of_a_cave_lands_in_the_cave() {
    let is_cave = |block: I64Vec3| block.x >= 0 && (20..24).contains(&block.y);
    let cave = Shape(|block| Some(if is_cave(block) { Medium::Air } else { Medium::Ground }));
    for eye_y in [20.1, 23.9] {
        assert_eq!(Walker::beneath(DVec3::new(0.1, eye_y, 0.5), &cave).unwrap().feet.y, 20.0);
    }
}

#[test]
fn the_void_ends_a_walk() {
    let island = Shape(|block: I64Vec3| Some(if block.x < 2 && block.y == 5 { Medium::Ground } else { Medium::Air }));
    assert_eq!(Walker::beneath(DVec3::new(9.0, 30.0, 0.0), &island), Err(Halt::Void));
    assert_eq!(start(&island).after(4.0, EAST, &island), Err(Halt::Void));
}

/// Rough, porous ground with ponds, on a floor one block thick.
fn rubble(seed: u64, block: I64Vec3) -> Medium {
    let hash = |x: i64, y: i64, z: i64| {
        let mixed = x.wrapping_mul(73_856_093) ^ y.wrapping_mul(19_349_663) ^ z.wrapping_mul(83_492_791);
        fastrand::Rng::with_seed(seed ^ mixed.cast_unsigned()).i64(0..100)
    };
    let I64Vec3 { x, y, z } = block;
    let top = 4 + hash(x >> 3, -1, z >> 3) / 12 + hash(x, -2, z) / 45;
    if y == 0 || (y < top && hash(x >> 1, y >> 2, z >> 1) > 30) || (y < 40 && hash(x, y, z) == 0) {
        Medium::Ground
    } else if y < (seed % 3 * 4).cast_signed() {
        Medium::Water
    } else {
        Medium::Air
    }
}

/// The blocks that the corners and the middle of the body lie in.
fn blocks_in_body(walker: &Walker) -> impl Iterator<Item = I64Vec3> {
    let side = HALF_WIDTH - 1e-5;
    let feet = walker.feet;
    let corners = [[-side, -side], [-side, side], [side, -side], [side, side]].into_iter();
    corners.flat_map(move |[x, z]| {
        [1e-5, HEIGHT / 2.0, HEIGHT - 1e-5].map(|y| (feet + DVec3::new(x, y, z)).floor().as_i64vec3())
    })
}

#[test]
fn a_walker_never_ends_inside_a_block_or_in_a_tile_that_has_not_arrived() {
    let mut waits = 0;
    let mut travelled = 0.0;
    for run in 0..40 {
        let mut random = fastrand::Rng::with_seed(run);
        let mut seed = random.u64(..);
        let x = [0.0, -77.7, 1_999_990_000.3][random.usize(..3)];
        let eye = DVec3::new(x, 1.0 + 80.0 * random.f64(), 99.0 * random.f64());
        let mut walker = Walker::beneath(eye, &Shape(|block| Some(rubble(seed, block)))).unwrap();
        let mut controls = IDLE;
        for frame in 0..400 {
            if random.u8(..40) == 0 {
                seed = random.u64(..);
            }
            if random.u8(..10) == 0 {
                let heading = DVec2::from_angle(random.f64() * std::f64::consts::TAU);
                controls = Controls { heading, jump: random.bool(), run: random.bool() };
            }
            // Tiles of 4×4 columns, of which a different third is missing in each frame.
            let absence = random.u64(..);
            let has_arrived = |block: I64Vec3| {
                let tile = (block.x >> 2).wrapping_mul(31).wrapping_add(block.z >> 2);
                fastrand::Rng::with_seed(absence ^ tile.cast_unsigned()).u8(..3) > 0
            };
            let streamed = Shape(|block| has_arrived(block).then(|| rubble(seed, block)));
            let whole = Shape(|block| Some(rubble(seed, block)));
            let seconds = [0.004, 0.016, 0.1, 0.5][random.usize(..4)];
            match walker.after(seconds, controls, &streamed) {
                Ok(moved) => {
                    let context = format!("run {run}, frame {frame}: {moved:?}");
                    assert_eq!(Ok(moved), walker.after(seconds, controls, &whole), "{context}");
                    assert!(moved.feet.y >= 1.0, "fell through the floor in {context}");
                    for block in blocks_in_body(&moved) {
                        assert!(has_arrived(block) && whole.medium(block) != Some(Medium::Ground), "{context}");
                    }
                    travelled += moved.feet.xz().distance(walker.feet.xz());
                    walker = moved;
                }
                Err(halt) => {
                    assert_eq!(halt, Halt::Pending);
                    waits += 1;
                }
            }
        }
    }
    assert!(waits > 1000 && travelled > 1000.0, "{waits} waits in {travelled} blocks");
}
