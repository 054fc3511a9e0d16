/* Finding codes: writing legacy files back. Included more than once, by finding_codes.c. */
#include "base/findings.h"
