// An analytic sky with a layer of noise clouds, and exponential height fog in its colour.

// The height in which the haze thins to 1/e, and that of the clouds above the camera.
const HAZE_HEIGHT: f32 = 700.0;
const CLOUD_HEIGHT: f32 = 2200.0;
// What an x-ray has in place of a sky.
const BACKDROP: vec3f = vec3f(0.06, 0.075, 0.11);

// 1 for a sky with a sun and clouds, and otherwise 0.
fn has_sun() -> f32 {
    return f32(frame.sky == SKY_OVERWORLD);
}

// The light of the air itself: no sun's disc, no clouds.
fn air(direction: vec3f) -> vec3f {
    if IS_XRAY {
        return BACKDROP;
    }
    // Beneath the horizon it deepens again, more slowly, which is what a void shows.
    let up = max(direction.y, -0.3 * direction.y);
    let towards = dot(direction, frame.light_direction) * 0.5 + 0.5;
    let towards4 = towards * towards * towards * towards;
    let low = exp(-up * 6.0);
    let halo = 0.001 / (1.006 - towards) + 0.03 * towards4 * towards4 * towards4;
    return mix(frame.zenith, frame.horizon, low) + frame.glow * low * (0.1 + towards4 * (0.35 + low)) + frame.light_colour * halo * has_sun();
}

fn with_clouds(behind: vec3f, direction: vec3f) -> vec3f {
    // The layer curves down to the horizon.
    let distance = CLOUD_HEIGHT / (direction.y + 0.07);
    var place = direction.xz * distance + frame.cloud_offset;
    let blur = distance * frame.pixel / (direction.y + 0.07);
    var sum = vec3f(0.0);
    var amplitude = 0.5;
    for (var size = 11u; size > 4u && visibility(f32(1u << size), 0.4 * blur) > 0.0; size--) {
        let noise = value_noise(place, size);
        sum += noise * amplitude * visibility(f32(1u << size), 0.4 * blur);
        // Each octave is pushed about by the last, which hides the grid and draws out wisps.
        place += (noise.yz * 0.05 + vec2f(0.37, 0.61)) * f32(1u << size);
        amplitude *= 0.63;
    }
    let cover = smoothstep(0.05, 0.75, sum.x) * smoothstep(0.0, 0.16, direction.y);
    let lit = saturate(0.9 - 0.3 * dot(sum.yz, frame.light_direction.xz) - 1.5 * max(sum.x - 0.3, 0.0));
    let colour = 0.8 * frame.horizon + 0.25 * frame.glow + frame.light_colour * 0.66 * lit;
    return mix(behind, colour, 0.9 * cover * has_sun());
}

// The sky as water reflects it.
fn clouded_air(direction: vec3f) -> vec3f {
    if HAS_EFFECTS && direction.y > 0.0 {
        return with_clouds(air(direction), direction);
    }
    return air(direction);
}

fn sky(direction: vec3f) -> vec3f {
    if IS_XRAY {
        return BACKDROP;
    }
    let disc = 1.0 - smoothstep(0.017, 0.021, distance(direction, frame.light_direction));
    let star = step(0.9985, hash(vec3i(floor(direction * 420.0)))) * 0.5;
    let overhead = (frame.light_colour * disc * 9.0 + star * frame.night * direction.y) * smoothstep(-0.004, 0.004, direction.y);
    return clouded_air(direction) + overhead * has_sun() + star * abs(direction.y) * f32(frame.sky == SKY_END);
}

// What is left of `colour` after the air between the camera and `position`, whose own light is `haze`.
fn through_air(colour: vec3f, position: vec3f, haze: vec3f) -> vec3f {
    let ends = max(vec2f(frame.altitude, frame.altitude + position.y), vec2f(0.0)) / HAZE_HEIGHT;
    let climb = abs(ends.x - ends.y) + 0.01;
    let mean_density = exp(-min(ends.x, ends.y)) * (1.0 - exp(-climb)) / climb;
    // Blue scatters most, so distant hills turn blue before they turn pale.
    let clear = exp(-frame.haze * mean_density * length(position) * vec3f(0.66, 0.9, 1.35));
    return mix(haze, colour, clear);
}
