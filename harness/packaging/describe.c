/* Usage: describe roff|bash TEMPLATE
 * Prints the template, with the commands in place of the line that has the marker. */
#include "describe.h"

#include "adapters/adapters.h"

#include <stdio.h>
#include <string.h>

static const char marker[] = "THE COMMANDS GO HERE";

int main(int argc, char **argv)
{
    FILE *template = argc == 3 ? fopen(argv[2], "re") : NULL;
    SIM_AUTO char *line = NULL;
    size_t capacity = 0;

    if (!template) {
        fputs("usage: describe roff|bash TEMPLATE\n", stderr);
        return STATUS_BAD;
    }
    void (*describe)(const struct command *) =
        strcmp(argv[1], "roff") == 0 ? describe_in_roff : describe_in_bash;

    program_init(NULL, &core_adapter);
    while (getline(&line, &capacity, template) > 0) {
        if (strstr(line, marker)) {
#define DESCRIBE(name) describe(&(name));
            COMMANDS(DESCRIBE)
        } else {
            fputs(line, stdout);
        }
    }
    bool failed = ferror(template) || fflush(stdout) != 0 || ferror(stdout);
    fclose(template);
    return failed ? STATUS_BAD : STATUS_OK;
}
