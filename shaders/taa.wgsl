// Temporal anti-aliasing: blends one more sample of each pixel into its history. While the camera moves, the history
// is reprojected from where the same ground was in the last frame. Colours have premultiplied alpha.

// The colour, and the base-2 logarithm of the depth.
@group(0) @binding(1) var samples: texture_2d<f32>;
@group(0) @binding(2) var history: texture_2d<f32>;
@group(0) @binding(3) var history_sampler: sampler;
@group(0) @binding(4) var next_history: texture_storage_2d<rgba16float, write>;
@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

// A sample with a lower logarithm of its depth has met nothing.
const SKY_LOG_DEPTH: f32 = -29.0;

fn opacity(log_depth: f32) -> f32 {
    return select(1.0, 0.0, !HAS_SKY && log_depth < SKY_LOG_DEPTH);
}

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

// The history of this pixel's ground, clamped to the colours of the 3×3 samples round it.
fn reproject(pixel: vec2i, newest: vec4f) -> vec4f {
    var low = vec4f(1e4);
    var high = vec4f(-1e4);
    for (var index = 0; index < 9; index++) {
        let beside = pixel + vec2i(index % 3, index / 3) - 1;
        let neighbour = textureLoad(samples, clamp(beside, vec2i(0), vec2i(frame.size) - 1), 0);
        low = min(low, neighbour);
        high = max(high, neighbour);
    }
    // An edge moves with the nearest thing on it.
    let position = ray_through(vec2f(pixel) + 0.5 - frame.jitter) * NEAR_PLANE / exp2(high.a);
    let last = place_in_picture(frame.last_clip_from_camera * vec4f(position, 1.0));
    // A colour unlike any of the neighbours belongs to something that no longer covers this pixel.
    let clamped = clamp(history_sharp(last.xy), vec4f(low.rgb, opacity(low.a)), vec4f(high.rgb, opacity(high.a)));
    return select(newest, clamped, last.z > 0.0);
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(frame.size)) {
        return;
    }
    opaque_zero = id.z;
    let pixel = vec2i(id.xy);
    let sample = textureLoad(samples, pixel, 0);
    let newest = vec4f(sample.rgb, opacity(sample.a));
    var earlier = textureLoad(history, pixel, 0);
    if non_uniform(frame.has_history) != 0u {
        earlier = reproject(pixel, newest);
    }
    let blend = select(mix(earlier, newest, frame.sample_weight), newest, frame.sample_weight == 1.0);
    let alpha = select(blend.a, 1.0, HAS_SKY);
    textureStore(next_history, pixel, vec4f(blend.rgb, alpha));
    textureStore(picture, pixel, vec4f(encode_srgb(blend.rgb, pixel), alpha));
}
