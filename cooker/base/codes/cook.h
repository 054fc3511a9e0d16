/* Finding codes: the catalog, the cooked maps, the world and the cache. Included more than once, by
 * finding_codes.c. */
#include "base/findings.h"

FINDING_CODE(SEAM_WELDED, "seam-welded", INFO, "chunk edges that disagreed were welded",
             "Nothing to do. The value kept is the one that the legacy height query used.")
