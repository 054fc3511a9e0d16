/* Findings, for a terminal and as JSON. */
#include "cli/output.h"

#include "base/text.h"

#include <stdio.h>

static void add_as_json(cJSON *json, const struct findings *findings)
{
    cJSON *list = cJSON_GetObjectItemCaseSensitive(json, "findings");
    list = list ? list : json_add_array(json, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        cJSON *item = json_add_object(list, NULL);
        json_add_text(item, "code", finding->code->name);
        json_add_text(item, "severity", severity_name(finding->severity));
        json_add_text(item, "map", finding->place.map);
        json_add_text(item, "file", finding->place.file);
        json_add_count(item, "line", finding->place.line);
        json_add_count(item, "count", finding->place.count);
        json_add_text(item, "message", finding->message);
    }
}

static void print_in_full(struct arena *arena, const struct finding *finding)
{
    const struct place *place = &finding->place;
    const char *where = *place->file ? place->file : place->map;
    const char *line = place->line ? arena_printf(arena, ":%u", place->line) : "";
    fprintf(stderr, "%s%s: %s: %s [%s]\n", *where ? text_printable(arena, where) : "cook", line,
            severity_name(finding->severity), text_printable(arena, finding->message),
            finding->code->name);
}

static void print_groups(struct arena *arena, const struct findings *findings,
                         enum severity severity)
{
    for (const struct finding_code *const *code = finding_codes; *code; code++) {
        uint64_t count = 0;
        for (size_t i = 0; i < findings->count; i++)
            if (findings->items[i].code == *code && findings->items[i].severity == severity)
                count += findings->items[i].place.count;
        if (count)
            fprintf(stderr, "%-7s %10s  %s [%s]\n", severity_name(severity),
                    text_count(arena, count), (*code)->meaning, (*code)->name);
    }
}

void show_findings(struct invocation *invocation, const struct findings *findings)
{
    if (invocation->json) {
        add_as_json(invocation->json, findings);
        return;
    }
    struct arena arena = {0};
    enum severity failing = invocation->strict ? SEVERITY_WARNING : SEVERITY_ERROR;
    fflush(stdout);
    for (enum severity severity = SEVERITY_INFO; severity <= SEVERITY_ERROR; severity++) {
        bool in_full = invocation->verbose || severity >= failing;
        if (!in_full && !invocation->quiet)
            print_groups(&arena, findings, severity);
        for (size_t i = 0; in_full && i < findings->count; i++)
            if (findings->items[i].severity == severity)
                print_in_full(&arena, &findings->items[i]);
    }
    arena_free(&arena);
}
