/* A generated map that uses every section, and plain references to compare the library with. They
 * use nothing but libashenfall and libc, so that the portable checks can share them. The golden
 * files were made from it, so its values must never change. */
#pragma once

#include <ashenfall.h>

/* Aborts, naming the call, unless it returns AF_OK. */
#define MUST(call) must((call), #call)
void must(af_result result, const char *call);

/* 3 by 2 chunks. (1, 1) is a hole, and (2, 1) has attr only. */
enum {
    FIXTURE_WIDTH = 3,
    FIXTURE_HEIGHT = 2,
    FIXTURE_OBJECTS = 60,
    FIXTURE_SPAWNS = 5,
    FIXTURE_SERVER_WIDTH = 14, /* sectrees: wider than the map, and not a whole block */
    FIXTURE_SERVER_HEIGHT = 7,
    FIXTURE_SEA_LEVEL = 19000,
    FIXTURE_MINIMAP_BYTES = 128 + 16 * 16 * 8
};

bool fixture_has(af_chunk_pos pos, af_layer layer);

/* Coordinates count across the whole map. Only integers are used, so every machine agrees. */
uint32_t fixture_noise(uint32_t x, uint32_t y);
uint16_t fixture_height(uint32_t x, uint32_t y);
uint8_t fixture_tile(uint32_t x, uint32_t y);
uint8_t fixture_attr(uint32_t x, uint32_t y);
int32_t fixture_level(uint32_t x, uint32_t y);
uint32_t fixture_server_cell(uint32_t x, uint32_t y);
af_object fixture_object(uint32_t index);
af_spawn fixture_spawn(uint32_t index);

/* A layer's decoded bytes. `out` needs room for an af_tiles. Returns the size. */
size_t fixture_layer(af_chunk_pos pos, af_layer layer, void *out);

/* The client's side alone is format 1.0. The server's side adds the town, the spawn sets "regen",
 * "empty" and "quest", and overrides. */
af_builder *fixture_builder(bool with_server);
af_buffer fixture_finish(af_builder *builder);
af_buffer fixture_map(void);
af_buffer fixture_alias(const char *name, const char *parent);
/* "vale" with ID 1, "vale" again with no ID, and "cave" with ID 7 inside the second. */
af_buffer fixture_world(void);

/* The map, an alias of it called "twin", and the world. */
struct fixture_pack {
    af_buffer index, data;
};
struct fixture_pack fixture_pack(void);

/* What differs between a map and the fixture, or NULL if nothing does. */
const char *fixture_difference(const af_map *map, bool with_server);

/* IDs aside. */
bool same_object(const af_object *a, const af_object *b);
bool same_spawn(const af_spawn *a, const af_spawn *b);
