#include "cli/cooking.h"

static enum exit_status run(struct invocation *invocation)
{
    struct build_request request = {STAGES_COOK | STAGES_VALIDATE, .maps = invocation->arguments};
    return cook_project(invocation, request, NULL);
}

const struct command command_map = {
    .name = "map",
    .group = GROUP_COOK,
    .synopsis = "NAME...",
    .summary = "cook and validate these maps and their aliases",
    .details =
        "A NAME may be in any letter case, or be the path of the map's folder. The world is\n"
        "updated too, and so is the pack if there is one.",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .run = run,
};
