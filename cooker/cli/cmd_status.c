#include "base/text.h"
#include "cli/cooking.h"
#include "cli/output.h"

/* NULL for a step that has nothing to do. */
static const char *prospect(const struct step *step)
{
    static const char *const words[] = {
        [STEP_STALE] = "would run",    [STEP_WAITING] = "may run",    [STEP_FAILED] = "would fail",
        [STEP_BLOCKED] = "is blocked", [STEP_SKIPPED] = "is skipped",
    };
    return words[step->state];
}

static const char *reason_of(const struct step *step)
{
    if (step->reason)
        return step->reason;
    return step->findings.count ? step->findings.items[0].message : "it cannot be done here";
}

static void add_as_json(cJSON *json, const struct graph *graph)
{
    cJSON *steps = json_add_object(json, "steps");
    json_add_count(steps, "run", graph_count(graph, STEP_STALE));
    json_add_count(steps, "cached", graph_count(graph, STEP_CACHED));
    json_add_count(steps, "failed", graph_count(graph, STEP_FAILED));
    json_add_count(steps, "skipped", graph_count(graph, STEP_SKIPPED));
    json_add_count(steps, "blocked", graph_count(graph, STEP_BLOCKED));
    json_add_count(steps, "waiting", graph_count(graph, STEP_WAITING));
    cJSON *pending = json_add_array(json, "pending");
    for (size_t i = 0; i < graph->steps.count; i++) {
        const struct step *step = graph->steps.items[i];
        if (!prospect(step))
            continue;
        cJSON *item = json_add_object(pending, NULL);
        json_add_text(item, "step", step->name);
        json_add_text(item, "state", step_state_name(step->state));
        json_add_text(item, "reason", reason_of(step));
    }
    cJSON *removed = json_add_array(json, "removed");
    for (size_t i = 0; i < graph->removed.count; i++)
        json_add_text(removed, NULL, graph->removed.items[i]);
}

static bool is_alike(const struct step *a, const struct step *b)
{
    return a->rule == b->rule && a->state == b->state && text_equal(reason_of(a), reason_of(b));
}

/* Without -v, many steps of one kind with one reason share a line. */
static void say_steps(const struct invocation *invocation, const struct graph *graph, bool *said)
{
    const size_t most_apart = 3;
    for (size_t i = 0; i < graph->steps.count; i++) {
        const struct step *step = graph->steps.items[i];
        if (said[i] || !prospect(step))
            continue;
        size_t alike = 0;
        for (size_t j = i; j < graph->steps.count; j++)
            alike += is_alike(step, graph->steps.items[j]);
        if (invocation->verbose || alike <= most_apart) {
            say(invocation, "%s %s: %s", step->name, prospect(step), reason_of(step));
            continue;
        }
        say(invocation, "each of %zu %s steps %s: %s", alike, step->rule->name, prospect(step),
            reason_of(step));
        for (size_t j = i; j < graph->steps.count; j++)
            said[j] |= is_alike(step, graph->steps.items[j]);
    }
}

static enum exit_status report(struct invocation *invocation, struct build *build)
{
    const struct graph *graph = &build->graph;
    if (!graph->steps.count) {
        show_findings(invocation, &build->findings);
        return EXIT_DATA_FAILED;
    }
    if (invocation->json)
        add_as_json(invocation->json, graph);
    say_steps(invocation, graph, ARENA_NEW(&invocation->arena, bool, graph->steps.count));
    for (size_t i = 0; i < graph->removed.count; i++)
        say(invocation, "%s would be removed: no step makes it any more", graph->removed.items[i]);

    size_t stale = graph_count(graph, STEP_STALE);
    size_t cached = graph_count(graph, STEP_CACHED);
    if (!stale && !graph->removed.count && !graph_count(graph, STEP_FAILED))
        say(invocation, "Nothing to do: %zu step%s up to date", cached, plural(cached));
    else
        say(invocation, "%zu step%s would run, %zu more may, %zu up to date", stale, plural(stale),
            graph_count(graph, STEP_WAITING), cached);
    return EXIT_DONE;
}

static enum exit_status run(struct invocation *invocation)
{
    return cook_project(invocation, usual_request(invocation, true), report);
}

const struct command command_status = {
    .name = "status",
    .group = GROUP_COOK,
    .synopsis = "[NAME...]",
    .summary = "say what a cook would do, and why",
    .details = "It describes `cook all`, or with names `cook map`, and changes no output.",
    .most_arguments = ANY_NUMBER,
    .run = run,
};
