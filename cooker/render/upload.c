/* Copying to the device, in pieces no larger than the scene's transfer buffer. */
#include "render/resident.h"

struct gpu_buffer upload_buffer(struct render_scene *scene, struct bytes content,
                                VkBufferUsageFlags usage)
{
    struct job *job = &scene->job;
    struct gpu_buffer buffer = job_buffer(job, content.size, usage);
    for (size_t done = 0; done < content.size && job_begin(job); done += scene->transfer.size) {
        VkBufferCopy piece = {0, done, smaller_size(content.size - done, scene->transfer.size)};
        memcpy(scene->transfer.mapped, content.data + done, piece.size);
        job->vk->CmdCopyBuffer(job->commands, scene->transfer.handle, buffer.handle, 1, &piece);
        job_run(job);
    }
    return buffer;
}

static void copy_row(uint8_t *to, const struct raster *raster, uint32_t row)
{
    size_t size = raster->texel_size, pitch = raster->size.width * size;
    const uint8_t *from = (const uint8_t *)raster->texels + ((size_t)row << raster->shift) * pitch;
    if (raster->shift == 0) {
        memcpy(to, from, pitch);
        return;
    }
    for (size_t x = 0; x < raster->size.width >> raster->shift; x++)
        memcpy(to + x * size, from + (x << raster->shift) * size, size);
}

/* `*used` is how much of the transfer buffer the recorded commands still need. */
static bool record_level(struct render_scene *scene, struct gpu_image image,
                         VkImageSubresourceLayers where, const struct raster *raster, size_t *used)
{
    struct job *job = &scene->job;
    uint32_t width = raster->size.width >> raster->shift;
    uint32_t height = raster->size.height >> raster->shift;
    size_t pitch = width * raster->texel_size;
    for (uint32_t row = 0; row < height;) {
        if (*used + pitch > scene->transfer.size) {
            if (!job_run(job) || !job_begin(job))
                return false;
            *used = 0;
        }
        uint32_t rows =
            (uint32_t)smaller_size(height - row, (scene->transfer.size - *used) / pitch);
        VkBufferImageCopy piece = {
            .bufferOffset = *used,
            .imageSubresource = where,
            .imageOffset = {0, (int32_t)row, 0},
            .imageExtent = {width, rows, 1},
        };
        job->vk->CmdCopyBufferToImage(job->commands, scene->transfer.handle, image.handle,
                                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &piece);
        for (; rows > 0; rows--, row++, *used += pitch)
            copy_row((uint8_t *)scene->transfer.mapped + *used, raster, row);
    }
    return true;
}

void upload_layer(struct render_scene *scene, struct gpu_image image, uint32_t layer,
                  const struct raster *levels, uint32_t count)
{
    struct job *job = &scene->job;
    if (!job_begin(job))
        return;
    if (layer == 0)
        job_transition(job, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    size_t used = 0;
    for (uint32_t level = 0; level < count; level++) {
        VkImageSubresourceLayers where = {VK_IMAGE_ASPECT_COLOR_BIT, level, layer, 1};
        if (!record_level(scene, image, where, &levels[level], &used))
            return;
    }
    if (layer + 1 == image.whole.layerCount)
        job_transition(job, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                       VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    job_run(job);
}
