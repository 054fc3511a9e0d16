#include "rules/catalog/survey.h"

#include "base/codes/cook.h"
#include "base/path.h"
#include "base/text.h"

const char *canonical_name(struct arena *arena, const char *path)
{
    return path_name(path_fold(arena, path));
}

struct catalog_map *catalog_find(const struct catalog *catalog, const char *name)
{
    return table_get(&catalog->by_name, name);
}

const char *catalog_suggestion(const struct catalog *catalog, const char *name, struct arena *arena)
{
    const char **names = ARENA_NEW(arena, const char *, catalog->count);
    for (size_t i = 0; i < catalog->count; i++)
        names[i] = catalog->items[i]->name;
    const char *nearest = text_nearest(name, names, catalog->count);
    return nearest ? arena_printf(arena, "; did you mean \"%s\"?", nearest) : "";
}

const struct catalog_map *catalog_ground(const struct catalog_map *map)
{
    while (map->parent)
        map = map->parent;
    return map;
}

struct catalog_map *survey_map(struct survey *survey, const char *name)
{
    void **slot = table_put(survey->arena, &survey->catalog->by_name, name);
    if (!*slot) {
        struct catalog_map *map = ARENA_NEW(survey->arena, struct catalog_map, 1);
        map->name = name;
        map->options = manifest_map(survey->manifest, name);
        *slot = *LIST_PUSH(survey->arena, survey->catalog) = map;
    }
    return *slot;
}

void survey_problem(struct survey *survey, struct catalog_map *map, const struct finding_code *code,
                    struct place place, const char *format, ...)
{
    if (map->problem)
        return;
    struct finding *problem = ARENA_NEW(survey->arena, struct finding, 1);
    *problem = (struct finding){.code = code, .severity = code->severity, .place = place};
    va_list arguments;
    va_start(arguments, format);
    problem->message = arena_vprintf(survey->arena, format, arguments);
    va_end(arguments);
    map->problem = problem;
}

bool survey_read(struct survey *survey, enum area area, const char *path, struct parse *parse,
                 struct bytes *out)
{
    struct file file;
    enum read_status status = files_read(survey->files, area, path, survey->arena, &file, NULL);
    *parse = (struct parse){survey->arena, &survey->ignored, file.path};
    *out = file.bytes;
    return status == READ_OK;
}

void survey_account_file(struct survey *survey, enum area area, const struct tree_file *file)
{
    survey->accounted[area][file - survey->files->trees[area].files.items] = true;
}

void survey_account_folder(struct survey *survey, enum area area, const char *folder)
{
    struct tree_range below = tree_below(&survey->files->trees[area], folder);
    for (size_t i = 0; i < below.count; i++)
        survey_account_file(survey, area, &below.items[i]);
}

static int compare_maps(const void *a, const void *b)
{
    return strcmp((*(struct catalog_map *const *)a)->name, (*(struct catalog_map *const *)b)->name);
}

static void check_manifest_names(struct survey *survey)
{
    const struct manifest *manifest = survey->manifest;
    for (size_t i = 0; i < manifest->maps.count; i++) {
        const struct manifest_map *entry = &manifest->maps.items[i];
        if (!catalog_find(survey->catalog, entry->name))
            findings_add(survey->findings, &CODE_MANIFEST_MAP_UNKNOWN,
                         AT(.file = path_name(manifest->path), .line = entry->line),
                         "the sources have no map \"%s\", so its options do nothing%s", entry->name,
                         catalog_suggestion(survey->catalog, entry->name, survey->arena));
    }
}

static bool run_passes(struct survey *survey)
{
    survey_documents(survey);
    if (!survey_atlas(survey))
        return false;
    survey_client(survey);
    if (!survey_server(survey))
        return false;
    LIST_SORT(survey->catalog, compare_maps);
    survey_atlas_rows(survey);
    survey_pairs(survey);
    survey_leftovers(survey);
    check_manifest_names(survey);
    return true;
}

bool catalog_build(struct catalog *catalog, struct files *files, const struct manifest *manifest,
                   struct findings *findings, struct error *error)
{
    *catalog = (struct catalog){0};
    struct survey survey = {catalog, &catalog->arena, files, manifest, findings, error};
    findings_init(&survey.ignored, NULL);
    for (size_t area = 0; area < TREE_AREA_COUNT; area++)
        survey.accounted[area] = ARENA_NEW(survey.arena, bool, files->trees[area].files.count);
    bool ok = run_passes(&survey);
    findings_free(&survey.ignored);
    return ok;
}

void catalog_free(struct catalog *catalog)
{
    arena_free(&catalog->arena);
}

bool catalog_may_have_ground(const struct catalog_map *map)
{
    return !map->parent && (map->client.present || map->document);
}
