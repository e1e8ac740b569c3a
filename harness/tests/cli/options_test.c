#include "cli/options.h"
#include "suite.h"

struct arguments {
    bool update;
    const char *format;
    word_list settings;
    struct option_number jobs, timeout;
};

static const char *format_choice(size_t index)
{
    static const char *const names[] = {"text", "folded", NULL};

    return names[index];
}

static const struct option_spec options[] = {
    {"update", 0, .kind = OPTION_FLAG, offsetof(struct arguments, update), .help = "write"},
    {"format", 0, .kind = OPTION_TEXT, offsetof(struct arguments, format), "NAME", .help = "which",
     .choices = format_choice},
    {"set", 0, .kind = OPTION_LIST, offsetof(struct arguments, settings), "K=V",
     .help = "override"},
    {"jobs", 'j', .kind = OPTION_NUMBER, offsetof(struct arguments, jobs), "N", .help = "many",
     .min = 1},
    {"timeout", 0, .kind = OPTION_DURATION, offsetof(struct arguments, timeout), "S",
     .help = "long"},
    {0},
};

static struct arguments parsed;
static word_list operands;
static struct sim_text error;

/* Splits the line at spaces. The results hold until the next call. */
static bool parse(const char *line)
{
    static char copy[128];
    char *words[16];
    int count = 0;

    options_free(options, &parsed);
    parsed = (struct arguments){0};
    operands.count = 0;
    sim_text_clear(&error);
    snprintf(copy, sizeof copy, "%s", line);
    for (char *rest = copy; rest;)
        words[count++] = strsep(&rest, " ");
    return options_parse(options, count, words, &parsed, &operands, &error);
}

static bool refused(const char *line, const char *message)
{
    return !parse(line) && strstr(sim_text_string(&error), message);
}

static void a_value_has_four_spellings(void)
{
    CU_ASSERT(parse("--jobs 4") && parsed.jobs.given && parsed.jobs.value == 4);
    CU_ASSERT(parse("--jobs=5") && parsed.jobs.value == 5);
    CU_ASSERT(parse("-j 6") && parsed.jobs.value == 6);
    CU_ASSERT(parse("-j7") && parsed.jobs.value == 7);
    CU_ASSERT(parse("file") && !parsed.jobs.given);
}

static void options_stand_anywhere_until_two_dashes(void)
{
    CU_ASSERT(parse("a --update - -- --jobs --") && parsed.update && !parsed.jobs.given);
    CU_ASSERT_FATAL(operands.count == 4);
    CU_ASSERT_STRING_EQUAL(operands.items[1], "-");
    CU_ASSERT_STRING_EQUAL(operands.items[2], "--jobs");
    CU_ASSERT_STRING_EQUAL(operands.items[3], "--");
}

static void lists_grow_and_texts_are_replaced(void)
{
    CU_ASSERT_FATAL(parse("--set a=1 --format text --set=b=2 --format=folded"));
    CU_ASSERT_FATAL(parsed.settings.count == 2);
    CU_ASSERT_STRING_EQUAL(parsed.settings.items[1], "b=2");
    CU_ASSERT_STRING_EQUAL(parsed.format, "folded");
}

static void numbers_are_strict(void)
{
    static const char *const bad[] = {
        "--jobs=", "-j0",   "-j -1", "-j+1",  "-j4x",
        "-j0x10",  "-j1.0", "-j1e3", "-j\t1", "-j18446744073709551617"};

    for (size_t i = 0; i < SIM_COUNT(bad); i++)
        CU_ASSERT(refused(bad[i], "--jobs takes a whole number from 1"));
    CU_ASSERT(parse("-j18446744073709551615") && parsed.jobs.value == UINT64_MAX);
    CU_ASSERT(parse("-j010") && parsed.jobs.value == 10);
}

static void a_bare_duration_is_seconds(void)
{
    CU_ASSERT(parse("--timeout 1.5") && parsed.timeout.value == 1500000000);
    CU_ASSERT(parse("--timeout 20ms") && parsed.timeout.value == 20000000);
    CU_ASSERT(parse("--timeout 0") && parsed.timeout.given && parsed.timeout.value == 0);
    CU_ASSERT(refused("--timeout soon", "not 'soon'"));
    CU_ASSERT(refused("--timeout=", "not ''"));
}

static void slips_get_the_nearest_name(void)
{
    CU_ASSERT(refused("--updat", "no option named '--updat'; did you mean '--update'?"));
    CU_ASSERT(refused("--fromat=text", "did you mean '--format'?"));
    CU_ASSERT(refused("-update", "did you mean '--update'?"));
    CU_ASSERT(refused("--format foldde", "did you mean 'folded'?"));
    CU_ASSERT(refused("-x", "no option named '-x'"));
}

static void values_are_neither_missing_nor_spare(void)
{
    CU_ASSERT(refused("--set", "--set needs a value"));
    CU_ASSERT(refused("--set --update", "--set needs a value"));
    CU_ASSERT(refused("--update=yes", "--update takes no value"));
}

static void help_comes_from_the_table(void)
{
    struct sim_text help = {0};

    options_describe(options, &help);
    CU_ASSERT_PTR_NOT_NULL(strstr(help.items, "      --format NAME      which: text, folded\n"));
    CU_ASSERT_PTR_NOT_NULL(strstr(help.items, "  -j, --jobs N           many\n"));
    sim_text_free(&help);
}

SUITE(TEST(a_value_has_four_spellings), TEST(options_stand_anywhere_until_two_dashes),
      TEST(lists_grow_and_texts_are_replaced), TEST(numbers_are_strict),
      TEST(a_bare_duration_is_seconds), TEST(slips_get_the_nearest_name),
      TEST(values_are_neither_missing_nor_spare), TEST(help_comes_from_the_table))
