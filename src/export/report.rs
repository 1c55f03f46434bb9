//! What an export chose for itself.

use super::ValueRange;

/// What a reader of the export needs to know, and its options do not say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The values of black and white, if a 16-bit image was written.
    pub range: Option<ValueRange>,
    /// Lines to show the user, such as a measured range or the index of each biome.
    pub notes: Vec<String>,
}
