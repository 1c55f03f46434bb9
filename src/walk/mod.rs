//! A character controller for a world of blocks: gravity, steps, jumping, swimming and collision, at the size and the
//! speed of a player. It knows no engine. Start at [`Walker`].
//!
//! The body is an upright box. It moves along one axis at a time, by less than a block, and only to places where it has
//! been found to fit. A move that needs blocks which have not arrived is not made at all.

mod body;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::{DVec2, DVec3, I64Vec3};

use self::body::{EYE_HEIGHT, fits, floats, lifted_clear};
use crate::lod::Medium;

/// Speeds are in blocks a second.
const WALKING_SPEED: f64 = 4.3;
const RUNNING_SPEED: f64 = 7.0;
const SWIMMING_SPEED: f64 = 3.0;
/// How quickly a swimmer who does nothing comes up.
const FLOATING_SPEED: f64 = 1.5;
/// It clears one and a quarter blocks.
const JUMPING_SPEED: f64 = 9.1;
const TERMINAL_SPEED: f64 = 78.0;

/// Accelerations are in blocks a second, each second.
const GRAVITY: f64 = 32.0;
const GROUND_ACCELERATION: f64 = 50.0;
/// In the air and in water.
const STEERING_ACCELERATION: f64 = 20.0;
/// Water takes away this share of the vertical speed in a second, as an exponential rate.
const WATER_DRAG: f64 = 8.0;

/// The highest ledge that is climbed without a jump, in blocks above the feet.
const STEP_HEIGHT: f64 = 1.0;
/// The same for a swimmer, who can leave the water by a bank that is one block above it.
const SWIMMING_STEP_HEIGHT: f64 = 2.5;

/// The longest step of the simulation. Even at [`TERMINAL_SPEED`] it moves less than one block.
const TICK_SECONDS: f64 = 1.0 / 120.0;
/// The exponential rate at which the eye catches up with the body.
const EYE_RATE: f64 = 12.0;
/// The eye never lags so far below its place that it leaves the body.
const LOWEST_EYE_OFFSET: f64 = -1.3;
/// How many blocks a walker falls below the world before it is lost.
const VOID_DEPTH: f64 = 32.0;

/// The world, as a walker meets it.
pub trait Blocks {
    /// What a block is, or `None` if its tile has not arrived.
    fn medium(&self, block: I64Vec3) -> Option<Medium>;

    /// Above and below these heights there is only air.
    fn heights(&self) -> Range<i32>;
}

/// Why a walker has not moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It needs blocks that have not arrived. Try again later.
    Pending,
    /// There is nothing beneath it.
    Void,
}

/// What the player asks for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// Along x and z. It is a unit vector, or zero.
    pub heading: DVec2,
    /// Jump, or swim up.
    pub jump: bool,
    /// Run, or dive.
    pub run: bool,
}

/// A body in the world. One that is at rest stays equal to itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// The middle of the bottom of the body.
    feet: DVec3,
    velocity: DVec3,
    is_on_ground: bool,
    /// How far the eye is above its place. It smooths steps and the first drop, and decays to zero.
    eye_offset: f64,
}

impl Walker {
    /// A walker on the first ground or water beneath a camera. From inside the ground, it is in the first space above.
    pub fn beneath(eye: DVec3, blocks: &impl Blocks) -> Result<Self, Halt> {
        let heights = blocks.heights();
        let mut feet = eye.with_y((eye.y - EYE_HEIGHT).floor().min(heights.end.into()));
        if !fits(feet, blocks)? {
            // A camera that only brushes a cave's wall must not be lifted through its roof.
            feet = feet.floor() + DVec3::new(0.5, 0.0, 0.5);
        }
        feet = lifted_clear(feet, blocks)?;
        while !floats(feet, blocks)? && fits(feet - DVec3::Y, blocks)? {
            feet.y -= 1.0;
            if feet.y < heights.start.into() {
                return Err(Halt::Void);
            }
        }
        let eye_offset = (eye.y - feet.y - EYE_HEIGHT).max(0.0);
        Ok(Self { feet, velocity: DVec3::ZERO, is_on_ground: false, eye_offset })
    }

    /// Where its camera is.
    pub fn eye(&self) -> DVec3 {
        self.feet + DVec3::Y * (EYE_HEIGHT + self.eye_offset)
    }

    pub fn is_on_ground(&self) -> bool {
        self.is_on_ground
    }

    /// The walker some seconds later. If the world has changed and buried it, it is first lifted out.
    pub fn after(mut self, seconds: f64, controls: Controls, blocks: &impl Blocks) -> Result<Self, Halt> {
        self.feet = lifted_clear(self.feet, blocks)?;
        let ticks = (seconds / TICK_SECONDS).ceil();
        for _ in 0..ticks as u32 {
            self.tick(seconds / ticks, controls, blocks)?;
        }
        if self.feet.y < f64::from(blocks.heights().start) - VOID_DEPTH { Err(Halt::Void) } else { Ok(self) }
    }

    fn tick(&mut self, seconds: f64, controls: Controls, blocks: &impl Blocks) -> Result<(), Halt> {
        let is_swimming = floats(self.feet, blocks)?;
        self.accelerate(seconds, controls, is_swimming);
        let step_height = if is_swimming { SWIMMING_STEP_HEIGHT } else { STEP_HEIGHT };
        for axis in [DVec3::X, DVec3::Z] {
            let offset = axis * self.velocity * seconds;
            if offset != DVec3::ZERO && !self.move_sideways(offset, step_height, blocks)? {
                self.velocity -= axis * self.velocity;
            }
        }
        self.move_vertically(self.velocity.y * seconds, is_swimming, blocks)?;

        self.eye_offset *= (-EYE_RATE * seconds).exp();
        if self.eye_offset.abs() < 1e-3 {
            self.eye_offset = 0.0;
        }
        Ok(())
    }

    fn accelerate(&mut self, seconds: f64, controls: Controls, is_swimming: bool) {
        let speed = match (is_swimming, controls.run) {
            (true, _) => SWIMMING_SPEED,
            (false, true) => RUNNING_SPEED,
            (false, false) => WALKING_SPEED,
        };
        let acceleration = if self.is_on_ground { GROUND_ACCELERATION } else { STEERING_ACCELERATION };
        let wanted = DVec3::new(controls.heading.x, 0.0, controls.heading.y) * speed;
        let level = self.velocity.with_y(0.0).move_towards(wanted, acceleration * seconds);

        let rise = if is_swimming {
            let wanted = match (controls.jump, controls.run) {
                (true, _) => SWIMMING_SPEED,
                (false, true) => -SWIMMING_SPEED,
                (false, false) => FLOATING_SPEED,
            };
            wanted + (self.velocity.y - wanted) * (-WATER_DRAG * seconds).exp()
        } else if controls.jump && self.is_on_ground {
            JUMPING_SPEED
        } else {
            (self.velocity.y - GRAVITY * seconds).max(-TERMINAL_SPEED)
        };
        self.velocity = level.with_y(rise);
    }

    /// Moves by `offset`, on to a ledge if need be. Returns whether there was room.
    fn move_sideways(&mut self, offset: DVec3, step_height: f64, blocks: &impl Blocks) -> Result<bool, Halt> {
        let mut raised = self.feet;
        while !fits(raised + offset, blocks)? {
            raised.y = raised.y.floor() + 1.0;
            if raised.y - self.feet.y > step_height || !fits(raised, blocks)? {
                return Ok(false);
            }
        }
        if raised.y > self.feet.y {
            self.eye_offset = (self.eye_offset - (raised.y - self.feet.y)).max(LOWEST_EYE_OFFSET);
            self.velocity.y = 0.0;
        }
        self.feet = raised + offset;
        Ok(true)
    }

    fn move_vertically(&mut self, rise: f64, is_swimming: bool, blocks: &impl Blocks) -> Result<(), Halt> {
        let moved = self.feet + DVec3::Y * rise;
        // The surface stops a swimmer as a roof would, so that one who floats comes to rest.
        let is_stopped = !fits(moved, blocks)? || (is_swimming && rise > 0.0 && !floats(moved, blocks)?);
        self.is_on_ground = is_stopped && rise < 0.0;
        if is_stopped {
            self.velocity.y = 0.0;
        } else {
            self.feet = moved;
        }
        if self.is_on_ground {
            self.feet.y = self.feet.y.floor();
        }
        Ok(())
    }
}
