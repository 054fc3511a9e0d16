/* Finding codes: the HTML report. Included more than once, by finding_codes.c. */
#include "base/findings.h"
