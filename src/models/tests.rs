//! Tests of decoding: scenes, limits and damaged files.

use fastrand::Rng;

use super::*;

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(name: &str, content: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &words(&[content.len() as u32, 0]), content].concat()
}

fn dictionary(entries: &[[&str; 2]]) -> Vec<u8> {
    let texts = entries.as_flattened().iter().map(|text| [&words(&[text.len() as u32]), text.as_bytes()].concat());
    words(&[entries.len() as u32]).into_iter().chain(texts.flatten()).collect()
}

/// Each voxel is its x, y and z on the format's axes, and a colour counted from 1.
fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let content = [&words(&[voxels.len() as u32]), voxels.as_flattened()].concat();
    [chunk("SIZE", &words(&size)), chunk("XYZI", &content)].concat()
}

fn transform(child: u32, attributes: &[[&str; 2]], frame: &[[&str; 2]]) -> Vec<u8> {
    chunk("nTRN", &[words(&[0]), dictionary(attributes), words(&[child, u32::MAX, 0, 1]), dictionary(frame)].concat())
}

fn group(children: &[u32]) -> Vec<u8> {
    chunk("nGRP", &[words(&[0, 0, children.len() as u32]), words(children)].concat())
}

fn shape(model: u32) -> Vec<u8> {
    chunk("nSHP", &words(&[0, 0, 1, model, 0]))
}

/// Colour n is `#0n0000`.
fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let palette = Vec::from_iter((1..=255).flat_map(|red| [red, 0, 0, 255]));
    let children = [chunks.concat(), chunk("RGBA", &palette)].concat();
    [b"VOX ", &words(&[150])[..], b"MAIN", &words(&[0, children.len() as u32]), &children].concat()
}

/// A file with one model.
pub(crate) fn vox_file(voxels: &[[u8; 4]]) -> Vec<u8> {
    file(&[model([256; 3], voxels)])
}

/// A post, a bar that is turned to point north from the post's top, and a hidden copy of the post.
fn signpost(bar_frame: &[[&str; 2]]) -> Vec<u8> {
    file(&[
        model([1, 1, 2], &[[0, 0, 0, 1], [0, 0, 1, 1]]),
        model([2, 1, 1], &[[0, 0, 0, 2], [1, 0, 0, 3]]),
        transform(1, &[], &[["_t", "100 -7 3"]]),
        group(&[2, 4, 6]),
        transform(3, &[], &[]),
        shape(0),
        transform(5, &[], bar_frame),
        shape(1),
        transform(3, &[["_hidden", "1"]], &[["_t", "9 9 0"]]),
    ])
}

const NORTHWARDS: &[[&str; 2]] = &[["_t", "1 2 0"], ["_r", "17"]];

/// The x, y and z of each voxel of a stamp, and its red.
fn voxels_of(model: &VoxelModel, level: u8, quarter_turns: u8) -> Vec<[i16; 4]> {
    let mut voxels = Vec::new();
    for row in model.stamp(level, quarter_turns).unwrap().rows_within(-256..=256) {
        let red = model.colours[usize::from(row.colour)][0].into();
        for (z, word) in (row.z..).zip(row.words) {
            voxels
                .extend((0..32).filter(|bit| word >> bit & 1 == 1).map(|bit| [row.x, i16::from(row.y) + bit, z, red]));
        }
    }
    voxels.sort_unstable();
    voxels
}

#[test]
fn a_scene_is_assembled_round_its_root_and_turns_clockwise() {
    let model = decode_vox(&signpost(NORTHWARDS)).unwrap();
    assert_eq!(voxels_of(&model, 0, 0), [[0, 0, 0, 1], [0, 1, -2, 3], [0, 1, -1, 2], [0, 1, 0, 1]]);
    assert_eq!(voxels_of(&model, 0, 1), [[0, 0, 0, 1], [0, 1, 0, 1], [1, 1, 0, 2], [2, 1, 0, 3]]);
    assert_eq!((model.reach, model.height, model.top_view.columns), (2, 2, 3));
}

#[test]
fn a_coarser_stamp_keeps_the_area_and_the_colour_of_each_layer() {
    let cube =
        (0..8 * 8 * 40).map(|index: u32| [index % 8, index / 8 % 8, index / 64, 1 + index / 64].map(|n| n as u8));
    let model = decode_vox(&vox_file(&Vec::from_iter(cube))).unwrap();
    for level in 3..=5 {
        assert_eq!(voxels_of(&model, level, 0), Vec::from_iter((0..40).map(|y| [0, y, 0, y + 1])));
    }
    assert!(model.stamp(6, 0).is_none());
}

#[test]
fn each_kind_of_bad_file_has_its_message() {
    let whole = signpost(NORTHWARDS);
    let slab = model([256; 3], &vec![[0, 0, 0, 1]; 1 << 16]);
    let cases = [
        (b"\x89PNG".to_vec(), "not a MagicaVoxel"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (vox_file(&[]), "no voxels"),
        (signpost(&[["_r", "15"]]), "damaged"),
        (signpost(&[["_t", "2000000000 0 0"]]), "at most 256 voxels along each side"),
        (file(&[transform(0, &[], &[])]), "may not contain itself"),
        (file(&vec![slab.clone(); 33]), "at most 2097152 voxels"),
        (file(&[slab, group(&[1; 33]), shape(0)]), "at most 2097152 voxels"),
        (file(&[chunk("SIZE", &words(&[1; 3])), chunk("XYZI", &words(&[u32::MAX]))]), "damaged"),
        (file(&[chunk("NOTE", &vec![0; 1 << 20])]), "at most 1 MiB"),
    ];
    for (bytes, message) in cases {
        let error = decode_vox(&bytes).unwrap_err();
        assert!(error.contains(message), "{error}, not {message}");
    }
}

#[test]
fn a_mutated_file_is_refused_or_can_be_drawn() {
    let mut random = Rng::with_seed(1);
    let original = signpost(NORTHWARDS);
    // Most of the file is its palette.
    let before_palette = original.len() - 1000;
    let mut decoded = 0;
    for _ in 0..4000 {
        let mut bytes = original.clone();
        for _ in 0..random.usize(1..4) {
            let any = random.u8(..);
            bytes[random.usize(..before_palette)] = random.choice([0, 1, 3, 255, b'9', any]).unwrap();
        }
        if let Ok(model) = decode_vox(&bytes) {
            decoded += 1;
            assert_eq!(voxels_of(&model, 0, 3).len(), model.voxel_count());
            assert!((1..9).filter(|&level| model.shows_at(level)).all(|level| !voxels_of(&model, level, 2).is_empty()));
        }
    }
    assert!((400..3600).contains(&decoded), "{decoded}");
    assert!((0..original.len()).all(|length| decode_vox(&original[..length]).is_err()));
}
