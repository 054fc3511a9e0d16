/* Making a map resident. */
#include "base/memory.h"
#include "render/resident.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_TRANSFER_BYTES = 1 << 20,
    MAX_PATCHES = 1 << 16, /* a phase: 33 million triangles */
    FAULTY_PATCH_CAPACITY = 2,
};

/* Peaks of 65 km, where a float still tells centimetres apart. */
static const float MAX_HEIGHT_SCALE = 100;

bool render_has_ground(const af_map *map)
{
    af_size size = af_map_size(map);
    for (af_chunk_pos pos = {0}; pos.y < size.height; pos.y++) {
        for (pos.x = 0; pos.x < size.width; pos.x++) {
            af_chunk chunk;
            if (af_map_chunk(map, pos, &chunk) == AF_OK &&
                chunk.layers & AF_LAYER_BIT(AF_LAYER_HEIGHT))
                return true;
        }
    }
    return false;
}

static af_size grid_of(af_size chunks, uint32_t per_chunk, uint32_t extra)
{
    return (af_size){chunks.width * per_chunk + extra, chunks.height * per_chunk + extra};
}

static uint32_t longer_side(af_size size)
{
    return size.width > size.height ? size.width : size.height;
}

static size_t area_of(af_size size)
{
    return (size_t)size.width * size.height;
}

static struct gpu_image load_raster(struct render_scene *scene, uint32_t binding, VkFormat format,
                                    struct raster raster)
{
    struct image_shape shape = {
        .format = format,
        .size = {raster.size.width >> raster.shift, raster.size.height >> raster.shift},
        .mutable_format = binding == BINDING_HEIGHTS,
    };
    struct gpu_image image = job_image(&scene->job, shape);
    upload_layer(scene, image, 0, &raster, 1);
    job_bind_view(&scene->job, binding, job_view(&scene->job, image, shape));
    return image;
}

static void load_rasters(struct render_scene *scene)
{
    const af_ground_arrays *arrays = af_ground_describe(scene->ground);
    struct job *job = &scene->job;
    struct raster heights = {arrays->heights, 2, grid_of(arrays->chunks, AF_CHUNK_CELLS, 1), 0};
    struct gpu_image image = load_raster(scene, BINDING_HEIGHTS, VK_FORMAT_R16_UINT, heights);
    /* The same texels, read so that the sampler can filter them for lighting. */
    job_bind_view(job, BINDING_SMOOTH_HEIGHTS,
                  job_view(job, image, (struct image_shape){.format = VK_FORMAT_R16_UNORM}));

    struct raster water = {arrays->water, 4, grid_of(arrays->chunks, AF_CHUNK_CELLS, 0), 0};
    load_raster(scene, BINDING_WATER, VK_FORMAT_R32_SINT, water);

    struct raster tiles = {arrays->tiles, 1, grid_of(arrays->chunks, AF_CHUNK_TILES, 0), 0};
    tiles.shift = longer_side(tiles.size) > job->device->limits.maxImageDimension2D;
    scene->terrain.tile_shift = tiles.shift;
    load_raster(scene, BINDING_TILES, VK_FORMAT_R8_UINT, tiles);

    /* A binding that goes unread still needs an image. */
    struct raster attrs = scene->options.collision ? tiles : (struct raster){NULL, 1, {1, 1}, 0};
    attrs.texels = arrays->attrs;
    load_raster(scene, BINDING_ATTRS, VK_FORMAT_R8_UINT, attrs);
}

static void load_quadtree(struct render_scene *scene)
{
    struct terrain_block *terrain = &scene->terrain;
    af_quadtree_level leaves, level;
    af_ground_quadtree_level(scene->ground, 0, &leaves);
    terrain->leaves = (af_size){leaves.width, leaves.height};
    uint32_t nodes = 0;
    for (uint32_t i = 0; i < LOD_LEVELS; i++) {
        af_ground_quadtree_level(scene->ground, i, &level);
        terrain->first_node[i] = nodes;
        nodes += level.width * level.height;
    }
    job_bind_buffer(&scene->job, BINDING_QUADTREE,
                    upload_buffer(scene, bytes_of(leaves.nodes, nodes * sizeof *leaves.nodes),
                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));

    af_ground_quadtree_level(scene->ground, af_ground_quadtree_depth(scene->ground) - 1, &level);
    float scale = af_ground_describe(scene->ground)->height_scale;
    terrain->height_scale = scale;
    terrain->lowest = fminf(scale * level.nodes->min, scale * level.nodes->max);
    terrain->highest = fmaxf(scale * level.nodes->min, scale * level.nodes->max);
}

static void load_terrain(struct render_scene *scene)
{
    af_water_sample sea = af_ground_sea(scene->ground);
    scene->terrain.has_sea = sea.wet;
    scene->terrain.sea = sea.height;
    load_quadtree(scene);
    load_rasters(scene);
    load_palette(scene);
    job_bind_buffer(&scene->job, BINDING_TERRAIN,
                    upload_buffer(scene, bytes_of(&scene->terrain, sizeof scene->terrain),
                                  VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
}

/* Each quad is split from (x+1, y) to (x, y+1), as the client draws it and as Pick does. Quads go
 * in strips narrow enough for a row of vertices to stay in the GPU's cache. */
static void load_indices(struct render_scene *scene)
{
    enum {
        NW = 0,
        NE = 1,
        SW = PATCH_VERTICES,
        SE = PATCH_VERTICES + 1,
        STRIP_QUADS = 4
    };
    static const uint16_t RIGHT[6] = {NW, NE, SW, NE, SE, SW}, WRONG[6] = {NW, NE, SE, NW, SE, SW};
    const uint16_t *corners = scene->options.fault == RENDER_FAULT_OTHER_DIAGONAL ? WRONG : RIGHT;
    uint16_t indices[PATCH_INDICES], *next = indices;
    for (int strip = 0; strip < PATCH_QUADS; strip += STRIP_QUADS)
        for (int y = 0; y < PATCH_QUADS; y++)
            for (int x = strip; x < strip + STRIP_QUADS; x++)
                for (size_t i = 0; i < COUNT_OF(RIGHT); i++)
                    *next++ = (uint16_t)(y * PATCH_VERTICES + x + corners[i]);
    scene->indices =
        upload_buffer(scene, bytes_of(indices, sizeof indices), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

/* Returns the number of texels. */
static uint32_t lay_out_pyramid(struct frame_block *frame)
{
    uint32_t texels = 0;
    af_size size = frame->size;
    do {
        size = (af_size){(size.width + 1) / 2, (size.height + 1) / 2};
        frame->pyramid[frame->pyramid_levels++] =
            (struct pyramid_level){size.width, size.height, texels, 0};
        texels += size.width * size.height;
    } while (longer_side(size) > GROUP_SIDE);
    return texels;
}

/* Zeroed, which for the pyramid means that nothing is hidden. */
static struct gpu_buffer work_buffer(struct render_scene *scene, uint32_t binding, size_t size,
                                     VkBufferUsageFlags usage)
{
    struct job *job = &scene->job;
    struct gpu_buffer buffer = job_buffer(job, size, usage);
    job_bind_buffer(job, binding, buffer);
    if (job_begin(job)) {
        job->vk->CmdFillBuffer(job->commands, buffer.handle, 0, size, 0);
        job_run(job);
    }
    return buffer;
}

static void create_targets(struct render_scene *scene)
{
    const VkBufferUsageFlags storage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    struct frame_block *frame = &scene->frame;
    size_t leaves = area_of(scene->terrain.leaves);
    frame->size = scene->info.size;
    frame->patch_capacity = leaves < MAX_PATCHES ? (uint32_t)leaves : MAX_PATCHES;
    if (scene->options.fault == RENDER_FAULT_SMALL_BUFFER)
        frame->patch_capacity = FAULTY_PATCH_CAPACITY;

    scene->frame_buffer =
        work_buffer(scene, BINDING_FRAME, sizeof *frame, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    scene->draws = work_buffer(scene, BINDING_DRAWS, sizeof(struct draws_block),
                               storage | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    scene->picture =
        work_buffer(scene, BINDING_PICTURE, area_of(frame->size) * sizeof(struct rgba), storage);
    work_buffer(scene, BINDING_PATCHES, sizeof(uint32_t) * PHASE_COUNT * frame->patch_capacity,
                storage);
    /* Twice over: the culled view draws with one half while it shows the other. */
    work_buffer(scene, BINDING_FATES, sizeof(uint32_t) * 2 * leaves, storage);
    work_buffer(scene, BINDING_PYRAMID, sizeof(float) * lay_out_pyramid(frame), storage);

    struct image_shape depth = {DEPTH_FORMAT, frame->size};
    scene->depth = job_image(&scene->job, depth);
    scene->depth_view = job_view(&scene->job, scene->depth, depth);
    job_bind_view(&scene->job, BINDING_DEPTH, scene->depth_view);
}

static bool fits(const struct render_device *device, af_size chunks, af_size picture,
                 struct error *error)
{
    const VkPhysicalDeviceLimits *limits = &device->limits;
    if (longer_side(grid_of(chunks, AF_CHUNK_CELLS, 1)) > limits->maxImageDimension2D)
        return FAIL(error, "the map is %u by %u chunks, and %s holds at most %u a side",
                    chunks.width, chunks.height, device->info.name,
                    (limits->maxImageDimension2D - 1) / AF_CHUNK_CELLS);
    if (area_of(picture) == 0 || longer_side(picture) > RENDER_MAX_SIDE ||
        picture.width > limits->maxFramebufferWidth ||
        picture.height > limits->maxFramebufferHeight ||
        area_of(picture) * sizeof(struct rgba) > limits->maxStorageBufferRange)
        return FAIL(error, "%s cannot draw a picture of %u by %u; ask for a smaller one",
                    device->info.name, picture.width, picture.height);
    return true;
}

static bool heights_fit(const af_ground *ground, struct error *error)
{
    float scale = af_ground_describe(ground)->height_scale;
    return fabsf(scale) <= MAX_HEIGHT_SCALE || FAIL(error,
                                                    "its HeightScale is %g, and above %g depth "
                                                    "loses its precision; the usual scale is 0.5",
                                                    scale, MAX_HEIGHT_SCALE);
}

static enum render_load load(struct render_scene *scene, struct error *error)
{
    af_result decoded = render_has_ground(scene->info.map)
                            ? af_ground_create(scene->info.map, &scene->ground)
                            : AF_ABSENT;
    if (decoded != AF_OK) {
        error_format(error, "the ground cannot be decoded: %s", af_result_text(decoded));
        return decoded == AF_NO_MEMORY ? RENDER_TOO_LARGE : RENDER_LOAD_FAILED;
    }
    scene->info.ground = scene->ground;
    if (!heights_fit(scene->ground, error))
        return RENDER_TOO_LARGE;

    size_t picture_bytes = area_of(scene->info.size) * sizeof(struct rgba);
    scene->transfer = job_host_buffer(
        &scene->job, picture_bytes > MIN_TRANSFER_BYTES ? picture_bytes : MIN_TRANSFER_BYTES);
    load_terrain(scene);
    load_indices(scene);
    create_targets(scene);
    if (job_succeeded(&scene->job, error))
        return RENDER_LOADED;
    bool full = scene->job.result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                scene->job.result == VK_ERROR_OUT_OF_HOST_MEMORY;
    return full ? RENDER_TOO_LARGE : RENDER_LOAD_FAILED;
}

enum render_load render_scene_create(struct render_device *device, const af_map *map,
                                     struct render_scene_options options, struct render_scene **out,
                                     struct error *error)
{
    *out = NULL;
    if (!fits(device, af_map_size(map), options.size, error))
        return RENDER_TOO_LARGE;
    struct render_scene *scene = must_calloc(1, sizeof *scene);
    scene->options = options;
    scene->info = (struct render_scene_info){.map = map, .size = options.size};
    job_init(&scene->job, device);
    enum render_load outcome = load(scene, error);
    if (outcome == RENDER_LOADED)
        *out = scene;
    else
        render_scene_free(scene);
    return outcome;
}

void render_scene_free(struct render_scene *scene)
{
    if (!scene)
        return;
    job_free(&scene->job);
    af_ground_free(scene->ground);
    free(scene);
}

const struct render_scene_info *render_scene_describe(const struct render_scene *scene)
{
    return &scene->info;
}
