/* The step that gives the report its mob names and groups. */
#include "rules/report.h"

#include "base/codes/formats.h"
#include "base/codes/report.h"
#include "base/path.h"
#include "base/text.h"
#include "rules/mob_tables.h"

static const char *find_table(struct step *step, const char *name)
{
    const struct build *build = step->context;
    return mob_tables_find(step, build->catalog->server_root, name);
}

static const char *first_names_file(struct step *step)
{
    struct strings texts = inputs_list(&step->inputs, AREA_SERVER, "", ".txt", &step->arena);
    for (size_t i = 0; i < texts.count; i++) {
        if (text_starts_with_nocase(path_name(texts.items[i]), "mob_names"))
            return texts.items[i];
    }
    return NULL;
}

static const char *names_file(struct step *step)
{
    const char *chosen = ((const struct build *)step->context)->manifest->mob_names_file;
    if (chosen) {
        const char *path =
            inputs_find(&step->inputs, AREA_SERVER, chosen, (unsigned)path_depth(chosen) + 1);
        if (!path)
            findings_add(&step->findings, &CODE_MOB_NAMES_MISSING, AT(.file = chosen),
                         "the server has no such file, so the report shows mobs by vnum; correct "
                         "mob_names.file in the manifest");
        return path;
    }
    const char *path = find_table(step, "mob_names.txt");
    path = path ? path : find_table(step, "mob_names_en.txt");
    path = path ? path : first_names_file(step);
    return path ? path : find_table(step, MOB_PROTO_FILE);
}

/* The report can do without any of these files, so a failure is only a warning. */
static bool read_table(struct step *step, const char *path, struct parse *parse, struct bytes *out)
{
    *parse = (struct parse){&step->arena, &step->findings, path, &CODE_FILE_UNREADABLE};
    struct file file;
    struct error error;
    if (!path)
        return false;
    if (inputs_read(&step->inputs, AREA_SERVER, path, &step->arena, &file, &error) != READ_OK) {
        findings_add(&step->findings, &CODE_FILE_UNREADABLE, AT(.file = path), "%s", error.message);
        return false;
    }
    *out = file.bytes;
    return true;
}

static void add_mobs(struct step *step, cJSON *json)
{
    const char *encoding = ((const struct build *)step->context)->manifest->mob_names_encoding;
    const char *path = names_file(step);
    struct parse parse;
    struct bytes bytes;
    struct mobs mobs;
    bool read = read_table(step, path, &parse, &bytes) && mobs_read(&parse, bytes, encoding, &mobs);
    json_add_text(json, "file", read ? path : NULL);
    cJSON *rows = json_add_array(json, "mobs");
    for (size_t i = 0; read && i < mobs.count; i++) {
        cJSON *row = json_add_array(rows, NULL);
        json_add_count(row, NULL, mobs.items[i].vnum);
        json_add_text(row, NULL, mobs.items[i].name);
    }
}

static void add_groups(struct step *step, cJSON *rows, const char *name, enum group_file kind)
{
    struct parse parse;
    struct bytes bytes;
    struct groups groups;
    if (!read_table(step, find_table(step, name), &parse, &bytes) ||
        !groups_read(&parse, bytes, kind, &groups))
        return;
    for (size_t i = 0; i < groups.count; i++) {
        cJSON *row = json_add_array(rows, NULL);
        json_add_count(row, NULL, groups.items[i].vnum);
        cJSON *members = json_add_array(row, NULL);
        for (size_t member = 0; member < groups.items[i].count; member++)
            json_add_count(members, NULL, groups.items[i].items[member].vnum);
    }
}

static void run(struct step *step)
{
    cJSON *json = cJSON_CreateObject();
    add_mobs(step, json);
    add_groups(step, json_add_array(json, "groups"), GROUP_FILE, GROUPS_OF_MOBS);
    add_groups(step, json_add_array(json, "groupsOfGroups"), GROUP_GROUP_FILE, GROUPS_OF_GROUPS);
    struct report_files files = {.arena = &step->arena};
    report_add_script(&files, "data/names.js", "receiveNames", json);
    write_report_files(step, &files);
}

static const struct rule rule = {.name = REPORT_NAMES_RULE, .run = run};

void add_report_names_step(struct build *build)
{
    struct step *step = build_add_step(build, &rule, NULL);
    step_option(step, "mob_names.file", build->manifest->mob_names_file);
    step_option(step, "mob_names.encoding", build->manifest->mob_names_encoding);
    step_option(step, "server root", build->catalog->server_root);
}
