/* The client's text syntax: `Key value…` lines and `Start Key` … `End` blocks. For the parsers
 * only. */
#pragma once

#include "legacy_importers/formats/reader.h"

#define CLIENT_SYNTAX ((struct syntax){PROGRAM_CLIENT, 0})

struct keyed_entry {
    const char *key;
    struct token *values;
    uint32_t count;
    uint32_t line;
    bool unclosed; /* a block that the file ends in */
    bool used;     /* taken by keyed_take */
};

struct keyed_entries {
    LIST_OF(struct keyed_entry);
};

/* All of the file, in order, in the reader's scratch arena. Only the client knows blocks. */
struct keyed_entries keyed_read(struct reader *reader, size_t most_entries);

/* The entry that counts: the first for the client, the last for the server. Reports the others, and
 * values beyond `value_count`. NULL if there is none. */
const struct keyed_entry *keyed_take(struct reader *reader, struct keyed_entries *entries,
                                     const char *key, uint32_t value_count);

/* Fails the file because it lacks `key`, which the stock program needs. */
void keyed_fail_without(struct reader *reader, const char *key);

/* Blocks named like Object000, of which a key like ObjectCount says how many load. */
struct block_kind {
    const char *header; /* the file's first word */
    const char *prefix;
    const char *count_key;
    uint32_t first_number;
    uint32_t least_values; /* the client reads past the end of a block with fewer */
    uint32_t most_blocks;
};

struct block {
    const struct keyed_entry *entry;
    uint32_t number;
};

struct blocks {
    LIST_OF(struct block); /* those that load, by number */
    int32_t declared;      /* the count that the file gives */
};

/* Reads a whole file of such blocks, and reports all else that is in it. */
struct blocks keyed_read_blocks(struct reader *reader, const struct block_kind *kind);
