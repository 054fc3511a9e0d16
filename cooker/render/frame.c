/* One frame. The commands are the same whatever is in view: the CPU does nothing for each patch.
 *
 *     select ► draw ► pyramid ► select again ► draw ► light ► overlay
 *       ▲ last frame's ───┘ */
#include "render/resident.h"

#include <float.h>
#include <math.h>

static const float MORPH_SHARE = 0.25f; /* of each level's range */
/* A morph ends a little early, so that rounding never leaves it unfinished at a coarser patch. */
static const float MORPH_END = 0.999f;

/* The air thins with the camera's height, or an overview would be all haze. */
static const float HAZE_DISTANCE = 600000;
static const float HAZE_THINNING = 60;

static const VkImageLayout FOR_DRAWING = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
static const VkImageLayout FOR_READING = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

/* A level lasts until its quads have shrunk to T pixels. */
static void set_ranges(struct frame_block *frame, float quad_pixels)
{
    float range = AF_CELL_UNITS * frame->focal / quad_pixels, previous = 0;
    for (size_t level = 0; level < LOD_LEVELS; level++) {
        frame->range[level] = range;
        frame->morph_start[level] = range - MORPH_SHARE * (range - previous);
        frame->morph_rate[level] = 1 / (MORPH_END * range - frame->morph_start[level]);
        previous = range;
        range *= 2;
    }
}

static void set_frame(struct render_scene *scene, const struct render_shot *shot)
{
    struct frame_block *frame = &scene->frame;
    struct lens lens = lens_of(shot->camera, frame->size);
    frame->eye = lens.eye;
    frame->right = lens.right;
    frame->down = lens.down;
    frame->forward = lens.forward;
    frame->focal = lens.focal;
    frame->near = RENDER_NEAR;
    frame->haze_distance =
        HAZE_DISTANCE + HAZE_THINNING * fmaxf(lens.eye.z - scene->terrain.highest, 0);

    bool full_detail = shot->full_detail_reach > 0;
    frame->reach = full_detail ? shot->full_detail_reach : FLT_MAX;
    set_ranges(frame, shot->quad_pixels > 0 ? shot->quad_pixels : RENDER_DEFAULT_QUAD_PIXELS);
    for (size_t level = 0; full_detail && level < LOD_LEVELS; level++)
        frame->range[level] = FLT_MAX;

    enum render_fault fault = scene->options.fault;
    frame->flags = (shot->no_occlusion ? 0U : FLAG_OCCLUSION) |
                   (full_detail || fault == RENDER_FAULT_NO_MORPH ? 0U : FLAG_MORPH) |
                   (fault == RENDER_FAULT_NO_RECOVERY ? FLAG_TRUST_HISTORY : 0U);
    af_size leaves = scene->terrain.leaves;
    frame->fates_written = shot->view == RENDER_VIEW_CULLED ? leaves.width * leaves.height : 0;
}

static void use(struct job *job, enum pipeline pipeline, uint32_t pass)
{
    const struct render_device *device = job->device;
    VkPipelineBindPoint point = pipeline == PIPELINE_DEPTH ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                           : VK_PIPELINE_BIND_POINT_COMPUTE;
    job->vk->CmdBindPipeline(job->commands, point, device->pipelines[pipeline]);
    job->vk->CmdBindDescriptorSets(job->commands, point, device->pipeline_layout, 0, 1, &job->set,
                                   0, NULL);
    job->vk->CmdPushConstants(job->commands, device->pipeline_layout,
                              VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT, 0,
                              sizeof pass, &pass);
}

static void compute(struct job *job, enum pipeline pipeline, uint32_t pass, af_size threads)
{
    use(job, pipeline, pass);
    job->vk->CmdDispatch(job->commands, (threads.width + GROUP_SIDE - 1) / GROUP_SIDE,
                         (threads.height + GROUP_SIDE - 1) / GROUP_SIDE, 1);
    job_barrier(job);
}

static void select_and_draw(struct render_scene *scene, uint32_t phase)
{
    struct job *job = &scene->job;
    const struct vulkan *vk = job->vk;
    bool early = phase == PHASE_EARLY;
    VkRect2D area = {.extent = {scene->frame.size.width, scene->frame.size.height}};
    VkViewport viewport = {0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1};
    VkRenderingAttachmentInfo depth = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = scene->depth_view,
        .imageLayout = FOR_DRAWING,
        .loadOp = early ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
    VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = area,
        .layerCount = 1,
        .pDepthAttachment = &depth,
    };

    compute(job, PIPELINE_SELECT, phase, scene->terrain.leaves);
    job_transition(job, scene->depth, early ? VK_IMAGE_LAYOUT_UNDEFINED : FOR_READING, FOR_DRAWING);
    vk->CmdBeginRendering(job->commands, &rendering);
    use(job, PIPELINE_DEPTH, phase);
    vk->CmdSetViewport(job->commands, 0, 1, &viewport);
    vk->CmdSetScissor(job->commands, 0, 1, &area);
    vk->CmdBindIndexBuffer(job->commands, scene->indices.handle, 0, VK_INDEX_TYPE_UINT16);
    vk->CmdDrawIndexedIndirect(job->commands, scene->draws.handle,
                               phase * sizeof(struct draw_block), 1, sizeof(struct draw_block));
    vk->CmdEndRendering(job->commands);
    job_transition(job, scene->depth, FOR_DRAWING, FOR_READING);
}

static void build_pyramid(struct render_scene *scene)
{
    for (uint32_t i = 0; i < scene->frame.pyramid_levels; i++) {
        const struct pyramid_level *level = &scene->frame.pyramid[i];
        compute(&scene->job, PIPELINE_PYRAMID, i, (af_size){level->width, level->height});
    }
}

static void shade(struct render_scene *scene, enum render_view view)
{
    static const uint32_t OVERLAYS[] = {
        [RENDER_VIEW_LOD] = OVERLAY_LOD,
        [RENDER_VIEW_CULLED] = OVERLAY_CULLED,
        [RENDER_VIEW_COLLISION] = OVERLAY_COLLISION,
    };
    if (view == RENDER_VIEW_DEPTH_ONLY || scene->options.fault == RENDER_FAULT_NO_LIGHTING)
        return;
    compute(&scene->job, PIPELINE_LIT, 0, scene->frame.size);
    if (view != RENDER_VIEW_LIT)
        compute(&scene->job, PIPELINE_OVERLAY, OVERLAYS[view], scene->frame.size);
}

static void mark_time(struct job *job, uint32_t query)
{
    if (job->device->timestamp_bits > 0)
        job->vk->CmdWriteTimestamp(job->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                   job->timestamps, query);
}

static double milliseconds_between_marks(struct job *job)
{
    const struct render_device *device = job->device;
    uint64_t ticks[2];
    if (device->timestamp_bits == 0 ||
        !job_note(job, job->vk->GetQueryPoolResults(
                           device->handle, job->timestamps, 0, 2, sizeof ticks, ticks,
                           sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
        return 0;
    uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - device->timestamp_bits);
    return (double)elapsed * device->limits.timestampPeriod / 1e6;
}

static void copy_to_host(struct render_scene *scene, struct gpu_buffer buffer)
{
    scene->job.vk->CmdCopyBuffer(scene->job.commands, buffer.handle, scene->transfer.handle, 1,
                                 &(VkBufferCopy){.size = buffer.size});
}

static void record(struct render_scene *scene, const struct render_shot *shot)
{
    struct job *job = &scene->job;
    const struct draw_block empty = {.command.indexCount = PATCH_INDICES};
    const struct draws_block draws = {{empty, empty}, 0};
    job->vk->CmdResetQueryPool(job->commands, job->timestamps, 0, 2);
    mark_time(job, 0);
    job->vk->CmdUpdateBuffer(job->commands, scene->frame_buffer.handle, 0, sizeof scene->frame,
                             &scene->frame);
    job->vk->CmdUpdateBuffer(job->commands, scene->draws.handle, 0, sizeof draws, &draws);
    job_barrier(job);

    select_and_draw(scene, PHASE_EARLY);
    if (!shot->no_occlusion) {
        build_pyramid(scene);
        select_and_draw(scene, PHASE_LATE);
    }
    shade(scene, shot->view);
    mark_time(job, 1);
    copy_to_host(scene, scene->draws);
}

static struct render_stats stats_of(struct render_scene *scene)
{
    const struct draws_block *counts = scene->transfer.mapped;
    const struct draw_block *early = &counts->draws[PHASE_EARLY],
                            *late = &counts->draws[PHASE_LATE];
    uint32_t wanted = early->wanted + late->wanted;
    return (struct render_stats){
        .selected = counts->selected,
        .culled = counts->selected - wanted,
        .recovered = late->wanted,
        .dropped = wanted - early->command.instanceCount - late->command.instanceCount,
        .gpu_milliseconds = milliseconds_between_marks(&scene->job),
    };
}

bool render_draw(struct render_scene *scene, struct render_shot shot, struct render_stats *stats,
                 struct error *error)
{
    if (shot.view == RENDER_VIEW_COLLISION && !scene->options.collision)
        return FAIL(error, "the scene was loaded without its collision");
    set_frame(scene, &shot);
    if (job_begin(&scene->job)) {
        record(scene, &shot);
        if (job_run(&scene->job))
            *stats = stats_of(scene);
    }
    return job_succeeded(&scene->job, error);
}

/* Depth and colour both take four bytes a pixel. */
static void finish_reading(struct render_scene *scene, void *out)
{
    if (job_run(&scene->job))
        memcpy(out, scene->transfer.mapped, scene->picture.size);
}

bool render_read_depth(struct render_scene *scene, float *out, struct error *error)
{
    const VkImageLayout for_copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    struct job *job = &scene->job;
    VkBufferImageCopy whole = {
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT, .layerCount = 1},
        .imageExtent = {scene->frame.size.width, scene->frame.size.height, 1},
    };
    if (job_begin(job)) {
        job_transition(job, scene->depth, FOR_READING, for_copying);
        job->vk->CmdCopyImageToBuffer(job->commands, scene->depth.handle, for_copying,
                                      scene->transfer.handle, 1, &whole);
        job_transition(job, scene->depth, for_copying, FOR_READING);
        finish_reading(scene, out);
    }
    return job_succeeded(job, error);
}

bool render_read_picture(struct render_scene *scene, struct arena *arena, struct image *out,
                         struct error *error)
{
    *out = image_new(arena, scene->frame.size.width, scene->frame.size.height);
    if (job_begin(&scene->job)) {
        copy_to_host(scene, scene->picture);
        finish_reading(scene, out->pixels);
    }
    return job_succeeded(&scene->job, error);
}
