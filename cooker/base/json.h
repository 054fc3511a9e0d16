/* Building JSON with cJSON. */
#pragma once

#include "base/buffer.h"

#include <cjson/cJSON.h>

/* Each adds to `parent` under `key`, or to the end of the array `parent` if `key` is NULL. */

/* Always valid UTF-8, through text_printable. A NULL text gives null. */
void json_add_text(cJSON *parent, const char *key, const char *text);
void json_add_number(cJSON *parent, const char *key, double number);
void json_add_count(cJSON *parent, const char *key, uint64_t count);
void json_add_bool(cJSON *parent, const char *key, bool value);
cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);

/* Appends the value and a newline. */
void json_print(const cJSON *json, bool indented, struct buffer *out);
