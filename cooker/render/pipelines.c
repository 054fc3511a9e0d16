/* The embedded shaders, and the one layout that they all share. */
#include "render/gpu.h"
#include "render/shaders/constants.h"

static const uint32_t SELECT_CODE[] = {
#include "spirv/select.comp.inc"
};
static const uint32_t PYRAMID_CODE[] = {
#include "spirv/pyramid.comp.inc"
};
static const uint32_t LIT_CODE[] = {
#include "spirv/lit.comp.inc"
};
static const uint32_t OVERLAY_CODE[] = {
#include "spirv/overlay.comp.inc"
};
static const uint32_t DEPTH_CODE[] = {
#include "spirv/terrain.vert.inc"
};

static const struct {
    const uint32_t *words;
    size_t size;
} SHADERS[PIPELINE_COUNT] = {
    [PIPELINE_SELECT] = {SELECT_CODE, sizeof SELECT_CODE},
    [PIPELINE_PYRAMID] = {PYRAMID_CODE, sizeof PYRAMID_CODE},
    [PIPELINE_LIT] = {LIT_CODE, sizeof LIT_CODE},
    [PIPELINE_OVERLAY] = {OVERLAY_CODE, sizeof OVERLAY_CODE},
    [PIPELINE_DEPTH] = {DEPTH_CODE, sizeof DEPTH_CODE},
};

/* A binding without a sampler is a buffer. */
static const enum sampler BINDING_SAMPLERS[BINDING_COUNT] = {
    [BINDING_HEIGHTS] = SAMPLER_NEAREST, [BINDING_SMOOTH_HEIGHTS] = SAMPLER_LINEAR,
    [BINDING_TILES] = SAMPLER_NEAREST,   [BINDING_ATTRS] = SAMPLER_NEAREST,
    [BINDING_WATER] = SAMPLER_NEAREST,   [BINDING_TEXTURES] = SAMPLER_TILING,
    [BINDING_DEPTH] = SAMPLER_NEAREST,
};

VkDescriptorType gpu_binding_type(uint32_t binding)
{
    if (BINDING_SAMPLERS[binding] != SAMPLER_NONE)
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return binding == BINDING_FRAME || binding == BINDING_TERRAIN
               ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
               : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static VkResult create_sampler(struct render_device *device, enum sampler kind)
{
    bool tiling = kind == SAMPLER_TILING;
    VkFilter filter = kind == SAMPLER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    VkSamplerAddressMode edge =
        tiling ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = tiling ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = edge,
        .addressModeV = edge,
        .addressModeW = edge,
        .maxLod = tiling ? VK_LOD_CLAMP_NONE : 0,
    };
    return device->vk.CreateSampler(device->handle, &info, NULL, &device->samplers[kind]);
}

static VkResult create_layouts(struct render_device *device)
{
    const VkShaderStageFlags stages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT;
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        enum sampler sampler = BINDING_SAMPLERS[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){
            .binding = i,
            .descriptorType = gpu_binding_type(i),
            .descriptorCount = 1,
            .stageFlags = stages,
            .pImmutableSamplers = sampler == SAMPLER_NONE ? NULL : &device->samplers[sampler],
        };
    }
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = BINDING_COUNT,
        .pBindings = bindings,
    };
    VkResult result =
        device->vk.CreateDescriptorSetLayout(device->handle, &set, NULL, &device->set_layout);
    if (result != VK_SUCCESS)
        return result;

    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &device->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){stages, 0, sizeof(uint32_t)},
    };
    return device->vk.CreatePipelineLayout(device->handle, &layout, NULL, &device->pipeline_layout);
}

/* No fragment shader, and no face culling: like Pick, the ground is solid from below too. */
static VkResult create_depth_pipeline(struct render_device *device,
                                      VkPipelineShaderStageCreateInfo stage)
{
    static const VkDynamicState DYNAMIC[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineRenderingCreateInfo rendering = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .depthAttachmentFormat = DEPTH_FORMAT};
    VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo rasterizer = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = COUNT_OF(DYNAMIC),
        .pDynamicStates = DYNAMIC};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 1,
        .pStages = &stage,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterizer,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pDynamicState = &dynamic,
        .layout = device->pipeline_layout,
    };
    return device->vk.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                              &device->pipelines[PIPELINE_DEPTH]);
}

static VkResult create_pipeline(struct render_device *device, enum pipeline kind)
{
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = SHADERS[kind].size,
        .pCode = SHADERS[kind].words,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind == PIPELINE_DEPTH ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_COMPUTE_BIT,
        .pName = "main",
    };
    VkResult result = device->vk.CreateShaderModule(device->handle, &module, NULL, &stage.module);
    if (result != VK_SUCCESS)
        return result;

    VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage,
        .layout = device->pipeline_layout,
    };
    result = kind == PIPELINE_DEPTH
                 ? create_depth_pipeline(device, stage)
                 : device->vk.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &compute,
                                                     NULL, &device->pipelines[kind]);
    device->vk.DestroyShaderModule(device->handle, stage.module, NULL);
    return result;
}

VkResult gpu_create_pipelines(struct render_device *device)
{
    VkResult result = VK_SUCCESS;
    for (enum sampler kind = SAMPLER_NEAREST; kind < SAMPLER_COUNT && result == VK_SUCCESS; kind++)
        result = create_sampler(device, kind);
    if (result == VK_SUCCESS)
        result = create_layouts(device);
    for (enum pipeline kind = 0; kind < PIPELINE_COUNT && result == VK_SUCCESS; kind++)
        result = create_pipeline(device, kind);
    return result;
}

void gpu_destroy_pipelines(struct render_device *device)
{
    for (size_t i = 0; i < PIPELINE_COUNT; i++)
        device->vk.DestroyPipeline(device->handle, device->pipelines[i], NULL);
    device->vk.DestroyPipelineLayout(device->handle, device->pipeline_layout, NULL);
    device->vk.DestroyDescriptorSetLayout(device->handle, device->set_layout, NULL);
    for (size_t i = 0; i < SAMPLER_COUNT; i++)
        device->vk.DestroySampler(device->handle, device->samplers[i], NULL);
}
