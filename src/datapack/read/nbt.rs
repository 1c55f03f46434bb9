//! Reads NBT, the binary format of saved worlds, as the JSON that a pack would have in its place.
//!
//! `fastnbt` does the decoding. Its own value type recurses without a limit, so the values are built here.

use std::cell::Cell;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::datapack::json::{PackFault, PackResult};
use crate::files;

/// The largest file, both as it is stored and once unpacked.
const MAX_BYTES: u64 = 32 << 20;
/// Half of what the game allows, which keeps the recursion within a small stack.
const MAX_DEPTH: usize = 256;
/// The most values in a file, counting the items of lists and arrays.
const MAX_VALUES: usize = 2_000_000;

const GZIP_START: [u8; 2] = [0x1f, 0x8b];

/// `fastnbt` presents an array as a compound with one of these keys. Each is given with the bytes of one item.
const ARRAY_KEYS: [(&str, usize); 3] =
    [("__fastnbt_byte_array", 1), ("__fastnbt_int_array", 4), ("__fastnbt_long_array", 8)];

/// The compound in the file at `path`, which may be compressed with gzip.
pub(super) fn read_nbt(path: &Path) -> PackResult<Value> {
    let file = files::open_input(path).map_err(|error| format!("cannot be read: {error}"));
    file.and_then(read_limited).and_then(decode).map_err(|message| PackFault::plain(path.display(), message))
}

/// Whether there is a file at `path` that starts as the game's NBT files do.
pub(super) fn is_gzip(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == GZIP_START
}

fn read_limited(source: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match source.take(MAX_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= MAX_BYTES => Ok(bytes),
        Ok(_) => Err(format!("too large: NBT may be at most {} MiB, once unpacked", MAX_BYTES >> 20)),
        Err(error) => Err(format!("cannot be read: {error}")),
    }
}

fn decode(mut bytes: Vec<u8>) -> Result<Value, String> {
    if bytes.starts_with(&GZIP_START) {
        bytes = read_limited(GzDecoder::new(&bytes[..]))?;
    } else if is_of_bedrock(&bytes) {
        return Err("this world is of Bedrock Edition, and Farlands reads those of Java Edition".into());
    }
    let options = fastnbt::DeOpts::new().max_seq_len(MAX_VALUES);
    let reader = ValueReader { depth: 0, count: &Cell::new(0) };
    let value = reader.deserialize(&mut fastnbt::de::Deserializer::from_bytes(&bytes, options));
    value.map_err(|error| format!("cannot be read as NBT: {error}"))
}

/// Bedrock Edition starts the file with a version and the length of the rest.
fn is_of_bedrock(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0, 0, 0, a, b, c, d, rest @ ..] if u32::from_le_bytes([*a, *b, *c, *d]) as usize == rest.len())
}

/// Reads one value, within the limits.
#[derive(Clone, Copy)]
struct ValueReader<'a> {
    depth: usize,
    /// The values that have been read from the file so far.
    count: &'a Cell<usize>,
}

impl ValueReader<'_> {
    fn add_to_count<E: de::Error>(self, values: usize) -> Result<(), E> {
        self.count.set(self.count.get() + values);
        if self.count.get() > MAX_VALUES {
            return Err(E::custom(format!("it may have at most {MAX_VALUES} values")));
        }
        Ok(())
    }

    /// The reader for what a list or a compound holds.
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= MAX_DEPTH {
            return Err(E::custom(format!("it nests more than {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// The signed, big-endian numbers of an array.
    fn array<E: de::Error>(self, bytes: &[u8], item_bytes: usize) -> Result<Value, E> {
        self.add_to_count(bytes.len() / item_bytes)?;
        let number = |item: &[u8]| {
            item[1..].iter().fold(i64::from(item[0].cast_signed()), |high, &byte| high << 8 | i64::from(byte))
        };
        Ok(bytes.chunks_exact(item_bytes).map(number).collect())
    }
}

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.add_to_count(1)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an NBT value")
    }

    /// The game writes true and false as bytes.
    fn visit_i8<E>(self, byte: i8) -> Result<Value, E> {
        Ok(if matches!(byte, 0 | 1) { Value::Bool(byte == 1) } else { byte.into() })
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    /// Keeps the shortest decimal, which is what the pack's JSON had: 0.1 and not 0.10000000149.
    fn visit_f32<E>(self, number: f32) -> Result<Value, E> {
        Ok(number.to_string().parse().unwrap_or(f64::from(number)).into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(unwrapped(item));
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut compound: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut entries = Map::new();
        while let Some(key) = compound.next_key::<String>()? {
            if let Some(&(_, item_bytes)) = ARRAY_KEYS.iter().find(|(array, _)| *array == key) {
                return self.array(compound.next_value()?, item_bytes);
            }
            entries.insert(key, compound.next_value_seed(inner)?);
        }
        Ok(entries.into())
    }
}

/// In a list of mixed types, the game puts each item that is not a compound into one, under an empty key.
fn unwrapped(mut item: Value) -> Value {
    let wrapper = item.as_object_mut().filter(|entries| entries.len() == 1);
    wrapper.and_then(|entries| entries.remove("")).unwrap_or(item)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use fastnbt::nbt;
    use flate2::write::GzEncoder;
    use serde_json::json;

    use super::*;

    fn gzipped(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    /// A file whose one entry is a list of `length` items with this tag, followed by `rest`.
    fn list(tag: u8, length: i32, rest: &[u8]) -> Vec<u8> {
        [&[10, 0, 0, 9, 0, 0, tag][..], &length.to_be_bytes(), rest, &[0]].concat()
    }

    /// Compounds that nest `depth` deep.
    fn nested(depth: usize) -> Vec<u8> {
        [[10, 0, 0].repeat(depth), vec![0; depth]].concat()
    }

    #[test]
    fn values_become_what_a_pack_would_have() {
        let value = nbt!({
            "flags": [1_i8, 0_i8], "byte": -3_i8, "short": 300_i16, "seed": i64::MIN, "float": 0.1_f32, "text": "山 🌋",
            "mixed": [{"": 0.5}, {"type": "abs"}], "ints": [I; -2, 70000], "longs": [L; -1], "bytes": [B; 1, -1],
        });
        let expected = json!({
            "flags": [true, false], "byte": -3, "short": 300, "seed": i64::MIN, "float": 0.1, "text": "山 🌋",
            "mixed": [0.5, {"type": "abs"}], "ints": [-2, 70000], "longs": [-1], "bytes": [1, -1],
        });
        let bytes = fastnbt::to_bytes(&value).unwrap();
        assert_eq!(decode(gzipped(&bytes)).unwrap(), expected);
        assert_eq!(decode(bytes).unwrap(), expected);
    }

    #[test]
    fn damaged_and_oversized_files_are_refused_with_the_cause() {
        assert!(decode(nested(MAX_DEPTH)).is_ok());
        let whole = gzipped(&nested(100));
        let most = MAX_VALUES as i32;
        for (bytes, cause) in [
            (nested(MAX_DEPTH + 1), "nests more than 256 deep"),
            (list(9, 1, &[9, 0, 0, 0, 1].repeat(100_000)), "nests more than 256 deep"),
            (list(1, most, &vec![0; MAX_VALUES]), "at most 2000000 values"),
            (list(1, i32::MAX, &[]), "max sequence length"),
            (list(1, -1, &[]), "max sequence length"),
            (list(0, 5, &[]), "cannot be read as NBT"),
            (gzipped(&vec![0; MAX_BYTES as usize + 1]), "at most 32 MiB"),
            (whole[..whole.len() / 2].to_vec(), "cannot be read"),
            (Vec::new(), "cannot be read as NBT"),
            (vec![10, 0, 0, 0, 4, 0, 0, 0, 10, 0, 0, 0], "Bedrock Edition"),
        ] {
            let error = decode(bytes).unwrap_err();
            assert!(error.contains(cause), "{cause}: {error}");
        }
    }
}
