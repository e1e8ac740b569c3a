/* What the stages that turn a document into a scenario share. A stage that finds an error records
 * it and goes on, so that one load reports many. */
#ifndef SIM_LOADER_H
#define SIM_LOADER_H

#include "bounds.h"
#include "sim/document.h"
#include "sim/keys.h"
#include "sim/map.h"
#include "sim/memory.h"

struct sim_error {
    struct sim_place place;
    struct sim_text message;
};

struct sim_loader {
    struct sim_scenario *scenario;
    uint64_t max_steps, max_ticks;
    bool sweep;

    struct sim_error errors[SIM_MAX_ERRORS];
    size_t error_count;
    size_t bytes_compared, action_count;

    SIM_ARRAY(struct sim_routine *) routines;      /* the functions come first */
    SIM_ARRAY(struct sim_thread_script *) threads; /* of all isolates */
    SIM_ARRAY(struct sim_action) actions;          /* of the routines that are being read */
    struct sim_names functions;                    /* numbered as the routines are */
    struct sim_names scripts, tags, titles, classes, traced_classes;
    bool traces_all_classes;
};

/* ---- errors.c ---- */

/* A place keeps only its first error, since aliases may lead to it many times. */
void sim_error(struct sim_loader *loader, struct sim_place place, const char *format, ...)
    SIM_PRINTF(3, 4);
void sim_error_unknown(struct sim_loader *loader, struct sim_place place, const char *kind,
                       const char *name, const char *const *candidates, size_t count);
/* Returns the name's number or, having recorded an error, SIM_NO_NAME. */
size_t sim_validate_name(struct sim_loader *loader, struct sim_place place, const char *kind,
                         const char *name, const struct sim_names *names);
/* Adds the errors to `errors` in the order of the file, and releases them. */
void sim_report_errors(struct sim_loader *loader, struct sim_text *errors);

/* ---- The stages, in order ---- */

/* Applies the source's settings to the tree. */
void sim_apply_settings(struct sim_loader *loader, struct sim_document *document, size_t count);
/* Returns "sampler" or "profiler" if the key is one of theirs, or else NULL. */
const char *sim_section_of(const char *key);
/* Reads the whole tree, with the help of the next two. */
void sim_read_sections(struct sim_loader *loader, const struct sim_node *root);
/* Reads functions and isolates. */
void sim_read_routines(struct sim_loader *loader, const struct sim_node *root);
void sim_read_expectations(struct sim_loader *loader, const struct sim_node *list);
/* Proves that every thread ends within the limits, and sets `throws` and `depth_max`. It needs
 * routines that were read without an error. */
void sim_analyse(struct sim_loader *loader);

#endif
