/* A command's rows in the table of completion.bash. */
#include "describe.h"

#include <stdio.h>
#include <string.h>

static void print_values(const struct option_spec *option)
{
    if (option->kind == OPTION_FLAG)
        fputs(" flag", stdout);
    else if (option->choices)
        fputs(" words", stdout);
    else
        fputs(strcmp(option->value_name, "FILE") == 0 ? " file" : " text", stdout);
    for (size_t i = 0; option->choices && option->choices(i); i++)
        printf(" %s", option->choices(i));
    puts("'");
}

void describe_in_bash(const struct command *command)
{
    printf("        '%s --help flag'\n", command->name);
    for (const struct option_spec *option = command->options; option->name; option++) {
        printf("        '%s --%s", command->name, option->name);
        print_values(option);
        if (option->letter) {
            printf("        '%s -%c", command->name, option->letter);
            print_values(option);
        }
    }
}
