//! Reads a noise's JSON.

use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::limits::LARGEST;
use crate::datapack::version::Format;
use crate::noise::{NormalNoise, NormalSettings, Normalize};

pub(crate) fn read_noise(root: Node, format: Format) -> PackResult<NormalNoise> {
    let [own, other] =
        if format.is_from_26_3() { ["base_octave", "firstOctave"] } else { ["firstOctave", "base_octave"] };
    if let Some(field) = root.get(other).filter(|_| root.get(own).is_none()) {
        return Err(field.fault(format.mismatch("this")));
    }
    if format.is_from_26_3() { read_from_26_3(root) } else { read_up_to_26_2(root).map(NormalNoise::from) }
}

fn read_up_to_26_2(root: Node) -> PackResult<NormalSettings> {
    let first_octave = root.require_among("firstOctave", &[])?.integer(NormalSettings::FIRST_OCTAVES)? as i32;
    let list = root.require_among("amplitudes", &[])?;
    let amplitudes = list.items()?.into_iter().map(Node::number).collect::<PackResult<Vec<_>>>()?;
    if amplitudes.len() > NormalSettings::MAX_AMPLITUDES {
        return Err(list.fault(format!("a noise may have at most {} amplitudes", NormalSettings::MAX_AMPLITUDES)));
    }
    Ok(NormalSettings { first_octave, amplitudes })
}

fn read_from_26_3(root: Node) -> PackResult<NormalNoise> {
    let first_octave = root.require_among("base_octave", &[])?.integer(-32..=32)? as i32;
    let count = root.get("octave_count").map_or(Ok(1), |field| field.integer(1..=32))? as usize;
    let mut amplitudes = vec![1.0; count];
    if let Some(list) = root.get("amplitude_modifiers") {
        let items = list.items()?;
        if !items.is_empty() && items.len() != count {
            return Err(list.fault(format!("expected none, or as many as `octave_count`, which is {count}")));
        }
        for (amplitude, item) in amplitudes.iter_mut().zip(items) {
            *amplitude = item.number_in(&(0.0..=LARGEST))?;
        }
    }
    let base_amplitude =
        root.get("base_amplitude").map_or(Ok(1.0), |field| field.number_in(&NormalNoise::BASE_AMPLITUDES))?;
    let normalize = root.get("normalize").map_or(Ok(Normalize::Yes), |field| match field.value() {
        Value::Flag(flag) => Ok(Normalize::of_flag(*flag)),
        Value::Text(text) if &**text == Normalize::LEGACY_NAME => Ok(Normalize::Legacy),
        _ => Err(field.expected("true, false or \"legacy\"")),
    })?;
    Ok(NormalNoise { first_octave, amplitudes, base_amplitude, normalize })
}
