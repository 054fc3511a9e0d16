/* Finding codes: reading legacy files. Included more than once, by finding_codes.c. */
#include "base/findings.h"
