// One level of the Hi-Z pyramid. Sizes are halved rounding up, level 0 too, so that no row or
// column is left out. With reverse-Z the farthest depth is the smallest.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BINDING_PYRAMID, std430) buffer Pyramid {
    float pyramid[];
};

layout(binding = BINDING_DEPTH) uniform sampler2D depth;

float below(ivec2 texel)
{
    if (push.pass == 0u)
        return texelFetch(depth, min(texel, frame.size - 1), 0).r;
    ivec4 finer = frame.pyramid[push.pass - 1u];
    texel = min(texel, finer.xy - 1);
    return pyramid[finer.z + texel.y * finer.x + texel.x];
}

void main()
{
    ivec4 mip = frame.pyramid[push.pass];
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, mip.xy)))
        return;
    ivec2 corner = 2 * texel;
    pyramid[mip.z + texel.y * mip.x + texel.x] =
        min(min(below(corner), below(corner + ivec2(1, 0))),
            min(below(corner + ivec2(0, 1)), below(corner + ivec2(1, 1))));
}
