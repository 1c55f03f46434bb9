// Shadow mapping for the sun. Each map holds the tiles of a few levels only, so a point is lit if it is lit in all
// of them. Map 0 is a sharper copy of the part of map 1 that is next to the camera.

@group(0) @binding(5) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(6) var shadow_sampler: sampler_comparison;

// The place in a map, from 0 to 1 on each axis.
fn shadow_place(map: u32, position: vec3f, normal: vec3f) -> vec3f {
    let clip = frame.shadow_from_camera[map] * vec4f(position + normal * frame.shadow_slots[map].x, 1.0);
    return vec3f(clip.xy * vec2f(0.5, -0.5) + 0.5, min(clip.z, 1.0));
}

// How far inside its map a place is. Negative is outside.
fn margin(place: vec3f) -> f32 {
    return 0.5 - max(abs(place.x - 0.5), abs(place.y - 0.5));
}

fn light_in_map(map: u32, place: vec3f, taps: i32) -> f32 {
    if margin(place) < 0.0 || place.z < 0.0 {
        return 1.0;
    }
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    var sum = 0.0;
    var offset = vec2f(0.8, 0.35) * texel * f32(taps > 1);
    for (var tap = 0; tap < taps; tap++) {
        sum += textureSampleCompareLevel(shadow_maps, shadow_sampler, place.xy + offset, i32(frame.shadow_slots[map].y), place.z);
        offset = vec2f(-offset.y, offset.x);
    }
    return sum / f32(taps);
}

// From 0 in shadow to 1 in full sun.
fn sunlight(position: vec3f, normal: vec3f, taps: i32) -> f32 {
    if !HAS_EFFECTS || non_uniform(frame.shadow_map_count) == 0u {
        return 1.0;
    }
    // Far off, the point is lifted clear of the blocks, whose small shadows would only shimmer.
    let distance = length(position);
    let lifted = position + (normal * 0.6 + frame.light_direction) * (distance_fade(distance) * distance * frame.pixel * 4.0);

    let near_place = shadow_place(0u, lifted, normal);
    let sharp = saturate(margin(near_place) * 12.0);
    var light = 1.0;
    for (var map = u32(sharp == 0.0); map < frame.shadow_map_count && (light > 0.0 || map == 1u); map++) {
        let here = light_in_map(map, shadow_place(map, lifted, normal * f32(map < 2u)), taps);
        light = select(light * here, mix(here, light, sharp), map == 1u);
    }
    return light;
}
