//! A recipe's default view settings.

/// What a recipe asks of the first view. Whatever it leaves out is chosen as for any world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StartingView {
    /// The camera's x, y and z.
    pub at: Option<[f64; 3]>,
    /// Its yaw and pitch, in degrees.
    pub look: Option<[f64; 2]>,
    /// The hour.
    pub time: Option<f64>,
    /// Whether the ground is drawn as a smooth surface.
    pub smooth: bool,
}
