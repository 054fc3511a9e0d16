/* Finding codes: init, migrate, edit, import and gate. Included more than once, by finding_codes.c.
 */
#include "base/findings.h"
