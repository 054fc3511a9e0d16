#include "cli/cooking.h"

static enum exit_status run(struct invocation *invocation)
{
    struct build_request request = {STAGES_COOK | STAGE_LINT, STAGE_LINT, invocation->arguments};
    return cook_project(invocation, request, NULL);
}

const struct command command_lint = {
    .name = "lint",
    .group = GROUP_CHECK,
    .synopsis = "[MAP...]",
    .summary = "look for data that cooks but is probably wrong",
    .details = "Cooks what changed, then checks spawns, towns, tiles, textures, objects and the\n"
               "atlas. -v lists every finding with its file and line.",
    .most_arguments = ANY_NUMBER,
    .run = run,
};
