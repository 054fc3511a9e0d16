/* Source files outside every map. A map's own step reports those inside it. */
#include "rules/catalog/survey.h"

#include "base/codes/cook.h"
#include "base/path.h"
#include "base/text.h"
#include "legacy_importers/formats/chunk_folder.h"
#include "rules/legacy/spawn_files.h"

static void account_attached_sets(struct survey *survey)
{
    const struct tree_range *files = &survey->files->trees[AREA_SERVER].files;
    for (size_t i = 0; i < survey->catalog->count; i++) {
        const struct manifest_map *options = survey->catalog->items[i]->options;
        for (size_t set = 0; set < options->spawn_sets.count; set++)
            for (size_t file = 0; file < files->count; file++)
                if (spawn_pattern_tail(files->items[file].path,
                                       options->spawn_sets.items[set].pattern))
                    survey_account_file(survey, AREA_SERVER, &files->items[file]);
    }
}

/* A whole client has a hundred thousand files that are no map's, so they are counted by top folder.
 * The server's are counted by their own folder, where a lost spawn file would be. */
static const char *group_of(struct survey *survey, enum area area, const char *path)
{
    if (area == AREA_CLIENT || !path_depth(path))
        return arena_substring(survey->arena, path, strcspn(path, "/"));
    return path_folder(survey->arena, path);
}

static void report_area(struct survey *survey, enum area area, const char *hint)
{
    const struct tree_range *files = &survey->files->trees[area].files;
    struct table by_group = {0};
    LIST(struct place *) groups = {0};
    for (size_t i = 0; i < files->count; i++) {
        if (survey->accounted[area][i])
            continue;
        const char *group = group_of(survey, area, files->items[i].key);
        void **slot = table_put(survey->arena, &by_group, group);
        if (!*slot) {
            struct place *place = ARENA_NEW(survey->arena, struct place, 1);
            place->file = group_of(survey, area, files->items[i].path);
            *slot = *LIST_PUSH(survey->arena, &groups) = place;
        }
        ((struct place *)*slot)->count++;
    }
    for (size_t i = 0; i < groups.count; i++)
        findings_add(survey->findings, &CODE_OUTSIDE_MAPS, *groups.items[i],
                     "%s %s file%s outside every map, and not cooked; %s",
                     text_count(survey->arena, groups.items[i]->count), area_name(area),
                     plural(groups.items[i]->count), hint);
}

static void report_stray_chunks(struct survey *survey)
{
    const struct tree *tree = &survey->files->trees[AREA_CLIENT];
    const struct tree_file *file = tree_named(tree, "height.raw");
    for (; file; file = file->namesake) {
        af_chunk_pos pos;
        if (survey->accounted[AREA_CLIENT][file - tree->files.items])
            continue;
        const char *folder = path_folder(survey->arena, path_folder(survey->arena, file->path));
        if (!chunk_of_path(path_below(file->path, folder), &pos))
            continue;
        findings_add(survey->findings, &CODE_DATA_LEFT_BEHIND,
                     AT(.file = folder, .count = tree_below(tree, folder).count),
                     "this folder has chunks but no setting.txt, so it is not a map; add one, or "
                     "to patch a map in a later source, give the folder the same path as there");
        if (*folder)
            survey_account_folder(survey, AREA_CLIENT, folder);
    }
}

void survey_leftovers(struct survey *survey)
{
    account_attached_sets(survey);
    report_stray_chunks(survey);
    report_area(survey, AREA_CLIENT, "maps only refer to textures and properties, so keep those");
    report_area(survey, AREA_SERVER,
                "\"spawn_sets\" in the manifest attaches spawn files to a map");
}
