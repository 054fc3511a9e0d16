#include "legacy_importers/sources/store.h"

#include "base/memory.h"
#include "base/new_file.h"
#include "base/path.h"
#include "base/text.h"
#include "legacy_importers/sources/limits.h"

#include <inttypes.h>
#include <stdlib.h>

void *store_create(size_t size, const struct store_ops *ops, enum source_kind kind,
                   const char *label)
{
    struct store *store = must_calloc(1, size);
    store->ops = ops;
    store->kind = kind;
    store->source.ops = &ops->source;
    store->source.label = arena_strdup(&store->arena, label);
    return store;
}

void store_free(struct store *store)
{
    arena_free(&store->arena);
    free(store);
}

bool store_ignores(const char *name)
{
    static const char *const tool_folders[] = {".git", ".svn", ".hg", "__MACOSX"};
    if (name[0] == '.' || name[0] == '_') {
        for (size_t i = 0; i < COUNT_OF(tool_folders); i++)
            if (strcmp(name, tool_folders[i]) == 0)
                return true;
        /* macOS keeps the attributes of regen.txt in ._regen.txt. */
        if (text_starts_with(name, "._"))
            return true;
    }
    return text_ends_with(name, NEW_FILE_SUFFIX);
}

const char *store_refusal(const char *name)
{
    if (!path_stays_inside(name))
        return "its name is empty or absolute, or has \"..\" in it";
    if (strlen(name) > SOURCE_MAX_PATH_BYTES)
        return "its name is beyond the limit on a path's length";
    if (path_depth(name) > SOURCE_MAX_DEPTH)
        return "it is beyond the limit on nested folders";
    return NULL;
}

bool store_check_range(uint64_t file_size, uint64_t offset, uint64_t size, struct error *error)
{
    if (offset <= file_size && size <= file_size - offset)
        return true;
    return FAIL(error,
                "it ends at byte %" PRIu64 " of a pack that has %" PRIu64
                "; the .epk is cut short, or does not belong to the .eix",
                offset + size, file_size);
}

bool store_check_size(uint64_t size, struct error *error)
{
    return size <= SOURCE_MAX_FILE_BYTES ||
           FAIL(error, "it has %" PRIu64 " bytes, and the limit for one file is %" PRIu64 " MiB",
                size, SOURCE_MAX_FILE_BYTES >> 20);
}
