/* Finding codes: comparing cooked files with their sources. Included more than once, by
 * finding_codes.c. */
#include "base/findings.h"
