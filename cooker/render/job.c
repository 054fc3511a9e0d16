#include "render/job.h"

#include "render/shaders/constants.h"

/* A frame that takes this long has hung. */
static const uint64_t PATIENCE_NANOSECONDS = 600 * UINT64_C(1000000000);

/* Makes the call unless the job has already failed. True if all is still well. */
#define ATTEMPT(job, call) ((job)->result == VK_SUCCESS && job_note(job, (job)->vk->call))

bool job_note(struct job *job, VkResult result)
{
    if (job->result == VK_SUCCESS)
        job->result = result;
    return job->result == VK_SUCCESS;
}

bool job_succeeded(const struct job *job, struct error *error)
{
    return job->result == VK_SUCCESS ||
           FAIL(error, "%s failed: %s", job->device->info.name, gpu_result_text(job->result));
}

static void create_commands(struct job *job)
{
    VkDevice device = job->device->handle;
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = job->device->queue_family,
    };
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkQueryPoolCreateInfo timestamps = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = 2,
    };
    if (!ATTEMPT(job, CreateCommandPool(device, &pool, NULL, &job->pool)) ||
        !ATTEMPT(job, CreateFence(device, &fence, NULL, &job->fence)) ||
        !ATTEMPT(job, CreateQueryPool(device, &timestamps, NULL, &job->timestamps)))
        return;
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = job->pool,
        .commandBufferCount = 1,
    };
    job_note(job, job->vk->AllocateCommandBuffers(device, &commands, &job->commands));
}

static void create_set(struct job *job)
{
    VkDescriptorPoolSize sizes[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        sizes[i] = (VkDescriptorPoolSize){gpu_binding_type(i), 1};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = BINDING_COUNT,
        .pPoolSizes = sizes,
    };
    if (!ATTEMPT(job, CreateDescriptorPool(job->device->handle, &pool, NULL, &job->descriptors)))
        return;
    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = job->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts = &job->device->set_layout,
    };
    job_note(job, job->vk->AllocateDescriptorSets(job->device->handle, &set, &job->set));
}

void job_init(struct job *job, struct render_device *device)
{
    *job = (struct job){.device = device, .vk = &device->vk};
    create_commands(job);
    create_set(job);
}

void job_free(struct job *job)
{
    const struct vulkan *vk = job->vk;
    VkDevice device = job->device->handle;
    vk->DestroyCommandPool(device, job->pool, NULL);
    vk->DestroyFence(device, job->fence, NULL);
    vk->DestroyQueryPool(device, job->timestamps, NULL);
    vk->DestroyDescriptorPool(device, job->descriptors, NULL);
    for (size_t i = 0; i < job->views.count; i++)
        vk->DestroyImageView(device, job->views.items[i], NULL);
    for (size_t i = 0; i < job->images.count; i++) {
        vk->DestroyImage(device, job->images.items[i].handle, NULL);
        vk->FreeMemory(device, job->images.items[i].memory, NULL);
    }
    for (size_t i = 0; i < job->buffers.count; i++) {
        vk->DestroyBuffer(device, job->buffers.items[i].handle, NULL);
        vk->FreeMemory(device, job->buffers.items[i].memory, NULL);
    }
    arena_free(&job->arena);
}

/* Tries each type of memory that has `wanted`, and then each that has only `needed`. */
static bool allocate(struct job *job, VkMemoryRequirements requirements,
                     VkMemoryPropertyFlags needed, VkMemoryPropertyFlags wanted,
                     VkDeviceMemory *out)
{
    const VkPhysicalDeviceMemoryProperties *memory = &job->device->memory;
    const VkMemoryPropertyFlags attempts[] = {needed | wanted, needed};
    for (size_t attempt = 0; attempt < COUNT_OF(attempts); attempt++) {
        for (uint32_t type = 0; type < memory->memoryTypeCount; type++) {
            VkMemoryAllocateInfo info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = requirements.size,
                .memoryTypeIndex = type,
            };
            if (requirements.memoryTypeBits >> type & 1 &&
                (memory->memoryTypes[type].propertyFlags & attempts[attempt]) ==
                    attempts[attempt] &&
                job->vk->AllocateMemory(job->device->handle, &info, NULL, out) == VK_SUCCESS)
                return true;
        }
    }
    *out = VK_NULL_HANDLE;
    return job_note(job, VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

static struct gpu_buffer *create_buffer(struct job *job, size_t size, VkBufferUsageFlags usage,
                                        VkMemoryPropertyFlags needed, VkMemoryPropertyFlags wanted)
{
    VkDevice device = job->device->handle;
    struct gpu_buffer *buffer = LIST_PUSH(&job->arena, &job->buffers);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    buffer->size = size;
    if (!ATTEMPT(job, CreateBuffer(device, &info, NULL, &buffer->handle)))
        return buffer;
    VkMemoryRequirements requirements;
    job->vk->GetBufferMemoryRequirements(device, buffer->handle, &requirements);
    if (allocate(job, requirements, needed, wanted, &buffer->memory))
        job_note(job, job->vk->BindBufferMemory(device, buffer->handle, buffer->memory, 0));
    return buffer;
}

struct gpu_buffer job_buffer(struct job *job, size_t size, VkBufferUsageFlags usage)
{
    return *create_buffer(job, size, usage, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

struct gpu_buffer job_host_buffer(struct job *job, size_t size)
{
    struct gpu_buffer *buffer = create_buffer(
        job, size, 0, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    if (job->result == VK_SUCCESS)
        job_note(job, job->vk->MapMemory(job->device->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0,
                                         &buffer->mapped));
    return *buffer;
}

struct gpu_image job_image(struct job *job, struct image_shape shape)
{
    VkDevice device = job->device->handle;
    bool depth = shape.format == DEPTH_FORMAT;
    struct gpu_image *image = LIST_PUSH(&job->arena, &job->images);
    image->whole = (VkImageSubresourceRange){
        .aspectMask = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = shape.levels ? shape.levels : 1,
        .layerCount = shape.layers ? shape.layers : 1,
    };
    VkImageUsageFlags as_depth =
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = shape.mutable_format ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = shape.format,
        .extent = {shape.size.width, shape.size.height, 1},
        .mipLevels = image->whole.levelCount,
        .arrayLayers = image->whole.layerCount,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | (depth ? as_depth : VK_IMAGE_USAGE_TRANSFER_DST_BIT),
    };
    if (!ATTEMPT(job, CreateImage(device, &info, NULL, &image->handle)))
        return *image;
    VkMemoryRequirements requirements;
    job->vk->GetImageMemoryRequirements(device, image->handle, &requirements);
    if (allocate(job, requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory))
        job_note(job, job->vk->BindImageMemory(device, image->handle, image->memory, 0));
    return *image;
}

VkImageView job_view(struct job *job, struct gpu_image image, struct image_shape shape)
{
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.handle,
        .viewType = shape.layers ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = shape.format,
        .subresourceRange = image.whole,
    };
    VkImageView view;
    if (!ATTEMPT(job, CreateImageView(job->device->handle, &info, NULL, &view)))
        return VK_NULL_HANDLE;
    return *LIST_PUSH(&job->arena, &job->views) = view;
}

static void bind(struct job *job, uint32_t binding, const VkDescriptorBufferInfo *buffer,
                 const VkDescriptorImageInfo *image)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = job->set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = gpu_binding_type(binding),
        .pImageInfo = image,
        .pBufferInfo = buffer,
    };
    if (job->result == VK_SUCCESS)
        job->vk->UpdateDescriptorSets(job->device->handle, 1, &write, 0, NULL);
}

void job_bind_buffer(struct job *job, uint32_t binding, struct gpu_buffer buffer)
{
    bind(job, binding, &(VkDescriptorBufferInfo){buffer.handle, 0, buffer.size}, NULL);
}

void job_bind_view(struct job *job, uint32_t binding, VkImageView view)
{
    bind(job, binding, NULL,
         &(VkDescriptorImageInfo){VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
}

bool job_begin(struct job *job)
{
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    return ATTEMPT(job, BeginCommandBuffer(job->commands, &info));
}

static void barrier(struct job *job, VkPipelineStageFlags waiting, VkAccessFlags access,
                    const VkImageMemoryBarrier *image)
{
    VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | access,
    };
    job->vk->CmdPipelineBarrier(job->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | waiting, 0, 1, &memory, 0,
                                NULL, image ? 1 : 0, image);
}

void job_barrier(struct job *job)
{
    barrier(job, 0, 0, NULL);
}

void job_transition(struct job *job, struct gpu_image image, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image.handle,
        .subresourceRange = image.whole,
    };
    barrier(job, 0, 0, &change);
}

bool job_run(struct job *job)
{
    struct render_device *device = job->device;
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &job->commands,
    };
    barrier(job, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT, NULL);
    if (!ATTEMPT(job, EndCommandBuffer(job->commands)))
        return false;
    lock_take(&device->queue_lock);
    job_note(job, job->vk->QueueSubmit(device->queue, 1, &submit, job->fence));
    lock_release(&device->queue_lock);
    return ATTEMPT(job,
                   WaitForFences(device->handle, 1, &job->fence, true, PATIENCE_NANOSECONDS)) &&
           ATTEMPT(job, ResetFences(device->handle, 1, &job->fence));
}
