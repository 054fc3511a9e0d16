#include "rules/judge.h"

void judge_findings(const struct manifest *manifest, struct findings *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->severity == finding->code->severity)
            finding->severity = manifest_severity(manifest, finding->code);
        if (finding->severity != SEVERITY_OFF)
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
    findings_sort(findings);
}
