/* Finding codes: the catalog, the cooked maps, the world and the cache. Included more than once, by
 * finding_codes.c. */
#include "base/findings.h"

FINDING_CODE(SEAM_WELDED, "seam-welded", INFO, "chunk edges that disagreed were welded",
             "Nothing to do. The value kept is the one that the legacy height query used.")

FINDING_CODE(WRITE_FAILED, "write-failed", ERROR, "an output could not be written",
             "Free some space or make the output folder writable, then cook again.")
FINDING_CODE(CACHE_REBUILT, "cache-rebuilt", INFO, "a damaged or foreign cache was replaced",
             "Nothing to do. The outputs are what a cook without a cache gives.")
FINDING_CODE(CACHE_UNUSABLE, "cache-unusable", WARNING, "a cache could not be read or written",
             "Free some space or make the folder writable. The outputs are right, only slower.")
