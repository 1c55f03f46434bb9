// Draws a height field for the smooth view: two triangles for each square between a tile's nodes. The tile's buffer
// holds the nodes in place of quads. src/mesh/heightfield has their layout and numbers the squares.

const SQUARES: u32 = 65u;
// The rows of squares: first the ground's, then one for the skirt of each face, then the underside's.
const FIRST_ROW_BENEATH: u32 = SQUARES + 6u;

fn node_at(indices: vec2u) -> vec2u {
    return quads[indices.x * (SQUARES + 1u) + indices.y];
}

struct HeightfieldCorner {
    position: vec3f,
    normal_and_crest: vec4f,
    // The blocks at the four corners of its square, a byte each.
    blocks: u32,
    is_ground: bool,
}

fn pull_heightfield_corner(index: u32, tile: Tile) -> HeightfieldCorner {
    let row = (index >> 2u) / SQUARES;
    let along = (index >> 2u) % SQUARES;
    let is_beneath = row >= FIRST_ROW_BENEATH;
    let is_skirt = row >= SQUARES && !is_beneath;
    let face = row - SQUARES;
    // A skirt is a square with no width, two of whose corners are lowered to the underside.
    let edge = (face & 1u) * SQUARES;
    let on_edge = select(vec2u(along, edge), vec2u(edge, along), face < 2u);
    let first = select(vec2u(row % FIRST_ROW_BENEATH, along), on_edge, is_skirt);
    let u = select(vec2u(0u, 1u), vec2u(0u), is_skirt);
    let v = select(vec2u(1u, 0u), vec2u(0u, 1u), is_skirt && face < 2u);
    // Some swap u and v, so that every square winds anticlockwise from outside.
    let uv = vec2u(index, index >> 1u) & vec2u(1u);
    let steps = select(uv, uv.yx, is_beneath || (is_skirt && (face == 1u || face == 4u)));

    let nodes = array(node_at(first), node_at(first + u), node_at(first + v), node_at(first + u + v));
    let words = vec4u(nodes[0].y, nodes[1].y, nodes[2].y, nodes[3].y);
    let node = select(select(nodes[0], nodes[1], steps.x == 1u), select(nodes[2], nodes[3], steps.x == 1u), steps.y == 1u);
    let is_low = is_beneath || (is_skirt && steps.x == 1u);
    let height = select(f32(node.x & 0xFFFFFu) / 256.0, f32(node.x >> 20u), is_low);
    let stride = tile.origin_and_stride.w;
    let across = clamp(vec2f(first + u * steps.x + v * steps.y) - 0.5, vec2f(0.0), vec2f(64.0)) * stride;
    // Rounding to half blocks makes the sum exact, so that two tiles put a shared node in just the same place.
    let exact = round(2.0 * (tile.origin_and_stride.xyz + frame.eye_fraction + vec3f(across.x, 0.0, across.y))) * 0.5;
    // A square that is all over the void shrinks to a point.
    let is_void = ((words.x & words.y & words.z & words.w) >> 31u) == 1u;
    let position = select(exact + vec3f(0.0, height, 0.0) - frame.eye_fraction, vec3f(0.0), is_void);

    let lean = vec2f((vec2u(node.y) >> vec2u(8u, 17u)) & vec2u(511u)) / 255.0 - 1.0;
    let on_top = vec4f(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y, f32((node.y >> 26u) & 31u) / 15.0 - 1.0);
    let lows = vec4f(vec4u(nodes[0].x, nodes[1].x, nodes[2].x, nodes[3].x) >> vec4u(20u));
    let beneath = vec4f(dot(lows, vec4f(-1.0, -1.0, 1.0, 1.0)), -2.0 * stride, dot(lows, vec4f(-1.0, 1.0, -1.0, 1.0)), 0.0);
    let blocks = dot(words & vec4u(255u), vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u));
    return HeightfieldCorner(position, select(on_top, beneath, is_beneath), select(blocks, 0u, is_beneath), row < SQUARES);
}

struct HeightfieldFragment {
    @builtin(position) clip: vec4f,
    @location(0) normal_and_crest: vec4f,
    // The place in the square, and x and z from the camera.
    @location(1) uv_and_place: vec4f,
    // The blocks, the level, and whether it is the top of the ground.
    @location(2) @interpolate(flat, either) square: vec3u,
}

@vertex
fn heightfield_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> HeightfieldFragment {
    let corner = pull_heightfield_corner(index, tile);
    return HeightfieldFragment(
        clip_from_camera(corner.position),
        corner.normal_and_crest,
        vec4f(vec2f(vec2u(index, index >> 1u) & vec2u(1u)), corner.position.xz),
        vec3u(corner.blocks, firstLeadingBit(u32(tile.origin_and_stride.w + 0.5)), u32(corner.is_ground)),
    );
}

// The block that has most weight among the corners. Its borders are curves, and noise frays them.
fn prevailing_block(blocks: vec4u, uv: vec2f, place: vec2f, level: u32) -> u32 {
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
        let votes = dot(weights, vec4f(blocks == vec4u(blocks[corner])));
        block = select(block, blocks[corner], votes > best);
        best = max(best, votes);
    }
    return block;
}

@fragment
fn heightfield_fragment(in: HeightfieldFragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4u {
    let uv = saturate(in.uv_and_place.xy);
    let blocks = (vec4u(in.square.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    // A little noise keeps the few bits of the normal and the ambient_occlusion from showing as contours.
    let dither = hash(vec3i(vec2i(in.clip.xy), i32(frame.jitter.x * 16.0))) - 0.5;
    let normal = normalize(in.normal_and_crest.xyz) + dither * vec3f(0.008, 0.0, 0.008);
    let ambient_occlusion = 0.9 + 0.22 * in.normal_and_crest.w + dither / 31.0;
    var surface = Surface(block_id(prevailing_block(blocks, uv, in.uv_and_place.zw, in.square.y)), 3u, normal, ambient_occlusion);
    if !is_front && in.square.z == 1u {
        // From inside, the ground is bare rock.
        surface = Surface(0u, 2u, -normal, ambient_occlusion);
    }
    if HAS_DEBUG_OVERLAY {
        let lines = vec3f(in.uv_and_place.xy, in.uv_and_place.x + in.uv_and_place.y);
        // Lines get thinner than a pixel in small squares, which would otherwise be all black.
        let from_edge = vec3f(min(uv, 1.0 - uv), abs(lines.z - 1.0)) / min(fwidth(lines), vec3f(0.14));
        surface.ambient_occlusion *= f32((frame.debug != DEBUG_WIREFRAME) | (min(from_edge.x, min(from_edge.y, from_edge.z)) > 0.5));
        surface.block = select(surface.block, in.square.y, frame.debug == DEBUG_LOD);
    }
    return pack_surface(surface);
}

@vertex
fn heightfield_shadow_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> @builtin(position) vec4f {
    return frame.shadow_from_camera[u32(tile.layers_and_slot.z)] * vec4f(pull_heightfield_corner(index, tile).position, 1.0);
}
