//! Parameters and sliders: the numbers of a world that the panel can change.

use std::ops::RangeInclusive;

/// A named number, shown as a slider.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its name in formulas.
    pub name: String,
    /// May lie outside `range`.
    pub value: f64,
    /// The ends of the slider, if the recipe gives them.
    pub range: Option<RangeInclusive<f64>>,
    /// What a larger value does.
    pub help: String,
    /// The section of the panel that it is in; empty for the first.
    pub group: String,
    /// The control that it gets.
    pub kind: ParamKind,
}

/// What values a parameter's control offers.
#[derive(Clone, Debug, PartialEq)]
pub enum ParamKind {
    /// Any number.
    Real,
    /// Whole numbers.
    Whole,
    /// On or off, which formulas see as 1 or 0.
    Switch,
    /// Whole numbers from the start of its range, each with a name.
    Choice(Vec<String>),
}

/// A number of a pack's function, or of a noise of the game's kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    /// The function or noise that it belongs to. The sliders of a group are adjacent.
    pub group: String,
    /// For a number within a function: the call that it is in, cut short, with the pack's own numbers.
    pub context: String,
    /// What it is called there. It need not be unique.
    pub label: String,
    /// What it does.
    pub help: String,
    /// For [`Document::set`](crate::recipe::Document::set). It starts with `noises` or `constants`.
    pub key: Vec<String>,
    /// May lie outside `range`.
    pub value: f64,
    /// The ends of the slider. For a pack's number they follow from its value in the pack.
    pub range: RangeInclusive<f64>,
    /// Whether it takes only whole numbers.
    pub is_whole: bool,
}
