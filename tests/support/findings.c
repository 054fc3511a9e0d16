#include "support/findings.h"

#include "base/text.h"

#include <criterion/criterion.h>

static const cJSON *first_finding(struct run run)
{
    const cJSON *findings = json_at(run.json, "findings");
    cr_assert(cJSON_IsArray(findings), "no findings in: %.2000s%.2000s", run.out, run.err);
    return findings->child;
}

static bool matches(const cJSON *finding, const char *code, const char *map)
{
    return text_equal(json_text_at(finding, "code"), code) &&
           (!map || text_equal(json_text_at(finding, "map"), map));
}

const cJSON *run_finding(struct run run, const char *code, const char *map)
{
    const cJSON *finding = first_finding(run);
    while (finding && !matches(finding, code, map))
        finding = finding->next;
    return finding;
}

long long total_of(struct run run, const char *code, const char *map)
{
    long long total = 0;
    for (const cJSON *finding = first_finding(run); finding; finding = finding->next)
        if (matches(finding, code, map))
            total += json_number_at(finding, "count");
    return total;
}

size_t count_findings(struct run run, const char *code)
{
    size_t count = 0;
    for (const cJSON *finding = first_finding(run); finding; finding = finding->next)
        count += matches(finding, code, NULL);
    return count;
}

const cJSON *expect_finding(struct run run, const char *code, const char *map, const char *severity)
{
    const cJSON *finding = run_finding(run, code, map);
    cr_assert_not_null(finding, "no %s in: %.4000s", code, run.out);
    cr_assert_str_eq(json_text_at(finding, "severity"), severity);
    return finding;
}

const cJSON *expect_finding_at(struct run run, const char *code, const char *file, int line)
{
    const cJSON *finding = first_finding(run);
    while (finding &&
           !(matches(finding, code, NULL) && text_equal(json_text_at(finding, "file"), file) &&
             json_number_at(finding, "line") == line))
        finding = finding->next;
    cr_assert(finding, "no %s at %s:%d in\n%s%s", code, file, line, run.out, run.err);
    return finding;
}
