/* Finding codes: opening folders, packs and archives. Included more than once, by finding_codes.c.
 */
#include "base/findings.h"
