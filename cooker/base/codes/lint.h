/* Finding codes: data that cooks but looks wrong. Included more than once, by finding_codes.c. */
#include "base/findings.h"
