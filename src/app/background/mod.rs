//! Background work. All of it runs as a [`Task`] on a Bevy task pool. A task that the user starts, and can watch and
//! cancel, is one of the [`Jobs`].

mod jobs;
mod task;

pub use self::jobs::{JobFinished, Jobs, plugin};
pub use self::task::{Pool, Task};
