// The light that falls on the ground and on the water, for both lighting.wgsl and reflections.wgsl.

@group(0) @binding(3) var g_buffer: texture_2d<u32>;
// What glowing blocks cast. See src/plugin/render/deferred/light_volume.rs.
@group(0) @binding(10) var light_volume: texture_3d<f32>;
@group(0) @binding(11) var light_volume_sampler: sampler;

const LIGHT_VOLUME_BLOCKS: vec3f = vec3f(192.0, 128.0, 192.0);
const BLOCK_LIGHT: f32 = 3.0;
// The share of the sky's light that is left in the deepest cave.
const CAVE_LIGHT: f32 = 0.045;
const UP: vec3f = vec3f(0.0, 1.0, 0.0);
// The light on a cut face, at any hour.
const CUT_LIGHT: f32 = 1.9;
const LAMP_COLOUR: vec3f = vec3f(1.25, 0.92, 0.5);

fn sky_light(normal: vec3f) -> vec3f {
    let from_ground = (frame.light_colour * frame.light_direction.y + frame.ambient) * vec3f(0.13, 0.12, 0.085);
    // Walls that face along x and along z must differ a little, or shade would hide the blocks.
    return mix(from_ground, frame.ambient, normal.y * 0.42 + 0.58 + 0.07 * normal.z * normal.z);
}

// By moonlight the eye sees little colour.
fn by_daylight(colour: vec3f) -> vec3f {
    return mix(colour, vec3f(dot(colour, vec3f(0.25, 0.55, 0.2))), 0.62 * frame.night);
}

fn block_light(position: vec3f) -> vec3f {
    let place = (position - frame.light_volume_centre) / LIGHT_VOLUME_BLOCKS;
    // It fades out around the camera, and not around the middle of the volume, which moves in steps.
    let reach = abs(position) / (0.5 * LIGHT_VOLUME_BLOCKS - 8.0);
    let fade = saturate(3.0 - 3.0 * max(reach.x, max(reach.y, reach.z)));
    return textureSampleLevel(light_volume, light_volume_sampler, place + 0.5, 0.0).rgb * BLOCK_LIGHT * fade;
}

// A surface of this colour, in all the light that falls on it and in its own `glow`.
fn illuminated(colour: vec3f, glow: f32, surface: Surface, position: vec3f) -> vec3f {
    if IS_CUT && surface.face == CUT_FACE {
        return colour * (CUT_LIGHT + 0.5 * glow);
    }
    let daylight = surface.daylight * surface.daylight;
    var direct = max(dot(surface.normal, frame.light_direction), 0.0) * daylight;
    if direct > 0.0 {
        // In a cutaway the sun must not light a cave as brightly as the cut face.
        direct *= sunlight(position, surface.normal) * mix(surface.ambient_occlusion, 1.0, select(0.45, 0.0, IS_CUT));
    }
    let from_sky = frame.light_colour * direct + sky_light(surface.normal) * surface.ambient_occlusion * mix(CAVE_LIGHT, 1.0, daylight);
    let squared = dot(position, position);
    let lamp = frame.lamp * (0.4 + saturate(-dot(surface.normal, position) * inverseSqrt(squared))) / (1.0 + squared / 160.0);
    let from_blocks = block_light(position + 2.0 * surface.normal) * saturate(1.0 - glow);
    return by_daylight(colour) * from_sky + colour * ((LAMP_COLOUR * lamp + from_blocks) * surface.ambient_occlusion + glow);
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
