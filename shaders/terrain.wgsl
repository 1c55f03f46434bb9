// Vertex pulling: draws the quads of a page's buffer into the G-buffer. It only records what is where, so that
// lighting.wgsl shades each pixel once, however many tiny quads were drawn over it.

// The layouts of a quad and of the normal map are in src/mesh, and that of the atlas in tile_arena.rs.
@group(1) @binding(0) var<storage, read> quads: array<vec2u>;
@group(1) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(1) var atlas_sampler: sampler;

const ATLAS_TEXELS: f32 = 2048.0;

// The tables of a slot.
const PALETTE_TABLE: u32 = 0u;
const TINT_TABLE: u32 = 1u;
const CAVE_TABLE: u32 = 2u;
// How far below the open ground nearby daylight starts to fade, and over how many blocks it does.
const CAVE_DEPTH: f32 = 1.5;
const CAVE_FADE: f32 = 7.0;

fn table_texel(slot: vec2u, table: u32, index: u32) -> vec4f {
    return textureLoad(atlas, slot + vec2u(index & 63u, 66u + 4u * table + (index >> 6u)), 0);
}

// The world's id for the 8 bits that a quad or a texel has for its block.
fn block_id(slot: vec2u, palette_index: u32) -> u32 {
    if HAS_TILE_PALETTES {
        return pack4x8unorm(table_texel(slot, PALETTE_TABLE, palette_index));
    }
    return palette_index;
}

// A place in one of a tile's cells of 4×4 columns.
struct CellPlace {
    index: u32,
    // For bilinear filtering between its corners.
    weights: vec4f,
}

// `place` is in columns, along z and x.
fn cell_place(place: vec2f) -> CellPlace {
    let in_cells = clamp(place * 0.25, vec2f(0.0), vec2f(15.999));
    let t = fract(in_cells);
    let weights = vec4f(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4f(1.0 - t.y, 1.0 - t.y, t.y, t.y);
    return CellPlace(u32(in_cells.y) * 16u + u32(in_cells.x), weights);
}

// From a cell of `TintMap` to the tint of a `Surface`.
fn tint_at(slot: vec2u, cell: CellPlace) -> u32 {
    let bits = pack4x8unorm(table_texel(slot, TINT_TABLE, cell.index));
    let shares = vec4f((vec4u(bits) >> vec4u(16u, 20u, 24u, 28u)) & vec4u(15u));
    return (bits & 0xFFFFu) | (u32(dot(shares, cell.weights) + 0.5) << 16u);
}

// From −0.5 to 0.5, and different in each sample. It keeps the few bits of the G-buffer from showing as contours.
fn dither(pixel: vec2f) -> f32 {
    return fract(dot(pixel, vec2f(0.7548777, 0.5698403)) + 3.0 * frame.jitter.x) - 0.5;
}

// Bilinear filtering within a slot. Rounding the place first makes the result the same in whichever slot a tile is.
fn sample_slot(slot: vec2u, place: vec2f) -> vec4f {
    return textureSampleLevel(atlas, atlas_sampler, (vec2f(slot) + round(place * 256.0) / 256.0) / ATLAS_TEXELS, 0.0);
}

fn unpack_slot(bits: u32) -> vec2u {
    return vec2u(bits & 0xFFFFu, bits >> 16u);
}

// The normal in a texel of the atlas.
fn ground_normal(texel: vec4f) -> vec3f {
    let lean = texel.xy * 2.0 - 1.0;
    return vec3f(lean.x, sqrt(saturate(1.0 - dot(lean, lean))), lean.y);
}

struct Tile {
    // The corner of layer 0, and the width of a column.
    @location(0) origin_and_stride: vec4f,
    // The first layer of the normal map, the number of its layers, and the shadow slot being drawn.
    @location(1) layers_and_slot: vec3f,
    // The first texel of its slot in the atlas, with x in the low half.
    @location(2) atlas_slot: u32,
}

struct Corner {
    // In columns and layers from the tile's origin.
    local: vec3f,
    // In blocks from the camera.
    position: vec3f,
    // 0 or 1 along each side of the quad.
    uv: vec2f,
    // Away from the middle of the quad, along both sides.
    outward: vec3f,
    face: u32,
    attributes: u32,
}

fn pull_corner(index: u32, tile: Tile) -> Corner {
    let quad = quads[index >> 2u];
    let face = (quad.y >> 28u) & 7u;
    // Half of the faces mirror u, so that every quad winds anticlockwise from outside.
    let uv = vec2f(vec2u((index ^ (0x25u >> face)) & 1u, (index >> 1u) & 1u));
    let is_flat = (face >> 1u) == 1u;
    let u = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), is_flat);
    let v = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), face < 2u);
    let along = uv * vec2f(vec2u(quad.y & 4095u, (quad.x >> 24u) & 63u) + 1u);
    let block = vec3f(vec3u(quad.x & 63u, (quad.x >> 12u) & 4095u, (quad.x >> 6u) & 63u));
    let local = block + max(face_normal(face), vec3f(0.0)) + u * along.x + v * along.y;
    let stride = tile.origin_and_stride.w;
    let position = tile.origin_and_stride.xyz + local * vec3f(stride, 1.0, stride);
    return Corner(local, position, uv, u * (uv.x * 2.0 - 1.0) + v * (uv.y * 2.0 - 1.0), face, quad.y);
}

// Where a long quad meets short ones, rounding would leave pinholes. Growing each quad by a small
// part of a pixel closes them. A face seen edge on must grow further to gain as much on screen.
fn grown(corner: Corner) -> vec4f {
    let reach = abs(corner.position);
    let distance = max(reach.x, max(reach.y, reach.z));
    let facing = dot(reach, abs(face_normal(corner.face)));
    let growth = 0.025 * frame.pixel * distance * distance / max(facing, distance / 12.0 + 1e-6);
    return clip_from_camera(corner.position + corner.outward * growth);
}

struct Fragment {
    @builtin(position) clip: vec4f,
    // A software adapter pays for each location of each triangle, so there are few.
    @location(0) map_place_and_uv: vec4f,
    // The height is above the normal map's first layer.
    @location(1) height_and_fade: vec2f,
    // The quad's second word, the stride, the number of the normal map's layers (0 if it has none), and its slot.
    @location(2) @interpolate(flat, either) constants: vec4u,
}

@vertex
fn terrain_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> Fragment {
    let corner = pull_corner(index, tile);
    let column = corner.local - 0.5 * face_normal(corner.face);
    let stride = tile.origin_and_stride.w;
    return Fragment(
        grown(corner),
        vec4f(column.zx, corner.uv),
        vec2f(column.y - tile.layers_and_slot.x, distance_fade(length(corner.position))),
        vec4u(corner.attributes, bitcast<vec2u>(vec2f(stride, tile.layers_and_slot.y)), tile.atlas_slot),
    );
}

@fragment
fn terrain_fragment(in: Fragment) -> @location(0) vec2u {
    let attributes = in.constants.x;
    let face = (attributes >> 28u) & 7u;
    let uv = saturate(in.map_place_and_uv.zw);
    let fade = saturate(in.height_and_fade.y);
    let stride = bitcast<f32>(in.constants.y);
    let slot = unpack_slot(in.constants.w);
    let ground = sample_slot(slot, clamp(in.map_place_and_uv.xy, vec2f(0.5), vec2f(63.5)));

    let has_map = in.constants.z != 0u;
    let smooth_normal = ground_normal(ground);
    // The normal map describes the outside of the ground, not what lies under an overhang or in a cave.
    let depth = (ground.z * bitcast<f32>(in.constants.z) - in.height_and_fade.x) * max(smooth_normal.y, 0.2);
    let on_top = saturate(2.0 - depth / (1.5 * stride + 3.0)) * f32((face != 2u) & has_map & !IS_XRAY);
    // Nor does it describe the trees and buildings that stand on it, whose own faces give them their form.
    let stands_out = saturate(-depth / (0.5 * stride + 1.0) - 1.0);
    let normal = mix(face_normal(face), smooth_normal, on_top * mix(0.25, 0.86 - 0.5 * stands_out, fade));

    // Blending all four corners, not each triangle's three, shades a corner the same each way round.
    let corners = vec4f((vec4u(attributes) >> vec4u(12u, 14u, 16u, 18u)) & vec4u(3u));
    let edges = mix(corners.xz, corners.yw, uv.x);
    let near_shade = 0.23 * mix(edges.x, edges.y, uv.y);
    let far_shade = 0.14 + 0.5 * (0.5 - ground.w) * on_top;
    let ambient_occlusion = (1.0 - mix(near_shade, far_shade, max(fade, f32(stride > 1.0)))) * select(1.0, mix(0.72, 1.0, on_top), has_map);

    let cell = cell_place(in.map_place_and_uv.xy + 0.5 * face_normal(face).zx);
    let cave_roof = dot(table_texel(slot, CAVE_TABLE, cell.index), cell.weights) * bitcast<f32>(in.constants.z);
    let daylight = select(1.0, saturate(1.0 - (cave_roof - in.height_and_fade.x - CAVE_DEPTH) / CAVE_FADE), cave_roof > 0.0);

    let noise = 0.98 * dither(in.clip.xy);
    let block = block_id(slot, (attributes >> 20u) & 255u);
    var surface = Surface(block, face, normal, max(ambient_occlusion + noise / 31.0, 0.1), daylight + noise / 15.0, tint_at(slot, cell));
    if IS_CUT && (attributes >> 31u) == 1u {
        surface = Surface(surface.block, CUT_FACE, face_normal(face), 1.0, 1.0, 0u);
    } else if IS_CUT && !IS_XRAY {
        // Caves are kept dark, so that they stand out from the cut face.
        surface.ambient_occlusion *= mix(0.4, 1.0, on_top);
    }
    if HAS_DEBUG_OVERLAY {
        let from_edge = min(uv, 1.0 - uv) / fwidth(in.map_place_and_uv.zw);
        surface.ambient_occlusion *= f32((frame.debug != DEBUG_WIREFRAME) | (min(from_edge.x, from_edge.y) > 0.5));
        surface.block = select(surface.block, firstLeadingBit(u32(stride + 0.5)), frame.debug == DEBUG_LOD);
    }
    return pack_surface(surface);
}

@vertex
fn water_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> @builtin(position) vec4f {
    var corner = pull_corner(index, tile);
    corner.position.y -= WATER_SINK;
    return grown(corner);
}

@vertex
fn shadow_vertex(@builtin(vertex_index) index: u32, tile: Tile) -> @builtin(position) vec4f {
    return frame.shadow_from_camera[u32(tile.layers_and_slot.z)] * vec4f(pull_corner(index, tile).position, 1.0);
}
