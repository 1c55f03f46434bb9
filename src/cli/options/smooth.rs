//! The options `--smooth` and `--no-smooth`.

/// Overrides a world's own choice between blocks and the smooth view.
#[derive(clap::Args)]
pub struct SmoothOption {
    /// The surface as a smooth triangle mesh, in place of blocks
    #[arg(long, conflicts_with = "no_smooth")]
    smooth: bool,
    /// Blocks, even if the world asks to be smooth
    #[arg(long)]
    no_smooth: bool,
}

impl SmoothOption {
    /// Whether the surface is to be smooth, if either option was given.
    pub fn choice(&self) -> Option<bool> {
        (self.smooth || self.no_smooth).then_some(self.smooth)
    }
}
