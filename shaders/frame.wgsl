// The uniforms and the G-buffer layout that every pass shares. Positions are in blocks, relative to the camera.
// `Frame` in src/plugin/render/deferred/uniforms.rs has the same layout. The constants that start with HAS_ or IS_ come from
// src/plugin/render/deferred/shaders.rs.

const SHADOW_SLOTS: u32 = 6u;
const NEAR_PLANE: f32 = 0.1;

const DEBUG_HOLES: u32 = 1u;
const DEBUG_WIREFRAME: u32 = 2u;
const DEBUG_LOD: u32 = 3u;

const SKY_OVERWORLD: u32 = 0u;
const SKY_END: u32 = 2u;

const WATER_PLANE: u32 = 1u;
const WATER_DEPTH_BUFFER: u32 = 2u;
// Water lies this far below the top of its blocks, so that it is never in the plane of a beach.
const WATER_SINK: f32 = 0.12;

struct Frame {
    // Depth is NEAR_PLANE over the distance ahead, which keeps its precision at any view distance.
    clip_from_camera: mat4x4f,
    // The camera's axes. Those to the right and up reach the edge of the picture one block ahead.
    right: vec3f,
    // The width of a pixel one block ahead.
    pixel: f32,
    up: vec3f,
    reach: f32,
    ahead: vec3f,
    haze: f32,
    // The camera's block, wrapped to a range that f32 holds exactly, and its place within the block.
    eye_block: vec3i,
    debug: u32,
    eye_fraction: vec3f,
    // The camera's height above the sea.
    altitude: f32,
    // Towards the sun or, at night, the moon.
    light_direction: vec3f,
    night: f32,
    light_colour: vec3f,
    is_under_water: u32,
    zenith: vec3f,
    water: u32,
    horizon: vec3f,
    chunk_borders: u32,
    // What the sun adds to the horizon beneath it.
    glow: vec3f,
    // How far the top of the world is above the camera.
    ceiling: f32,
    // The ray through the middle of the picture. It is `ahead` unless the projection is off centre.
    centre_ray: vec3f,
    // This sample's weight in the blend with the TAA history.
    sample_weight: f32,
    // The width and height of the picture, in pixels.
    size: vec2f,
    // Where each pixel is sampled, from its centre.
    jitter: vec2f,
    // How far the world's floor is below the sea.
    sea_to_floor: f32,
    // From 0 in the open to 1 well underground, where the camera carries a light.
    lamp: f32,
    // The width of the square of pixels that share a reflected ray.
    reflection_pixels: u32,
    // 0 if every pixel is lit. 2 for those whose x and y add up to an even number, and 3 for the odd ones.
    checkerboard: u32,
    // The light of the whole sky on what faces up.
    ambient: vec3f,
    sky: u32,
    water_fog: vec3f,
    // The tint of the camera's column, as a `Surface` has it.
    tint: u32,
    light_volume_centre: vec3f,
    // 1 if the tiles are nearly all open sea, which then goes on past them to the horizon.
    sea_beyond: f32,
    cloud_offset: vec2f,
    plant_reach: f32,
    last_clip_from_camera: mat4x4f,
    shadow_from_camera: array<mat4x4f, SHADOW_SLOTS>,
    // The width of a texel in blocks, and the layer of the texture.
    shadow_slots: array<vec4f, SHADOW_SLOTS>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn clip_from_camera(position: vec3f) -> vec4f {
    return frame.clip_from_camera * vec4f(position, 1.0);
}

// A surface in the plane of a cutaway has CUT_FACE in place of its number.
const CUT_FACE: u32 = 6u;
// And the height field of a far tile has FAR_GROUND, as plants do.
const FAR_GROUND: u32 = 7u;

// Faces are numbered −x, +x, −y, +y, −z, +z.
fn face_normal(face: u32) -> vec3f {
    return vec3f(vec3u(face >> 1u) == vec3u(0u, 1u, 2u)) * (f32(face & 1u) * 2.0 - 1.0);
}

// From 0 where blocks are large on screen to 1 where their faces are too small to tell apart.
fn distance_fade(distance: f32) -> f32 {
    return smoothstep(0.04, 0.42, distance * frame.pixel);
}

// What the G-buffer holds for each sample.
struct Surface {
    block: u32,
    face: u32,
    // The face's own normal close up, and the smooth ground's from afar.
    normal: vec3f,
    // Ambient occlusion, from near 0 in a crevice to 1 in the open. Exactly 0 marks a line of the wireframe.
    ambient_occlusion: f32,
    // From 0 deep in a cave to 1 where daylight reaches.
    daylight: f32,
    // The indices of two styles of biome, with 8 bits each, and then the share of the second, with 4.
    tint: u32,
}

// The normal is stored in octahedral encoding.
fn pack_surface(surface: Surface) -> vec2u {
    let folded = surface.normal / dot(abs(surface.normal), vec3f(1.0));
    let below = (1.0 - abs(folded.zx)) * select(vec2f(-1.0), vec2f(1.0), folded.xz >= vec2f(0.0));
    let normal = vec2u(select(folded.xz, below, folded.y < 0.0) * 127.0 + 127.5);
    let light = vec2u(saturate(vec2f(surface.ambient_occlusion, surface.daylight)) * vec2f(31.0, 15.0) + 0.5);
    return vec2u(surface.block | (normal.x << 16u) | (normal.y << 24u), surface.face | (light.x << 3u) | (light.y << 8u) | (surface.tint << 12u));
}

fn unpack_surface(packed: vec4u) -> Surface {
    let folded = vec2f(vec2u((packed.x >> 16u) & 255u, packed.x >> 24u)) / 127.0 - 1.0;
    let y = 1.0 - abs(folded.x) - abs(folded.y);
    let across = folded + min(y, 0.0) * sign(folded);
    let light = vec2f(vec2u((packed.y >> 3u) & 31u, (packed.y >> 8u) & 15u)) / vec2f(31.0, 15.0);
    return Surface(packed.x & 0xFFFFu, packed.y & 7u, normalize(vec3f(across.x, y, across.y)), light.x, light.y, packed.y >> 12u);
}
