//! Past each limit of `docs/limits.md` comes a short refusal, within 4 GB of memory.
#![cfg(test)]
#![cfg(target_os = "linux")]

#[expect(dead_code, reason = "the program is started through a shell here")]
mod common;

use std::io::Write;
use std::process::Command;

use common::Sandbox;
use farlands::picture::Image;
use zip::write::SimpleFileOptions;

/// Runs the program with 4 GB of address space. A minute of CPU time means that it hangs.
fn assert_refused(sandbox: &Sandbox, arguments: &str, cause: &str) {
    let script = format!("ulimit -v 3906250 && ulimit -t 60 && exec \"$0\" {arguments}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_farlands")]).current_dir(sandbox.path(""));
    let output = command.env("HOME", sandbox.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.len() < 16_000, "{cause}: the message has {} bytes", message.len());
    assert!(
        matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
        "{cause}: {}: {message}",
        output.status
    );
}

fn assert_file_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(name), contents).unwrap();
    assert_refused(&sandbox, &format!("chunk {name} --chunk 0,0"), cause);
}

/// `count` copies of `text`, each with its number in place of `@`.
fn many(count: usize, text: &str) -> String {
    (0..count).map(|index| text.replace('@', &index.to_string())).collect()
}

#[test]
fn the_tables_of_a_recipe() {
    for (tables, cause) in [
        (" ".repeat(5 << 20), "a recipe may be at most 4 MiB"),
        (format!("cell = {}", "[".repeat(1 << 20)), "not valid TOML"),
        (format!("{}a = 1", "a.".repeat(1 << 20)), "not valid TOML"),
        ("height = 4080".into(), "16 to 4064"),
        ("min_y = -4112".into(), "-4096 to 4096"),
        ("noises.a = { kind = 'gradient', wavelength = 9, octaves = 65 }".into(), "1 to 64"),
        (
            format!("[noises.a]\nkind = 'minecraft'\nfirst_octave = 0\namplitudes = [{}]", many(257, "1,")),
            "256 amplitudes",
        ),
        (many(50_000, "noises.n@ = { kind = 'gradient', wavelength = 9, octaves = 64 }\n"), "at most 1024 noises"),
        (many(4097, "params.p@ = 1\n"), "at most 4096 parameters"),
        (many(50_000, "functions.f@ = 1\n"), "at most 50000 functions"),
        (many(50_000, "[[surface]]\ntop = 'sand'\n"), "at most 1024 surface rules"),
        (many(50_000, "ores.o@.block = 'sand'\n"), "at most 64 ores"),
        (many(50_000, "biomes.b@.top = 'sand'\n"), "at most 64 biomes"),
        (many(50_000, "biomes.a.values.v@ = 1\n"), "at most 64 values in a biome"),
        (many(70_000, "blocks.b@ = '#000000'\n"), "more than 65536 kinds of block"),
        ("bands = { count = 65, from = 0, to = 9, colours = ['#000000'] }".into(), "1 to 64"),
        (format!("source.packs = [{}]", many(257, "'p@',")), "at most 256 packs"),
        (many(49_000, "functions.first@ = 'other@'\n"), "unknown name"),
        (format!("functions.{0}a = '{0}b'", "n".repeat(1 << 20)), "unknown name"),
    ] {
        assert_file_refused("world.toml", format!("functions.density = '9 - y'\n{tables}"), cause);
    }
}

#[test]
fn formulas() {
    const SLOW: &str = "too slow to generate";
    for (density, cause) in [
        ("(".repeat(1 << 20), "brackets nest more than 512 deep"),
        (many(1_000_000, "x+") + "y", "at most 1000000 terms"),
        (many(100_000, "end_islands() + ") + "y", "at most 1000000 terms"),
        (many(100_000, "density + ") + "y", "depends on itself"),
        ("smoothed(x, 9)".into(), "0 to 8"),
        ("nearby(nearby(nearby(x, 1, 1), 1, 1), 1, 1)".into(), "nest only 2 deep"),
        ("smoothed(smoothed(a(x, z), 8), 8)".into(), SLOW),
        (format!("interpolated({}y)", many(50_000, "nearby(x, @, 0) + ")), SLOW),
        ("find_top_surface(find_top_surface(-abs(x * y), 4096, -4064, 1) * abs(y), 4096, -4064, 1)".into(), SLOW),
        (many(100, "a(x, y + @, z) + ") + "y", SLOW),
    ] {
        let noise = "noises.a = { kind = 'gradient', wavelength = 9, octaves = 64 }";
        assert_file_refused("world.toml", format!("{noise}\nfunctions.density = '{density}'"), cause);
    }
}

/// A pack with `count` copies of one file, each with its number in place of the `@` in `name`.
fn zipped(count: usize, name: &str, contents: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let name = |index: usize| name.replace('@', &index.to_string());
    zip.start_file(name(0), SimpleFileOptions::default()).unwrap();
    zip.write_all(contents.as_bytes()).unwrap();
    (1..count).for_each(|index| zip.deep_copy_file(&name(0), &name(index)).unwrap());
    zip.finish().unwrap().into_inner()
}

#[test]
fn packs() {
    const FUNCTION: &str = "data/test/worldgen/density_function/f@.json";
    let noise = format!(r#"{{"firstOctave": 0, "amplitudes": [{}1]}}"#, many(255, "1,"));
    let overlays = format!(r#"{{"overlays": {{"entries": [{}0]}}}}"#, many(1024, "0,"));
    for (pack, cause) in [
        (zipped(1, FUNCTION, &" ".repeat(17 << 20)), "at most 16 MiB"),
        (zipped(1, "data/test/dimension/d@.json", &" ".repeat(97 << 20)), "at most 96 MiB"),
        (zipped(1000, FUNCTION, &" ".repeat(15 << 20)), "at most 128 MiB"),
        (zipped(50_001, FUNCTION, "0"), "at most 50000 terrain files"),
        (zipped(8, FUNCTION, &format!("[{}0]", "0,".repeat(7 << 20))), "at most 4000000 JSON values"),
        (zipped(5000, "data/test/worldgen/noise/n@.json", &noise), "at most 65536 amplitudes"),
        (zipped(1, "pack.mcmeta", &overlays), "at most 1024"),
    ] {
        assert_file_refused("pack.zip", pack, cause);
    }
    assert_file_refused("loose.json", "[".repeat(1 << 20), "nests more than 2048 deep");

    let sandbox = Sandbox::new();
    // Each is within the limit, and together they are not.
    for (number, name) in ["a.zip", "b.zip", "c.zip"].into_iter().enumerate() {
        let function = format!("{number}{}", " ".repeat(15 << 20));
        std::fs::write(sandbox.path(name), zipped(4, FUNCTION, &function)).unwrap();
    }
    assert_refused(&sandbox, "check a.zip --pack b.zip --pack c.zip", "at most 128 MiB");
}

#[test]
fn screenshots() {
    let with = |text: String| Image::from_fn([2, 2], |_, _| [0; 3]).to_png(Some(("Farlands", text))).unwrap();
    let record =
        |recipe: String| serde_json::json!({"version": 1, "name": "", "recipe": recipe, "size": [2, 2], "view": {}});
    assert_file_refused("shot.png", with(format!("[{}0]", "0,".repeat(10 << 20))), "at most 8 MiB");
    assert_file_refused("shot.png", with(record(" ".repeat(5 << 20)).to_string()), "at most 4 MiB");

    let mut packed = png::text_metadata::ITXtChunk::new("Farlands", " ".repeat(100 << 20));
    packed.compressed = true;
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap();
    writer
        .write_text_chunk(&packed)
        .and_then(|()| writer.write_image_data(&[0]))
        .and_then(|()| writer.finish())
        .unwrap();
    assert_file_refused("shot.png", bytes, "cannot be read as a PNG");
}

#[test]
fn options() {
    for (arguments, cause) in [
        ("chunk --chunk 125000001,0", "within"),
        ("map -o a.png --area 0,0,16385,9", "16384"),
        ("map -o a.png --area 1999999999,0,9,9", "2000000000"),
        ("export -o a.npy --area 0,0,32769,9", "32768"),
        ("export -o a.glb --area 0,0,2049,9", "2048"),
        ("export -o a.vox --area 0,0,1025,9", "1024"),
        ("slice -o a.png --size 8193x9", "8192"),
        ("check --threads 1025", "1024"),
    ] {
        assert_refused(&Sandbox::new(), arguments, cause);
    }
}
