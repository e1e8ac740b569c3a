/* A command's section of the manual page. */
#include "describe.h"

#include <stdio.h>
#include <string.h>

/* Left alone, roff would act on some of these, and typeset the rest so that they cannot be pasted.
 */
static void print_between(const char *before, const char *text, const char *after)
{
    static const char special[] = "\\-'`\"^~";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(dq", "\\(ha", "\\(ti"};

    fputs(before, stdout);
    for (; *text; text++) {
        const char *found = strchr(special, *text);

        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
    }
    fputs(after, stdout);
}

static void describe_option(const struct option_spec *option)
{
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_between("\\fB\\-\\-", option->name, "\\fR");
    if (option->value_name)
        print_between(" \\fI", option->value_name, "\\fR");
    print_between("\n\\&", option->help, "");
    for (size_t i = 0; option->choices && !option->noun && option->choices(i); i++)
        print_between(i == 0 ? ": \\fB" : ", \\fB", option->choices(i), "\\fR");
    putchar('\n');
}

void describe_in_roff(const struct command *command)
{
    print_between(".SS profsim ", command->name, "");
    print_between(" \\fI", command->operands, "\\fR\n");
    print_between("\\&", command->summary, "\n");
    for (const struct option_spec *option = command->options; option->name; option++)
        describe_option(option);
    print_between(".PP\nExample:\n.RS\n.nf\nprofsim ", command->name, "");
    print_between(" ", command->example, "\n.fi\n.RE\n");
}
