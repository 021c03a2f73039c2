// Every shape is one quad. Colours are premultiplied, and blend as stored, with no gamma.

const SPRITE = 0.0;
const RECT = 1.0;
const LINE = 2.0;

struct Quad {
    @location(0) corner: vec2f,
    @location(1) sides: vec4f,
    @location(2) to_clip: vec4f,
    @location(3) detail: vec4f,
    @location(4) color: vec4f,
    @location(5) kind: f32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // From 0 to 1 across and down the quad.
    @location(0) along: vec2f,
    @location(1) detail: vec4f,
    @location(2) color: vec4f,
    @location(3) kind: f32,
}

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let along = vec2f(f32(index & 1u), f32(index >> 1u));
    let logical = quad.corner + along.x * quad.sides.xy + along.y * quad.sides.zw;
    let position = vec4f(logical * quad.to_clip.xy + quad.to_clip.zw, 0.0, 1.0);
    return Fragment(position, along, quad.detail, quad.color, quad.kind);
}

// A texel is flat, except for one screen pixel at its border, where it fades into the next. So art stays
// crisp at any scale, yet moves by fractions of a pixel. Samples keep inside the sprite's own rectangle.
fn sharp_sample(source: vec4f, texel: vec2f, texels_per_pixel: vec2f) -> vec4f {
    let border = round(texel);
    let fade = clamp((texel - border) / clamp(texels_per_pixel, vec2f(1e-4), vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
    let inside = clamp(border + fade, vec2f(0.5), source.zw - 0.5);
    return textureSampleLevel(atlas, bilinear, (source.xy + inside) / vec2f(textureDimensions(atlas)), 0.0);
}

// How much of a pixel lies within `reach` of a centre that is `away` from it.
fn cover(away: f32, reach: f32) -> f32 {
    return max(min(away + 0.5, reach) - max(away - 0.5, -reach), 0.0);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let scaled = in.along * in.detail.zw;
    let per_pixel = fwidth(scaled);
    let kind = round(in.kind);
    if kind == SPRITE {
        return in.color * sharp_sample(in.detail, scaled, per_pixel);
    }
    if kind == RECT {
        return in.color;
    }
    let from_center = abs(scaled - in.detail.zw / 2.0);
    if kind == LINE {
        return in.color * cover(from_center.x, in.detail.x) * cover(from_center.y, in.detail.y);
    }
    let away = length(from_center);
    return in.color * (cover(away, in.detail.x) - cover(away, in.detail.y));
}
