#include "legacy_importers/sources/mcoz.h"

#include "base/memory.h"
#include "legacy_importers/sources/xtea.h"

#include <inttypes.h>
#include <lzo/lzo1x.h>
#include <stdlib.h>

static const uint8_t magic[4] = {'M', 'C', 'O', 'Z'};

enum {
    ENCRYPTED_SIZE_AT = 4,
    COMPRESSED_SIZE_AT = 8,
    CONTENT_SIZE_AT = 12,
    HEADER_BYTES = 16,
    LZO_MAX_RATIO = 256, /* each further byte of a match's length adds at most 255 */
};

static uint64_t whole_blocks(uint64_t size)
{
    return (size + XTEA_BLOCK_BYTES - 1) / XTEA_BLOCK_BYTES * XTEA_BLOCK_BYTES;
}

bool mcoz_is_block(struct bytes bytes)
{
    return bytes.size >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

static bool decompress(struct bytes stream, uint32_t size, struct arena *arena, struct bytes *out,
                       struct error *error)
{
    uint8_t *content = arena_alloc_raw(arena, (size_t)size + 1);
    lzo_uint written = size;
    if (lzo_init() != LZO_E_OK ||
        lzo1x_decompress_safe(stream.data, stream.size, content, &written, NULL) != LZO_E_OK ||
        written != size)
        return FAIL(error, "its data is not LZO: the pack is damaged, or is of the dialect that "
                           "puts LZ4 under MCOZ; if so, " EXTRACT_IT_FIRST);
    content[size] = '\0';
    *out = bytes_of(content, size);
    return true;
}

static bool wrong_key(struct mcoz_key key, struct error *error)
{
    if (key.stock)
        return FAIL(error,
                    "the stock %s key does not decrypt it; give this client's own in the "
                    "manifest: {\"path\": …, \"keys\": {\"%s\": [four numbers]}}",
                    key.name, key.name);
    return FAIL(error,
                "the manifest's %s key does not decrypt it; check the four numbers of "
                "\"keys\".\"%s\", and that index and data are not swapped",
                key.name, key.name);
}

bool mcoz_decode(struct bytes block, struct mcoz_key key, uint64_t limit, struct arena *arena,
                 struct bytes *out, struct error *error)
{
    if (block.size < HEADER_BYTES)
        return FAIL(error, "its MCOZ header is cut short; restore the pack");
    bool encrypted = load_le32(block.data + ENCRYPTED_SIZE_AT) != 0;
    uint32_t stream_size = load_le32(block.data + COMPRESSED_SIZE_AT);
    uint32_t size = load_le32(block.data + CONTENT_SIZE_AT);
    uint64_t used = sizeof magic + (uint64_t)stream_size;
    uint64_t needed = encrypted ? whole_blocks(used) : used;
    if (needed > block.size - HEADER_BYTES)
        return FAIL(error, "its MCOZ block has %zu bytes and needs %" PRIu64 "; restore the pack",
                    block.size, HEADER_BYTES + needed);
    if (size > limit)
        return FAIL(error, "it unpacks to %" PRIu32 " bytes, and the limit is %" PRIu64, size,
                    limit);
    if (size > (uint64_t)stream_size * LZO_MAX_RATIO)
        return FAIL(error,
                    "its MCOZ header is damaged: %" PRIu32 " bytes cannot unpack to %" PRIu32
                    "; restore the pack",
                    stream_size, size);

    struct bytes body = bytes_of(block.data + HEADER_BYTES, (size_t)needed);
    uint8_t *decrypted = NULL;
    if (encrypted) {
        decrypted = must_malloc(body.size);
        xtea(XTEA_DECRYPT, key.words, body.data, decrypted, body.size);
        body.data = decrypted;
    }
    bool ok = false;
    if (mcoz_is_block(body))
        ok = decompress(bytes_of(body.data + sizeof magic, stream_size), size, arena, out, error);
    else if (encrypted)
        wrong_key(key, error);
    else
        error_format(error, "its MCOZ block is damaged; restore the pack");
    free(decrypted);
    return ok;
}

struct bytes mcoz_encode(struct bytes content, const uint32_t *key, struct arena *arena)
{
    /* LZO's own bound for data that does not compress. */
    size_t bound = content.size + content.size / 16 + 64 + 3;
    uint8_t *block =
        arena_alloc(arena, 1, HEADER_BYTES + whole_blocks(sizeof magic + bound) + sizeof magic);
    uint8_t *body = block + HEADER_BYTES;
    void *work = must_calloc(1, LZO1X_1_MEM_COMPRESS);
    lzo_uint stream_size = 0;
    lzo1x_1_compress(content.size ? content.data : magic, content.size, body + sizeof magic,
                     &stream_size, work);
    free(work);

    memcpy(block, magic, sizeof magic);
    memcpy(body, magic, sizeof magic);
    store_le32(block + COMPRESSED_SIZE_AT, (uint32_t)stream_size);
    store_le32(block + CONTENT_SIZE_AT, (uint32_t)content.size);
    size_t used = sizeof magic + stream_size;
    if (!key)
        return bytes_of(block, HEADER_BYTES + used);

    /* LZO copies in whole words, and may have written past the end of its stream. */
    size_t encrypted_size = (size_t)whole_blocks(used);
    memset(body + used, 0, encrypted_size + sizeof magic - used);
    xtea(XTEA_ENCRYPT, key, body, body, encrypted_size);
    store_le32(block + ENCRYPTED_SIZE_AT, (uint32_t)encrypted_size);
    /* The stock tools count the inner magic twice, so an encrypted block ends in 4 spare bytes. */
    return bytes_of(block, HEADER_BYTES + encrypted_size + sizeof magic);
}
