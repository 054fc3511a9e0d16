/* One thread's share of a device: a command buffer, a descriptor set, and the buffers and images
 * made for them, which are all freed together.
 *
 * The first failure is kept, and every call here does nothing after it. So a run of calls needs
 * one check at its end, but commands must be recorded only if job_begin gave true. */
#pragma once

#include "base/arena.h"
#include "render/gpu.h"

#include <ashenfall.h>

struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t size;
    void *mapped; /* only for a host buffer */
};

struct gpu_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageSubresourceRange whole;
};

struct job {
    struct render_device *device;
    const struct vulkan *vk;
    VkResult result;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps; /* two */
    VkDescriptorPool descriptors;
    VkDescriptorSet set;
    struct arena arena;
    LIST(struct gpu_buffer) buffers;
    LIST(struct gpu_image) images;
    LIST(VkImageView) views;
};

void job_init(struct job *job, struct render_device *device);
void job_free(struct job *job);
/* Keeps `result` if it is the first failure. True while there has been none. */
bool job_note(struct job *job, VkResult result);
/* True while there has been no failure; else says what it was. */
bool job_succeeded(const struct job *job, struct error *error);

/* Both can be copied to and from. */
struct gpu_buffer job_buffer(struct job *job, size_t size, VkBufferUsageFlags usage);
struct gpu_buffer job_host_buffer(struct job *job, size_t size);

struct image_shape {
    VkFormat format;
    af_size size;
    uint32_t levels, layers; /* 0 means 1; with layers, its views are arrays */
    bool mutable_format;
};

/* A depth attachment if it has DEPTH_FORMAT; else something to fill and sample. */
struct gpu_image job_image(struct job *job, struct image_shape shape);
VkImageView job_view(struct job *job, struct gpu_image image, struct image_shape shape);

void job_bind_buffer(struct job *job, uint32_t binding, struct gpu_buffer buffer);
void job_bind_view(struct job *job, uint32_t binding, VkImageView view);

bool job_begin(struct job *job);
/* Submits the commands and waits for them. */
bool job_run(struct job *job);
/* Everything before is done and visible to everything after: each pass needs the one before. */
void job_barrier(struct job *job);
/* The same, with a change of layout. */
void job_transition(struct job *job, struct gpu_image image, VkImageLayout from, VkImageLayout to);
