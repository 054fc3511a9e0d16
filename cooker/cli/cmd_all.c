#include "cli/cooking.h"

static enum exit_status run(struct invocation *invocation)
{
    return cook_project(invocation, usual_request(invocation, false), NULL);
}

const struct command command_all = {
    .name = "all",
    .group = GROUP_COOK,
    .synopsis = "",
    .summary = "cook, pack and validate what changed",
    .details = "A map that fails keeps its last good file, and the world and the pack wait for it.",
    .run = run,
};
