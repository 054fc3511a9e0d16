/* What a release holds, and its two records of that: release.json and SHA256SUMS. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/table.h"
#include "workflow/publish/sha256.h"

/* In a release. The patch folder repeats the first three. */
#define RELEASE_PACKS "client/pack"
#define RELEASE_BUNDLE "server.tar"
#define RELEASE_SERVER_TREE "server"
#define RELEASE_PATCH "patch"
#define RELEASE_REMOVED RELEASE_PATCH "/removed.txt"
#define RELEASE_MANIFEST "release.json"
#define RELEASE_SUMS "SHA256SUMS"

enum release_target {
    TARGET_ASHENFALL,
    TARGET_STOCK,
    TARGET_COUNT,
};

extern const char *const release_target_names[TARGET_COUNT];
bool release_target_named(const char *name, enum release_target *out);

/* A file on disk, or one that a game finds inside a pack or the bundle. */
struct release_item {
    /* A file's is relative to the release. A content's is "client/" or "server/" and then the name
     * by which that side asks for it, in the form that text_printable gives. */
    const char *path;
    const char *file; /* for a content, the file that holds it or that it is; else NULL */
    uint64_t size;
    struct sha256 sha256;
};

struct release_items {
    LIST_OF(struct release_item);
};

void release_items_sort(struct release_items *items);
/* From each printable path to its item. */
struct table release_items_index(const struct release_items *items, struct arena *arena);
/* The path of an item that only one list has, or that differs; NULL if they agree. */
const char *release_items_difference(const struct release_items *a, const struct release_items *b,
                                     struct arena *arena);

struct release_check {
    const char *stage;
    const char *outcome; /* "passed", "skipped" or "off" */
};

struct release_patch {
    struct sha256 since; /* the older release's ID */
    const char *pack;    /* the path of its index; NULL if no entry of a pack changed */
    struct strings added, changed, removed; /* paths of contents */
};

struct release {
    enum release_target target;
    struct sha256 id;
    struct release_items files;    /* by path, without the two records */
    struct release_items contents; /* by path, without the patch's */

    /* These are written, but release_read leaves them empty. */
    struct strings maps;
    LIST(struct release_check) checks;
    bool validated; /* every check passed */
    const struct release_patch *patch;
};

/* A hash of the target and of each content's path and bytes, so not of how they are packed. */
struct sha256 release_id(const struct release *release);

/* The fields of release.json but for "contents", which is long. */
void release_add_summary(const struct release *release, cJSON *json);
bool release_write_records(const struct release *release, const char *folder, struct error *error);
/* `path` is a release.json. */
bool release_read(const char *path, struct arena *arena, struct release *out, struct error *error);
