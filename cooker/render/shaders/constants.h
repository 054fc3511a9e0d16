/* Numbers that the C code and the shaders share. Both preprocessors read this file. */
#ifndef RENDER_CONSTANTS_H
#define RENDER_CONSTANTS_H

/* A patch is 16 by 16 quads at every level, and a quad of level L is 2^L cells wide. The coarsest
 * patch is one chunk, so no patch spans a hole or the map's edge. */
#define PATCH_QUADS 16
#define PATCH_VERTICES 17
#define LOD_LEVELS 4
#define CHUNK_LEAVES 8

#define PALETTE_SLOTS 256
#define MAX_PYRAMID_LEVELS 14
#define GROUP_SIDE 8 /* of every compute shader's workgroup */

#define BINDING_FRAME 0
#define BINDING_TERRAIN 1
#define BINDING_QUADTREE 2
#define BINDING_DRAWS 3
#define BINDING_PATCHES 4
#define BINDING_FATES 5
#define BINDING_PYRAMID 6
#define BINDING_PICTURE 7
#define BINDING_HEIGHTS 8
#define BINDING_SMOOTH_HEIGHTS 9
#define BINDING_TILES 10
#define BINDING_ATTRS 11
#define BINDING_WATER 12
#define BINDING_TEXTURES 13
#define BINDING_DEPTH 14
#define BINDING_COUNT 15

#define PHASE_EARLY 0 /* what the last frame's pyramid does not hide */
#define PHASE_LATE 1  /* what it hid wrongly */
#define PHASE_COUNT 2

#define FLAG_OCCLUSION 1
#define FLAG_MORPH 2
#define FLAG_TRUST_HISTORY 4

#define OVERLAY_LOD 0
#define OVERLAY_CULLED 1
#define OVERLAY_COLLISION 2

#endif
