/* XTEA as packs use it: 32 cycles, little-endian words, each 8-byte block on its own. */
#pragma once

#include "base/bytes.h"

#define XTEA_BLOCK_BYTES 8U

enum xtea_direction {
    XTEA_ENCRYPT,
    XTEA_DECRYPT,
};

/* `size` is a whole number of blocks, and `out` may be `in`. Uses AVX2 where the CPU has it. */
void xtea(enum xtea_direction direction, const uint32_t key[4], const uint8_t *in, uint8_t *out,
          size_t size);
/* What xtea does on other CPUs. */
void xtea_portable(enum xtea_direction direction, const uint32_t key[4], const uint8_t *in,
                   uint8_t *out, size_t size);
