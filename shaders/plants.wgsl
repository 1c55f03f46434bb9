// Draws tufts of grass, some with a flower, into the G-buffer. src/plugin/render/deferred/plants.rs lists them.

const BLADES: u32 = 6u;
const KINDS_OF_PETAL: f32 = 4.0;

struct Tuft {
    @location(0) foot: vec3f,
    @location(1) materials_and_tint: vec2u,
}

struct PlantFragment {
    @builtin(position) clip: vec4f,
    // From 0 at the root to 1 at the tip.
    @location(0) rise: f32,
    @location(1) @interpolate(flat, either) material_and_tint: vec2u,
}

@vertex
fn plant_vertex(@builtin(vertex_index) index: u32, tuft: Tuft) -> PlantFragment {
    let triangle = index / 3u;
    let corner = index % 3u;
    let block = frame.eye_block + vec3i(floor(tuft.foot + frame.eye_fraction - vec3f(0.0, 0.5, 0.0)));
    let is_petal = triangle >= BLADES;
    // A flower sits on the tip of the first blade.
    let blade = select(triangle, 0u, is_petal);
    let random = fract(hash(block + vec3i(0, 4096 * i32(blade), 0)) * vec4f(1.0, 32.0, 1024.0, 32768.0));
    let lot = fract(hash(block) * vec2f(181.0, 5791.0));

    // Grass is lush in patches, and flowers grow in drifts of one kind. All shrink away with distance.
    let lushness = saturate(0.55 + 0.5 * value_noise(tuft.foot.xz, 3u).x + lot.x - 0.5);
    let drift = value_noise(tuft.foot.xz, 4u);
    let has_flower = lot.y < 0.02 + 0.5 * (drift.x - 0.15) && blade == 0u;
    let size = saturate(3.0 - 3.0 * length(tuft.foot) / frame.plant_reach);
    let height = size * select(step(random.w, 1.3 * lushness) * (0.16 + 0.42 * lushness * random.z), 0.34 + 0.2 * random.z, has_flower);
    let root = tuft.foot + vec3f(random.x - 0.5, 0.0, random.y - 0.5) * 0.9;
    let tip = root + vec3f(0.6 * random.w - 0.3, 1.0, 0.3 - 0.6 * fract(9.0 * random.w)) * height;
    // Blades and petals turn to face the camera.
    let across = normalize(vec3f(-root.z, 0.0, root.x + 1e-5));

    var position = select(root + across * (f32(corner) - 0.5) * min(0.085, height), tip, corner == 2u);
    var material = tuft.materials_and_tint.x & 0xFFFFu;
    if is_petal {
        let up = normalize(cross(across, tip)) * (f32(triangle - BLADES) * 2.0 - 1.0);
        position = tip + select(across * (f32(corner) * 2.0 - 1.0), up, corner == 2u) * 0.085 * size * f32(has_flower);
        let kind = fract(0.9 * value_noise(tuft.foot.xz, 5u).x + 0.25 * lot.x);
        material = (tuft.materials_and_tint.x >> 16u) + u32(kind * KINDS_OF_PETAL);
    }
    return PlantFragment(clip_from_camera(position), f32(is_petal || corner == 2u), vec2u(material, tuft.materials_and_tint.y));
}

@fragment
fn plant_fragment(in: PlantFragment) -> @location(0) vec2u {
    // They take the light as the ground does, so that a meadow keeps its colour.
    return pack_surface(Surface(in.material_and_tint.x, FAR_GROUND, vec3f(0.0, 1.0, 0.0), mix(0.55, 1.3, in.rise), 1.0, in.material_and_tint.y));
}
