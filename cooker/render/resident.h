/* A scene's inside, which scene.c fills and frame.c draws. */
#pragma once

#include "render/blocks.h"
#include "render/job.h"
#include "render/scene.h"

struct render_scene {
    struct render_scene_info info;
    struct render_scene_options options;
    af_ground *ground;
    struct job job;
    struct terrain_block terrain;
    struct frame_block frame; /* its sizes stay; the rest is set for each frame */

    struct gpu_buffer transfer; /* uploads and read-backs pass through it; it holds a picture */
    struct gpu_buffer frame_buffer, draws, indices, picture;
    struct gpu_image depth;
    VkImageView depth_view;
};

/* upload.c */

struct gpu_buffer upload_buffer(struct render_scene *scene, struct bytes content,
                                VkBufferUsageFlags usage);

/* Rows of texels, of which every 2^shift-th is taken, across and down. */
struct raster {
    const void *texels;
    size_t texel_size;
    af_size size;
    uint32_t shift;
};

/* Fills one layer of the first `count` mip levels. The first and the last layer also change the
 * image's layout, so go in order. */
void upload_layer(struct render_scene *scene, struct gpu_image image, uint32_t layer,
                  const struct raster *levels, uint32_t count);

/* palette.c: makes the texture array, and fills in terrain.layers. */
void load_palette(struct render_scene *scene);
