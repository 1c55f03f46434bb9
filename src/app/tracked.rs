//! Change detection for resources that an immediate-mode interface edits.
//!
//! egui's widgets borrow their values mutably in every frame, and `ResMut` counts each mutable borrow as a change.

use std::ops::{Deref, DerefMut};

use bevy::ecs::component::Mutable;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// A resource that can tell whether it has changed, by comparing two snapshots.
pub trait Snapshot: Resource<Mutability = Mutable> {
    type Value: PartialEq + Send + 'static;

    fn snapshot(&self) -> Self::Value;
}

impl<T: Resource<Mutability = Mutable> + Clone + PartialEq> Snapshot for T {
    type Value = T;

    fn snapshot(&self) -> T {
        self.clone()
    }
}

/// Like `ResMut`, but it marks the resource as changed only if the system leaves it different.
#[derive(SystemParam)]
pub struct Tracked<'w, 's, T: Snapshot> {
    resource: ResMut<'w, T>,
    /// Taken at the first mutable borrow of each run of the system.
    before: Local<'s, Option<<T as Snapshot>::Value>>,
}

impl<T: Snapshot> Tracked<'_, '_, T> {
    /// Whether another system has changed the resource since this one last ran.
    pub fn is_changed(&self) -> bool {
        self.resource.is_changed()
    }
}

impl<T: Snapshot> Deref for Tracked<'_, '_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T: Snapshot> DerefMut for Tracked<'_, '_, T> {
    fn deref_mut(&mut self) -> &mut T {
        if self.before.is_none() {
            *self.before = Some(T::snapshot(&self.resource));
        }
        self.resource.bypass_change_detection()
    }
}

impl<T: Snapshot> Drop for Tracked<'_, '_, T> {
    fn drop(&mut self) {
        if let Some(before) = self.before.take()
            && before != T::snapshot(&self.resource)
        {
            self.resource.set_changed();
        }
    }
}
