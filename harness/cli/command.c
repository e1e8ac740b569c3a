#include "cli/command.h"

#include "cli/output.h"
#include "cli/version.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define COMMAND_ADDRESS(name) &name,
static const struct command *const commands[] = {COMMANDS(COMMAND_ADDRESS)};

static const char *command_name(size_t index)
{
    return index < SIM_COUNT(commands) ? commands[index]->name : NULL;
}

static void print_overview(FILE *file)
{
    fputs("Runs a sampling profiler against a simulated VM, and judges every sample.\n\n"
          "usage: profsim COMMAND [OPTION]...\n\ncommands:\n",
          file);
    for (size_t i = 0; i < SIM_COUNT(commands); i++)
        fprintf(file, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fprintf(file,
            "\nexample:\n  profsim %s %s\n\n"
            "'profsim COMMAND --help' lists a command's options, and --version gives the version.\n"
            "The exit status is 0 when all holds, 1 when a check fails, and 2 for bad usage or "
            "input.\n",
            commands[0]->name, commands[0]->example);
}

static void print_help(const struct command *command)
{
    SIM_AUTO struct sim_text options = {0};

    options_describe(command->options, &options);
    printf("%s\n\nusage: profsim %s %s [OPTION]...\n\noptions:\n%s\nexample:\n  profsim %s %s\n",
           command->summary, command->name, command->operands, sim_text_string(&options),
           command->name, command->example);
}

static bool count_operands(const struct command *command, const word_list *operands,
                           struct sim_text *error)
{
    if (operands->count < command->operands_min)
        sim_text_printf(error, "%s needs %s", command->name, command->operands);
    else if (operands->count > command->operands_max)
        sim_text_printf(error, "%s takes only %s, but was also given '%s'", command->name,
                        command->operands, operands->items[command->operands_max]);
    return error->count == 0;
}

static bool outputs_are_writable(const struct option_spec *options, const char *arguments)
{
    for (; options->name; options++)
        if (options->written &&
            !output_is_writable(*(const char *const *)(const void *)(arguments + options->offset)))
            return false;
    return true;
}

static enum status invoke(const struct command *command, int count, char *const *words)
{
    void *arguments = sim_alloc(1, command->arguments_size);
    SIM_AUTO struct sim_text error = {0};
    SIM_AUTO word_list operands = {0};
    enum status status = STATUS_OK;

    if (options_ask_for_help(count, words)) {
        print_help(command);
    } else if (options_parse(command->options, count, words, arguments, &operands, &error) &&
               count_operands(command, &operands, &error)) {
        status = outputs_are_writable(command->options, arguments)
                     ? command->main(arguments, &operands, &error)
                     : STATUS_BAD;
        program_print_errors(&error);
    } else {
        status = program_error("%s", sim_text_string(&error));
        fprintf(stderr, "See 'profsim %s --help'.\n", command->name);
    }
    options_free(command->options, arguments);
    free(arguments);
    return status;
}

static enum status invoke_by_name(const char *name, int count, char *const *words)
{
    SIM_AUTO struct sim_text error = {0};
    size_t index = name_list_find(command_name, "command", name, &error);

    if (index != SIZE_MAX)
        return invoke(commands[index], count, words);
    if (name[0] == '-')
        program_error("a command must come before '%s'", name);
    else
        program_error("%s", sim_text_string(&error));
    fputs("See 'profsim --help'.\n", stderr);
    return STATUS_BAD;
}

static enum status dispatch(int count, char *const *words)
{
    if (count < 1) {
        print_overview(stderr);
        return STATUS_BAD;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("profsim " PROFSIM_VERSION);
        return STATUS_OK;
    }
    if (strcmp(words[0], "help") != 0 && !options_ask_for_help(1, words))
        return invoke_by_name(words[0], count - 1, words + 1);
    if (count > 1 && words[1][0] != '-')
        return invoke_by_name(words[1], 1, (char *[]){(char[]){"--help"}});
    print_overview(stdout);
    return STATUS_OK;
}

/* Were one of them closed, the next file opened would get what is printed. Writing still fails. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

#ifndef SIM_TSAN
void *__tsan_get_current_fiber(void) __attribute__((weak));
#endif

/* Unless it is told of the fibers, ThreadSanitizer sees one thread and finds no race. */
static bool has_uninformed_tsan(void)
{
#ifdef SIM_TSAN
    return false;
#else
    return __tsan_get_current_fiber != NULL;
#endif
}

/* Jansson allocates with this, so code that builds JSON need not test each result. */
static void *allocate_or_exit(size_t size)
{
    return sim_resize(NULL, size, 1);
}

int profsim_main(int argc, char **argv, const struct profsim_adapter *adapter)
{
    SIM_AUTO struct sim_text error = {0};

    if (!adapter || !adapter->name || !*adapter->name || strchr(adapter->name, '/'))
        return (int)program_error("the adapter needs a name that can be part of a file's name");
    if (adapter->claims & PROFSIM_CPU_TIME && adapter->claims & PROFSIM_WALL_TIME)
        return (int)program_error("the adapter claims both CPU time and wall time");
    if (!allowances_validate(adapter, &error))
        return (int)program_error("in the adapter's allowances, %s", error.items);
    if (has_uninformed_tsan())
        return (int)program_error("this program has ThreadSanitizer, but its libprofsim was not "
                                  "built for it; link one built with -Db_sanitize=thread");
    json_set_alloc_funcs(allocate_or_exit, free);
    program_init(argc > 0 ? argv[0] : NULL, adapter);
    fill_standard_descriptors();
    /* A write that fails is reported like any other error. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    enum status status = dispatch(argc - 1, argv + 1);
    return (int)(output_flush_stdout() ? status : STATUS_BAD);
}
