// The light that falls on the ground and on the water, for both lighting.wgsl and reflections.wgsl.

@group(0) @binding(3) var g_buffer: texture_2d<u32>;
// Each block's colour, and how much it glows.
@group(0) @binding(7) var<storage, read> palette: array<vec4f>;

const UP: vec3f = vec3f(0.0, 1.0, 0.0);
// The light on a cut face, at any hour.
const CUT_LIGHT: f32 = 1.9;
const LAMP_COLOUR: vec3f = vec3f(1.25, 0.92, 0.5);

fn sky_light(normal: vec3f) -> vec3f {
    let from_sky = mix(frame.horizon + 0.3 * frame.glow, frame.zenith, 0.48) * 1.08;
    let from_ground = (frame.light_colour * frame.light_direction.y + from_sky) * vec3f(0.13, 0.12, 0.085);
    // Walls that face along x and along z must differ a little, or shade would hide the blocks.
    return mix(from_ground, from_sky, normal.y * 0.42 + 0.58 + 0.07 * normal.z * normal.z);
}

// All the light on a surface.
fn illumination(surface: Surface, position: vec3f) -> vec3f {
    if IS_CUT && surface.face == CUT_FACE {
        return vec3f(CUT_LIGHT + 0.5 * palette[surface.block].a);
    }
    var direct = max(dot(surface.normal, frame.light_direction), 0.0);
    if direct > 0.0 {
        // In a cutaway the sun must not light a cave as brightly as the cut face.
        direct *= sunlight(position, surface.normal) * mix(surface.ambient_occlusion, 1.0, select(0.45, 0.0, IS_CUT));
    }
    let squared = dot(position, position);
    let lamp = frame.lamp * (0.4 + saturate(-dot(surface.normal, position) * inverseSqrt(squared))) / (1.0 + squared / 500.0);
    return frame.light_colour * direct + (LAMP_COLOUR * lamp + sky_light(surface.normal)) * surface.ambient_occlusion + palette[surface.block].a;
}

// The normal of the waves at a point of the water.
fn water_normal(position: vec3f) -> vec3f {
    let distance = length(position);
    let blur = distance * frame.pixel / sqrt(max(abs(position.y) / distance, 0.01));
    var slope = vec2f(0.0);
    for (var size = 4; HAS_EFFECTS && size >= 0 && visibility(f32(2 << u32(size)), blur) > 0.0; size -= 2) {
        let width = f32(1 << u32(size));
        // One pattern pushes the next about, which hides their grids.
        let first = value_noise(position.xz + 0.37 * width, u32(size));
        let second = value_noise(position.xz + first.x * 2.0 * width, u32(size) + 1u);
        slope += (first.yz + second.yz) * visibility(2.0 * width, blur) * 0.016 / (1.0 + 0.5 * f32(size));
    }
    return normalize(vec3f(slope.x, 1.0, slope.y));
}

// The direction in which water mirrors a ray. It never points down.
fn mirrored(direction: vec3f, normal: vec3f) -> vec3f {
    let reflected = reflect(direction, normal);
    return vec3f(reflected.x, abs(reflected.y) + 0.004, reflected.z);
}
