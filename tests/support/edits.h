/* Changing a test's files as a user would, and looking at what came of it. */
#pragma once

#include "support/scratch.h"

/* Replaces the first `old`, which must be there. */
void replace_text(const char *path, const char *old, const char *replacement);
void append_text(const char *path, const char *text);
/* Changes one byte in place, as a program that does not write by rename would. */
void flip_byte(const char *path, size_t offset, uint8_t bits);
void copy_path(const char *from, const char *to);
void move_path(const char *from, const char *to);
void remove_path(const char *path);
/* Waits until the files written so far are old enough for their stamps to be trusted. */
void let_files_settle(void);
/* Waits, for a minute at most, until the file holds the text so many times. */
void await_text(const char *path, const char *text, size_t times);
/* Fails unless two folders have the same files with the same bytes. */
void expect_same_files(const char *folder, const char *other);
