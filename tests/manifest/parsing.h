/* Parsing a manifest as if it were the scratch folder's cook.json. */
#pragma once

#include "manifest/manifest.h"
#include "support/scratch.h"

/* Fails the test if the text is refused. The manifest lasts as long as the test. */
const struct manifest *parsed_bytes(struct bytes text);
const struct manifest *parsed(const char *text);
/* The message, from the file's name on. Fails the test if the text is accepted. */
const char *refusal(const char *text);
