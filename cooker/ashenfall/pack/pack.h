/* What the pack reader and writer share. */
#pragma once

#include "../core/lookup.h"

/* Fills in an entry's name, in lower case with `/`, and its CRC. False if the name is too long. */
bool afi_pack_name(const char *name, disk_pack_entry *entry);

/* `record` is an entry as it lies in an index; the name points into it. */
af_pack_entry afi_pack_entry(const uint8_t *record);

static inline uint64_t slots_for(uint64_t size)
{
    return (size + AF_PACK_SLOT_BYTES - 1) / AF_PACK_SLOT_BYTES * AF_PACK_SLOT_BYTES;
}
