/* A profile from a file of any kind that `import` and `compare` read. */
#ifndef HARNESS_INPUT_H
#define HARNESS_INPUT_H

#include "report/profile.h"
#include "workers/subject.h"

struct input_options {
    bool no_inline, leaves;
    word_list roots, only, ignored;
};

/* Rows for the table of a command whose arguments have those as `input`. */
#define INPUT_OPTIONS                                                                            \
    OPTION("root", input.roots, "GLOB",                                                          \
           "begin each stack at the outermost frame with this name or file, and drop the rest"), \
        OPTION("only", input.only, "GLOB", "keep only the frames with this name or file"),       \
        OPTION("ignore", input.ignored, "GLOB",                                                  \
               "give the time of frames with this name or file to their callers"),               \
        OPTION("leaves", input.leaves, NULL, "keep only the innermost frame of each stack"),     \
        OPTION("no-inline", input.no_inline, NULL,                                               \
               "in a V8 log, give inlined functions no frames, as node --prof-process does")

struct input {
    const char *path; /* "-" is standard input */
    const struct input_options *options;
    bool list_samples;
    const struct subject_options *subject; /* for a scenario, or NULL to refuse one */
    const char *title;                     /* the one to take of a scenario, or NULL for all */

    /* What was read. Of a scenario it is the truth, in nanoseconds. */
    struct report_profile *profile;
    const char *name; /* for messages */
    bool is_scenario, is_log;
    uint64_t total;
    char unit[32]; /* of the hits, if a file's are not samples */
    run_counter_list counters;
};

/* As output_is_not_input, but it knows that "-" reads whichever file standard input is. */
bool input_survives(const struct input *input, const char *output_path);

/* Each of these adds its warnings and errors to `messages`. */

/* Only a log may have no samples. */
bool input_read(struct input *input, struct sim_text *messages);
bool input_has_samples(const struct input *input, struct sim_text *errors);
/* Applies the options that choose frames. It is an error if they leave nothing. */
bool input_filter(struct input *inputs, size_t count, struct sim_text *messages);
void input_free(struct input *input);

#endif
