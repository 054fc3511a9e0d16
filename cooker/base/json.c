#include "base/json.h"

#include "base/memory.h"
#include "base/text.h"

static cJSON *add(cJSON *parent, const char *key, cJSON *item)
{
    if (!(key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item)))
        out_of_memory();
    return item;
}

void json_add_text(cJSON *parent, const char *key, const char *text)
{
    struct arena scratch = {0};
    add(parent, key,
        text ? cJSON_CreateString(text_printable(&scratch, text)) : cJSON_CreateNull());
    arena_free(&scratch);
}

void json_add_number(cJSON *parent, const char *key, double number)
{
    add(parent, key, cJSON_CreateNumber(number));
}

void json_add_count(cJSON *parent, const char *key, uint64_t count)
{
    json_add_number(parent, key, (double)count);
}

void json_add_bool(cJSON *parent, const char *key, bool value)
{
    add(parent, key, cJSON_CreateBool(value));
}

cJSON *json_add_object(cJSON *parent, const char *key)
{
    return add(parent, key, cJSON_CreateObject());
}

cJSON *json_add_array(cJSON *parent, const char *key)
{
    return add(parent, key, cJSON_CreateArray());
}

void json_print(const cJSON *json, bool indented, struct buffer *out)
{
    char *text = indented ? cJSON_Print(json) : cJSON_PrintUnformatted(json);
    if (!text)
        out_of_memory();
    buffer_add_text(out, text);
    buffer_add_u8(out, '\n');
    cJSON_free(text);
}
