#include "opened.h"

#include <string.h>

/* Keeps a handle reachable, so that the leak checker reports only what the library loses. */
static void *hold(void *handle)
{
    static void *volatile handles[4096];
    static size_t count;
    cr_assert_lt(count, sizeof handles / sizeof handles[0]);
    handles[count++] = handle;
    return handle;
}

af_bytes kept(af_buffer file)
{
    return (af_bytes){hold(file.data), file.size};
}

af_map *opened(af_bytes file)
{
    af_map *map;
    OK(af_map_open_memory(file.data, file.size, &map));
    return hold(map);
}

af_map *opened_fixture(void)
{
    return opened(kept(fixture_map()));
}

af_ground *ground_of(const af_map *map)
{
    af_ground *ground;
    OK(af_ground_create(map, &ground));
    return hold(ground);
}

bool same_bytes(af_bytes a, af_bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

bool has_section(const af_map *map, const char *tag)
{
    af_section section;
    return af_container_find(af_map_container(map), tag, &section) == AF_OK;
}

af_document *document_of(af_bytes file)
{
    af_document *document;
    OK(af_document_open_memory(file.data, file.size, NULL, &document));
    return hold(document);
}

af_bytes written(af_document *document)
{
    af_buffer file;
    OK(af_document_write(document, &file));
    return kept(file);
}
