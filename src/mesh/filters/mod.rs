//! View filters: they mask a tile's bits before it is meshed, to show what is inside the ground.

pub mod cut;
pub mod xray;
