// Copies the finished picture into a camera's colour target, and its depth into the camera's depth target.

struct DepthMapping {
    scale: f32,
    offset: f32,
}

@group(0) @binding(3) var picture: texture_2d<f32>;
// From the depth of `frame.clip_from_camera` to that of the camera's own projection.
@group(0) @binding(4) var<uniform> depth_mapping: DepthMapping;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

struct Output {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn full_screen_triangle(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2u(index >> 1u, index & 1u)) * 2.0;
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

// The colour of a pixel, and its depth as `frame.clip_from_camera` gives it.
fn read_picture(uv: vec2f) -> Output {
    opaque_zero = u32(uv.x < -1.0);
    let pixel = vec2i(uv * frame.size);
    let ray = ray_through(vec2f(pixel) + 0.5);
    let depth = max(textureLoad(ground_depths, pixel, 0), water_depth_at(pixel, ray));
    var colour = textureLoad(picture, pixel, 0);
    if !HAS_SKY {
        // There is no sky for far land to fade into, so it fades out.
        colour *= select(1.0, edge_fade(ray * NEAR_PLANE / max(depth, 1e-9)), depth > 0.0);
    }
    return Output(colour, depth);
}

@fragment
fn composite_with_depth(in: Corner) -> Output {
    let pixel = read_picture(in.uv);
    let depth = saturate(pixel.depth * depth_mapping.scale + depth_mapping.offset);
    return Output(pixel.colour, select(0.0, depth, pixel.depth > 0.0));
}

@fragment
fn composite_colour(in: Corner) -> @location(0) vec4f {
    return read_picture(in.uv).colour;
}
