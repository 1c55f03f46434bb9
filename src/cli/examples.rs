//! The examples at the end of each `--help`.

struct Example {
    /// The command whose help shows the example; empty for the program itself.
    command: &'static str,
    purpose: &'static str,
    arguments: &'static str,
}

const fn example(command: &'static str, purpose: &'static str, arguments: &'static str) -> Example {
    Example { command, purpose, arguments }
}

const EXAMPLES: &[Example] = &[
    #[cfg(feature = "app")]
    example("", "Fly through a built-in world", "canyons --seed 7"),
    #[cfg(feature = "app")]
    example("", "Open a recipe, a data pack or a screenshot", "my-world.toml"),
    example("", "List the built-in worlds", "presets"),
    example("", "Start a recipe of your own from one of them", "show fjords > my-world.toml"),
    example("shot", "The default world at dusk", "shot --time 17.5 -o dusk.png"),
    example("shot", "The same picture again, larger", "shot dusk.png --size 3840x2160 -o big.png"),
    example("compare", "Two worlds side by side", "compare highlands fjords -o both.png"),
    example(
        "compare",
        "What one setting changes",
        "compare highlands highlands --set-b params.sharpness=0.2 --mode diff -o diff.png",
    ),
    example("sweep", "Three seeds", "sweep --vary seed=1,2,3 -o seeds.png"),
    example("sweep", "A range in five steps", "sweep --vary params.land=-0.1..0.2 --steps 5 -o land.png"),
    example("film", "Once round the middle of the view", "film island --orbit --frames 120 -o orbit.png"),
    example("film", "Through three screenshots, as numbered frames", "film --path a.png,b.png,c.png -o frames"),
    example("film", "A slider, there and back", "film --vary params.land=-0.1..0.2 --bounce -o land.png"),
    example("map", "8,192 blocks across, at 8 to a pixel", "map --area -4096,-4096,8192,8192 --scale 8 -o map.png"),
    example(
        "map",
        "The biomes of another seed",
        "map --seed 7 --layer biome --area 0,0,4096,4096 --scale 8 -o biomes.png",
    ),
    example("slice", "The density on an upright plane", "slice --function density --plane z=0 --legend -o density.png"),
    example("slice", "The caves and ores at one height", "slice --blocks --plane y=20 -o caves.png"),
    example("cost", "Which functions take the time", "cost highlands"),
    example("export", "A mesh", "export --area -128,-128,256,256 -o hills.glb"),
    example("export", "A 16-bit heightmap", "export canyons --area 0,0,1025,1025 -o canyons.r16"),
    example(
        "export",
        "The bare ground, every 4 blocks",
        "export --area 0,0,512,512 --layer ground --scale 4 -o ground.npy",
    ),
    example("export", "A folder for Unity", "export --area 0,0,256,256 --for unity -o terrain"),
    example("pack", "The edits in a recipe that was made from a pack", "pack my-world.toml -o my-edits.zip"),
    example("pack", "The same edits, written into your own pack", "pack my-world.toml --into my-pack"),
    example("pack", "A pack that raises another's sea", "pack my-pack.zip --set sea_level=80 -o higher-sea.zip"),
    example("show", "Start a recipe of your own from a preset", "show fjords > my-world.toml"),
    example("show", "One function as a formula", "show highlands --function density"),
    example("sample", "The density at two points", "sample 0,64,0 -5,90,-12"),
    example(
        "sample",
        "A function of the game",
        "sample minecraft --seed 42 --function minecraft:overworld/offset 113,40,67",
    ),
    example("sample", "A block, its biome, its surface rule and its density", "sample highlands --probe 40,70,-12"),
    example("chunk", "The bare rock and fluids of one chunk", "chunk --chunk -1,4 --stage terrain"),
    example("find", "The village nearest to a place", "find highlands --feature villages --near 2000,-500"),
    example("find", "A biome", "find minecraft --biome cherry_grove"),
    example("biomes", "The shares round the origin", "biomes highlands --seed 7"),
    example("biomes", "A pack's caves, in a smaller area", "biomes my-pack.zip --area 0,0,2048,2048 --y -20"),
    example("check", "A recipe", "check my-world.toml"),
    example("check", "One dimension of a data pack", "check my-pack.zip --dimension the_nether"),
    example("customized", "The preset of the Far Lands", "customized far-lands"),
    example("presets", "Each name, and what that world is", "presets"),
    example("bench", "Generating and meshing, on one thread", "bench chunks --threads 1"),
    example("bench chunks", "64×64 chunks, on one thread", "bench chunks --side 64 --threads 1"),
    example("bench terrain", "The figures as JSON", "bench terrain canyons --side 64 --json"),
    example("bench slice", "The density on a level plane", "bench slice --function density --plane y=40"),
    example("bench retune", "From an edit to a new horizon", "bench retune --distance 8192"),
    example("bench flight", "Five seconds at 100 blocks a second", "bench flight --seconds 5 --speed 100"),
    example("bench drag", "From a slider to the pixels", "bench drag --slider mountain_height --size 1280x720"),
    example("completions", "Bash", "completions bash > ~/.local/share/bash-completion/completions/farlands"),
    example("completions", "Zsh, in a folder that is on $fpath", "completions zsh > ~/.zfunc/_farlands"),
    example("completions", "Fish", "completions fish > ~/.config/fish/completions/farlands.fish"),
];

/// Gives the program, and each command beneath it, its examples.
pub(super) fn add_to(program: clap::Command) -> clap::Command {
    add_at(program, "")
}

/// `path` is the words that lead to `command`.
fn add_at(command: clap::Command, path: &str) -> clap::Command {
    let examples: Vec<_> = EXAMPLES
        .iter()
        .filter(|example| example.command == path)
        .map(|example| format!("  # {}\n  farlands {}", example.purpose, example.arguments))
        .collect();
    let heading = command.get_styles().get_header();
    let help = format!("{heading}Examples:{heading:#}\n{}", examples.join("\n\n"));
    command.after_help(help).mut_subcommands(|subcommand| {
        let path = format!("{path} {}", subcommand.get_name());
        add_at(subcommand, path.trim_start())
    })
}
