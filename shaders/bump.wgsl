// Procedural bump mapping for smooth ground, which has no block faces to give it texture.

// Value noise from −1 to 1, then its slope per cell. A cell is `width` blocks wide: a power of two, up to 256.
fn solid_noise(position: vec3f, width: f32) -> vec4f {
    let span = i32(max(width, 1.0));
    let within = frame.eye_block & vec3i(span - 1);
    let in_cells = (position + frame.eye_fraction + vec3f(within)) / width;
    let first = (frame.eye_block - within) / span * i32(max(1.0 / width, 1.0)) + vec3i(floor(in_cells));
    let wrap = vec3i(PERIOD / span - 1);
    var sides: array<vec4f, 2>;
    for (var corner = 0; corner < 8; corner++) {
        sides[corner >> 2u][corner & 3] = hash((first + (vec3i(corner >> 2u, corner >> 1u, corner) & vec3i(1))) & wrap);
    }
    let t = fract(in_cells);
    let blend = t * t * (3.0 - 2.0 * t);
    let square = mix(sides[0], sides[1], blend.x);
    let eastwards = sides[1] - sides[0];
    let weights = vec4f(1.0 - blend.z, blend.z, 1.0 - blend.z, blend.z) * vec4f(1.0 - blend.y, 1.0 - blend.y, blend.y, blend.y);
    let slope = vec3f(
        dot(eastwards, weights),
        mix(square.z - square.x, square.w - square.y, blend.z),
        mix(square.y - square.x, square.w - square.z, blend.y),
    );
    return 2.0 * vec4f(dot(square, weights) - 0.5, 6.0 * t * (1.0 - t) * slope);
}

// Light and dark, then the slope of the bumps, summed over the sizes that show at this distance.
// With `rockiness` 1 the noise is folded into sharp ridges, with dark cracks between.
fn roughness(position: vec3f, rockiness: f32) -> vec4f {
    let blur = length(position) * frame.pixel * select(2.0, 1.1, HAS_TAA);
    var sum = vec4f(0.0);
    var warp = vec3f(0.0);
    for (var width = 16.0; width >= select(1.0, 0.0625, HAS_EFFECTS) && visibility(width, blur) > 0.0; width *= 0.25) {
        let noise = solid_noise(position + warp, width);
        let folded = vec4f(1.6 * sqrt(abs(noise.x)) - 0.85, noise.yzw * sign(noise.x));
        sum += mix(noise, folded, rockiness) * visibility(width, blur);
        // Each size is pushed about by the last, which hides the grid.
        warp += noise.x * width * vec3f(0.21, 0.13, -0.17);
    }
    return sum;
}
