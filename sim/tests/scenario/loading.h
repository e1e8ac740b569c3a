/* What the loader's tests share. Every text is loaded as if from a file named "s". */
#ifndef LOADING_H
#define LOADING_H

#include "sim/memory.h"
#include "sim/scenario.h"
#include "suite.h"

/* These put the actions at line 2, column 2: of the script `app`, or of the function `f`, which it
 * calls. */
#define IN_SCRIPT(actions) "isolates: {app:\n[" actions "]}\n" OTHER_FUNCTIONS "}\n"
#define IN_FUNCTION(actions) OTHER_FUNCTIONS ", f:\n[" actions "]}\nisolates: {app: [{call: f}]}\n"
#define OTHER_FUNCTIONS "functions: {parse: [], stub: {kind: stub}, inner: {kind: internal}"
/* The rest of a scenario whose first line is under test. */
#define REST "\n" IN_SCRIPT("")

struct refusal {
    const char *text;
    const char *error; /* the first line of the only error */
};

/* A scenario that uses every section and most verbs. */
extern const char every_feature[];

/* Ends the test if the text does not load. */
struct sim_scenario *load(const char *text, const struct sim_load_options *options);
void assert_text(const char *actual, const char *expected);
void assert_refused(const char *bytes, size_t size, const struct sim_load_options *options,
                    const char *error);
void assert_each_refused(const struct refusal *refusals, size_t count);
void add_times(struct sim_text *text, const char *piece, size_t count);

#endif
