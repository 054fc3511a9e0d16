/* The blocks are independent, so each takes one lane of a vector. One body is compiled twice: for
 * the baseline CPU, where the compiler splits the vectors as it must, and for AVX2. */
#include "legacy_importers/sources/xtea.h"

#define DELTA 0x9E3779B9U
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")

enum {
    ROUNDS = 64, /* two to a cycle */
    LANES = 8,
    VECTORS = 4, /* enough independent work to hide the latency of a round */
    BATCH_BLOCKS = LANES * VECTORS,
    BATCH_BYTES = BATCH_BLOCKS * XTEA_BLOCK_BYTES,
};

typedef uint32_t lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

#define MIX(half, round_key) (((((half) << 4) ^ ((half) >> 5)) + (half)) ^ (round_key))

INLINE void make_round_keys(const uint32_t key[4], uint32_t round_keys[ROUNDS])
{
    uint32_t sum = 0;
    for (size_t round = 0; round < ROUNDS; round += 2) {
        round_keys[round] = sum + key[sum & 3];
        sum += DELTA;
        round_keys[round + 1] = sum + key[sum >> 11 & 3];
    }
}

INLINE void encrypt_lanes(const uint32_t round_keys[ROUNDS], lanes *first, lanes *second)
{
    for (size_t round = 0; round < ROUNDS; round += 2) {
        UNROLLED
        for (size_t i = 0; i < VECTORS; i++) {
            first[i] += MIX(second[i], round_keys[round]);
            second[i] += MIX(first[i], round_keys[round + 1]);
        }
    }
}

INLINE void decrypt_lanes(const uint32_t round_keys[ROUNDS], lanes *first, lanes *second)
{
    for (size_t round = ROUNDS; round > 0; round -= 2) {
        UNROLLED
        for (size_t i = 0; i < VECTORS; i++) {
            second[i] -= MIX(first[i], round_keys[round - 1]);
            first[i] -= MIX(second[i], round_keys[round - 2]);
        }
    }
}

INLINE void run_batch(enum xtea_direction direction, const uint32_t round_keys[ROUNDS],
                      const uint8_t *in, uint8_t *out)
{
    uint32_t words[2][BATCH_BLOCKS];
    for (size_t block = 0; block < BATCH_BLOCKS; block++) {
        words[0][block] = load_le32(in + block * XTEA_BLOCK_BYTES);
        words[1][block] = load_le32(in + block * XTEA_BLOCK_BYTES + 4);
    }
    lanes first[VECTORS];
    lanes second[VECTORS];
    memcpy(first, words[0], sizeof first);
    memcpy(second, words[1], sizeof second);
    if (direction == XTEA_ENCRYPT)
        encrypt_lanes(round_keys, first, second);
    else
        decrypt_lanes(round_keys, first, second);
    memcpy(words[0], first, sizeof first);
    memcpy(words[1], second, sizeof second);
    for (size_t block = 0; block < BATCH_BLOCKS; block++)
        store_le64(out + block * XTEA_BLOCK_BYTES,
                   words[0][block] | (uint64_t)words[1][block] << 32);
}

INLINE void run(enum xtea_direction direction, const uint32_t key[4], const uint8_t *in,
                uint8_t *out, size_t size)
{
    uint32_t round_keys[ROUNDS];
    make_round_keys(key, round_keys);
    size_t whole = size - size % BATCH_BYTES;
    for (size_t at = 0; at < whole; at += BATCH_BYTES)
        run_batch(direction, round_keys, in + at, out + at);
    if (whole < size) {
        uint8_t tail[BATCH_BYTES] = {0};
        memcpy(tail, in + whole, size - whole);
        run_batch(direction, round_keys, tail, tail);
        memcpy(out + whole, tail, size - whole);
    }
}

void xtea_portable(enum xtea_direction direction, const uint32_t key[4], const uint8_t *in,
                   uint8_t *out, size_t size)
{
    run(direction, key, in, out, size);
}

#if defined(__x86_64__) || defined(__i386__)
#define HAVE_AVX2_PATH

__attribute__((target("avx2"))) static void xtea_avx2(enum xtea_direction direction,
                                                      const uint32_t key[4], const uint8_t *in,
                                                      uint8_t *out, size_t size)
{
    run(direction, key, in, out, size);
}
#endif

void xtea(enum xtea_direction direction, const uint32_t key[4], const uint8_t *in, uint8_t *out,
          size_t size)
{
#ifdef HAVE_AVX2_PATH
    if (__builtin_cpu_supports("avx2")) {
        xtea_avx2(direction, key, in, out, size);
        return;
    }
#endif
    xtea_portable(direction, key, in, out, size);
}
