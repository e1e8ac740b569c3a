/* All that is known of a piece of code, apart from where it is. Copies of the code share it. */
#ifndef PROF_CODE_TABLES_H
#define PROF_CODE_TABLES_H

#include "functions.h"

struct prof_inlinee {
    struct prof_symbol *symbol;
    uint32_t caller_id;
    int32_t call_line;
};

struct prof_code_tables {
    size_t references;
    bool interpreted;
    const struct prof_frame_row *frame_rows;
    const struct prof_line_row *line_rows;
    const struct prof_deopt_point *deopt_points;
    size_t frame_row_count, line_row_count, deopt_point_count, inlinee_count;
    struct prof_inlinee inlinees[]; /* by inline id, so the first is the code's own function */
};

/* What the tables say of one instruction. */
struct prof_site {
    const struct prof_code_tables *tables;
    int32_t line;
    uint32_t inline_id;
    const struct prof_frame_row *frame;
    /* Its function, if that is shown, is not inlined and has its frame built; or else NULL. */
    const struct prof_function *plain;
};

bool prof_code_is_valid(const struct prof_code *code);

/* The code must be valid. Returns NULL without memory. */
struct prof_code_tables *prof_code_tables_create(struct prof_functions *functions,
                                                 const struct prof_code *code);
void prof_code_tables_release(struct prof_functions *functions, struct prof_code_tables *tables);

struct prof_site prof_code_tables_site(const struct prof_code_tables *tables, size_t offset);
/* Returns NULL for an unknown id. */
const struct prof_deopt_point *prof_code_tables_deopt_point(const struct prof_code_tables *tables,
                                                            uint32_t id);

#endif
