// Conversions between pixels and the world, for the passes that run once for each pixel.

// Zero, although no compiler can know it. Each entry point sets it from one of its inputs.
var<private> opaque_zero: u32;

// A setting from `frame`, to branch on. If a branch depends on uniforms alone, Mesa 22's software Vulkan may
// compile the shader again for each dispatch, and it frees none of them. `&&` and `||` branch too.
fn non_uniform(setting: u32) -> u32 {
    return setting | opaque_zero;
}

// A compute shader calls this first, and gets its thread's place in the grid.
//
// A software adapter gives each core one run of workgroups, and the sky is far cheaper than the water below it. So the
// rows of workgroups are interleaved along z, which gives each core some of both.
fn start_thread(id: vec3u) -> vec2u {
    opaque_zero = id.z >> 8u;
    return vec2u(id.x, (id.y & ~7u) * 8u + id.z * 8u + (id.y & 7u));
}

// The ray that was sampled for a place in the picture. It reaches one block along the camera's axis.
fn ray_through(pixel: vec2f) -> vec3f {
    let across = (pixel + frame.jitter) / frame.size * 2.0 - 1.0;
    return frame.centre_ray + frame.right * across.x - frame.up * across.y;
}

// The pixel at a place in clip space, and how many pixels inside the picture it is. Negative is outside.
fn place_in_picture(clip: vec4f) -> vec3f {
    let pixel = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size;
    let inside = min(pixel, frame.size - pixel);
    return vec3f(pixel, select(-1.0, min(inside.x, inside.y), clip.w > NEAR_PLANE));
}

// From linear colour to sRGB. Dithering keeps the sky from banding.
fn encode_srgb(colour: vec3f, pixel: vec2i) -> vec3f {
    let encoded = select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, colour * 12.92, colour < vec3f(0.0031308));
    return encoded + (hash(vec3i(pixel, 0)) - 0.5) / 255.0;
}
