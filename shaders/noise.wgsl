// Cheap noise for colour, clouds and waves. It repeats every PERIOD blocks, as `frame.eye_block` does.

const PERIOD: i32 = 1048576;

// From 0 to 1.
fn hash(cell: vec3i) -> f32 {
    var bits = dot(vec3u(cell & vec3i(PERIOD - 1)), vec3u(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du));
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    bits = (bits ^ (bits >> 13u)) * 0x297A2D39u;
    return f32(bits >> 8u) / 16777216.0;
}

// Value noise from −1 to 1, and its slope per cell, at an x and z relative to the camera.
// A cell is 2^`size` blocks wide.
fn value_noise(place: vec2f, size: u32) -> vec3f {
    let width = 1 << size;
    let in_cells = (place + frame.eye_fraction.xz + vec2f(frame.eye_block.xz & vec2i(width - 1))) / f32(width);
    let first = ((frame.eye_block.xz >> vec2u(size)) + vec2i(floor(in_cells))) * width;
    let layer = i32(size);
    let a = hash(vec3i(first, layer));
    let b = hash(vec3i(first + vec2i(width, 0), layer));
    let c = hash(vec3i(first + vec2i(0, width), layer));
    let d = hash(vec3i(first + width, layer));
    let t = fract(in_cells);
    let blend = t * t * (3.0 - 2.0 * t);
    let slope = 6.0 * t * (1.0 - t) * vec2f(mix(b - a, d - c, blend.y), mix(c - a, d - b, blend.x));
    return 2.0 * vec3f(mix(mix(a, b, blend.x), mix(c, d, blend.x), blend.y) - 0.5, slope);
}

// 1 for a pattern `width` blocks wide that is large on screen, and 0 once it would shimmer.
fn visibility(width: f32, blocks_per_pixel: f32) -> f32 {
    return saturate(1.25 - 2.0 * blocks_per_pixel / width);
}
