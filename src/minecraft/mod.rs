//! Minecraft data packs.
