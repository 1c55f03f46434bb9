// Shadow mapping for the sun. Each map holds the tiles of a few levels only, so a point is lit if it is lit in all
// of them. Map 0 is a sharper copy of the part of map 1 that is next to the camera.

@group(0) @binding(5) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(6) var shadow_sampler: sampler_comparison;

// The place in a map, from 0 to 1 on each axis.
fn shadow_place(map: u32, position: vec3f) -> vec3f {
    let clip = frame.shadow_from_camera[map] * vec4f(position, 1.0);
    return vec3f(clip.xy * vec2f(0.5, -0.5) + 0.5, min(clip.z, 1.0));
}

// How far inside its map a place is. Negative is outside.
fn margin(place: vec3f) -> f32 {
    return 0.5 - max(abs(place.x - 0.5), abs(place.y - 0.5));
}

// One tap, which moves with the TAA jitter. So the samples of a picture together soften the edges of shadows.
fn light_at(place: vec3f, layer: f32) -> f32 {
    let offset = frame.jitter * 2.2 / f32(textureDimensions(shadow_maps).x);
    let light = textureSampleCompareLevel(shadow_maps, shadow_sampler, place.xy + offset, i32(layer), place.z);
    return select(light, 1.0, (margin(place) < 0.0) | (place.z < 0.0));
}

fn light_in_map(map: u32, position: vec3f) -> f32 {
    return light_at(shadow_place(map, position), frame.shadow_slots[map].y);
}

// From 0 in shadow to 1 in full sun.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    if !HAS_EFFECTS {
        return 1.0;
    }
    // Far off, the point is lifted clear of the blocks, whose small shadows would only shimmer.
    let distance = length(position);
    let lifted = position + (normal * 0.6 + frame.light_direction) * (distance_fade(distance) * distance * frame.pixel * 4.0);

    // There is no loop over the maps, because a software adapter is slow to index uniforms by a variable.
    let sharp = shadow_place(0u, lifted + normal * frame.shadow_slots[0].x);
    let near = shadow_place(1u, lifted + normal * frame.shadow_slots[1].x);
    // Towards its edge, map 0 gives way to map 1 at a distance that varies from sample to sample.
    let is_sharp = margin(sharp) * 12.0 > 0.5 + frame.jitter.x;
    let near_light = light_at(select(near, sharp, is_sharp), select(frame.shadow_slots[1].y, frame.shadow_slots[0].y, is_sharp));
    return near_light * light_in_map(2u, lifted) * light_in_map(3u, lifted) * light_in_map(4u, lifted);
}
