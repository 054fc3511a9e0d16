/* A source with its packs replaced by their entries. */
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "legacy_importers/sources/limits.h"
#include "legacy_importers/sources/pack_format.h"
#include "legacy_importers/sources/pack_order.h"

#include <libdeflate.h>
#include <stdatomic.h>

/* Entries of one pack that are worth a finding, for one reason. */
struct tally {
    uint64_t count;
    const char *example;
};

struct pack {
    struct ordered_pack place;
    struct stamp stamp; /* of its two files and the keys */
    struct pack_index index;
    struct member *members; /* one for each entry */
    struct tally hidden, rootless, misnamed;
    struct arena arena;
};

/* A file of the whole: an entry, or a loose file of the inner source. */
struct member {
    const char *path; /* NULL for an entry that is left out */
    const char *key;  /* the path in lower case */
    struct pack *pack;
    size_t number; /* in the pack's index, or in the inner source */
};

struct mounted {
    struct provider provider;
    struct provider *inner;
    uint32_t key_words[2][4];
    struct pack_keys keys;
    struct pack *packs;
    size_t pack_count;
    LIST(struct member) members;
};

struct mounting {
    struct mounted *mounted;
    struct findings *findings;
    bool alone;
    atomic_size_t entries;
    struct table winners; /* key -> struct member */
};

static struct stamp mounted_stamp(struct source *source, size_t file)
{
    struct mounted *mounted = (struct mounted *)source;
    const struct member *member = &mounted->members.items[file];
    struct source *inner = &mounted->inner->source;
    if (!member->pack)
        return inner->ops->stamp(inner, member->number);
    struct stamp stamp = member->pack->stamp;
    stamp.id = hash_add(stamp.id, &member->number, sizeof member->number);
    return stamp;
}

static bool read_entry(struct mounted *mounted, const struct member *member, struct arena *arena,
                       struct bytes *out, struct error *error)
{
    const struct pack_entry *entry = &member->pack->index.items[member->number];
    size_t data_file = member->pack->place.data_file;
    if (data_file == NO_FILE)
        return FAIL(error, "the pack has no .epk; restore it");
    struct provider *inner = mounted->inner;
    struct arena scratch = {0};
    bool as_stored = entry->type == PACK_STORED;
    bool ok = provider_check_size(entry->size, error) &&
              inner->ops->read_range(inner, data_file, entry->position, entry->size,
                                     as_stored ? arena : &scratch, out, error) &&
              (as_stored || pack_entry_decode(entry, *out, mounted->keys, arena, out, error));
    arena_free(&scratch);
    return ok;
}

static const char *mounted_pack_of(const struct provider *provider, size_t file)
{
    const struct mounted *mounted = (const struct mounted *)provider;
    const struct pack *pack = mounted->members.items[file].pack;
    if (!pack)
        return NULL;
    bool has_data = pack->place.data_file != NO_FILE;
    return mounted->inner->source.paths[has_data ? pack->place.data_file : pack->place.index_file];
}

static bool mounted_read(struct source *source, size_t file, struct arena *arena, struct bytes *out,
                         struct error *error)
{
    struct mounted *mounted = (struct mounted *)source;
    const struct member *member = &mounted->members.items[file];
    struct source *inner = &mounted->inner->source;
    if (!member->pack)
        return inner->ops->read(inner, member->number, arena, out, error);
    struct error cause;
    return read_entry(mounted, member, arena, out, &cause) ||
           FAIL(error, "cannot read it from the pack %s: %s",
                mounted_pack_of(&mounted->provider, file), cause.message);
}

static const char *mounted_disk_path(const struct provider *provider, size_t file,
                                     struct arena *arena)
{
    const struct mounted *mounted = (const struct mounted *)provider;
    const struct member *member = &mounted->members.items[file];
    return member->pack ? NULL : source_disk_path(&mounted->inner->source, member->number, arena);
}

static void mounted_close(struct source *source)
{
    struct mounted *mounted = (struct mounted *)source;
    for (size_t i = 0; i < mounted->pack_count; i++)
        arena_free(&mounted->packs[i].arena);
    source_close(&mounted->inner->source);
    provider_free(&mounted->provider);
}

static void tally_add(struct tally *tally, const char *name)
{
    if (!tally->count++)
        tally->example = name;
}

static const char *index_path(const struct mounted *mounted, const struct pack *pack)
{
    return mounted->inner->source.paths[pack->place.index_file];
}

/* "d:/ymir work/x" is "ymir work/x" in a source. */
static const char *without_drive(const char *name)
{
    bool has_drive = name[0] && name[1] == ':' && (name[2] == '/' || name[2] == '\\');
    return has_drive ? name + 2 + strspn(name + 2, "/\\") : name;
}

static struct member place_entry(struct mounting *mounting, struct pack *pack, size_t number)
{
    const struct pack_entry *entry = &pack->index.items[number];
    if (libdeflate_crc32(0, entry->name, strlen(entry->name)) != entry->name_crc)
        tally_add(&pack->misnamed, entry->name);
    if (!pack->place.is_root && !mounting->alone && !strpbrk(entry->name, "/\\")) {
        tally_add(&pack->rootless, entry->name);
        return (struct member){0};
    }
    const char *path = path_tidy(&pack->arena, without_drive(entry->name));
    const char *refusal = provider_refusal(path);
    if (refusal) {
        findings_add(mounting->findings, &CODE_NAME_REFUSED,
                     AT(.file = index_path(mounting->mounted, pack)),
                     "the entry \"%s\" was left out: %s", entry->name, refusal);
        return (struct member){0};
    }
    if (*pack->place.mount)
        path = path_join(&pack->arena, pack->place.mount, path);
    return (struct member){path, text_lower(&pack->arena, path), pack, number};
}

static struct stamp stamp_pack(struct mounted *mounted, const struct ordered_pack *place)
{
    struct source *inner = &mounted->inner->source;
    struct stamp stamp = inner->ops->stamp(inner, place->index_file);
    if (place->data_file != NO_FILE) {
        struct stamp data = inner->ops->stamp(inner, place->data_file);
        stamp.id = hash_add(stamp.id, &data.id, sizeof data.id);
        stamp.settled &= data.settled;
    }
    bool given[] = {mounted->keys.index != NULL, mounted->keys.data != NULL};
    stamp.id = hash_add(stamp.id, given, sizeof given);
    stamp.id = hash_add(stamp.id, mounted->key_words, sizeof mounted->key_words);
    return stamp;
}

static void load_pack(void *context, size_t index)
{
    struct mounting *mounting = context;
    struct mounted *mounted = mounting->mounted;
    struct source *inner = &mounted->inner->source;
    struct pack *pack = &mounted->packs[index];
    if (mounting->entries > SOURCE_MAX_FILES)
        return;
    /* Before the read, so that a change in between cannot hide behind the stamp. */
    pack->stamp = stamp_pack(mounted, &pack->place);

    struct arena scratch = {0};
    struct bytes bytes;
    struct error error;
    if (!inner->ops->read(inner, pack->place.index_file, &scratch, &bytes, &error) ||
        !pack_index_parse(bytes, mounted->keys, &pack->arena, &pack->index, &error)) {
        pack->index.count = 0;
        findings_add(mounting->findings, &CODE_PACK_UNREADABLE,
                     AT(.file = index_path(mounted, pack)), "in %s: %s", inner->label,
                     error.message);
    }
    arena_free(&scratch);
    mounting->entries += pack->index.count;
    pack->members = ARENA_NEW(&pack->arena, struct member, pack->index.count);
    for (size_t i = 0; i < pack->index.count; i++)
        pack->members[i] = place_entry(mounting, pack, i);
}

static void hide(struct member *member)
{
    tally_add(&member->pack->hidden, member->path);
    member->path = NULL;
}

static void choose_entries(struct mounting *mounting, struct pack *pack, struct arena *scratch)
{
    const struct pack *guessed_winner = NULL;
    for (size_t i = 0; i < pack->index.count; i++) {
        struct member *member = &pack->members[i];
        if (!member->path)
            continue;
        void **slot = table_put(scratch, &mounting->winners, member->key);
        const struct member *winner = *slot;
        if (!winner) {
            *slot = member;
            continue;
        }
        hide(member);
        if (pack->place.guessed && !pack->place.is_root && winner->pack != pack)
            guessed_winner = winner->pack;
    }
    if (guessed_winner)
        findings_add(mounting->findings, &CODE_PACK_ORDER_GUESSED,
                     AT(.file = index_path(mounting->mounted, pack)),
                     "%s has some of the same files, and wins only because its name sorts first; "
                     "put the client's Index beside them in %s",
                     index_path(mounting->mounted, guessed_winner),
                     mounting->mounted->provider.source.label);
}

static void add_loose_files(struct mounting *mounting, const bool *consumed, struct arena *scratch)
{
    struct mounted *mounted = mounting->mounted;
    const struct source *inner = &mounted->inner->source;
    for (size_t file = 0; file < inner->count; file++) {
        if (consumed[file])
            continue;
        const char *path = inner->paths[file];
        struct member *rival = table_get(&mounting->winners, text_lower(scratch, path));
        if (rival && !rival->pack->place.files_first) {
            findings_add(mounting->findings, &CODE_LOOSE_FILE_HIDDEN, AT(.file = path),
                         "the copy in %s is used instead, because Index starts with PACK; start "
                         "it with FILE to use the loose files of %s",
                         index_path(mounted, rival->pack), inner->label);
            continue;
        }
        if (rival && rival->path)
            hide(rival);
        *LIST_PUSH(&mounted->provider.arena, &mounted->members) =
            (struct member){.path = path, .number = file};
    }
}

static void report(const struct mounting *mounting, const struct pack *pack, struct tally tally,
                   const struct finding_code *code, const char *reason)
{
    if (tally.count)
        findings_add(mounting->findings, code,
                     AT(.file = index_path(mounting->mounted, pack), .count = tally.count),
                     "%s%s: %s", tally.example, tally.count > 1 ? " and others" : "", reason);
}

static void list_members(struct mounting *mounting, const bool *consumed)
{
    struct mounted *mounted = mounting->mounted;
    struct arena *arena = &mounted->provider.arena;
    struct arena scratch = {0};
    mounted->members.capacity = mounting->entries + mounted->inner->source.count;
    mounted->members.items = ARENA_NEW(arena, struct member, mounted->members.capacity);
    table_reserve(&scratch, &mounting->winners, mounting->entries);
    for (size_t i = 0; i < mounted->pack_count; i++)
        choose_entries(mounting, &mounted->packs[i], &scratch);
    add_loose_files(mounting, consumed, &scratch);
    arena_free(&scratch);

    for (size_t i = 0; i < mounted->pack_count; i++) {
        const struct pack *pack = &mounted->packs[i];
        for (size_t entry = 0; entry < pack->index.count; entry++)
            if (pack->members[entry].path)
                *LIST_PUSH(arena, &mounted->members) = pack->members[entry];
        report(mounting, pack, pack->hidden, &CODE_PACK_ENTRY_HIDDEN,
               "an earlier pack or a loose file has the same name, and wins");
        report(mounting, pack, pack->rootless, &CODE_PACK_ENTRY_HIDDEN,
               "the client reads a name without a folder only from the root pack");
        report(mounting, pack, pack->misnamed, &CODE_PACK_NAME_CRC,
               "the index gives another CRC for this name; make the pack again");
    }
    const char **paths = ARENA_NEW(arena, const char *, mounted->members.count);
    for (size_t i = 0; i < mounted->members.count; i++)
        paths[i] = mounted->members.items[i].path;
    mounted->provider.source.paths = paths;
    mounted->provider.source.count = mounted->members.count;
}

static const uint32_t *keep_key(uint32_t copy[4], const uint32_t *key)
{
    return key ? memcpy(copy, key, 4 * sizeof *key) : NULL;
}

struct provider *packs_mount(struct provider *inner, const struct source_options *options,
                             bool alone, struct findings *findings, struct error *error)
{
    static const struct provider_ops ops = {
        .source = {mounted_stamp, mounted_read, mounted_close},
        .disk_path = mounted_disk_path,
        .pack_of = mounted_pack_of,
    };
    struct pack_order order = pack_order_find(&inner->source, &inner->arena, findings);
    if (!order.consumed)
        return inner;

    enum source_kind kind = inner->kind == SOURCE_FOLDER ? SOURCE_PACKS : inner->kind;
    struct mounted *mounted = provider_create(sizeof *mounted, &ops, kind, options->label);
    mounted->inner = inner;
    mounted->keys.index = keep_key(mounted->key_words[0], options->keys.index);
    mounted->keys.data = keep_key(mounted->key_words[1], options->keys.data);
    mounted->pack_count = order.count;
    mounted->packs = ARENA_NEW(&mounted->provider.arena, struct pack, order.count);
    for (size_t i = 0; i < order.count; i++)
        mounted->packs[i].place = order.items[i];

    struct mounting mounting = {.mounted = mounted, .findings = findings, .alone = alone};
    pool_for(options->pool, order.count, load_pack, &mounting);
    if (mounting.entries > SOURCE_MAX_FILES) {
        error_format(error, "its packs hold more than %u files, which is the limit",
                     SOURCE_MAX_FILES);
        mounted_close(&mounted->provider.source);
        return NULL;
    }
    list_members(&mounting, order.consumed);
    return &mounted->provider;
}
