#include "team.h"

#include "workflow/import/match.h"

#include <stdlib.h>

enum {
    CROWD = 100
};

static double distance(const void *context, size_t old, size_t new)
{
    const int *const *places = context;
    return abs(places[0][old] - places[1][new]);
}

static const size_t *match_places(const int *old, size_t old_count, const int *new,
                                  size_t new_count)
{
    struct hash *content = ARENA_NEW(test_arena(), struct hash, old_count + new_count);
    for (size_t i = 0; i < old_count + new_count; i++)
        content[i].low = (uint64_t)(i < old_count ? old[i] : new[i - old_count]);
    return match_records(&(struct matching){old_count, new_count, content, content + old_count,
                                            distance, (const int *[]){old, new}},
                         test_arena());
}

Test(match, equal_records_pair_off_before_near_ones)
{
    const size_t *old_of = match_places((int[]){5, 5, 20}, 3, (int[]){6, 5, 19, 5}, 4);
    cr_assert_arr_eq(old_of, ((size_t[]){NO_MATCH, 0, 2, 1}), 4 * sizeof *old_of);
}

Test(match, a_crowd_that_moves_far_loses_no_id)
{
    int old[CROWD], new[CROWD];
    for (int i = 0; i < CROWD; i++) {
        old[i] = i;
        new[i] = i + 10 * CROWD;
    }
    const size_t *old_of = match_places(old, CROWD, new, CROWD);
    bool taken[CROWD] = {0};
    for (size_t i = 0; i < CROWD; i++) {
        cr_assert(old_of[i] < CROWD && !taken[old_of[i]]);
        taken[old_of[i]] = true;
    }
}
