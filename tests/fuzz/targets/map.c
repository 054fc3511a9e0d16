/* A map, through every table, layer, ground query and server read. Anything else is one blob, which
 * lets the codecs have many more runs. */
#include "target.h"

#include <ashenfall.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool is_map = af_identify(data, size) == AF_FILE_MAP;
    read_repaired(bytes_of(data, size), is_map ? repair_container : repair_blob);
    return 0;
}
