/* The state of one import, and the readers of its records. */
#ifndef HARNESS_IMPORTER_H
#define HARNESS_IMPORTER_H

#include "profcore.h"
#include "sim/memory.h"
#include "sim/text.h"
#include "v8log/read/libraries.h"
#include "v8log/read/scripts.h"
#include "v8log/read/versions.h"
#include "v8log/v8_tick.h"

/* A SharedFunctionInfo, by which optimised code names what it has inlined. */
struct shared_function {
    struct prof_function function;
    int32_t log_script_id; /* -1 until some code of it has source positions */
    char name[];
};

struct importer {
    struct prof_isolate *isolate;
    bool no_inline;
    struct scripts scripts;
    struct sim_map shared_functions; /* by address */
    struct libraries libraries;
    const struct dialect *dialect; /* NULL once the log turns out to be too old */
    uint64_t major, minor;         /* of V8, or zeros if the log does not say */
    uint64_t interval_ns, latest_tick_us;
    uint64_t begins, ends; /* of the profiler */
    uint64_t failed_ticks, overflows, code_created, code_moved, unplaced_deopts;

    /* The latest code, which its code-source-info may yet describe; its size is 0 otherwise. */
    struct prof_code code;
    struct sim_text code_name;
    uintptr_t code_shared_address;

    /* Of the latest tick. */
    SIM_ARRAY(uintptr_t) stack;
    struct sim_text callers; /* the text of those, or none if they depend on the pc */

    /* Kept from one record to the next for their memory alone. */
    struct sim_text text;
    SIM_ARRAY(uintptr_t) addresses;
    SIM_ARRAY(struct prof_position) positions;
    SIM_ARRAY(struct prof_line_row) rows;
    SIM_ARRAY(struct prof_inlined) inlined;
    SIM_ARRAY(int32_t) inlined_script_ids;
};

/* Takes the fields after the record's kind. Returns false if they are damaged. */
typedef bool record_reader(struct importer *importer, struct span fields);

record_reader read_tick;
record_reader read_code_creation, read_code_move, read_code_delete, read_sfi_move;
record_reader read_script_source, read_code_source_info;
record_reader read_code_deopt;

/* Says whether these fields of a code-creation stop inside a function's name, as they do when that
 * has a line break in it. */
bool code_creation_is_unfinished(const struct importer *importer, struct span fields);
/* Returns NULL for an unknown address. */
struct shared_function *shared_function_at(const struct importer *importer, uintptr_t address);
void shared_functions_free(struct importer *importer);

/* Says whether the core took what it was given. Ends the process if it had no memory. */
static inline bool core_accepts(enum prof_error error)
{
    if (error == PROF_NO_MEMORY)
        sim_out_of_memory();
    return error == PROF_OK;
}

#endif
