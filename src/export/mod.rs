//! Maps, heightmaps and models of an area.
