/* Numbers as atoi and atof read them in the C locale, whatever the process's locale is. */
#pragma once

#include "base/buffer.h"

/* Both return where the number ends: `text` itself, with *out = 0, if none starts there. */

/* Stops growing far beyond 32 bits. */
const char *scan_integer(const char *text, int64_t *out);
/* Decimal only. The result may be infinite, but never NaN. */
const char *scan_decimal(const char *text, double *out);

bool starts_with_number(const char *text);
/* Whether `text` is like the end of "200.000000". Three zeros could be thousands, and are not. */
bool is_zero_fraction(const char *text);

/* Six decimals as the legacy tools write, or as many more as it takes to read back the same. */
void buffer_add_float(struct buffer *buffer, float value);
