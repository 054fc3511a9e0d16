/* Finding codes: the smoke render. Included more than once, by finding_codes.c. */
#include "base/findings.h"
