// Screen-space reflections: what the water mirrors, and how much sun falls on it. They are the dearest part of the
// picture, so while anything changes this pass has one texel for a square of several pixels.

@group(0) @binding(4) var reflections: texture_storage_2d<rgba16float, write>;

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
    var next = 0.6 + 0.02 * length(start);
    // Steps grow until one is blocked. A binary search then finds the crossing.
    let farthest = min(frame.reach, 1.25 * (frame.ceiling - start.y) / direction.y);
    while next < farthest && (blocked == 0.0 || blocked - clear > 0.008 * blocked + 0.05) {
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
    let blocked = march(start, direction);
    if blocked == 0.0 {
        return sky_colour;
    }
    let end = start + direction * blocked;
    let hit = project(end).xy;
    let position = ray_through(hit) * NEAR_PLANE / textureLoad(ground_depths, vec2i(hit), 0);
    let surface = unpack_surface(textureLoad(g_buffer, vec2i(hit), 0));
    let material = materials[surface.block];
    let land = illuminated(material.colour * tint_factor(material, surface.tint), material.glow, surface, position);
    // A ray that only passed behind something nearer has met nothing.
    let confidence = saturate(2.0 - distance(position, end) / (0.2 * blocked + 0.01 * length(start) + 1.0));
    return mix(sky_colour, mix(haze, through_air(land, position, haze), edge_fade(position)), confidence);
}

// Where a pixel shows water, or 0 if it does not.
fn water_at(pixel: vec2u) -> vec3f {
    let inside = vec2i(min(pixel, vec2u(frame.size) - 1u));
    let ray = ray_through(vec2f(inside) + 0.5);
    let depth = water_depth_at(inside, ray);
    return select(vec3f(0.0), ray * NEAR_PLANE / depth, depth > textureLoad(ground_depths, inside, 0));
}

@compute @workgroup_size(8, 8)
fn reflect_water(@builtin(global_invocation_id) thread: vec3u) {
    let id = start_thread(thread);
    let width = frame.reflection_pixels;
    let corner = id * width;
    if any(corner >= vec2u(frame.size)) {
        return;
    }
    // A shore is mostly level, so a square with any water has some in its middle, above that or below it.
    var position = water_at(corner + width / 2u);
    position = select(position, water_at(corner + vec2u(width - 1u)), position.y == 0.0);
    position = select(position, water_at(corner), position.y == 0.0);
    var mirror = vec4f(frame.horizon, 1.0);
    if position.y != 0.0 {
        let direction = normalize(position);
        mirror = vec4f(reflection(position, mirrored(direction, water_normal(position)), air(direction)), sunlight(position, UP));
    }
    textureStore(reflections, id, mirror);
}
