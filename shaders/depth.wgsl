// The depth of the ground and of the water at each pixel.

@group(0) @binding(1) var ground_depths: texture_depth_2d;
@group(0) @binding(2) var water_depths: texture_depth_2d;

// The depth of the water's surface along the ray of a pixel, or 0 if there is none.
fn water_depth_at(pixel: vec2i, ray: vec3f) -> f32 {
    if non_uniform(frame.water) == WATER_DEPTH_BUFFER {
        return textureLoad(water_depths, pixel, 0);
    }
    let depth = -NEAR_PLANE * ray.y / (frame.altitude + WATER_SINK);
    return select(0.0, depth, non_uniform(frame.water) == WATER_PLANE && depth * frame.reach > NEAR_PLANE * length(ray.xz));
}

// 1 for most of the view distance, falling to 0 at its end, so that the edge of the tiles does not show.
fn edge_fade(position: vec3f) -> f32 {
    return 1.0 - smoothstep(0.82, 1.0, length(position.xz) / frame.reach);
}
