#include "base/buffer.h"
#include "base/image.h"
#include "base/memory.h"

#include <png.h>
#include <stdlib.h>

enum {
    PALETTE_SLOT_BITS = 10,
    PALETTE_SLOTS = 1 << PALETTE_SLOT_BITS,
    COMPRESSION_LEVEL = 3, /* the last of zlib's fast levels */
    MAX_READ_SIDE = 16384,
};

struct palette {
    png_color colours[PNG_MAX_PALETTE_LENGTH];
    png_byte alphas[PNG_MAX_PALETTE_LENGTH];
    int count;
    uint32_t keys[PALETTE_SLOTS];
    uint16_t entries[PALETTE_SLOTS]; /* an index plus one; 0 in a free slot */
};

/* The colour's index, or -1 if it is new and the palette is full. */
static int palette_index(struct palette *palette, struct rgba colour)
{
    uint32_t key;
    memcpy(&key, &colour, sizeof key);
    uint32_t slot = key * 0x9E3779B1U >> (32 - PALETTE_SLOT_BITS);
    while (palette->entries[slot] && palette->keys[slot] != key)
        slot = (slot + 1) % PALETTE_SLOTS;
    if (!palette->entries[slot]) {
        if (palette->count == PNG_MAX_PALETTE_LENGTH)
            return -1;
        palette->colours[palette->count] = (png_color){colour.r, colour.g, colour.b};
        palette->alphas[palette->count] = colour.a;
        palette->keys[slot] = key;
        palette->entries[slot] = (uint16_t)++palette->count;
    }
    return palette->entries[slot] - 1;
}

/* One index a pixel, to be freed, or NULL if there are too many colours. */
static uint8_t *index_pixels(struct image image, struct palette *palette)
{
    size_t count = (size_t)image.width * image.height;
    uint8_t *indices = must_malloc(count);
    for (size_t i = 0; i < count; i++) {
        int index = palette_index(palette, image.pixels[i]);
        if (index < 0) {
            free(indices);
            return NULL;
        }
        indices[i] = (uint8_t)index;
    }
    return indices;
}

static bool is_opaque(struct image image)
{
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        if (image.pixels[i].a != UINT8_MAX)
            return false;
    }
    return true;
}

static void add_output(png_structp png, png_bytep data, size_t size)
{
    buffer_add(png_get_io_ptr(png), data, size);
}

/* Writing a valid image to memory can fail in no other way. */
static void fail_writing(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
    out_of_memory();
}

struct bytes image_to_png(struct arena *arena, struct image image)
{
    struct palette palette = {0};
    uint8_t *indices = index_pixels(image, &palette);
    bool opaque = is_opaque(image);
    int direct_type = opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;

    struct buffer out = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail_writing, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        out_of_memory();
    png_set_write_fn(png, &out, add_output, NULL);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, indices ? PNG_FILTER_NONE : PNG_FILTER_SUB);
    png_set_IHDR(png, info, image.width, image.height, 8,
                 indices ? PNG_COLOR_TYPE_PALETTE : direct_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (indices)
        png_set_PLTE(png, info, palette.colours, palette.count);
    if (indices && !opaque)
        png_set_tRNS(png, info, palette.alphas, palette.count, NULL);
    png_write_info(png, info);
    if (!indices && opaque)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (uint32_t y = 0; y < image.height; y++)
        png_write_row(png, indices ? indices + (size_t)y * image.width : &image_at(image, 0, y)->r);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    free(indices);
    return buffer_finish(&out, arena);
}

bool image_from_png(struct bytes png, struct arena *arena, struct image *out, struct error *error)
{
    png_image reader = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&reader, png.data, png.size))
        return FAIL(error, "not a PNG file: %s", reader.message);
    if (reader.width > MAX_READ_SIDE || reader.height > MAX_READ_SIDE) {
        png_image_free(&reader);
        return FAIL(error, "the picture is over %d pixels a side", MAX_READ_SIDE);
    }
    reader.format = PNG_FORMAT_RGBA;
    *out = image_new(arena, reader.width, reader.height);
    if (!png_image_finish_read(&reader, NULL, out->pixels, 0, NULL))
        return FAIL(error, "the PNG file is damaged: %s", reader.message);
    return true;
}
