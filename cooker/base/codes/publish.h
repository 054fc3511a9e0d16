/* Finding codes: releases. Included more than once, by finding_codes.c. */
#include "base/findings.h"
