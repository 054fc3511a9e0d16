/* The XTEA keys of a client's packs. */
#pragma once

#include <stdint.h>

/* Each is four words, or NULL for the stock client's key. */
struct pack_keys {
    const uint32_t *index, *data;
};
