#include "legacy_importers/formats/numbers.h"

#include "base/random.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

static const char *written(float value)
{
    struct buffer text = {0};
    buffer_add_float(&text, value);
    return (const char *)buffer_finish(&text, test_arena()).data;
}

Test(numbers, six_decimals_unless_more_are_needed)
{
    cr_assert_str_eq(written(48686.043F), "48686.042969");
    cr_assert_str_eq(written(0.1F), "0.100000");
    cr_assert_str_eq(written(-0.0F), "-0.000000");
    cr_assert_str_eq(written(0.12345678F), "0.12345678");
}

Test(numbers, every_float_reads_back_exactly)
{
    struct random random = {3};
    for (int i = 0; i < 20000; i++) {
        uint32_t bits = i < 2 ? (uint32_t)i : (uint32_t)random_next(&random);
        float value;
        double back;
        memcpy(&value, &bits, sizeof value);
        if (isfinite(value) && (*scan_decimal(written(value), &back) || (float)back != value))
            cr_assert_fail("%a was written as %s", (double)value, written(value));
    }
}

Test(numbers, decimals_agree_with_the_c_library)
{
    struct random random = {4};
    for (int i = 0; i < 50000; i++) {
        char text[128], *end;
        double value = ldexp(random_unit(&random) - 0.5, (int)random_below(&random, 80) - 40), read;
        snprintf(text, sizeof text, i % 2 ? "%.*fe" : "%.*e.", (int)random_below(&random, 24),
                 value);
        double expected = strtod(text, &end);
        if (scan_decimal(text, &read) != end || read != expected)
            cr_assert_fail("%s was read as %a", text, read);
    }
}
