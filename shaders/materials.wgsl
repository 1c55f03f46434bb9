// The colours, tints and textures of blocks. src/plugin/render/deferred/materials.rs has the layouts.

const IS_PATTERN: u32 = 256u;
const MAY_SHIFT: u32 = 512u;
const IS_WINDOW: u32 = 1024u;

struct Material {
    colour: vec3f,
    glow: f32,
    neutral_tint: u32,
    first_texel: u32,
    texture: u32,
}

@group(0) @binding(7) var<storage, read> materials: array<Material>;
@group(0) @binding(9) var<storage, read> texels: array<u32>;

fn decode_texel(texel: u32) -> vec4f {
    let roots = unpack4x8unorm(texel);
    return vec4f(roots.rgb * roots.rgb, roots.a);
}

// What the biomes multiply a material's colour by. `tint` is that of a `Surface`.
fn tint_factor(material: Material, tint: u32) -> vec3f {
    let kind = material.neutral_tint >> 24u;
    let first = unpack4x8unorm(texels[(tint & 255u) * 4u + kind]).rgb;
    let second = unpack4x8unorm(texels[((tint >> 8u) & 255u) * 4u + kind]).rgb;
    let root = mix(first, second, f32(tint >> 16u) / 15.0) / max(unpack4x8unorm(material.neutral_tint).rgb, vec3f(0.002));
    return select(root * root, vec3f(1.0), (kind == 0u) | ((tint & 255u) == 0u));
}

// The untinted colour at a place on a block's face, and how much it follows the tint. `within` is that place in the
// block, from 0 to 1, `random` is the block's own number, and `blur` the size of a pixel there, in blocks.
fn block_texture(material: Material, face: u32, within: vec3f, random: f32, blur: f32) -> vec4f {
    let is_flat = (face >> 1u) == 1u;
    let along = select(within.x, within.z, face < 2u);
    // Seen from outside, no side is mirrored.
    var uv = select(vec2f(select(along, 1.0 - along, (face == 1u) | (face == 4u)), 1.0 - within.y), within.xz, is_flat);
    let shift = floor(fract(random * vec2f(16.0, 256.0)) * vec2f(16.0, 16.0 * f32(is_flat))) / 16.0;
    uv = fract(uv + select(vec2f(0.0), shift, (material.texture & MAY_SHIFT) != 0u));

    let whole = 1u << (material.texture & 15u);
    let side = min(whole, 1u << firstLeadingBit(u32(clamp(select(1.0, 1.7, HAS_TAA) / blur, 1.0, 256.0))));
    let place = vec2u(uv * f32(side));
    let picture = select(1u, 2u * u32(face == 2u), is_flat);
    // The levels below one that is `side` wide have (side² − 1) / 3 texels. Multiplying by the inverse of 3 divides exactly.
    let level = (picture * (4u * whole * whole - 1u) + side * side - 1u) * 0xAAAAAAABu;
    let texel = decode_texel(texels[material.first_texel + level + min(place.y, side - 1u) * side + min(place.x, side - 1u)]);
    return vec4f(texel.rgb * select(vec3f(1.0), 2.0 * material.colour, (material.texture & IS_PATTERN) != 0u), texel.a);
}
