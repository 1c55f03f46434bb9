//! The examples at the end of each `--help`.

/// The command whose help shows it, what it does, and its arguments.
const EXAMPLES: &[(&str, &str, &str)] = &[
    #[cfg(feature = "app")]
    ("", "Fly through a built-in world", "canyons --seed 7"),
    #[cfg(feature = "app")]
    ("", "Open a recipe, a data pack or a screenshot", "my-world.toml"),
    ("", "List the built-in worlds", "presets"),
    ("", "Start a recipe of your own from one of them", "show fjords > my-world.toml"),
    ("shot", "The default world at dusk", "shot --time 17.5 -o dusk.png"),
    ("shot", "The same picture again, larger", "shot dusk.png --size 3840x2160 -o big.png"),
    ("compare", "Two worlds side by side", "compare highlands fjords -o both.png"),
    (
        "compare",
        "What one setting changes",
        "compare highlands highlands --set-b params.sharpness=0.2 --mode diff -o diff.png",
    ),
    ("sweep", "Three seeds", "sweep --vary seed=1,2,3 -o seeds.png"),
    ("sweep", "A range in five steps", "sweep --vary params.land=-0.1..0.2 --steps 5 -o land.png"),
    ("map", "8,192 blocks across, at 8 to a pixel", "map --area -4096,-4096,8192,8192 --scale 8 -o map.png"),
    ("map", "The biomes of another seed", "map --seed 7 --layer biome --area 0,0,4096,4096 --scale 8 -o biomes.png"),
    ("slice", "The density on an upright plane", "slice --function density --plane z=0 --legend -o density.png"),
    ("slice", "The caves and ores at one height", "slice --blocks --plane y=20 -o caves.png"),
    ("cost", "Which functions take the time", "cost highlands"),
    ("export", "A mesh", "export --area -128,-128,256,256 -o hills.glb"),
    ("export", "A 16-bit heightmap", "export canyons --area 0,0,1025,1025 -o canyons.r16"),
    ("pack", "The edits in a recipe that was made from a pack", "pack my-world.toml -o my-edits.zip"),
    ("pack", "A pack that raises another's sea", "pack my-pack.zip --set sea_level=80 -o higher-sea.zip"),
    ("show", "Start a recipe of your own from a preset", "show fjords > my-world.toml"),
    ("show", "One function as a formula", "show highlands --function density"),
    ("sample", "The density at two points", "sample 0,64,0 -5,90,-12"),
    ("sample", "A function of the game", "sample minecraft --seed 42 --function minecraft:overworld/offset 113,40,67"),
    ("chunk", "The bare rock and fluids of one chunk", "chunk --chunk -1,4 --stage terrain"),
    ("find", "The village nearest to a place", "find highlands --feature villages --near 2000,-500"),
    ("check", "A recipe", "check my-world.toml"),
    ("check", "One dimension of a data pack", "check my-pack.zip --dimension the_nether"),
    ("customized", "The preset of the Far Lands", "customized far-lands"),
    ("presets", "Each name, and what that world is", "presets"),
    ("bench", "Generating and meshing, on one thread", "bench chunks --threads 1"),
    ("bench chunks", "64×64 chunks, on one thread", "bench chunks --side 64 --threads 1"),
    ("bench terrain", "The figures as JSON", "bench terrain canyons --side 64 --json"),
    ("bench slice", "The density on a level plane", "bench slice --function density --plane y=40"),
    ("bench retune", "From an edit to a new horizon", "bench retune --distance 8192"),
    ("bench flight", "Five seconds at 100 blocks a second", "bench flight --seconds 5 --speed 100"),
    ("completions", "Bash", "completions bash > ~/.local/share/bash-completion/completions/farlands"),
    ("completions", "Zsh, in a folder that is on $fpath", "completions zsh > ~/.zfunc/_farlands"),
    ("completions", "Fish", "completions fish > ~/.config/fish/completions/farlands.fish"),
];

/// Gives the program, and each command beneath it, its examples.
pub(super) fn add_to(program: clap::Command) -> clap::Command {
    add_at(program, "")
}

/// `path` is the words that lead to `command`.
fn add_at(command: clap::Command, path: &str) -> clap::Command {
    let own = EXAMPLES.iter().filter(|(owner, ..)| *owner == path);
    let examples: Vec<_> =
        own.map(|(_, purpose, arguments)| format!("  # {purpose}\n  farlands {arguments}")).collect();
    let heading = command.get_styles().get_header();
    let help = format!("{heading}Examples:{heading:#}\n{}", examples.join("\n\n"));
    command.after_help(help).mut_subcommands(|subcommand| {
        let path = format!("{path} {}", subcommand.get_name());
        add_at(subcommand, path.trim_start())
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::{Arguments, parse};

    fn check(command: &clap::Command) {
        let help = command.get_after_help().unwrap().to_string();
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  farlands")).collect();
        assert!(!examples.is_empty(), "`{command}` has no example");
        for example in examples {
            let words: Vec<_> = example.split_whitespace().take_while(|&word| word != ">").collect();
            assert!(words.contains(&command.get_name()), "{example} is not about `{command}`");
            if let Err(error) = parse(words.into_iter().map(Into::into).collect()) {
                panic!("{example}: {error}");
            }
        }
        command.get_subcommands().for_each(check);
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        check(&add_to(Arguments::command()));
    }
}
