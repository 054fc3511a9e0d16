#include "support/project.h"

#include "sample/sample.h"
#include "support/scratch.h"

#include <criterion/criterion.h>

void write_sample(const char *folder)
{
    struct error error;
    struct sample_options options = {.force = true};
    cr_assert(sample_write(scratch(folder), options, NULL, NULL, &error), "%s", error.message);
}

void write_manifest(const char *members)
{
    const char *validate = strstr(members, "\"validate\"")
                               ? ""
                               : ",\n\"validate\": {\"render\": \"off\", \"fuzz\": false}";
    write_text(
        "cook.json",
        test_format("{\"version\": 1, \"client\": \"client\", \"server\": \"server\"%s%s%s}\n",
                    validate, *members ? ", " : "", members));
}
