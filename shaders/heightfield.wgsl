// Draws a height field into the G-buffer: far land, and all land in the smooth view. Its triangles give only the shape.
// Normals and blocks come from its texture. src/mesh/heightfield/packed.rs has both layouts.

struct HeightfieldCorner {
    // In columns from the tile's origin, along z and x.
    place: vec2f,
    // In blocks from the camera.
    position: vec3f,
}

fn unpack_vertex(vertex: u32, tile: Tile) -> HeightfieldCorner {
    let node = (vec2u(vertex) >> vec2u(7u, 0u)) & vec2u(127u);
    let place = vec2f(node) + select(vec2f(0.5), vec2f(0.0), (node & vec2u(63u)) == vec2u(0u));
    let across = vec3f(place.y, 0.0, place.x) * tile.origin_and_stride.w;
    // Rounding to half blocks makes the sum exact, so that two tiles put their shared border in just the same place.
    let exact = round(2.0 * (tile.origin_and_stride.xyz + frame.eye_fraction + across)) * 0.5;
    return HeightfieldCorner(place, exact + vec3f(0.0, f32(vertex >> 15u) / 32.0, 0.0) - frame.eye_fraction);
}

struct HeightfieldFragment {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) position: vec3f,
    // The slot in the atlas, the level, and 1 on an underside.
    @location(2) @interpolate(flat, either) constants: vec3u,
}

@vertex
fn heightfield_vertex(@location(3) vertex: u32, tile: Tile) -> HeightfieldFragment {
    let corner = unpack_vertex(vertex, tile);
    // Two tiles have different vertices on their border. Growing each by a small part of a pixel closes the pinholes.
    let outward = vec2f(corner.place == vec2f(64.0)) - vec2f(corner.place == vec2f(0.0));
    let growth = vec3f(outward.y, 0.0, outward.x) * 0.05 * frame.pixel * length(corner.position);
    let constants = vec3u(tile.atlas_slot, firstLeadingBit(u32(tile.origin_and_stride.w + 0.5)), (vertex >> 14u) & 1u);
    return HeightfieldFragment(clip_from_camera(corner.position + growth), corner.place, corner.position, constants);
}

// The block that has most weight among the four texels around a point. Its borders are curves, and noise frays them.
fn prevailing_block(slot: vec2u, texel: vec2f, place: vec2f, level: u32) -> u32 {
    let first = min(floor(texel), vec2f(64.0));
    let uv = texel - first;
    let blocks = textureGather(2, atlas, atlas_sampler, (vec2f(slot) + first + 1.0) / ATLAS_TEXELS).wzxy;
    var fray = value_noise(place, level).yz * 0.17;
    if HAS_EFFECTS {
        // Specks, a sixteenth of a column wide, blend the two blocks from afar.
        let width = 1 << level;
        let in_columns = (place + frame.eye_fraction.xz + vec2f(frame.eye_block.xz & vec2i(width - 1))) / f32(width);
        let cell = vec2i(floor((in_columns + fray) * 16.0)) + (frame.eye_block.xz >> vec2u(level)) * 16;
        fray += (vec2f(hash(vec3i(cell, 1)), hash(vec3i(cell, 2))) - 0.5) * 0.55;
    }
    let t = saturate(uv + fray * 4.0 * uv * (1.0 - uv));
    let weights = vec4f(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4f(1.0 - t.y, 1.0 - t.y, t.y, t.y);
    var best = 0.0;
    var block = blocks.x;
    for (var corner = 0; corner < 4; corner++) {
        let votes = dot(weights, vec4f(blocks == vec4f(blocks[corner])));
        block = select(block, blocks[corner], votes > best);
        best = max(best, votes);
    }
    return u32(block * 255.0 + 0.5);
}

// The block of the texel that is nearest to a point, once that has been moved at random. So borders are frayed.
fn dithered_block(slot: vec2u, texel: vec2f) -> u32 {
    let cell = vec3i(vec2i(texel * 4.0), 0);
    let random = 0.2 + 0.6 * fract(hash(cell) * vec2f(1.0, 256.0));
    return u32(textureLoad(atlas, slot + vec2u(clamp(texel + random, vec2f(0.0), vec2f(65.0))), 0).z * 255.0 + 0.5);
}

@fragment
fn heightfield_fragment(in: HeightfieldFragment, @builtin(front_facing) is_front: bool) -> @location(0) vec2u {
    let slot = unpack_slot(in.constants.x);
    let level = in.constants.y;
    let place = clamp(in.place, vec2f(0.0), vec2f(64.0));
    // The outermost texels are on the border, half as far from the next as the others are.
    let texel = place + min(place, vec2f(0.5)) + max(place - 63.5, vec2f(0.0));
    let ground = sample_slot(slot, texel + 0.5);

    let ambient_occlusion = 0.86 + select(0.3, 0.9, ground.w < 0.5) * (ground.w - 0.5);
    var surface = Surface(0u, FAR_GROUND, ground_normal(ground), ambient_occlusion, 1.0, tint_at(slot, cell_place(place)));
    if IS_SMOOTH {
        let noise = dither(in.clip.xy);
        let block = block_id(slot, prevailing_block(slot, texel, in.position.xz, level));
        surface = Surface(block, 3u, surface.normal + noise * vec3f(0.008, 0.0, 0.008), 0.68 + 0.44 * ground.w + noise / 31.0, 1.0, surface.tint);
        // The texture describes the top. The underside, and the ground seen from within, are bare rock.
        let facet = normalize(cross(dpdy(in.position), dpdx(in.position)));
        if !is_front || in.constants.z == 1u {
            surface = Surface(0u, 2u, select(-surface.normal, facet, is_front), 0.9, 1.0, 0u);
        }
    } else {
        // A steep slope, such as the side of a tree, belongs to the column at its top.
        surface.block = block_id(slot, dithered_block(slot, texel - 0.5 * surface.normal.zx * (1.0 - surface.normal.y)));
    }
    if HAS_DEBUG_OVERLAY {
        // The wireframe shows the columns. Its lines get thinner than a pixel in small ones, which would be all black.
        let from_edge = abs(fract(texel + 0.5) - 0.5) / min(fwidth(texel), vec2f(0.14));
        surface.ambient_occlusion *= f32((frame.debug != DEBUG_WIREFRAME) | (min(from_edge.x, from_edge.y) > 0.5));
        surface.block = select(surface.block, level, frame.debug == DEBUG_LOD);
    }
    return pack_surface(surface);
}

@vertex
fn heightfield_shadow_vertex(@location(3) vertex: u32, tile: Tile) -> @builtin(position) vec4f {
    return frame.shadow_from_camera[u32(tile.layers_and_slot.z)] * vec4f(unpack_vertex(vertex, tile).position, 1.0);
}
