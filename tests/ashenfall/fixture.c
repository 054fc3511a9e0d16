#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void must(af_result result, const char *call)
{
    if (result == AF_OK)
        return;
    fprintf(stderr, "%s: %s\n", call, af_result_text(result));
    abort();
}

bool fixture_has(af_chunk_pos pos, af_layer layer)
{
    if (pos.x >= FIXTURE_WIDTH || pos.y >= FIXTURE_HEIGHT || (pos.x == 1 && pos.y == 1))
        return false;
    if (pos.x == 2 && pos.y == 1)
        return layer == AF_LAYER_ATTR;
    return layer < AF_LAYER_MINIMAP || pos.x == 0;
}

uint32_t fixture_noise(uint32_t x, uint32_t y)
{
    uint32_t value = x * 0x9E3779B1U ^ y * 0x85EBCA77U;
    value = (value ^ value >> 15) * 0x2C1B3C6DU;
    return value ^ value >> 13;
}

static uint32_t zigzag(uint32_t value, uint32_t period)
{
    return value % (2 * period) < period ? value % period : period - value % period;
}

/* Smooth hills, with one rough field and one cliff. */
uint16_t fixture_height(uint32_t x, uint32_t y)
{
    uint32_t rough = x > 110 && x < 140 && y < 24 ? fixture_noise(x, y) % 300 : 0;
    uint32_t cliff = x > 300 && y > 60 ? 30000 : 0;
    return (uint16_t)(18000 + zigzag(x, 37) * zigzag(y, 29) * 6 + rough + cliff);
}

uint8_t fixture_tile(uint32_t x, uint32_t y)
{
    bool speckled = x < 256 && y < 40;
    return (uint8_t)(speckled ? 1 + fixture_noise(x, y) % 3 : (x / 50 + y / 70) % 5);
}

uint8_t fixture_attr(uint32_t x, uint32_t y)
{
    return (uint8_t)(((x + y) % 200 < 20 ? AF_ATTR_BLOCKED : 0) | (y < 30 ? AF_ATTR_WATER : 0) |
                     (x % 300 < 40 ? 0xC0 : 0));
}

int32_t fixture_level(uint32_t x, uint32_t y)
{
    if (y < 15)
        return FIXTURE_SEA_LEVEL;
    return x > 120 && x < 135 && y > 50 && y < 60 ? -70000 : AF_LEVEL_DRY;
}

/* Block (0, 0) has the editor's paint, (1, 0) single cells, (2, 0) wide values, and (0, 1) no
 * override. The rest have no attr under them, or none that matters. */
uint32_t fixture_server_cell(uint32_t x, uint32_t y)
{
    af_chunk_pos pos = {x / 512, y / 512};
    uint32_t attr = fixture_has(pos, AF_LAYER_ATTR) ? fixture_attr(x / 2, y / 2) : 0;
    if (pos.x == 0 && pos.y == 0)
        return attr & 0x7F;
    if (pos.x == 1 && pos.y == 0 && x % 101 == 3 && y % 67 == 1)
        return AF_ATTR_OBJECT;
    if (pos.x == 2 && pos.y == 0 && x % 200 == 0 && y < 9)
        return y % 2 ? 0xCDCDCDCDU : 0xFE;
    return pos.x == 3 ? y % 90 < 11 : attr & AF_ATTR_SHARED_BITS;
}

af_object fixture_object(uint32_t index)
{
    uint32_t seed = index < 3 ? 0 : index; /* the first three are equal */
    af_object object = {
        .position = {(float)(fixture_noise(seed, 1) % 80000) - 1000.5F,
                     500.25F - (float)(fixture_noise(seed, 2) % 53000), 9000},
        .yaw = 0.125F,
        .roll = (float)seed * 7.5F,
        .height_bias = -5,
        .property_crc = 4000000000U + seed,
        .has_scale = index == 4,
        .scale = {1, 1, index == 4 ? 2.5F : 1},
    };
    if (index == 5 || index == 6) {
        object.portal_count = index == 5 ? 2 : AF_MAX_PORTALS;
        object.portals[0] = 255;
        object.portals[1] = index == 5 ? 0 : -70000;
    }
    return object;
}

af_spawn fixture_spawn(uint32_t index)
{
    static const af_spawn spawns[FIXTURE_SPAWNS] = {
        {0, AF_SPAWN_MOB, false, 100, 200, 10, 10, 0, 3, 60, 100, 1, 101},
        {0, AF_SPAWN_MOB, false, 100, 200, 10, 10, 0, 3, 60, 100, 1, 101},
        {0, AF_SPAWN_GROUP, true, -5, 70000, 40000, 1, -2, 15, 0, 5000, 100000, 4000000000U},
        {0, AF_SPAWN_EXCLUSION, false, 1, 2, 3, 4, 5, 0, 0, 0, 0, 0},
        {0, AF_SPAWN_GROUP_OF_GROUPS, true, 9, 9, 9, 9, 0, 0, 5415, 100, 2, 7},
    };
    return spawns[index];
}

static size_t make_water(af_chunk_pos pos, af_water *water)
{
    *water = (af_water){.levels = {-70000, 5, FIXTURE_SEA_LEVEL}, .level_count = 3};
    for (uint32_t i = 0; i < sizeof water->cells; i++) {
        int32_t level = fixture_level(pos.x * 128 + i % 128, pos.y * 128 + i / 128);
        water->cells[i] = level == AF_LEVEL_DRY ? AF_WATER_DRY : level < 0 ? 0 : 2;
    }
    return af_water_size(water);
}

/* A 64 by 64 DXT1 picture. */
static size_t make_dds(uint32_t seed, uint8_t *out)
{
    const uint32_t header[32] = {
        [0] = 0x20534444, [1] = 124, [3] = 64, [4] = 64, [19] = 32, [20] = 4, [21] = 0x31545844};
    memcpy(out, header, sizeof header);
    for (uint32_t i = 0; i < 16 * 16; i++) {
        const uint32_t block[2] = {0x4A08630CU + i % 16 + i / 32 * 0x200020U + seed,
                                   i % 3 ? fixture_noise(i, seed) : 0xAAAAAAAAU};
        memcpy(out + sizeof header + i * sizeof block, block, sizeof block);
    }
    return FIXTURE_MINIMAP_BYTES;
}

size_t fixture_layer(af_chunk_pos pos, af_layer layer, void *out)
{
    uint8_t *bytes = out;
    switch (layer) {
    case AF_LAYER_HEIGHT:
        for (uint32_t i = 0; i < 129 * 129; i++)
            ((uint16_t *)out)[i] = fixture_height(pos.x * 128 + i % 129, pos.y * 128 + i / 129);
        return sizeof(af_heights);
    case AF_LAYER_TILE:
    case AF_LAYER_ATTR:
        for (uint32_t i = 0; i < 256 * 256; i++)
            bytes[i] = (layer == AF_LAYER_TILE ? fixture_tile : fixture_attr)(
                pos.x * 256 + i % 256, pos.y * 256 + i / 256);
        return sizeof(af_tiles);
    case AF_LAYER_WATER:
        return make_water(pos, out);
    case AF_LAYER_SHADOW_RAW:
        memset(out, 0x7F, 4096);
        return 4096;
    default:
        return make_dds(layer == AF_LAYER_MINIMAP ? pos.y : 9, out);
    }
}

static void add_chunks(af_builder *builder, af_encoder *encoder, void *raw)
{
    for (uint32_t i = 0; i < FIXTURE_WIDTH * FIXTURE_HEIGHT; i++) {
        af_chunk_pos pos = {i % FIXTURE_WIDTH, i / FIXTURE_WIDTH};
        if (fixture_has(pos, AF_LAYER_HEIGHT))
            af_builder_set_area(builder, pos, &(af_area){true, i ? "" : "shore", 3});
        for (af_layer layer = 0; layer < AF_CHUNK_LAYERS; layer++) {
            af_bytes blob;
            if (!fixture_has(pos, layer))
                continue;
            MUST(af_encode(encoder, layer, raw, fixture_layer(pos, layer, raw), &blob));
            af_builder_set_blob(builder, pos, layer, blob);
        }
    }
}

static void add_overrides(af_builder *builder, af_encoder *encoder, af_server_block *block)
{
    static af_attrs attrs;
    af_builder_set_server_grid(builder, (af_size){FIXTURE_SERVER_WIDTH, FIXTURE_SERVER_HEIGHT});
    for (uint32_t b = 0; b < 4 * 2; b++) {
        af_chunk_pos pos = {b % 4, b / 4};
        const af_sectree *sectrees[16] = {0};
        for (uint32_t s = 0; s < 16; s++) {
            uint32_t x = pos.x * 4 + s % 4, y = pos.y * 4 + s / 4;
            if (x >= FIXTURE_SERVER_WIDTH || y >= FIXTURE_SERVER_HEIGHT)
                continue;
            sectrees[s] = &block->sectrees[s];
            for (uint32_t i = 0; i < 128 * 128; i++)
                block->sectrees[s].cells[i] =
                    fixture_server_cell(x * 128 + i % 128, y * 128 + i / 128);
        }
        af_bytes blob;
        fixture_layer(pos, AF_LAYER_ATTR, &attrs);
        MUST(af_encode_server_block(encoder, sectrees,
                                    fixture_has(pos, AF_LAYER_ATTR) ? &attrs : NULL, &blob));
        af_builder_set_blob(builder, pos, AF_LAYER_SERVER, blob);
    }
}

static void add_spawns(af_builder *builder)
{
    af_builder_set_town(builder, &(af_town){{10, -20}, true, {{1, 2}, {3, 4}, {5, 6}}});
    af_builder_add_spawn_set(builder, &(af_spawn_set){"regen", "Regen.txt", true, 0, 0});
    for (uint32_t i = 0; i < FIXTURE_SPAWNS; i++) {
        af_spawn spawn = fixture_spawn(i);
        if (i == FIXTURE_SPAWNS - 1) {
            af_builder_add_spawn_set(builder, &(af_spawn_set){"empty", "npc.txt", true, 0, 0});
            af_builder_add_spawn_set(builder, &(af_spawn_set){"quest", "data/q.txt", false, 0, 0});
        }
        af_builder_add_spawn(builder, &spawn);
    }
}

af_builder *fixture_builder(bool with_server)
{
    const af_map_info info = {
        .name = "vale",
        .width = FIXTURE_WIDTH,
        .height = FIXTURE_HEIGHT,
        .cell_scale = 200,
        .height_scale = 0.5F,
        .view_radius = 128,
        .environment = "day.msenv",
        .map_type = "Outdoor",
        .texture_set = "textureset\\Vale.txt",
        .texture_count = 4,
        .has_texture_set = true,
        .has_server_attr = with_server,
        .client = {true, true, "season1/Vale", 240, 442, FIXTURE_WIDTH, FIXTURE_HEIGHT, 200},
        .server = {with_server, with_server, "VALE", 25600, -25600, 4, 2, 200},
    };
    af_builder *builder;
    af_encoder *encoder;
    af_server_block *scratch = malloc(sizeof *scratch);
    MUST(af_builder_create(&info, &builder));
    MUST(af_encoder_create(&encoder));
    af_builder_add_setting(builder, &(af_setting){AF_SCOPE_CLIENT_SETTING, {0, 0}, "Fog", "1 2"});
    af_builder_add_setting(builder, &(af_setting){AF_SCOPE_AREA_PROPERTY, {2, 1}, "Note", "\xB0"});
    af_builder_add_texture(builder, &(af_texture){4, "d:\\rock.dds", 5, 6, 0.5F, 0, 9, 0, 65535});
    af_builder_add_texture(builder, &(af_texture){1, "d:\\grass.dds", 1, 1, 0, 0, 0, 0, 0});
    add_chunks(builder, encoder, scratch);
    for (uint32_t i = 0; i < FIXTURE_OBJECTS; i++) {
        af_object object = fixture_object(i);
        af_builder_add_object(builder, &object);
    }
    af_builder_add_ambience(builder, &(af_ambience){{30000, -100, 5}, 77, 4000, 0.25F});
    af_builder_add_ambience(builder, &(af_ambience){{100, -100, 5}, 78, 100, 0});
    if (with_server) {
        add_spawns(builder);
        add_overrides(builder, encoder, scratch);
    }
    af_encoder_free(encoder);
    free(scratch);
    return builder;
}

af_buffer fixture_finish(af_builder *builder)
{
    af_buffer file;
    MUST(af_builder_finish(builder, &file));
    af_builder_free(builder);
    return file;
}

af_buffer fixture_map(void)
{
    return fixture_finish(fixture_builder(true));
}

af_buffer fixture_alias(const char *name, const char *parent)
{
    af_builder *builder;
    MUST(af_builder_create(&(af_map_info){.name = name, .parent = parent}, &builder));
    af_builder_set_town(builder, &(af_town){.point = {7, 8}});
    return fixture_finish(builder);
}

af_buffer fixture_world(void)
{
    const af_placement placements[] = {
        {0, "vale", false, 25600, -25600, 3, 2, true, 1, 1, "VALE", true, "season1/Vale", 4, 2},
        {0, "vale", false, 512000, 0, 3, 2, false, 0, 0, NULL, true, "vale", 3, 2},
        {0, "cave", true, 537600, 0, 1, 1, true, 7, 0, "cave", false, NULL, 0, 0},
    };
    af_buffer file;
    MUST(af_world_build(placements, sizeof placements / sizeof placements[0], NULL, &file));
    return file;
}

struct fixture_pack fixture_pack(void)
{
    const char *names[] = {"Maps\\Vale.ashenfallmap", "maps/twin.ashenfallmap",
                           "maps/world.ashenfallworld"};
    af_buffer files[] = {fixture_map(), fixture_alias("twin", "vale"), fixture_world()};
    struct fixture_pack pack = {.data.data = calloc(1, files[0].size + 4096)};
    af_pack_writer *writer;
    MUST(af_pack_writer_create(&writer));
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        af_pack_entry entry;
        MUST(af_pack_writer_add(writer, names[i], files[i].size,
                                af_crc32(0, files[i].data, files[i].size), &entry));
        memcpy(pack.data.data + entry.position, files[i].data, entry.size);
        pack.data.size += entry.reserved;
        af_buffer_free(&files[i]);
    }
    MUST(af_pack_writer_finish(writer, &pack.index));
    af_pack_writer_free(writer);
    return pack;
}
