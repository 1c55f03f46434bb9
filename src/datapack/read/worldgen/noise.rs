//! Reads a noise's JSON.

use crate::datapack::json::{Node, PackResult};
use crate::datapack::version::FOR_26_3;
use crate::noise::NormalSettings;

pub(crate) fn read_noise(root: Node) -> PackResult<NormalSettings> {
    if let Some(field) = root.get("base_octave")
        && root.get("firstOctave").is_none()
    {
        return Err(field.fault(format!("this is {FOR_26_3}")));
    }
    let first_octave = root.require_among("firstOctave", &[])?.integer(NormalSettings::FIRST_OCTAVES)? as i32;
    let list = root.require_among("amplitudes", &[])?;
    let amplitudes = list.items()?.into_iter().map(Node::number).collect::<PackResult<Vec<_>>>()?;
    if amplitudes.len() > NormalSettings::MAX_AMPLITUDES {
        return Err(list.fault(format!("a noise may have at most {} amplitudes", NormalSettings::MAX_AMPLITUDES)));
    }
    Ok(NormalSettings { first_octave, amplitudes })
}
