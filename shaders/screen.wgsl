// Between pixels and the world, for the passes that run once for each pixel.

// The z of the invocation, which is 0 although no compiler can know it.
var<private> unknown_zero: u32;

// A setting from `frame`, to branch on. If a branch depends on uniforms alone, Mesa 22's software Vulkan may
// compile the shader again for each dispatch, and it frees none of them. `&&` and `||` branch too.
fn branching(setting: u32) -> u32 {
    return setting | unknown_zero;
}

// The pixel of an invocation. Each entry point starts with this.
fn enter(id: vec3u) -> vec2i {
    unknown_zero = id.z;
    return vec2i(id.xy + frame.scissor.xy);
}

// The ray that was sampled for a place in the picture, one block long along the camera's axis.
fn ray_through(pixel: vec2f) -> vec3f {
    let across = (pixel + frame.jitter - frame.viewport.xy) / frame.viewport.zw * 2.0 - 1.0;
    return frame.ahead + frame.right * across.x - frame.up * across.y;
}

// The pixel at a place in clip space, and how far inside the picture it is.
fn place_in_picture(clip: vec4f) -> vec3f {
    let pixel = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.viewport.zw + frame.viewport.xy;
    let inside = min(pixel - vec2f(frame.scissor.xy), vec2f(frame.scissor.xy + frame.scissor.zw) - pixel);
    return vec3f(pixel, select(-1.0, min(inside.x, inside.y), clip.w > NEAR_PLANE));
}

// From linear colour to sRGB. A little noise keeps the sky from banding.
fn finish(colour: vec3f, pixel: vec2i) -> vec4f {
    let encoded = select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, colour * 12.92, colour < vec3f(0.0031308));
    return vec4f(encoded + (hash(vec3i(pixel - vec2i(frame.viewport.xy), 0)) - 0.5) / 255.0, 1.0);
}
