#include "base/text.h"
#include "cli/output.h"

#include <stdio.h>

static const char page_head[] =
    "# Findings\n"
    "\n"
    "Everything that cook repairs, doubts or leaves behind is a finding. It has one of these "
    "codes,\n"
    "which never change, and where they apply a map, a file, a line and a position.\n"
    "\n"
    "| severity | effect |\n"
    "|---|---|\n"
    "| error | the command exits with 1 |\n"
    "| warning | the data cooks. With `--strict` the command exits with 1, unless the baseline "
    "accepts it |\n"
    "| info | none |\n"
    "\n"
    "The manifest's `\"findings\"` sets another severity for a code, or turns it off.\n"
    "`cook explain CODE` describes one code. [validation.md](validation.md) covers the checks, "
    "the\n"
    "baseline and SARIF.\n"
    "\n"
    "This page is written by `cook explain --markdown > docs/findings.md`.\n";

static void print_page(const struct strings *names)
{
    static const char *const headings[] = {
        [SEVERITY_INFO] = "Notes", [SEVERITY_WARNING] = "Warnings", [SEVERITY_ERROR] = "Errors"};
    fputs(page_head, stdout);
    for (enum severity severity = SEVERITY_ERROR; severity > SEVERITY_OFF; severity--) {
        printf("\n## %s\n\n| code | meaning | what to do |\n|---|---|---|\n", headings[severity]);
        for (size_t i = 0; i < names->count; i++) {
            const struct finding_code *code = finding_code_named(names->items[i]);
            if (code->severity == severity)
                printf("| `%s` | %s | %s |\n", code->name, code->meaning, code->advice);
        }
    }
}

static void describe(struct invocation *invocation, const struct finding_code *code, cJSON *list)
{
    const char *severity = severity_name(code->severity);
    if (list) {
        cJSON *json = json_add_object(list, NULL);
        json_add_text(json, "code", code->name);
        json_add_text(json, "severity", severity);
        json_add_text(json, "meaning", code->meaning);
        json_add_text(json, "advice", code->advice);
    } else if (invocation->arguments.count) {
        say(invocation, "%s (%s): %s.", code->name, severity, code->meaning);
        say(invocation, "  %s", code->advice);
    } else {
        say(invocation, "%-26s %-7s %s", code->name, severity, code->meaning);
    }
}

static enum exit_status run(struct invocation *invocation)
{
    struct strings all = {0};
    for (const struct finding_code *const *code = finding_codes; *code; code++)
        *LIST_PUSH(&invocation->arena, &all) = (*code)->name;
    strings_sort(&all);

    const struct strings *names = invocation->arguments.count ? &invocation->arguments : &all;
    for (size_t i = 0; i < names->count; i++) {
        if (finding_code_named(names->items[i]))
            continue;
        const char *nearest = text_nearest(names->items[i], all.items, all.count);
        return stop(invocation, EXIT_MISUSED, "no finding has the code \"%s\"; %s", names->items[i],
                    nearest ? arena_printf(&invocation->arena, "did you mean \"%s\"?", nearest)
                            : "`cook explain` lists them");
    }
    if (option_given(invocation, "--markdown") && !invocation->json) {
        print_page(names);
        return EXIT_DONE;
    }
    cJSON *list = invocation->json ? json_add_array(invocation->json, "codes") : NULL;
    for (size_t i = 0; i < names->count; i++)
        describe(invocation, finding_code_named(names->items[i]), list);
    return EXIT_DONE;
}

static const struct option options[] = {
    {"--markdown", NULL, "write the list as a page of the manual"},
    {0},
};

const struct command command_explain = {
    .name = "explain",
    .group = GROUP_CHECK,
    .synopsis = "[CODE...]",
    .summary = "say what a finding means and what to do; with no code, list them all",
    .most_arguments = ANY_NUMBER,
    .options = options,
    .run = run,
};
