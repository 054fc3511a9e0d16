#include "map.h"

#include <stdio.h>

static af_result open_parents(af_map *map, af_resolver resolver, void *user)
{
    for (int depth = 0; !is_empty(map->info.parent); depth++, map = map->parent) {
        if (depth == AF_MAX_ALIAS_DEPTH)
            return AF_ALIAS_CYCLE;
        if (map->parent)
            continue;
        af_map *parent = NULL;
        TRY(resolver ? resolver(user, map->info.parent, &parent) : AF_UNRESOLVED);
        if (!parent)
            return AF_UNRESOLVED;
        map->parent = parent;
    }
    return AF_OK;
}

af_result af_map_resolve(af_map *map, af_resolver resolver, void *user)
{
    af_result result = open_parents(map, resolver, user);
    if (result != AF_OK) {
        af_map_close(map->parent);
        map->parent = NULL;
    }
    return result;
}

const af_map *af_map_ground_owner(const af_map *map)
{
    while (map && !is_empty(map->info.parent))
        map = map->parent;
    return map;
}

/* The name comes from a file, so it must not lead out of the folder. */
static af_result map_path(const char *folder, const char *name, char **out)
{
    if (strpbrk(name, "/\\:"))
        return AF_INVALID_ARGUMENT;
    size_t size = strlen(folder) + strlen(name) + sizeof "/" AF_MAP_EXTENSION;
    *out = malloc(size);
    if (!*out)
        return AF_NO_MEMORY;
    snprintf(*out, size, "%s%s%s" AF_MAP_EXTENSION, folder, *folder ? "/" : "", name);
    return AF_OK;
}

af_result af_resolve_in_folder(void *folder, const char *name, af_map **out)
{
    char *path;
    *out = NULL;
    TRY(map_path(folder, name, &path));
    af_result result = af_map_open(path, out);
    free(path);
    return result;
}

af_result af_resolve_in_pack(void *pack, const char *name, af_map **out)
{
    char *path;
    *out = NULL;
    TRY(map_path("maps", name, &path));
    af_result result = af_map_open_pack(pack, path, out);
    free(path);
    return result;
}
