/* The scenario language as tables. The loader reads a file by them, and the JSON Schema is made
 * from them. */
#ifndef SIM_KEYS_H
#define SIM_KEYS_H

#include "sim/scenario.h"

enum sim_type {
    SIM_TYPE_TEXT,      /* a string, "" if it is not given */
    SIM_TYPE_NAME,      /* a string that is not empty, or NULL; one of `words` if there are any */
    SIM_TYPE_FUNCTION,  /* the routine of that name, or NULL */
    SIM_TYPE_WORD,      /* an index into `words` */
    SIM_TYPE_BOOLEAN,   /* true, yes or on, and their opposites */
    SIM_TYPE_NUMBER,    /* from `min` to `max` */
    SIM_TYPE_DURATION,  /* nanoseconds */
    SIM_TYPE_INTERVAL,  /* the same, but not 0 */
    SIM_TYPE_DURATIONS, /* a struct sim_range: D or A..B */
    SIM_TYPE_COUNT,     /* a struct sim_range: N, A..B, A.. or ..B */
    SIM_TYPE_PERCENTS,  /* a struct sim_percent_range, in the same forms */
    SIM_TYPE_SECTION,   /* a mapping with `keys` */

    /* These are read by whoever owns the key. */
    SIM_TYPE_NAMES,
    SIM_TYPE_ACTIONS,
    SIM_TYPE_EXPECTATIONS,
    SIM_TYPE_BY_NAME, /* a mapping from the user's names to what `keys[0]` describes */
};

struct sim_words {
    const char *const *items;
    size_t count;
};

/* A key of a mapping, and its value. A table of them ends with a row that has no name. */
struct sim_key {
    const char *name, *about;
    enum sim_type type;
    bool has_short_form; /* the value of a section's first key may stand for the section */
    bool required;
    const char *what; /* how an error speaks of a name or a word; for a word, NULL is the key */
    uint64_t min, max;
    uint64_t fallback; /* when it is not given; no default if it is out of range or UINT64_MAX */
    struct sim_words words;
    const struct sim_key *keys;

    /* Where the value and its place go in the struct that is being read; nowhere if these are 0. */
    size_t offset, size, place_offset;
};

/* A key of an `expect` entry that says what is expected. */
struct sim_subject_rule {
    struct sim_key key;
    enum sim_subject subject;
    unsigned qualifiers; /* a bit for each row of sim_qualifier_keys that may stand beside it */
};

extern const struct sim_key sim_scenario_key, sim_qualifier_keys[];
extern const struct sim_subject_rule sim_subjects[];

/* Returns the verb's own key, and then its options. */
const struct sim_key *sim_verb_keys(enum sim_verb verb);

#endif
