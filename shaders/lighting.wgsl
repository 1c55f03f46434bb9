// Deferred shading: turns the G-buffer into a lit, tone-mapped picture with water, haze and sky.

@group(0) @binding(4) var lit: texture_storage_2d<rgba8unorm, write>;
// From reflections.wgsl.
@group(0) @binding(8) var reflections: texture_2d<f32>;

const AIR: u32 = 1u;
const WATER: u32 = 2u;
// How much of each colour a block of water takes out.
const ABSORPTION: vec3f = vec3f(0.17, 0.058, 0.048);
const WINDOW_LIGHT: vec3f = vec3f(13.0, 6.4, 1.7);

// From 0 for rock, sand and snow to 1 for plants.
fn greenness(colour: vec3f) -> f32 {
    return saturate((colour.g - max(colour.r, colour.b)) / (colour.g + 1e-4) * 2.5);
}

// `mottling` is the grain of smooth ground, which has no blocks to vary.
fn albedo(material: Material, surface: Surface, position: vec3f, mottling: f32) -> vec3f {
    if HAS_DEBUG_OVERLAY && non_uniform(frame.debug) == DEBUG_LOD {
        return 0.4 + 0.33 * cos(f32(surface.block) * 2.4 + vec3f(0.0, 2.1, 4.2));
    }
    let tint = tint_factor(material, surface.tint);
    var colour = material.colour * tint;
    let blur = length(position) * frame.pixel;
    let is_cut = IS_CUT && surface.face == CUT_FACE;
    let inside = position + frame.eye_fraction - 0.5 * select(face_normal(surface.face), surface.normal, surface.face >= CUT_FACE);
    let block = frame.eye_block + vec3i(floor(inside));
    let random = hash(block);
    let grain = select((random - 0.5) * visibility(1.0, blur), mottling, IS_SMOOTH);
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

    var unevenness = 1.0 - 0.9 * colour.g;
    let greenery = greenness(colour);
    if !IS_SMOOTH {
        // With distance a texture gives way to the block's colour, which is all that far tiles have.
        let closeness = (1.0 - smoothstep(0.14, 0.45, blur)) * f32(surface.face < CUT_FACE);
        let facing = abs(dot(face_normal(surface.face), position)) / length(position);
        let texel = block_texture(material, surface.face, fract(inside), random, blur * inverseSqrt(max(facing, 0.02)));
        colour = mix(colour, texel.rgb * mix(vec3f(1.0), tint, texel.a), closeness);
        unevenness *= 1.0 - closeness * select(0.85, 0.3, (material.texture & IS_PATTERN) != 0u);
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
    let variation = mix(0.3 * bed + 0.25 * streaks + patches * vec3f(0.26, 0.2, 0.1), patches * vec3f(0.5, 0.2, 0.0) + tufts * vec3f(0.2, 0.15, 0.05), greenery);
    return colour * (1.0 + (0.3 * grain + variation) * unevenness);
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
    let material = materials[surface.block];
    if IS_SMOOTH {
        // Rock is rugged. Plants, and pale ground such as snow and sand, are soft.
        let rockiness = 1.0 - max(greenness(material.colour), saturate(4.0 * material.colour.g - 1.2));
        let rough = roughness(position, rockiness);
        let bumps = rough.yzw * mix(0.055, 0.13, rockiness);
        var bumpy = surface;
        bumpy.normal = normalize(surface.normal * (1.0 + dot(bumps, surface.normal)) - bumps);
        return illuminated(albedo(material, surface, position, 0.4 * rough.x), material.glow, bumpy, position);
    }
    let colour = albedo(material, surface, position, 0.0);
    let lamplight = saturate(4.0 * frame.night) * f32((material.texture & IS_WINDOW) != 0u);
    return illuminated(colour, material.glow, surface, position) + colour.g * WINDOW_LIGHT * lamplight;
}

// The colour of water too deep to see through.
fn deep_water(colour: vec3f, sun: f32) -> vec3f {
    return by_daylight(colour) * (frame.light_colour * frame.light_direction.y * 0.55 * sun + sky_light(UP));
}

// What is left of `colour` after some blocks of water, whose own light is `deep`.
fn through_water(colour: vec3f, blocks: f32, deep: vec3f) -> vec3f {
    return mix(deep, colour, exp(-mix(ABSORPTION, ABSORPTION.rrr, frame.night) * blocks));
}

fn water_reflectance(cosine: f32) -> f32 {
    let grazing = 1.0 - saturate(cosine);
    return 0.03 + 0.75 * grazing * grazing * grazing * grazing * sqrt(grazing);
}

// Water seen from above, with `bed` lying `thickness` blocks further along the ray.
fn shade_water(pixel: vec2i, position: vec3f, normal: vec3f, colour: vec3f, bed: vec3f, thickness: f32, daylight: f32) -> vec3f {
    let direction = normalize(position);
    let blur = length(position) * frame.pixel;
    var mirror = vec4f(air(mirrored(direction, normal)), 1.0);
    if HAS_EFFECTS {
        mirror = textureLoad(reflections, vec2i((vec2f(pixel) + 0.5) / f32(frame.reflection_pixels)), 0);
    }
    let sun = mirror.a;

    // Refraction keeps the path steep, so the colour follows the depth, from any angle.
    let depth = thickness * max(abs(direction.y), 0.02);
    let body = through_water(bed, 1.0 + depth * 2.4, deep_water(colour, mix(sun, 1.0, 0.35)) * mix(0.15, 1.0, daylight));

    let fresnel = water_reflectance(-dot(direction, normal));
    // Waves too small to see spread the sun's image into a sheen.
    let roughness = 0.0012 + 0.011 * saturate(blur * 0.5);
    let off_mirror = 1.0 - dot(normalize(frame.light_direction - direction), normal);
    let glint = sun * (fresnel + 0.02) * 0.04 / roughness * exp(-2.0 * off_mirror / roughness);
    // Water in a cave has no sky to mirror.
    return mix(body, mirror.rgb * daylight, fresnel) + frame.light_colour * glint * daylight;
}

// What is seen from under water: `ground` at `position`, or the surface if that `is_nearer`.
fn shade_under_water(ground: vec3f, position: vec3f, normal: vec3f, colour: vec3f, is_nearer: bool) -> vec3f {
    let direction = normalize(position);
    let fog = mix(colour, 3.0 * frame.water_fog, 0.2) * mix(1.0, 0.3, frame.lamp);
    // The surface is a mirror but for Snell's window overhead, into which refraction squeezes the whole sky.
    let steepness = dot(direction, normal + (normal - UP) * 5.0);
    let window = 1.5 * mix(frame.horizon, frame.zenith, saturate(2.0 * steepness - 1.3)) + 0.4 * frame.light_colour * frame.light_direction.y;
    let surface = mix(deep_water(fog, 1.0) * (1.5 + 2.0 * steepness), window, smoothstep(0.45, 0.8, steepness));
    // Light fades only over the first few blocks of depth, so that the bed of a deep sea can be seen.
    let sunk = clamp(-frame.altitude, 0.0, 8.0);
    return through_water(select(ground, surface, is_nearer), 3.0 + 0.4 * sunk + 0.3 * length(position), deep_water(fog, 1.6 + 1.5 * direction.y));
}

// What lies past the last tiles, below the horizon: more sea, or else only `haze`.
fn beyond_tiles(direction: vec3f, haze: vec3f, water_colour: vec3f) -> vec3f {
    let fall = max(-direction.y, 1e-5);
    let mirror = mix(mix(frame.zenith, frame.horizon, exp(-fall * 6.0)), haze, saturate(1.0 - 8.0 * fall));
    let sea = mix(deep_water(water_colour, 1.0), mirror, water_reflectance(fall));
    return mix(haze, through_air(sea, direction * max(frame.altitude, 1.0) / fall, haze), frame.sea_beyond);
}

fn shade_sample(pixel: vec2i, ray: vec3f, ground_depth: f32, water_depth: f32) -> vec3f {
    let direction = normalize(ray);
    let is_under_water = non_uniform(frame.is_under_water) != 0u;
    let nearest = max(ground_depth, water_depth);
    let has_sea_beyond = direction.y * frame.sea_beyond < 0.0;
    if nearest == 0.0 && !is_under_water && !has_sea_beyond {
        return sky(direction);
    }
    let haze = air(direction);
    let ground = ray * NEAR_PLANE / max(ground_depth, 1e-9);
    let position = ray * NEAR_PLANE / max(nearest, 1e-9);
    var colour = haze;
    var tint = frame.tint;
    var daylight = 1.0;
    if ground_depth > 0.0 {
        let surface = unpack_surface(textureLoad(g_buffer, pixel, 0));
        colour = shade_ground(surface, ground);
        // Water has no G-buffer of its own, so it goes by its bed.
        tint = select(surface.tint, tint, is_under_water);
        daylight = surface.daylight;
    }
    let water_colour = materials[WATER].colour * tint_factor(materials[WATER], tint);
    let normal = water_normal(select(ray * 1e6, position, water_depth > ground_depth));
    if is_under_water {
        return shade_under_water(colour, position, normal, water_colour, water_depth > ground_depth);
    }
    if water_depth > ground_depth {
        // A cave behind the open sea must not darken that.
        let on_water = max(daylight, 1.0 - frame.lamp);
        colour = shade_water(pixel, position, normal, water_colour, colour, distance(ground, position), on_water);
    }
    // There is no haze in a cave.
    let hazy = through_air(colour, position, haze * mix(1.0, daylight, frame.lamp));
    let beyond = select(haze, beyond_tiles(direction, haze, water_colour), has_sea_beyond);
    return select(mix(beyond, hazy, edge_fade(position) * f32(nearest > 0.0)), colour, frame.debug == DEBUG_HOLES);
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
