#include "base/path.h"
#include "legacy_importers/sources/store.h"

struct memory_source {
    struct store store;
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
    store_free((struct store *)source);
}

struct source *source_from_memory(const char *label, const struct memory_file *files, size_t count)
{
    static const struct store_ops ops = {.source = {memory_stamp, memory_read, memory_close}};
    struct memory_source *memory = store_create(sizeof *memory, &ops, SOURCE_MEMORY, label);
    struct arena *arena = &memory->store.arena;
    const char **paths = ARENA_NEW(arena, const char *, count);
    memory->files = ARENA_NEW(arena, struct bytes, count);
    for (size_t i = 0; i < count; i++) {
        paths[i] = path_tidy(arena, files[i].path);
        memory->files[i] = arena_copy(arena, files[i].bytes);
    }
    memory->store.source.paths = paths;
    memory->store.source.count = count;
    return &memory->store.source;
}
