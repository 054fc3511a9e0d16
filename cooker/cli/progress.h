/* A progress bar on stderr, for terminals. */
#pragma once

#include "graph/step.h"

/* For build_options. */
void progress_draw(size_t done, size_t total, const struct step *step);
/* Clears the bar, if one was drawn. */
void progress_end(void);
