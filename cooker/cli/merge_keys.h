/* For the commands that take --merge. */
#pragma once

#include "legacy_importers/sources/pack_keys.h"
#include "manifest/manifest.h"

/* Those of the client source that the folder is in, or that is in it; else the stock keys. */
struct pack_keys keys_for_pack_folder(const struct manifest *manifest, const char *pack_folder,
                                      struct arena *arena);
