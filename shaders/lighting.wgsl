// Deferred shading: turns the G-buffer into a lit, tone-mapped picture with water, haze and sky.

@group(0) @binding(4) var lit: texture_storage_2d<rgba8unorm, write>;
// From reflections.wgsl.
@group(0) @binding(8) var reflections: texture_2d<f32>;

const AIR: u32 = 1u;
const WATER: u32 = 2u;
// How much of each colour a block of water takes out.
const ABSORPTION: vec3f = vec3f(0.17, 0.058, 0.048);
// From 0 for rock, sand and snow to 1 for plants.
fn greenness(colour: vec3f) -> f32 {
    return saturate((colour.g - max(colour.r, colour.b)) / (colour.g + 1e-4) * 2.5);
}

// `mottling` is the grain of smooth ground, which has no blocks to vary.
fn albedo(surface: Surface, position: vec3f, mottling: f32) -> vec3f {
    if HAS_DEBUG_OVERLAY && non_uniform(frame.debug) == DEBUG_LOD {
        return 0.4 + 0.33 * cos(f32(surface.block) * 2.4 + vec3f(0.0, 2.1, 4.2));
    }
    let colour = palette[surface.block].rgb;
    let blur = length(position) * frame.pixel;
    let is_cut = IS_CUT && surface.face == CUT_FACE;
    let inside = position + frame.eye_fraction - 0.5 * select(face_normal(surface.face), surface.normal, surface.face >= CUT_FACE);
    let block = frame.eye_block + vec3i(floor(inside));
    let grain = select((hash(block) - 0.5) * visibility(1.0, blur), mottling, IS_SMOOTH);
    if IS_XRAY && surface.block == AIR {
        // Caves go from violet at the world's floor, through red, to yellow at the level of the sea.
        let height = 2.0 * (position.y + frame.altitude + frame.sea_to_floor) / max(frame.sea_to_floor, 64.0);
        let deep = mix(vec3f(0.16, 0.07, 0.36), vec3f(0.62, 0.13, 0.16), saturate(height));
        return mix(deep, vec3f(0.72, 0.56, 0.2), saturate(height - 1.0));
    }
    if IS_XRAY || is_cut {
        // Beds and patches would pass for other blocks.
        return colour * (1.0 + 0.2 * grain);
    }

    // Plants vary in patches from lush to dry, and rock in beds and streaks. Snow and sand vary least.
    let place = select(floor(inside.xz) - frame.eye_fraction.xz, position.xz, IS_SMOOTH);
    let y = select(f32(block.y), f32(frame.eye_block.y) + inside.y, IS_SMOOTH);
    let broad = value_noise(place, 8u).x * visibility(256.0, blur);
    let patches = 0.6 * broad + 0.45 * value_noise(place, 5u).x * visibility(32.0, blur);
    var streaks = 0.0;
    var tufts = 0.0;
    if HAS_EFFECTS {
        streaks = value_noise(place + y * 0.3, 3u).x * visibility(8.0, blur);
        tufts = value_noise(place, 2u).x * visibility(4.0, blur);
    }
    var bed = hash(vec3i(0, (block.y + i32(broad * 9.0 + 9.0)) / 3, 0)) - 0.5;
    if IS_SMOOTH {
        let beds = (y + broad * 9.0 + mottling * 2.0) / 3.0;
        let lower = vec3i(0, i32(floor(beds)), 0);
        bed = mix(hash(lower), hash(lower + vec3i(0, 1, 0)), smoothstep(0.3, 0.7, fract(beds))) - 0.5;
    }
    bed *= visibility(3.0, blur);
    let variation = mix(0.3 * bed + 0.25 * streaks + patches * vec3f(0.26, 0.2, 0.1), patches * vec3f(0.5, 0.2, 0.0) + tufts * vec3f(0.2, 0.15, 0.05), greenness(colour));
    return colour * (1.0 + (0.3 * grain + variation) * (1.0 - 0.9 * colour.g));
}

fn on_chunk_border(position: vec3f, face: u32) -> bool {
    let in_chunk = fract((position.xz + frame.eye_fraction.xz + vec2f(frame.eye_block.xz & vec2i(15))) / 16.0);
    let from_border = 16.0 * min(in_chunk, 1.0 - in_chunk) + 16.0 * abs(face_normal(face).xz);
    let blur = length(position) * frame.pixel;
    return min(from_border.x, from_border.y) < blur && blur < 2.0;
}

fn shade_ground(surface: Surface, position: vec3f) -> vec3f {
    if HAS_DEBUG_OVERLAY && surface.ambient_occlusion == 0.0 {
        return vec3f(0.0);
    }
    if HAS_DEBUG_OVERLAY && non_uniform(frame.chunk_borders) != 0u && on_chunk_border(position, surface.face) {
        return vec3f(1.6, 0.9, 0.05);
    }
    if IS_SMOOTH {
        let colour = palette[surface.block].rgb;
        // Rock is rugged. Plants, and pale ground such as snow and sand, are soft.
        let rockiness = 1.0 - max(greenness(colour), saturate(4.0 * colour.g - 1.2));
        let rough = roughness(position, rockiness);
        let bumps = rough.yzw * mix(0.055, 0.13, rockiness);
        var bumpy = surface;
        bumpy.normal = normalize(surface.normal * (1.0 + dot(bumps, surface.normal)) - bumps);
        return albedo(surface, position, 0.4 * rough.x) * illumination(bumpy, position);
    }
    return albedo(surface, position, 0.0) * illumination(surface, position);
}

// The colour of water too deep to see through.
fn deep_water(sun: f32) -> vec3f {
    return palette[WATER].rgb * (frame.light_colour * frame.light_direction.y * 0.55 * sun + sky_light(UP));
}

fn through_water(colour: vec3f, blocks: f32, sun: f32) -> vec3f {
    return mix(deep_water(sun), colour, exp(-ABSORPTION * blocks));
}

// Water seen from above, with `bed` lying `thickness` blocks further along the ray.
fn shade_water(pixel: vec2i, position: vec3f, normal: vec3f, bed: vec3f, thickness: f32) -> vec3f {
    let direction = normalize(position);
    let blur = length(position) * frame.pixel;
    var mirror = vec4f(air(mirrored(direction, normal)), 1.0);
    if HAS_EFFECTS {
        mirror = textureLoad(reflections, vec2i((vec2f(pixel) + 0.5) / f32(frame.reflection_pixels)), 0);
    }
    let sun = mirror.a;

    // Refraction keeps the path steep, so the colour follows the depth, from any angle.
    let depth = thickness * max(abs(direction.y), 0.02);
    let body = through_water(bed, 1.0 + depth * 2.4, mix(sun, 1.0, 0.35));

    let fresnel = 0.03 + 0.75 * pow(1.0 - saturate(-dot(direction, normal)), 4.5);
    // Waves too small to see spread the sun's image into a sheen.
    let roughness = 0.0012 + 0.011 * saturate(blur * 0.5);
    let off_mirror = 1.0 - dot(normalize(frame.light_direction - direction), normal);
    let glint = sun * (fresnel + 0.02) * 0.04 / roughness * exp(-2.0 * off_mirror / roughness);
    return mix(body, mirror.rgb, fresnel) + frame.light_colour * glint;
}

fn shade_sample(pixel: vec2i, ray: vec3f, ground_depth: f32, water_depth: f32) -> vec3f {
    let direction = normalize(ray);
    let is_under_water = non_uniform(frame.is_under_water) != 0u;
    let nearest = max(ground_depth, water_depth);
    if nearest == 0.0 && !is_under_water {
        return sky(direction);
    }
    let haze = air(direction);
    let ground = ray * NEAR_PLANE / max(ground_depth, 1e-9);
    let position = ray * NEAR_PLANE / max(nearest, 1e-9);
    var colour = haze;
    if ground_depth > 0.0 {
        colour = shade_ground(unpack_surface(textureLoad(g_buffer, pixel, 0)), ground);
    }
    let normal = water_normal(select(ray * 1e6, position, water_depth > ground_depth));
    if is_under_water {
        if water_depth > ground_depth {
            // From below, the surface is a window overhead and a mirror further out.
            colour = mix(deep_water(1.0) * 2.2, colour, smoothstep(0.3, 0.75, dot(direction, normal + (normal - UP) * 3.0)));
        }
        // Light fades only over the first few blocks of depth, so that the bed of a deep sea can be seen.
        let sunk = clamp(-frame.altitude, 0.0, 8.0);
        return through_water(colour, 3.0 + 0.4 * sunk + 0.2 * length(position), 1.6 + 1.5 * direction.y);
    }
    if water_depth > ground_depth {
        colour = shade_water(pixel, position, normal, colour, distance(ground, position));
    }
    return select(through_air(colour, position, haze), colour, frame.debug == DEBUG_HOLES);
}

// A film-like curve: gentle contrast, and highlights that roll off instead of clipping.
fn tone_map(colour: vec3f) -> vec3f {
    let exposed = max(colour, vec3f(0.0)) * 0.66;
    return saturate(exposed * (2.4 * exposed + 0.2) / (exposed * (2.28 * exposed + 0.8) + 0.27));
}

@compute @workgroup_size(8, 8)
fn light(@builtin(global_invocation_id) thread: vec3u) {
    let id = start_thread(thread);
    let is_checkered = frame.checkerboard >> 1u;
    let pixel = vec2i(vec2u((id.x << is_checkered) + ((id.y + frame.checkerboard) & is_checkered), id.y));
    if any(pixel >= vec2i(frame.size)) {
        return;
    }
    let ray = ray_through(vec2f(pixel) + 0.5);
    let ground_depth = textureLoad(ground_depths, pixel, 0);
    let water_depth = water_depth_at(pixel, ray);
    let depth = max(ground_depth, water_depth);
    let is_clear = !HAS_SKY && depth == 0.0 && non_uniform(frame.is_under_water) == 0u;
    let opacity = select(1.0, 0.0, is_clear);
    let colour = opacity * tone_map(shade_sample(pixel, ray, ground_depth, water_depth));
    let is_hole = depth == 0.0 && non_uniform(frame.debug) == DEBUG_HOLES;
    textureStore(lit, pixel, select(vec4f(encode_srgb(colour, pixel), opacity), vec4f(1.0, 0.0, 1.0, 1.0), is_hole));
}
