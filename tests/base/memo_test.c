#include "base/memo.h"

#include <criterion/criterion.h>

static struct hash key_of(uint64_t number)
{
    return hash_bytes(bytes_of(&number, sizeof number));
}

/* Replaces the memo with what it would save over `parts`. Gives how many parts that rewrites. */
static int reload(struct memo *memo, bool prune, struct buffer parts[MEMO_PARTS])
{
    int rewritten = 0;
    for (unsigned part = 0; part < MEMO_PARTS; part++) {
        struct buffer fresh = {0};
        if (memo_save(&memo->parts[part], prune, &fresh)) {
            buffer_free(&parts[part]);
            parts[part] = fresh;
            rewritten++;
        }
    }
    memo_free(memo);
    memo_init(memo);
    for (unsigned part = 0; part < MEMO_PARTS; part++)
        memo_load(&memo->parts[part], buffer_bytes(&parts[part]));
    return rewritten;
}

static size_t count_of(const struct memo *memo)
{
    size_t count = 0;
    for (unsigned part = 0; part < MEMO_PARTS; part++)
        count += memo->parts[part].count;
    return count;
}

Test(memo, saves_only_what_changed_and_prunes_only_when_told)
{
    static struct buffer parts[MEMO_PARTS];
    struct memo memo;
    struct content content;
    memo_init(&memo);
    for (uint64_t i = 0; i < 5000; i++)
        memo_put(&memo, key_of(i), (struct content){key_of(i + 1), i << 30});
    cr_assert_eq(reload(&memo, true, parts), MEMO_PARTS);
    cr_assert_eq(reload(&memo, true, parts), 0);

    memo_put(&memo, key_of(5000), (struct content){0});
    cr_assert_eq(reload(&memo, false, parts), 1);
    cr_assert_eq(count_of(&memo), 5001);
    cr_assert(memo_get(&memo, key_of(4999), &content));
    cr_assert(hash_equal(content.hash, key_of(5000)) && content.size == UINT64_C(4999) << 30);

    for (uint64_t i = 6000; i < 6500; i++)
        memo_put(&memo, key_of(i), (struct content){0});
    cr_assert_eq(reload(&memo, true, parts), MEMO_PARTS);
    cr_assert_eq(count_of(&memo), 501);
    memo_free(&memo);
}
