/* From a file's bytes to its text, and to what kind of file it is. */
#ifndef HARNESS_COMPARE_INPUT_H
#define HARNESS_COMPARE_INPUT_H

#include "sim/arena.h"
#include "sim/source.h"

enum compare_kind {
    COMPARE_FOLDED,
    COMPARE_CPUPROFILE,
    COMPARE_SCENARIO
};

/* Reads source->path, or standard input for "-", and undoes any gzip and UTF-16. The text goes in
 * the arena. Returns false, having added why to `errors`. */
bool compare_load(struct sim_source *source, struct sim_arena *arena, struct sim_text *errors);
/* Goes by the extension, or else by the text. */
enum compare_kind compare_kind_of(const struct sim_source *source);

#endif
