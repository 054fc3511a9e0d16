// Chooses and culls patches, and fills the indirect draws. One thread a leaf of the quadtree: it
// walks down from its chunk to the patch that covers it, and the patch's first leaf does the rest.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

struct Draw {
    uint index_count, instance_count, first_index, vertex_offset, first_instance;
    uint wanted; // more than instance_count after an overflow
};

// struct draws_block in blocks.h
layout(binding = BINDING_DRAWS, std430) buffer Draws {
    Draw draws[PHASE_COUNT];
    uint selected;
};

layout(binding = BINDING_PATCHES, std430) writeonly buffer Patches {
    uint patches[];
};

layout(binding = BINDING_FATES, std430) buffer Fates {
    uint fates[];
};

layout(binding = BINDING_PYRAMID, std430) readonly buffer Pyramid {
    float pyramid[];
};

// The rasteriser rounds, so a box is grown a little before it is declared hidden.
const float MARGIN_PIXELS = 0.5;
const float MARGIN_DEPTH = 1.005;
// The most pyramid texels that a test reads along one side.
const int TEST_TEXELS = 8;

// Relative to the eye.
struct Box {
    vec3 low, high;
};

struct Footprint {
    bool in_frustum;
    bool crosses_near;
    vec2 low, high; // normalised device coordinates
    float nearest;  // depth
};

Box node_box(ivec2 leaf, int level)
{
    ivec2 node = leaf >> level;
    vec2 heights = vec2(node_range(node, level)) * terrain.height_scale;
    vec3 low = vec3(vec2(node << level) * LEAF_UNITS, min(heights.x, heights.y));
    vec3 high = vec3(vec2((node + 1) << level) * LEAF_UNITS, max(heights.x, heights.y));
    return Box(low - frame.eye, high - frame.eye);
}

vec3 nearest_point(Box box)
{
    return clamp(vec3(0.0), box.low, box.high);
}

int choose_level(ivec2 leaf)
{
    int level = LOD_LEVELS - 1;
    while (level > 0 && length(nearest_point(node_box(leaf, level))) < frame.range[level - 1])
        level--;
    return level;
}

Footprint project(Box box)
{
    Footprint result = Footprint(false, false, vec2(1.0), vec2(-1.0), 0.0);
    vec2 slack = 1.0 + 2.0 * MARGIN_PIXELS / vec2(frame.size);
    vec4 inside_sides = vec4(-1.0);
    bool ahead = false;
    for (int i = 0; i < 8; i++) {
        vec4 clip = to_clip(mix(box.low, box.high, bvec3(i & 1, i & 2, i & 4)));
        inside_sides = max(inside_sides, clip.w * slack.xyxy + vec4(clip.xy, -clip.xy));
        if (clip.w <= frame.near) {
            result.crosses_near = true;
            continue;
        }
        ahead = true;
        result.low = min(result.low, clip.xy / clip.w);
        result.high = max(result.high, clip.xy / clip.w);
        result.nearest = max(result.nearest, clip.z / clip.w);
    }
    result.in_frustum = ahead && all(greaterThanEqual(inside_sides, vec4(0.0)));
    return result;
}

ivec2 to_pixel(vec2 position, float margin)
{
    vec2 size = vec2(frame.size);
    return ivec2(clamp((position * 0.5 + 0.5) * size + margin, vec2(0.0), size - 1.0));
}

bool occluded(Footprint footprint)
{
    if (footprint.crosses_near || (frame.flags & FLAG_OCCLUSION) == 0u)
        return false;
    ivec2 first = to_pixel(footprint.low, -MARGIN_PIXELS);
    ivec2 last = to_pixel(footprint.high, MARGIN_PIXELS);

    // A texel of level L covers exactly the pixels p with the same p >> (L + 1), at any size.
    // The level is rounded up, so that the footprint never needs more than TEST_TEXELS.
    int span = max(last.x - first.x, last.y - first.y);
    int level = min(max(findMSB(span / (TEST_TEXELS - 1)), 0), frame.pyramid_levels - 1);
    first >>= level + 1;
    last >>= level + 1;

    ivec4 mip = frame.pyramid[level];
    float farthest = 1.0;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            farthest = min(farthest, pyramid[mip.z + y * mip.x + x]);
    return footprint.nearest * MARGIN_DEPTH < farthest;
}

void draw(ivec2 leaf, int level)
{
    uint slot = atomicAdd(draws[push.pass].wanted, 1u);
    if (slot < frame.patch_capacity) {
        patches[push.pass * frame.patch_capacity + slot] = pack_patch(leaf, level);
        atomicAdd(draws[push.pass].instance_count, 1u);
    }
}

void main()
{
    ivec2 leaf = ivec2(gl_GlobalInvocationID.xy);
    uvec2 chunk = node_range(leaf / CHUNK_LEAVES, LOD_LEVELS - 1);
    if (chunk.x > chunk.y)
        return;

    uint record = frame.fates_written + leaf_index(leaf);
    int level;
    if (push.pass == PHASE_EARLY) {
        level = choose_level(leaf);
        fates[record] = uint(level) | FATE_UNSEEN;
        if (leaf >> level << level != leaf)
            return;
    } else {
        if ((fates[record] & FATE_OCCLUDED) == 0u || (frame.flags & FLAG_TRUST_HISTORY) != 0u)
            return;
        level = int(fates[record] & FATE_LEVEL_MASK);
    }

    Box box = node_box(leaf, level);
    Footprint footprint = project(box);
    if (!footprint.in_frustum || length(nearest_point(box).xy) > frame.reach)
        return;
    if (push.pass == PHASE_EARLY)
        atomicAdd(selected, 1u);

    bool hidden = occluded(footprint);
    fates[record] = uint(level) | (hidden ? FATE_OCCLUDED : FATE_DRAWN);
    if (!hidden)
        draw(leaf, level);
}
