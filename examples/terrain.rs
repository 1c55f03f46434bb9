//! Loads a world as a game would: finds a place to stand, then meshes the land around it on several threads.
//!
//!     cargo run --release --no-default-features --example terrain -- [WORLD]

use farlands::Terrain;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let terrain = &Terrain::open(std::env::args_os().nth(1).unwrap_or("highlands".into()))?;

    let is_dry = |&(_, y): &(i64, i32)| y >= terrain.recipe().sea_level;
    let mut eastwards = (0..20_000).step_by(50).filter_map(|x| Some((x, terrain.height(x, 0)?)));
    let (x, y) = eastwards.find(is_dry).ok_or("there is no dry land east of the origin")?;
    println!("Standing on {} at {x}, {y}, 0", terrain.recipe().palette[terrain.block(x, y, 0)].name);

    std::thread::scope(|scope| {
        for level in 0..4 {
            scope.spawn(move || {
                if let Some(mesh) = terrain.mesh(x, 0, level) {
                    let [solid, water] = [mesh.solid, mesh.water].map(|triangles| triangles.indices.len() / 3);
                    println!("{} blocks from {:?}: {solid} triangles, and {water} of water", mesh.width, mesh.origin);
                }
            });
        }
    });
    Ok(())
}
