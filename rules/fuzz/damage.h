/* Damaged copies of one file. The file is changed in place and put back before the next case, so a
 * case costs what it touches. It depends on the file, the seed and its own number alone. */
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "rules/fuzz/probe.h"

struct specimen;

struct damage {
    const char *name;
    bool plain;      /* no CRC is repaired, so the reader must refuse it */
    unsigned weight; /* in the draw */
    /* False, having changed nothing, if the file has no such part. */
    bool (*apply)(struct specimen *specimen);
};

struct undo {
    size_t offset;
    uint8_t byte;
};

struct specimen {
    af_file_kind kind;
    uint8_t *data; /* the file, which ends at a guard page */
    size_t size;
    size_t size_to_check; /* what a full check reads: the file, and for a pack its data too */

    /* The latest case. */
    struct bytes copy;
    struct reach reach;

    struct random random;
    struct guard home, spare; /* the spare one is for copies of another length */
    LIST(struct undo) undo;
    struct arena arena;
};

/* There is nothing to free after a failure. */
bool specimen_load(struct specimen *specimen, const char *path, struct error *error);
void specimen_free(struct specimen *specimen);

/* Sets `copy` and `reach` to case `number`, from 1. The file must be a valid one. */
const struct damage *specimen_damage(struct specimen *specimen, uint64_t seed, uint64_t number);

/* ---- For the kinds of damage ---- */

/* Each ends with a zeroed one. */
extern const struct damage container_damage[], pack_damage[];

/* Below `bound`; 0 if that is 0. */
uint32_t specimen_draw(struct specimen *specimen, size_t bound);
/* A place in a map or world. Each section is as likely as any other, whatever its size. */
size_t container_pick_offset(struct specimen *specimen);

/* These are undone before the next case. The last two also make the place part of the reach. */
void specimen_put(struct specimen *specimen, size_t offset, const void *bytes, size_t size);
void specimen_put_word(struct specimen *specimen, size_t offset, uint32_t value);
void specimen_set_byte(struct specimen *specimen, size_t offset, uint8_t value);
void specimen_set_word(struct specimen *specimen, size_t offset, uint32_t value);
/* Sets a word to a value that is likely to be mishandled: near its own, near `limit`, or near the
 * ends of a type. */
void specimen_spoil_word(struct specimen *specimen, size_t offset, size_t limit);
