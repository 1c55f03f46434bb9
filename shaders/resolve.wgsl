// Anti-aliasing: blends one more sample of each pixel into those before it. In flight, the earlier
// ones are fetched from where the same ground was in the last frame.

// The colour, and the base-2 logarithm of the depth.
@group(0) @binding(1) var samples: texture_2d<f32>;
@group(0) @binding(2) var history: texture_2d<f32>;
@group(0) @binding(3) var history_sampler: sampler;
@group(0) @binding(4) var next_history: texture_storage_2d<rgba16float, write>;
@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

fn fetch(pixel: vec2f) -> vec3f {
    return textureSampleLevel(history, history_sampler, pixel / vec2f(textureDimensions(history)), 0.0).rgb;
}

// Catmull-Rom, without its four faint corners. Plain blending would blur more with every frame.
fn fetch_sharp(pixel: vec2f) -> vec3f {
    let first = floor(pixel - 0.5) + 0.5;
    let t = pixel - first;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let middle = 1.0 - before - after;
    let centre = first + t * (0.5 + t * (2.0 - 1.5 * t)) / middle;
    let sum = fetch(centre) * middle.x * middle.y
        + (fetch(vec2f(first.x - 1.0, centre.y)) * before.x + fetch(vec2f(first.x + 2.0, centre.y)) * after.x) * middle.y
        + (fetch(vec2f(centre.x, first.y - 1.0)) * before.y + fetch(vec2f(centre.x, first.y + 2.0)) * after.y) * middle.x;
    return sum / (middle.x + middle.y - middle.x * middle.y);
}

// What the last frame showed of this pixel's ground, as far as that can still be believed.
fn recall(pixel: vec2i, newest: vec3f) -> vec3f {
    var low = vec4f(1e4);
    var high = vec4f(-1e4);
    for (var index = 0; index < 9; index++) {
        let beside = pixel + vec2i(index % 3, index / 3) - 1;
        let inside = clamp(beside, vec2i(frame.scissor.xy), vec2i(frame.scissor.xy + frame.scissor.zw) - 1);
        let neighbour = textureLoad(samples, inside, 0);
        low = min(low, neighbour);
        high = max(high, neighbour);
    }
    // An edge moves with the nearest thing on it.
    let position = ray_through(vec2f(pixel) + 0.5 - frame.jitter) * NEAR_PLANE / exp2(high.a);
    let clip = frame.earlier_clip_from_camera * vec4f(position, 1.0);
    let earlier = place_in_picture(clip);
    // A colour unlike any round here now belongs to something that has since been uncovered.
    return select(newest, clamp(fetch_sharp(earlier.xy), low.rgb, high.rgb), earlier.z > 0.0);
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= frame.scissor.zw) {
        return;
    }
    let pixel = enter(id);
    let newest = textureLoad(samples, pixel, 0).rgb;
    var earlier = textureLoad(history, pixel, 0).rgb;
    if branching(frame.is_flying) != 0u {
        earlier = recall(pixel, newest);
    }
    let colour = select(mix(earlier, newest, frame.sample_weight), newest, frame.sample_weight == 1.0);
    textureStore(next_history, pixel, vec4f(colour, 1.0));
    textureStore(picture, pixel, finish(colour, pixel));
}
