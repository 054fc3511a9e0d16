#include "cli/cooking.h"

static enum exit_status run(struct invocation *invocation)
{
    return cook_project(invocation, usual_request(invocation, false), NULL);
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
