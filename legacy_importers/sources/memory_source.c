#include "base/path.h"
#include "legacy_importers/sources/provider.h"

struct memory_source {
    struct provider provider;
    struct bytes *files;
};

static struct stamp memory_stamp(struct source *source, size_t file)
{
    return (struct stamp){hash_bytes(((struct memory_source *)source)->files[file]), true};
}

static bool memory_read(struct source *source, size_t file, struct arena *arena, struct bytes *out,
                        struct error *error)
{
    (void)error;
    *out = arena_copy(arena, ((struct memory_source *)source)->files[file]);
    return true;
}

static void memory_close(struct source *source)
{
    provider_free((struct provider *)source);
}

struct source *source_from_memory(const char *label, const struct memory_file *files, size_t count)
{
    static const struct provider_ops ops = {.source = {memory_stamp, memory_read, memory_close}};
    struct memory_source *memory = provider_create(sizeof *memory, &ops, SOURCE_MEMORY, label);
    struct arena *arena = &memory->provider.arena;
    const char **paths = ARENA_NEW(arena, const char *, count);
    memory->files = ARENA_NEW(arena, struct bytes, count);
    for (size_t i = 0; i < count; i++) {
        paths[i] = path_tidy(arena, files[i].path);
        memory->files[i] = arena_copy(arena, files[i].bytes);
    }
    memory->provider.source.paths = paths;
    memory->provider.source.count = count;
    return &memory->provider.source;
}
