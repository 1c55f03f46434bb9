//! Palette compression of a tile's solid blocks, stored as bit planes.
//!
//! A tile lists the kinds of block that were painted into it, and each block stores its *slot* in that list. Mask n
//! holds bit n of every slot, so a tile of 8 kinds needs 3 masks however many kinds its world has. Stone is slot 0:
//! bare rock needs no mask at all.

use super::mask::Mask;
use crate::recipe::BlockId;

/// A position in a tile's list of kinds.
pub(crate) type Slot = u16;

/// The slot of [`BlockId::STONE`] in every tile.
pub(crate) const STONE_SLOT: Slot = 0;

/// What each solid block of a tile is made of. Where a block is not solid, or is in the apron, it means nothing.
#[derive(Debug)]
pub(crate) struct Materials {
    /// The block in each slot.
    kinds: Vec<BlockId>,
    /// The slot of each block id. It is `STONE_SLOT`, or past the end, for a kind that the tile lacks.
    slots: Vec<Slot>,
    masks: Vec<Mask>,
    /// Masks of earlier tiles, kept for their memory.
    spare_masks: Vec<Mask>,
    layers: usize,
    /// While false, every new kind is stored as stone.
    is_recording: bool,
}

impl Materials {
    pub fn new() -> Self {
        Self {
            kinds: vec![BlockId::STONE],
            slots: Vec::new(),
            masks: Vec::new(),
            spare_masks: Vec::new(),
            layers: 0,
            is_recording: true,
        }
    }

    /// Makes every block stone, in a tile of this many layers.
    pub fn reset(&mut self, layers: usize) {
        for kind in self.kinds.drain(1..) {
            self.slots[usize::from(kind.0)] = STONE_SLOT;
        }
        self.spare_masks.append(&mut self.masks);
        self.layers = layers;
        self.is_recording = true;
    }

    /// Until the next [`Self::reset`], stores every new kind as stone. That saves work where only the shape matters.
    pub fn stop_recording(&mut self) {
        self.is_recording = false;
    }

    /// The block in each slot.
    pub fn kinds(&self) -> &[BlockId] {
        &self.kinds
    }

    /// Mask n holds bit n of each block's slot.
    #[inline(always)]
    pub fn masks(&self) -> &[Mask] {
        &self.masks
    }

    #[inline(always)]
    pub fn masks_mut(&mut self) -> &mut [Mask] {
        &mut self.masks
    }

    /// The slot of `block`, if the tile has one for it.
    #[inline(always)]
    pub fn find(&self, block: BlockId) -> Option<Slot> {
        let slot = self.slots.get(usize::from(block.0)).copied().unwrap_or(STONE_SLOT);
        (slot != STONE_SLOT || block == BlockId::STONE).then_some(slot)
    }

    /// The slot of `block`, which is added if it is new. That may add a mask.
    #[inline(always)]
    pub fn intern(&mut self, block: BlockId) -> Slot {
        match self.find(block) {
            Some(slot) => slot,
            None if self.is_recording => self.add(block),
            None => STONE_SLOT,
        }
    }

    #[cold]
    fn add(&mut self, block: BlockId) -> Slot {
        // No id has two slots, and slots are as wide as ids.
        let slot = self.kinds.len() as Slot;
        let id = usize::from(block.0);
        self.kinds.push(block);
        if id >= self.slots.len() {
            self.slots.resize(id + 1, STONE_SLOT);
        }
        self.slots[id] = slot;
        if slot.is_power_of_two() {
            let mut mask = self.spare_masks.pop().unwrap_or_default();
            mask.clear(self.layers);
            self.masks.push(mask);
        }
        slot
    }

    /// The slot of one block.
    #[inline(always)]
    pub fn slot_at(&self, column: usize, layer: usize) -> Slot {
        self.masks.iter().rev().fold(0, |slot, mask| slot << 1 | Slot::from(mask.contains(column, layer)))
    }

    /// The kind of one block.
    #[inline(always)]
    pub fn block_at(&self, column: usize, layer: usize) -> BlockId {
        self.kinds[usize::from(self.slot_at(column, layer))]
    }

    /// The layers of one column and plane whose material is `block`. Open space may be among them: mask with `solid`.
    #[inline]
    pub fn bits_of(&self, plane: usize, column: usize, block: BlockId) -> u32 {
        let Some(slot) = self.find(block) else { return 0 };
        let mut bits = u32::MAX;
        for (bit, mask) in self.masks.iter().enumerate() {
            let word = mask.plane(plane)[column];
            bits &= if slot >> bit & 1 == 1 { word } else { !word };
        }
        bits
    }

    /// Sets the material to `block` in the layers `bits` of one column and plane. It does not make them solid.
    pub fn set_bits(&mut self, plane: usize, column: usize, bits: u32, block: BlockId) {
        let slot = self.intern(block);
        for (bit, mask) in self.masks.iter_mut().enumerate() {
            mask.replace_bits(column, 32 * plane, bits, if slot >> bit & 1 == 1 { bits } else { 0 });
        }
    }
}

/// Leaves out the spare masks.
impl Clone for Materials {
    fn clone(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            slots: self.slots.clone(),
            masks: self.masks.clone(),
            spare_masks: Vec::new(),
            ..*self
        }
    }
}

/// Ignores what is left from earlier tiles.
impl PartialEq for Materials {
    fn eq(&self, other: &Self) -> bool {
        self.kinds == other.kinds && self.masks == other.masks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_follow_the_number_of_kinds_and_not_their_ids() {
        let mut materials = Materials::new();
        for (kinds, masks) in [(1, 1), (3, 2), (4, 3), (1000, 10), (0, 0)] {
            materials.reset(32);
            let block = |column: u16| BlockId(u16::MAX - 7 * column);
            for column in 0..kinds {
                materials.set_bits(0, column.into(), 0b10, block(column));
            }
            assert_eq!(materials.masks().len(), masks);
            for column in 0..kinds {
                assert_eq!(
                    [0, 1].map(|layer| materials.block_at(column.into(), layer)),
                    [BlockId::STONE, block(column)]
                );
                assert_eq!(materials.bits_of(0, column.into(), block(column)), 0b10);
            }
        }
    }
}
