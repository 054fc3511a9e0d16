#include "graph/graph.h"

#include "base/json.h"

void graph_trace(const struct graph *graph, struct buffer *out)
{
    const double microseconds = 1e6;
    double origin = 0;
    for (size_t i = 0; i < graph->steps.count; i++) {
        double started = graph->steps.items[i]->started;
        if (started > 0 && (origin == 0 || started < origin))
            origin = started;
    }

    cJSON *trace = cJSON_CreateObject();
    cJSON *events = json_add_array(trace, "traceEvents");
    for (size_t i = 0; i < graph->steps.count; i++) {
        const struct step *step = graph->steps.items[i];
        if (step->started == 0)
            continue;
        cJSON *event = json_add_object(events, NULL);
        json_add_text(event, "name", step->name);
        json_add_text(event, "cat", step->rule->name);
        json_add_text(event, "ph", "X");
        json_add_count(event, "ts", (uint64_t)((step->started - origin) * microseconds));
        json_add_count(event, "dur", (uint64_t)((step->ended - step->started) * microseconds));
        json_add_count(event, "pid", 1);
        json_add_count(event, "tid", step->thread);
        cJSON *arguments = json_add_object(event, "args");
        json_add_text(arguments, "state", step_state_name(step->state));
        json_add_text(arguments, "reason", step->reason);
    }
    json_print(trace, false, out);
    cJSON_Delete(trace);
}
