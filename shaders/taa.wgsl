// Temporal anti-aliasing: blends one more sample of each pixel into its history. While the camera moves, the history
// is reprojected from where the same ground was in the last frame. Colours have premultiplied alpha.

// All three are 8-bit sRGB, so the history is itself the picture.
@group(0) @binding(3) var samples: texture_2d<f32>;
@group(0) @binding(4) var history: texture_2d<f32>;
@group(0) @binding(5) var history_sampler: sampler;
@group(0) @binding(6) var next_history: texture_storage_2d<rgba8unorm, write>;

// How much a pixel that was filled in from its neighbours counts, against one that was lit.
const UNLIT_WEIGHT: f32 = 0.15;

fn history_bilinear(pixel: vec2f) -> vec4f {
    return textureSampleLevel(history, history_sampler, pixel / vec2f(textureDimensions(history)), 0.0);
}

// Catmull-Rom filtering, without its four faint corners. Bilinear filtering would blur more with every frame.
fn history_sharp(pixel: vec2f) -> vec4f {
    let first = floor(pixel - 0.5) + 0.5;
    let t = pixel - first;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let middle = 1.0 - before - after;
    let centre = first + t * (0.5 + t * (2.0 - 1.5 * t)) / middle;
    let left = history_bilinear(vec2f(first.x - 1.0, centre.y)) * before.x;
    let right = history_bilinear(vec2f(first.x + 2.0, centre.y)) * after.x;
    let above = history_bilinear(vec2f(centre.x, first.y - 1.0)) * before.y;
    let below = history_bilinear(vec2f(centre.x, first.y + 2.0)) * after.y;
    let sum = history_bilinear(centre) * middle.x * middle.y + (left + right) * middle.y + (above + below) * middle.x;
    return sum / (middle.x + middle.y - middle.x * middle.y);
}

// Beyond the edge the picture is mirrored, which keeps to the same squares of a checkerboard.
fn sample_at(pixel: vec2i) -> vec4f {
    let last = vec2i(frame.size) - 1;
    return textureLoad(samples, last - abs(last - abs(pixel)), 0);
}

// The history of this pixel's ground. `fallback` stands in where that was outside the last picture.
fn reproject(pixel: vec2i, fallback: vec4f) -> vec4f {
    // The skyline moves with the land, which is nearly always beneath it.
    let beneath = min(pixel + vec2i(0, 1), vec2i(frame.size) - 1);
    let ray = ray_through(vec2f(pixel) + 0.5 - frame.jitter);
    let ground_depth = max(textureLoad(ground_depths, pixel, 0), textureLoad(ground_depths, beneath, 0));
    let depth = max(max(ground_depth, water_depth_at(pixel, ray)), 1e-9);
    let last = place_in_picture(frame.last_clip_from_camera * vec4f(ray * NEAR_PLANE / depth, 1.0));
    return select(fallback, history_sharp(last.xy), last.z > 0.0);
}

// A pixel's newest sample.
struct Sample {
    colour: vec4f,
    // The range of its colour and its neighbours'.
    low: vec4f,
    high: vec4f,
    is_lit: bool,
}

fn newest_sample(pixel: vec2i) -> Sample {
    let is_lit = ((u32(pixel.x + pixel.y) + frame.checkerboard) & (frame.checkerboard >> 1u)) == 0u;
    // The four nearest pixels that were lit in a checkerboard: at the corners of a lit one, or else at its sides.
    let along = vec2i(1, i32(is_lit));
    let across = vec2i(-along.y, 1);
    let a = sample_at(pixel - along);
    let b = sample_at(pixel + along);
    let c = sample_at(pixel - across);
    let d = sample_at(pixel + across);
    // A pixel that was not lit lies between the pair that differ least, which keeps edges sharp.
    let between = 0.5 * select(c + d, a + b, dot(a - b, a - b) < dot(c - d, c - d));
    let colour = select(between, textureLoad(samples, pixel, 0), is_lit);
    return Sample(colour, min(colour, min(min(a, b), min(c, d))), max(colour, max(max(a, b), max(c, d))), is_lit);
}

fn blend(pixel: vec2i, earlier: vec4f, newest: vec4f, weight: f32) {
    // Squares are near enough to linear light, in which a mean is as bright as its samples.
    let colour = sqrt(mix(earlier.rgb * earlier.rgb, newest.rgb * newest.rgb, weight));
    textureStore(next_history, pixel, vec4f(colour, mix(earlier.a, newest.a, weight)));
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = vec2i(start_thread(thread));
    if all(pixel < vec2i(frame.size)) {
        blend(pixel, textureLoad(history, pixel, 0), newest_sample(pixel).colour, frame.sample_weight);
    }
}

@compute @workgroup_size(8, 8)
fn reproject_and_resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = vec2i(start_thread(thread));
    if all(pixel < vec2i(frame.size)) {
        let newest = newest_sample(pixel);
        // A colour unlike any of the neighbours belongs to something that no longer covers this pixel.
        let earlier = clamp(reproject(pixel, newest.colour), newest.low, newest.high);
        blend(pixel, earlier, newest.colour, frame.sample_weight * select(UNLIT_WEIGHT, 1.0, newest.is_lit));
    }
}
