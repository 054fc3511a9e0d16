/* A world, or the plain pack index that libashenfall reads. */
#include "target.h"

#include <ashenfall.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool is_index = af_identify(data, size) == AF_FILE_PACK_INDEX;
    read_repaired(bytes_of(data, size), is_index ? repair_pack_index : repair_container);
    return 0;
}
