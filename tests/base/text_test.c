#include "base/path.h"
#include "base/text.h"
#include "support/scratch.h"

#include <criterion/criterion.h>

Test(text, lower_case_touches_ascii_only)
{
    cr_assert_str_eq(text_lower(test_arena(), "MILGYO_\xC4\xB0\xDD"), "milgyo_\xC4\xB0\xDD");
}

Test(text, globs_cross_folders_only_with_two_stars)
{
    static const struct {
        const char *text, *glob;
        bool matches;
    } cases[] = {
        {"a/b.txt", "a/*.txt", true},      {"A/B.TXT", "a/?.txt", true},
        {"a/c/b.txt", "a/*.txt", false},   {"a/c/d/b.txt", "a/**/*.txt", true},
        {"a/b.txt", "a/**/b.txt", true},   {"a/xb.txt", "a/**/b.txt", false},
        {"a/c/b.txt", "a/**", true},       {"a/b", "a?b", false},
        {"aaab.txt.txt", "*b*.txt", true}, {"b.txt~", "*.txt", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(text_matches_glob(cases[i].text, cases[i].glob), cases[i].matches, "%s and %s",
                     cases[i].text, cases[i].glob);
}

Test(text, nearest_word_is_close_or_none)
{
    const char *words[] = {"collision", "shadows", "metin2_map_a1"};
    cr_assert_str_eq(text_nearest("colision", words, 3), "collision");
    cr_assert_str_eq(text_nearest("shdaows", words, 3), "shadows");
    cr_assert_str_eq(text_nearest("a1", words, 3), "metin2_map_a1");
    cr_assert_null(text_nearest("weather", words, 3));
}

Test(text, printable_keeps_utf8_and_escapes_the_rest)
{
    cr_assert_str_eq(text_printable(test_arena(), "k\xC3\xB6y"), "k\xC3\xB6y");
    cr_assert_str_eq(text_printable(test_arena(), "a\xB8\xCA\x1B[0m\xED\xA0\x80"),
                     "a\\xB8\\xCA\\x1B[0m\\xED\\xA0\\x80");
}

Test(text, counts_and_sizes_read_easily)
{
    cr_assert_str_eq(text_count(test_arena(), 1002003), "1,002,003");
    cr_assert_str_eq(text_size(test_arena(), 16292460), "16.3 MB");
}

Test(path, tidying_settles_separators)
{
    cr_assert_str_eq(path_fold(test_arena(), ".\\Season1\\\\Map_A/./"), "season1/map_a");
    cr_assert_str_eq(path_relative(test_arena(), "/a/b/c", "/a/d"), "../b/c");
    cr_assert_null(path_below("ab/c", "a"));
    cr_assert_not(path_ends_with("season11/a", "1/a"));
}

Test(path, escapes_do_not_stay_inside)
{
    const char *escapes[] = {"", "/etc/x", "\\x", "c:/x", "..", "a/../../b", "a\\..\\b"};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        cr_expect_not(path_stays_inside(escapes[i]), "%s", escapes[i]);
    cr_expect(path_stays_inside("a/..b/c.."));
}
