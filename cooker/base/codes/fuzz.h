/* Finding codes: the fuzz stage. Included more than once, by finding_codes.c. */
#include "base/findings.h"
