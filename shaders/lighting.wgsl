// Deferred shading: turns the G-buffer into a lit, tone-mapped picture with water, haze and sky.

@group(0) @binding(3) var g_buffer: texture_2d<u32>;
@group(0) @binding(4) var lit: LitTexture;
// Each block's colour, and how much it glows.
@group(0) @binding(7) var<storage, read> palette: array<vec4f>;

const AIR: u32 = 1u;
const WATER: u32 = 2u;
const UP: vec3f = vec3f(0.0, 1.0, 0.0);
// How much of each colour a block of water takes out.
const ABSORPTION: vec3f = vec3f(0.17, 0.058, 0.048);
// The light on a cut face, at any hour.
const CUT_LIGHT: f32 = 1.9;
const LAMP_COLOUR: vec3f = vec3f(1.25, 0.92, 0.5);

fn sky_light(normal: vec3f) -> vec3f {
    let from_sky = mix(frame.horizon + 0.3 * frame.glow, frame.zenith, 0.48) * 1.08;
    let from_ground = (frame.light_colour * frame.light_direction.y + from_sky) * vec3f(0.13, 0.12, 0.085);
    // Walls that face along x and along z must differ a little, or shade would hide the blocks.
    return mix(from_ground, from_sky, normal.y * 0.42 + 0.58 + 0.07 * normal.z * normal.z);
}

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
    let inside = position + frame.eye_fraction - 0.5 * select(face_normal(surface.face), surface.normal, is_cut);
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

// All the light on a surface. `taps` is how finely the edges of shadows are filtered.
fn illumination(surface: Surface, position: vec3f, taps: i32) -> vec3f {
    if IS_CUT && surface.face == CUT_FACE {
        return vec3f(CUT_LIGHT + 0.5 * palette[surface.block].a);
    }
    var direct = max(dot(surface.normal, frame.light_direction), 0.0);
    if direct > 0.0 {
        // In a cutaway the sun must not light a cave as brightly as the cut face.
        direct *= sunlight(position, surface.normal, taps) * mix(surface.ambient_occlusion, 1.0, select(0.45, 0.0, IS_CUT));
    }
    let squared = dot(position, position);
    let lamp = frame.lamp * (0.4 + saturate(-dot(surface.normal, position) * inverseSqrt(squared))) / (1.0 + squared / 500.0);
    return frame.light_colour * direct + (LAMP_COLOUR * lamp + sky_light(surface.normal)) * surface.ambient_occlusion + palette[surface.block].a;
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
        return albedo(surface, position, 0.4 * rough.x) * illumination(bumpy, position, 4);
    }
    return albedo(surface, position, 0.0) * illumination(surface, position, 4);
}

// The colour of water too deep to see through.
fn deep_water(sun: f32) -> vec3f {
    return palette[WATER].rgb * (frame.light_colour * frame.light_direction.y * 0.55 * sun + sky_light(UP));
}

fn through_water(colour: vec3f, blocks: f32, sun: f32) -> vec3f {
    return mix(deep_water(sun), colour, exp(-ABSORPTION * blocks));
}

fn wave_normal(position: vec3f, blur: f32) -> vec3f {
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

// The pixel that shows `position`, and how far inside the picture it is. Reflected rays drift out at
// the sides, where the land at the edge stands in for what lies just beyond it.
fn project(position: vec3f) -> vec3f {
    let clip = clip_from_camera(position);
    let edge = clip.w * (1.0 - 2.0 / frame.size.x);
    return place_in_picture(vec4f(clamp(clip.x, -edge, edge), clip.yzw));
}

// Screen-space ray march: how far a ray goes before it passes behind the ground in the picture, or 0 if it never does.
fn march(start: vec3f, direction: vec3f) -> f32 {
    var clear = 0.0;
    var blocked = 0.0;
    var next = 0.6 + 0.004 * length(start);
    // Steps grow until one is blocked. A binary search then finds the crossing.
    while next < frame.reach && (blocked == 0.0 || blocked - clear > 0.008 * blocked + 0.05) {
        let position = start + direction * next;
        let seen = project(position);
        if seen.z < 0.0 {
            break;
        }
        let is_behind = textureLoad(ground_depths, vec2i(seen.xy), 0) * dot(position, frame.ahead) > NEAR_PLANE;
        clear = select(next, clear, is_behind);
        blocked = select(blocked, next, is_behind);
        next = select(0.5 * (clear + blocked), next * 1.25, blocked == 0.0);
    }
    return blocked;
}

// What a mirror at `start` shows: land if the ray meets some that is in the picture, else the sky.
fn reflection(start: vec3f, direction: vec3f, haze: vec3f) -> vec3f {
    let sky_colour = clouded_air(direction);
    if !HAS_EFFECTS {
        return sky_colour;
    }
    let blocked = march(start, direction);
    if blocked == 0.0 {
        return sky_colour;
    }
    let end = start + direction * blocked;
    let hit = project(end).xy;
    let position = ray_through(hit) * NEAR_PLANE / textureLoad(ground_depths, vec2i(hit), 0);
    let surface = unpack_surface(textureLoad(g_buffer, vec2i(hit), 0));
    let land = palette[surface.block].rgb * illumination(surface, position, 1);
    // A ray that only passed behind something nearer has met nothing.
    let confidence = saturate(2.0 - distance(position, end) / (0.2 * blocked + 0.01 * length(start) + 1.0));
    return mix(sky_colour, through_air(land, position, haze), confidence);
}

// Water seen from above, with `bed` lying `thickness` blocks further along the ray.
fn shade_water(position: vec3f, bed: vec3f, thickness: f32, haze: vec3f) -> vec3f {
    let direction = normalize(position);
    let blur = length(position) * frame.pixel;
    let normal = wave_normal(position, blur / sqrt(max(-direction.y, 0.01)));
    let sun = sunlight(position, UP, 1);

    // Refraction keeps the path steep, so the colour follows the depth, from any angle.
    let depth = thickness * max(abs(direction.y), 0.02);
    let body = through_water(bed, 1.0 + depth * 2.4, mix(sun, 1.0, 0.35));

    var mirrored = reflect(direction, normal);
    mirrored.y = abs(mirrored.y) + 0.004;
    let fresnel = 0.03 + 0.75 * pow(1.0 - saturate(-dot(direction, normal)), 4.5);
    // Waves too small to see spread the sun's image into a sheen.
    let roughness = 0.0012 + 0.011 * saturate(blur * 0.5);
    let off_mirror = 1.0 - dot(normalize(frame.light_direction - direction), normal);
    let glint = sun * (fresnel + 0.02) * 0.04 / roughness * exp(-2.0 * off_mirror / roughness);
    return mix(body, reflection(position, mirrored, haze), fresnel) + frame.light_colour * glint;
}

fn shade_sample(ray: vec3f, packed: vec4u, ground_depth: f32, water_depth: f32) -> vec3f {
    let direction = normalize(ray);
    let is_under_water = HAS_UNDERWATER && non_uniform(frame.is_under_water) != 0u;
    let nearest = max(ground_depth, water_depth);
    if nearest == 0.0 && !is_under_water {
        return sky(direction);
    }
    let haze = air(direction);
    let ground = ray * NEAR_PLANE / max(ground_depth, 1e-9);
    let position = ray * NEAR_PLANE / max(nearest, 1e-9);
    var colour = haze;
    if ground_depth > 0.0 {
        colour = shade_ground(unpack_surface(packed), ground);
    }
    if is_under_water {
        if water_depth > ground_depth {
            // From below, the surface is a window overhead and a mirror further out.
            let normal = wave_normal(position, length(position) * frame.pixel);
            colour = mix(deep_water(1.0) * 2.2, colour, smoothstep(0.3, 0.75, dot(direction, normal + (normal - UP) * 3.0)));
        }
        // Light fades only over the first few blocks of depth, so that the bed of a deep sea can be seen.
        let sunk = clamp(-frame.altitude, 0.0, 8.0);
        return through_water(colour, 3.0 + 0.4 * sunk + 0.2 * length(position), 1.6 + 1.5 * direction.y);
    }
    if HAS_WATER && water_depth > ground_depth {
        colour = shade_water(position, colour, distance(ground, position), haze);
    }
    return select(through_air(colour, position, haze), colour, frame.debug == DEBUG_HOLES);
}

// A film-like curve: gentle contrast, and highlights that roll off instead of clipping.
fn tone_map(colour: vec3f) -> vec3f {
    let exposed = max(colour, vec3f(0.0)) * 0.66;
    return saturate(exposed * (2.4 * exposed + 0.2) / (exposed * (2.28 * exposed + 0.8) + 0.27));
}

@compute @workgroup_size(8, 8)
fn light(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(frame.size)) {
        return;
    }
    opaque_zero = id.z;
    let pixel = vec2i(id.xy);
    let ray = ray_through(vec2f(pixel) + 0.5);
    let ground_depth = textureLoad(ground_depths, pixel, 0);
    let water_depth = water_depth_at(pixel, ray);
    let depth = max(ground_depth, water_depth);
    let is_clear = !HAS_SKY && depth == 0.0 && non_uniform(frame.is_under_water) == 0u;
    let opacity = select(1.0, 0.0, is_clear);
    let colour = opacity * tone_map(shade_sample(ray, textureLoad(g_buffer, pixel, 0), ground_depth, water_depth));
    if HAS_TAA {
        // Under water, a pixel that has met nothing is still opaque. See SKY_LOG_DEPTH in taa.wgsl.
        let farthest = select(1e-9, 1e-8, !HAS_SKY && !is_clear);
        textureStore(lit, pixel, vec4f(colour, log2(max(depth, farthest))));
    } else {
        let is_hole = depth == 0.0 && non_uniform(frame.debug) == DEBUG_HOLES;
        textureStore(lit, pixel, select(vec4f(encode_srgb(colour, pixel), opacity), vec4f(1.0, 0.0, 1.0, 1.0), is_hole));
    }
}
