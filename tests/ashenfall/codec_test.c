#include "opened.h"

#include <stdlib.h>
#include <string.h>

enum {
    PLAIN,
    RUNS,
    QUADS,
    GRADIENT,
    DXT1,
    BLOB_HEADER = 16
};

static af_bytes encoded(af_layer layer, const void *raw, size_t size)
{
    af_encoder *encoder;
    af_bytes blob;
    OK(af_encoder_create(&encoder));
    OK(af_encode(encoder, layer, raw, size, &blob));
    af_bytes copy = kept((af_buffer){memcpy(malloc(blob.size), blob.data, blob.size), blob.size});
    af_encoder_free(encoder);
    return copy;
}

/* Returns the filter that was chosen. */
static int round_trip(af_layer layer, const void *raw, size_t size)
{
    af_bytes blob = encoded(layer, raw, size);
    af_blob_info info;
    uint8_t *out = malloc(size + !size);
    OK(af_blob_describe(blob, &info));
    OK(af_blob_decode(blob, out, size));
    cr_assert(info.size == size && info.content_crc == af_crc32(0, raw, size));
    cr_assert_eq(memcmp(out, raw, size), 0);
    free(out);
    return info.filter;
}

Test(codec, heights_survive_at_every_bit_width)
{
    static af_heights heights;
    for (uint32_t bits = 0; bits <= 16; bits++) {
        for (uint32_t i = 0; i < 129 * 129; i++)
            heights.values[i] = (uint16_t)(65000 + (fixture_noise(i, bits) & ((1U << bits) - 1)));
        cr_assert_eq(round_trip(AF_LAYER_HEIGHT, &heights, sizeof heights), GRADIENT);
    }
}

Test(codec, tiles_take_the_filter_that_suits_their_noise)
{
    static af_tiles tiles;
    static const struct {
        uint32_t slots, rare_one_in;
        int filter;
    } cases[] = {{1, 65536, RUNS}, {3, 65536, QUADS}, {3, 50, QUADS}, {256, 1, PLAIN}};
    for (size_t c = 0; c < sizeof cases / sizeof cases[0]; c++) {
        for (uint32_t i = 0; i < sizeof tiles; i++)
            tiles.values[i] = (uint8_t)(fixture_noise(i, 1) % cases[c].rare_one_in
                                            ? fixture_noise(i, 2) % cases[c].slots
                                            : fixture_noise(i, 3));
        cr_assert_eq(round_trip(AF_LAYER_TILE, &tiles, sizeof tiles), cases[c].filter);
    }
}

Test(codec, pictures_survive_whatever_they_hold)
{
    static uint8_t file[sizeof(af_tiles)];
    size_t size = fixture_layer((af_chunk_pos){0, 0}, AF_LAYER_MINIMAP, file);
    cr_assert_eq(round_trip(AF_LAYER_MINIMAP, file, size), DXT1);
    cr_assert_eq(round_trip(AF_LAYER_MINIMAP, file, size + 777), DXT1, "mipmaps or junk");
    cr_assert_eq(round_trip(AF_LAYER_MINIMAP, file, size - 1), PLAIN);
    cr_assert_eq(round_trip(AF_LAYER_MINIMAP, file, 0), PLAIN);
    for (uint32_t i = 128; i < size; i += 8)
        memcpy(file + i, &(uint32_t){fixture_noise(i, 7)}, 4);
    cr_assert_eq(round_trip(AF_LAYER_MINIMAP, file, sizeof file), DXT1, "colours of pure noise");
    for (size_t length = 0; length < 1100; length += 61)
        round_trip(AF_LAYER_SHADOW_RAW, file + size - 20, length);
}

Test(codec, refuses_a_layer_of_the_wrong_size)
{
    static af_tiles tiles;
    af_encoder *encoder;
    af_bytes blob;
    OK(af_encoder_create(&encoder));
    EXPECT(af_encode(encoder, AF_LAYER_HEIGHT, &tiles, sizeof tiles, &blob), AF_INVALID_ARGUMENT);
    EXPECT(af_encode(encoder, AF_LAYER_WATER, &tiles, 16385, &blob), AF_INVALID_ARGUMENT);
    EXPECT(af_encode(encoder, AF_LAYER_SERVER, &tiles, sizeof tiles, &blob), AF_INVALID_ARGUMENT);
    OK(af_encode(encoder, AF_LAYER_TILE, &tiles, sizeof tiles, &blob));
    EXPECT(af_blob_decode(blob, &tiles, sizeof tiles - 1), AF_INVALID_ARGUMENT);
    af_encoder_free(encoder);
}

/* Decodes a copy of exactly this size, with its CRC made right. */
static af_result decode_resealed(af_bytes blob, size_t size, size_t flip)
{
    static uint8_t out[sizeof(af_tiles)];
    uint8_t *copy = calloc(1, size);
    memcpy(copy, blob.data, size < blob.size ? size : blob.size);
    if (flip < size)
        copy[flip] ^= (uint8_t)(1 + fixture_noise((uint32_t)flip, 5) % 255);
    memcpy(copy, &(uint32_t){af_crc32(0, copy + 4, size - 4)}, 4);
    af_result result = af_blob_decode((af_bytes){copy, size}, out, sizeof out);
    free(copy);
    return result;
}

Test(codec, damage_behind_a_good_crc_is_refused_or_harmless)
{
    static uint32_t raw[sizeof(af_tiles) / 4];
    for (af_layer layer = 0; layer < AF_CHUNK_LAYERS; layer++) {
        af_bytes blob = encoded(layer, raw, fixture_layer((af_chunk_pos){0, 0}, layer, raw));
        OK(decode_resealed(blob, blob.size, SIZE_MAX));
        for (size_t size = BLOB_HEADER; size < blob.size; size += 1 + size / 200) {
            decode_resealed(blob, blob.size, size - 12);
            /* A range coder's bytes have no end of their own. */
            af_result cut = decode_resealed(blob, size, SIZE_MAX);
            cr_assert(cut == AF_CORRUPT || layer == AF_LAYER_MINIMAP, "%d at %zu", layer, size);
        }
        EXPECT(decode_resealed(blob, blob.size + 4, SIZE_MAX), AF_CORRUPT);
        EXPECT(decode_resealed(blob, blob.size, 14), AF_UNSUPPORTED);
    }
}
