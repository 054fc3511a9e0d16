#include "workflow/import/match.h"

enum {
    /* Kept for each new record in a round, so that memory does not grow with the square. */
    CANDIDATES = 16
};

struct keyed {
    struct hash content;
    size_t index;
};

struct pair {
    double cost;
    size_t old, new;
};

struct pairs {
    LIST_OF(struct pair);
};

struct matcher {
    const struct matching *matching;
    size_t *old_of;
    bool *taken;
    struct arena *arena;
};

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_content(struct hash a, struct hash b)
{
    return a.high != b.high ? ORDER(a.high, b.high) : ORDER(a.low, b.low);
}

static int compare_keyed(const void *left, const void *right)
{
    const struct keyed *a = left, *b = right;
    int order = compare_content(a->content, b->content);
    return order ? order : ORDER(a->index, b->index);
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    if (a->cost != b->cost)
        return ORDER(a->cost, b->cost);
    return a->new != b->new ? ORDER(a->new, b->new) : ORDER(a->old, b->old);
}

static const struct keyed *sorted(const struct hash *content, size_t count, struct arena *arena)
{
    struct keyed *records = ARENA_NEW(arena, struct keyed, count);
    for (size_t i = 0; i < count; i++)
        records[i] = (struct keyed){content[i], i};
    sort_items(records, count, sizeof *records, compare_keyed);
    return records;
}

static void join(struct matcher *matcher, size_t old, size_t new)
{
    matcher->old_of[new] = old;
    matcher->taken[old] = true;
}

static void join_equals(struct matcher *matcher)
{
    const struct matching *matching = matcher->matching;
    const struct keyed *old = sorted(matching->old_content, matching->old_count, matcher->arena);
    const struct keyed *new = sorted(matching->new_content, matching->new_count, matcher->arena);
    for (size_t i = 0, j = 0; i < matching->old_count && j < matching->new_count;) {
        int order = compare_content(old[i].content, new[j].content);
        if (order == 0)
            join(matcher, old[i].index, new[j].index);
        i += order <= 0;
        j += order >= 0;
    }
}

static void add_candidates(const struct matcher *matcher, size_t new, struct pairs *pairs)
{
    const struct matching *matching = matcher->matching;
    struct pair best[CANDIDATES + 1];
    size_t count = 0;
    for (size_t old = 0; old < matching->old_count; old++) {
        double cost = matcher->taken[old] ? -1 : matching->cost(matching->context, old, new);
        if (!(cost >= 0))
            continue;
        size_t place = count;
        for (; place > 0 && cost < best[place - 1].cost; place--)
            best[place] = best[place - 1];
        best[place] = (struct pair){cost, old, new};
        count += count < CANDIDATES;
    }
    for (size_t i = 0; i < count; i++)
        *LIST_PUSH(matcher->arena, pairs) = best[i];
}

const size_t *match_records(const struct matching *matching, struct arena *arena)
{
    struct matcher matcher = {matching, ARENA_NEW(arena, size_t, matching->new_count),
                              ARENA_NEW(arena, bool, matching->old_count), arena};
    for (size_t i = 0; i < matching->new_count; i++)
        matcher.old_of[i] = NO_MATCH;
    join_equals(&matcher);
    struct pairs pairs = {0};
    do {
        pairs.count = 0;
        for (size_t i = 0; i < matching->new_count; i++)
            if (matcher.old_of[i] == NO_MATCH)
                add_candidates(&matcher, i, &pairs);
        LIST_SORT(&pairs, compare_pairs);
        for (size_t i = 0; i < pairs.count; i++) {
            const struct pair *pair = &pairs.items[i];
            if (!matcher.taken[pair->old] && matcher.old_of[pair->new] == NO_MATCH)
                join(&matcher, pair->old, pair->new);
        }
    } while (pairs.count > 0);
    return matcher.old_of;
}
