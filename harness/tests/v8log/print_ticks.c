/* Imports standard input without inlining, and prints a line for each tick: its JavaScript frames,
 * innermost first, named as the log names them and each ended by a tab. */
#include "v8log/read/import.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_tick(const struct report_profile *profile, uint32_t node)
{
    for (; node != REPORT_ROOT; node = profile->nodes[node].parent) {
        const struct prof_function *function = &profile->functions[profile->nodes[node].function];

        if (function->kind == PROF_FUNCTION)
            printf("%s %s:%d:%d\t", strcmp(function->name, "(anonymous)") ? function->name : "",
                   function->script, function->line, function->column);
    }
    putchar('\n');
}

int main(void)
{
    struct line_reader reader;
    struct import_request request = {
        .reader = &reader, .title = "", .no_inline = true, .list_samples = true};
    struct import_result result;

    lines_open(&reader, STDIN_FILENO);
    import_v8_log(&request, &result);
    lines_close(&reader);
    for (struct report_cursor at = {0}; result.profile && report_profile_next(result.profile, &at);)
        print_tick(result.profile, at.sample.node);

    bool clean = result.profile && result.damaged_lines == 0;
    import_result_free(&result);
    return !clean;
}
