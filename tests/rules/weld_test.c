#include "rules/map/weld.h"

#include "base/bytes.h"

#include <criterion/criterion.h>

enum {
    LAST = AF_CHUNK_CELLS
};

static af_heights storage[4];
static struct chunk_seams seams[4];

/* A 2 by 2 map in which each chunk is flat at its own number, from 1. */
static void weld_square(unsigned holes)
{
    af_heights *chunks[4];
    for (unsigned i = 0; i < 4; i++) {
        for (size_t vertex = 0; vertex < COUNT_OF(storage[i].values); vertex++)
            storage[i].values[vertex] = (uint16_t)(i + 1);
        chunks[i] = holes >> i & 1 ? NULL : &storage[i];
    }
    weld_chunks(chunks, (af_size){2, 2}, seams);
}

static int height(int chunk, int x, int y)
{
    return storage[chunk].values[y * AF_CHUNK_VERTICES + x];
}

Test(weld, later_chunk_owns_the_shared_edge)
{
    weld_square(0);
    cr_assert_eq(height(0, LAST, 5), 2);
    cr_assert_eq(height(0, 5, LAST), 3);
    cr_assert_eq(height(0, LAST, LAST), 4);
    cr_assert_eq(height(1, 0, LAST), 4);
    cr_assert_eq(height(0, LAST - 1, LAST - 1), 1);
    cr_assert_eq(height(3, 0, 0), 4);
}

Test(weld, a_vertex_counts_once_however_many_chunks_it_changes)
{
    weld_square(0);
    uint32_t total = 0;
    for (size_t i = 0; i < 4; i++)
        total += seams[i].east.vertices + seams[i].south.vertices;
    cr_assert_eq(total, 4 * AF_CHUNK_CELLS + 1);
    cr_assert_eq(seams[0].south.widest_gap, 3);
}

Test(weld, chunks_that_touch_only_at_a_corner_share_it)
{
    weld_square(1 << 0 | 1 << 3);
    cr_assert_eq(height(1, 0, LAST), 3);
    cr_assert_eq(height(1, 1, LAST), 2);
    cr_assert_eq(height(2, LAST, 0), 3);
}
