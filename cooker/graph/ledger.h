/* The list of files in the output folder that cook wrote, and so may remove. It lives outside the
 * cache, and a file is entered before it is written, so no crash leaves one unaccounted for. */
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "base/table.h"

#define LEDGER_NAME ".cook-outputs"

struct ledger_entry {
    const char *path;  /* in the output folder */
    const char *owner; /* the step's name */
    bool claimed;      /* in this run */
    bool removed;
};

struct ledger {
    const char *folder;
    LIST(struct ledger_entry *) entries;
    struct table by_path;
    bool changed;
    struct arena arena;
    struct lock lock;
};

/* A missing list is an empty one. Lines that lead outside the folder are ignored. */
void ledger_open(struct ledger *ledger, const char *folder);
void ledger_close(struct ledger *ledger);

/* Safe from several threads. */
bool ledger_claim(struct ledger *ledger, const char *path, const char *owner, struct error *error);
/* Removes the file, and the folders that this leaves empty. */
bool ledger_remove(struct ledger *ledger, struct ledger_entry *entry, struct error *error);
/* Removes the files that a killed cook left half-written. */
void ledger_sweep(struct ledger *ledger);
/* Rewrites the list in order, if it has changed; an empty list is removed. */
bool ledger_save(struct ledger *ledger, struct error *error);
