/* What a project makes of its findings. */
#pragma once

#include "manifest/manifest.h"

/* Gives each finding the manifest's severity, drops those that it turns off, and sorts the rest. */
void judge_findings(const struct manifest *manifest, struct findings *findings);
