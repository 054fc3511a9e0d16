/* What a server loads at boot, for each map that has a server ID:
 *
 *     server_boot out/maps
 */
#include <ashenfall.h>

#include <stdio.h>

static af_result count_blocked(const af_map *map, unsigned long *blocked)
{
    static af_server_block block;
    af_size grid = af_map_server_size(map);
    for (uint32_t y = 0; y < grid.height; y += AF_CHUNK_SECTREES) {
        for (uint32_t x = 0; x < grid.width; x += AF_CHUNK_SECTREES) {
            af_chunk_pos pos = {x / AF_CHUNK_SECTREES, y / AF_CHUNK_SECTREES};
            af_result result = af_map_read_server_block(map, pos, &block);
            if (result != AF_OK)
                return result;
            for (uint32_t s = 0; s < AF_CHUNK_SECTREES * AF_CHUNK_SECTREES; s++) {
                if (x + s % AF_CHUNK_SECTREES >= grid.width ||
                    y + s / AF_CHUNK_SECTREES >= grid.height)
                    continue;
                for (size_t i = 0; i < (size_t)AF_SECTREE_CELLS * AF_SECTREE_CELLS; i++)
                    *blocked +=
                        (block.sectrees[s].cells[i] & (AF_ATTR_BLOCKED | AF_ATTR_OBJECT)) != 0;
            }
        }
    }
    return AF_OK;
}

static af_result boot(char *folder, const af_placement *placement)
{
    af_map *map;
    unsigned long blocked = 0;
    af_result result = af_resolve_in_folder(folder, placement->map, &map);
    if (result == AF_OK)
        result = af_map_resolve(map, af_resolve_in_folder, folder);
    if (result == AF_OK)
        result = count_blocked(map, &blocked);
    if (result == AF_OK) {
        printf("%d %s: %lu blocked cells", (int)placement->server_id, placement->map, blocked);
        af_point town;
        if (af_map_arrival(map, 1, &town) == AF_OK)
            printf(", empire 1 arrives at %d, %d", (int)town.x, (int)town.y);
        af_spawn_set set;
        for (uint32_t cursor = 0; af_map_next_boot_set(map, &cursor, &set);)
            printf(", %u in %s", (unsigned)set.spawn_count, set.name);
        putchar('\n');
    }
    af_map_close(map);
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: server_boot MAPS_FOLDER\n", stderr);
        return 2;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/world" AF_WORLD_EXTENSION, argv[1]);
    af_world *world;
    af_placement placement = {.map = path};
    af_result result = af_world_open(path, &world);
    for (uint32_t i = 0; result == AF_OK && af_world_placement(world, i, &placement) == AF_OK; i++)
        if (placement.has_server_id && !placement.map_missing)
            result = boot(argv[1], &placement);
    if (result != AF_OK)
        fprintf(stderr, "%s: %s\n", placement.map, af_result_text(result));
    af_world_close(world);
    return result != AF_OK;
}
