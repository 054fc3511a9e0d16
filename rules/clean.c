#include "rules/clean.h"

#include "base/folder_lock.h"
#include "base/path.h"
#include "graph/graph.h"
#include "legacy_importers/sources/open.h"
#include "rules/outputs.h"

static bool remove_outputs(const char *folder, struct arena *arena, struct strings *removed,
                           struct error *error)
{
    struct ledger ledger;
    bool ok = true;
    ledger_open(&ledger, folder);
    ledger_sweep(&ledger);
    for (size_t i = 0; ok && i < ledger.entries.count; i++) {
        ok = ledger_remove(&ledger, ledger.entries.items[i], error);
        if (ok)
            *LIST_PUSH(arena, removed) = arena_strdup(arena, ledger.entries.items[i]->path);
    }
    ok &= ledger_save(&ledger, ok ? error : NULL);
    ledger_close(&ledger);
    return ok;
}

static bool remove_cache(const char *folder, struct arena *arena, struct error *error)
{
    static const char *const names[] = {"cook.db",          "cook.db-journal",
                                        "store.db",         "store.db-journal",
                                        RENDER_DEVICE_MEMO, SOURCE_CACHES_FOLDER};
    const char *cache = path_join(arena, folder, CACHE_FOLDER);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!disk_remove_tree(path_join(arena, cache, names[i]), error))
            return false;
    disk_remove_empty_folder(cache);
    return true;
}

bool clean_outputs(const char *folder, void (*on_wait)(const char *folder), struct arena *arena,
                   struct strings *removed, struct error *error)
{
    if (disk_stat(folder).kind == DISK_MISSING)
        return true;
    int lock = folder_lock(folder, on_wait, error);
    bool ok = lock >= 0 && remove_outputs(folder, arena, removed, error) &&
              remove_cache(folder, arena, error);
    disk_close(lock);
    return ok;
}
