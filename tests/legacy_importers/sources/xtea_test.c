#include "opening.h"

#include "legacy_importers/sources/xtea.h"

static const uint32_t key[4] = {0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F};

/* The cipher as it is usually written, one block at a time. */
static void encrypt_block(uint8_t *block)
{
    uint32_t a = load_le32(block);
    uint32_t b = load_le32(block + 4);
    uint32_t sum = 0;
    for (int cycle = 0; cycle < 32; cycle++) {
        a += ((b << 4 ^ b >> 5) + b) ^ (sum + key[sum & 3]);
        sum += 0x9E3779B9;
        b += ((a << 4 ^ a >> 5) + a) ^ (sum + key[sum >> 11 & 3]);
    }
    store_le32(block, a);
    store_le32(block + 4, b);
}

Test(xtea, gives_the_known_answer)
{
    uint8_t block[XTEA_BLOCK_BYTES];
    store_le64(block, 0x4546474841424344);
    xtea(XTEA_ENCRYPT, key, block, block, sizeof block);
    cr_assert_eq(load_le32(block), 0x497DF3D0);
    cr_assert_eq(load_le32(block + 4), 0x72612CB5);
}

Test(xtea, both_paths_equal_the_plain_cipher_at_every_length)
{
    for (size_t size = 0; size <= 800; size += XTEA_BLOCK_BYTES) {
        struct bytes plain = noise(size, size);
        uint8_t *wanted = (uint8_t *)arena_copy(test_arena(), plain).data;
        for (size_t at = 0; at < size; at += XTEA_BLOCK_BYTES)
            encrypt_block(wanted + at);
        for (int portable = 0; portable < 2; portable++) {
            uint8_t *out = ARENA_NEW(test_arena(), uint8_t, size + 1) + 1; /* not aligned */
            (portable ? xtea_portable : xtea)(XTEA_ENCRYPT, key, plain.data, out, size);
            cr_assert_eq(memcmp(out, wanted, size), 0);
            (portable ? xtea_portable : xtea)(XTEA_DECRYPT, key, out, out, size);
            cr_assert_eq(memcmp(out, plain.data, size), 0);
        }
    }
}
