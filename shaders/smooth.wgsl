// Draws the smooth view: two triangles for each square between a tile's nodes. The tile's buffer
// holds the nodes in place of quads. src/mesh/sheet.rs has their layout and numbers the squares.

const SQUARES: u32 = 65u;

fn node_at(indices: vec2u) -> vec2u {
    return quads[indices.x * (SQUARES + 1u) + indices.y];
}

struct SheetCorner {
    position: vec3f,
    node: vec2u,
    // The blocks at the four corners of its square, a byte each.
    blocks: u32,
    is_skirt: bool,
}

fn pull_sheet_corner(index: u32, tile: Tile) -> SheetCorner {
    let row = (index >> 2u) / SQUARES;
    let along = (index >> 2u) % SQUARES;
    let is_skirt = row >= SQUARES;
    let face = row - SQUARES;
    // A skirt is a square with no width, whose odd corners are lowered to the underside.
    let edge = (face & 1u) * SQUARES;
    let first = select(vec2u(row, along), select(vec2u(along, edge), vec2u(edge, along), face < 2u), is_skirt);
    let u = select(vec2u(0u, 1u), vec2u(0u), is_skirt);
    let v = select(vec2u(1u, 0u), vec2u(0u, 1u), is_skirt && face < 2u);
    let words = vec4u(node_at(first).y, node_at(first + u).y, node_at(first + v).y, node_at(first + u + v).y);
    let indices = first + u * (index & 1u) + v * ((index >> 1u) & 1u);
    let node = node_at(indices);

    let top = f32(node.x & 0xFFFFFu) / 256.0;
    let height = select(top, min(top, f32(node.x >> 20u)), is_skirt && (index & 1u) == 1u);
    let across = clamp(vec2f(indices) - 0.5, vec2f(0.0), vec2f(64.0)) * tile.origin_and_stride.w;
    // Rounding to half blocks makes the sum exact, so that two tiles put a shared node in just the same place.
    let exact = round(2.0 * (tile.origin_and_stride.xyz + frame.eye_fraction + vec3f(across.x, 0.0, across.y))) * 0.5;
    // A square with a corner over the void shrinks to a point.
    let is_void = ((words.x | words.y | words.z | words.w) >> 31u) == 1u;
    let position = select(exact + vec3f(0.0, height, 0.0) - frame.eye_fraction, vec3f(0.0), is_void);
    return SheetCorner(position, node, dot(words & vec4u(255u), vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u)), is_skirt);
}

struct SheetFragment {
    @builtin(position) clip: vec4f,
    @location(0) normal_and_crest: vec4f,
    // The place in the square, and x and z from the camera.
    @location(1) uv_and_place: vec4f,
    // The blocks, the level, and whether it is a skirt.
    @location(2) @interpolate(flat, either) square: vec3u,
}

@vertex
fn sheet_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> SheetFragment {
    let corner = pull_sheet_corner(index, tile);
    let lean = vec2f((vec2u(corner.node.y) >> vec2u(8u, 17u)) & vec2u(511u)) / 255.0 - 1.0;
    let crest = f32((corner.node.y >> 26u) & 31u) / 15.0 - 1.0;
    return SheetFragment(
        clip_from_camera(corner.position),
        vec4f(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y, crest),
        vec4f(vec2f(vec2u(index, index >> 1u) & vec2u(1u)), corner.position.xz),
        vec3u(corner.blocks, firstLeadingBit(u32(tile.origin_and_stride.w + 0.5)), u32(corner.is_skirt)),
    );
}

// The block that has most weight among the corners. Its borders are curves, and noise frays them.
fn prevailing_block(blocks: vec4u, uv: vec2f, place: vec2f, level: u32) -> u32 {
    let fray = value_noise(place, level).yz * 0.2 + value_noise(place + 0.5, level + 1u).yz * 0.12;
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
fn sheet_fragment(in: SheetFragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4u {
    let uv = saturate(in.uv_and_place.xy);
    let blocks = (vec4u(in.square.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    // A little noise keeps the few bits of the normal and the openness from showing as contours.
    let dither = hash(vec3i(vec2i(in.clip.xy), i32(frame.jitter.x * 16.0))) - 0.5;
    let normal = normalize(in.normal_and_crest.xyz) + dither * vec3f(0.008, 0.0, 0.008);
    let openness = 0.9 + 0.22 * in.normal_and_crest.w + dither / 31.0;
    var surface = Surface(prevailing_block(blocks, uv, in.uv_and_place.zw, in.square.y), 3u, normal, openness);
    if !is_front && in.square.z == 0u {
        // From beneath, the ground is bare rock.
        surface = Surface(0u, 2u, -normal, openness);
    }
    if DEBUGGING {
        let lines = vec3f(in.uv_and_place.xy, in.uv_and_place.x + in.uv_and_place.y);
        let from_edge = vec3f(min(uv, 1.0 - uv), abs(lines.z - 1.0)) / fwidth(lines);
        surface.openness *= f32(frame.debug != DEBUG_WIREFRAME || min(from_edge.x, min(from_edge.y, from_edge.z)) > 0.5);
        surface.block = select(surface.block, in.square.y, frame.debug == DEBUG_LOD);
    }
    return pack_surface(surface);
}

@vertex
fn sheet_shadow_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> @builtin(position) vec4f {
    return frame.shadow_from_camera[u32(tile.layers_and_slot.z)] * vec4f(pull_sheet_corner(index, tile).position, 1.0);
}
