/* A command's options: one table, from which both the parsing and the help derive. */
#ifndef HARNESS_OPTIONS_H
#define HARNESS_OPTIONS_H

#include "workers/program.h"

/* Each names the type of the field that it fills. */
enum option_kind {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char *; the last one given counts */
    OPTION_LIST,     /* word_list */
    OPTION_NUMBER,   /* struct option_number */
    OPTION_DURATION, /* struct option_number, in nanoseconds; a bare number is seconds */
    OPTION_PERCENT,  /* struct option_number, in hundredths of a percent */
};

struct option_spec {
    const char *name; /* without its dashes; NULL ends a table */
    char letter;      /* or 0 */
    bool written;     /* it names a file to write, which is tried before the command begins */
    enum option_kind kind;
    size_t offset;          /* of its field in the command's arguments */
    const char *value_name; /* as the help shows it; NULL for a flag */
    const char *help;
    name_list_fn *choices; /* the values that a text may have, or NULL for any */
    const char *noun;      /* for those, if not its name; there are then too many for the help */
    uint64_t min, max;     /* of a number; a max of 0 is none */
};

/* A row for a field of the `struct arguments` that is in scope. Its kind follows from its type. */
#define OPTION_AS(option_kind, option, field, value, ...)                                 \
    {                                                                                     \
        .name = option, .kind = option_kind, .offset = offsetof(struct arguments, field), \
        .value_name = value, .help = __VA_ARGS__                                          \
    }
#define OPTION(option, field, ...) \
    OPTION_AS(_Generic(((struct arguments *)0)->field, bool: OPTION_FLAG, const char *: OPTION_TEXT, word_list: OPTION_LIST, struct option_number: OPTION_NUMBER), option, field, __VA_ARGS__)

/* Fills `arguments`, which start as zeros, and lists the words that are not options. Returns false
 * at the first error, having described it in `error`. */
bool options_parse(const struct option_spec *options, int count, char *const *words,
                   void *arguments, word_list *operands, struct sim_text *error);
/* Says whether -h or --help stands before any `--`. */
bool options_ask_for_help(int count, char *const *words);
void options_free(const struct option_spec *options, void *arguments);

/* Adds a line for each option. */
void options_describe(const struct option_spec *options, struct sim_text *out);

#endif
