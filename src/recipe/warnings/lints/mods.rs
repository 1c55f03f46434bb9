//! Lints of `[source.tectonic]` and `[source.stand_ins]`: entries that nothing in the packs reads.

use crate::datapack::tectonic;
use crate::recipe::minecraft::read::mods::STAND_INS;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::Lint;

pub(super) fn check(lint: &Lint) {
    let Some(source) = lint.root.get("source") else { return };
    // Each entry that is read has a slider.
    let is_read = |field: &Field| lint.recipe.sliders.iter().any(|slider| slider.key.join(".") == field.key());
    for field in source.entries_of(tectonic::ID).iter().filter(|field| !is_read(field)) {
        lint.no_effect(field, "this has no effect, because no terrain file of these packs reads that setting");
    }
    for field in source.entries_of(STAND_INS).iter().flat_map(Field::entries) {
        if lint.wants(&field) && !is_read(&field) {
            lint.no_effect(
                &field,
                "this has no effect, because no function of these packs has an unknown type of that id",
            );
        }
    }
}
