#include "render/fingerprint.h"

#include "base/disk.h"
#include "base/path.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

enum {
    MAX_MANIFEST_BYTES = 1 << 16,
    BOOT_ID_LENGTH = 36,
};

static const char *const VARIABLES[] = {
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
    "VK_LOADER_DEVICE_SELECT",
    "VK_INSTANCE_LAYERS",
    "MESA_VK_DEVICE_SELECT",
    "MESA_VK_VERSION_OVERRIDE",
    "DRI_PRIME",
    "LP_NATIVE_VECTOR_WIDTH",
    "NVIDIA_VISIBLE_DEVICES",
    "__NV_PRIME_RENDER_OFFLOAD",
    "__VK_LAYER_NV_optimus",
    "LD_LIBRARY_PATH",
};

/* Where the loader looks for driver manifests: lists of files or folders, with `:` between. */
static const struct search {
    const char *variable, *otherwise, *below;
} SEARCHES[] = {
    {"VK_DRIVER_FILES", "", NULL},
    {"VK_ICD_FILENAMES", "", NULL},
    {"VK_ADD_DRIVER_FILES", "", NULL},
    {"HOME", "", ".config/vulkan/icd.d"},
    {"HOME", "", ".local/share/vulkan/icd.d"},
    {"XDG_CONFIG_HOME", "", "vulkan/icd.d"},
    {"XDG_DATA_HOME", "", "vulkan/icd.d"},
    {"XDG_CONFIG_DIRS", "/etc/xdg", "vulkan/icd.d"},
    {"XDG_DATA_DIRS", "/usr/local/share:/usr/share", "vulkan/icd.d"},
    {NULL, "/etc:/usr/local/etc", "vulkan/icd.d"},
};

/* Installing any library rewrites the first. The others come and go with the hardware. */
static const char *const STAMPED[] = {"/etc/ld.so.cache", "/dev/dri", "/dev/nvidiactl", "/dev/dxg"};
static const char BOOT_ID[] = "/proc/sys/kernel/random/boot_id";

struct survey {
    struct arena arena;
    struct hash hash;
};

static void add_stamp(struct survey *survey, const char *path)
{
    struct disk_info info = disk_stat(path);
    if (info.kind != DISK_MISSING)
        survey->hash = hash_add(survey->hash, &info.stamp.id, sizeof info.stamp.id);
}

static void add_boot(struct survey *survey)
{
    char id[BOOT_ID_LENGTH];
    int handle = disk_open(BOOT_ID, NULL);
    if (handle >= 0 && disk_read_at(handle, 0, id, sizeof id))
        survey->hash = hash_add(survey->hash, id, sizeof id);
    disk_close(handle);
}

/* A library named without a folder is found through the library cache, which is stamped too. */
static void add_manifest(struct survey *survey, const char *path)
{
    struct bytes text;
    if (!disk_read(path, MAX_MANIFEST_BYTES, &survey->arena, &text, NULL))
        return;
    survey->hash = hash_add(survey->hash, text.data, text.size);
    cJSON *json = cJSON_ParseWithLength((const char *)text.data, text.size);
    const char *library =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(json, "ICD"), "library_path"));
    if (library && path_depth(library) > 0)
        add_stamp(survey, path_join(&survey->arena, path_folder(&survey->arena, path), library));
    cJSON_Delete(json);
}

static void add_place(struct survey *survey, const char *path)
{
    struct disk_entries entries = {0};
    enum disk_kind kind = disk_stat(path).kind;
    if (kind == DISK_FILE)
        add_manifest(survey, path);
    if (kind == DISK_FOLDER && disk_list(path, &survey->arena, &entries, NULL))
        for (size_t i = 0; i < entries.count; i++)
            add_manifest(survey, path_join(&survey->arena, path, entries.items[i].name));
}

static void add_search(struct survey *survey, const struct search *search)
{
    const char *list = search->variable ? getenv(search->variable) : NULL;
    if (!list || !*list)
        list = search->otherwise;
    /* These replace the search, so even one that leads nowhere matters. */
    if (!search->below)
        survey->hash = hash_add_string(survey->hash, list);
    while (*list) {
        size_t length = strcspn(list, ":");
        const char *path = arena_substring(&survey->arena, list, length);
        add_place(survey, search->below ? path_join(&survey->arena, path, search->below) : path);
        list += length + (list[length] == ':');
    }
}

struct hash render_fingerprint(void)
{
    struct survey survey = {0};
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        const char *value = getenv(VARIABLES[i]);
        survey.hash = hash_add_string(survey.hash, value ? value : "");
    }
    for (size_t i = 0; i < COUNT_OF(SEARCHES); i++)
        add_search(&survey, &SEARCHES[i]);
    for (size_t i = 0; i < COUNT_OF(STAMPED); i++)
        add_stamp(&survey, STAMPED[i]);
    add_boot(&survey);
    arena_free(&survey.arena);
    return survey.hash;
}
