/* Fails the Nth allocation, for every N. A sanitizer build also shows that nothing leaks. */
#include "fixture.h"
#include "report/distance.h"
#include "report/read.h"

static size_t allocations, refused_allocation;

static bool refuse(void)
{
    return ++allocations == refused_allocation;
}

#define WRAP(name, parameters, arguments)                 \
    void *__real_##name parameters;                       \
    void *__wrap_##name parameters;                       \
    void *__wrap_##name parameters                        \
    {                                                     \
        return refuse() ? NULL : __real_##name arguments; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))

static bool sum_and_write(FILE *out, const struct report_profile *part)
{
    const struct report_profile *parts[] = {part, part};
    struct report_profile *sum = report_profile_sum("all", parts, 2, true);
    struct report_set set = {.profiles = parts, .count = 2, .under_titles = true};
    json_t *json = sum ? report_json(sum, part) : NULL;
    bool ok = json && report_write_folded(out, sum) && report_write_text(out, sum, part) &&
              report_write_lines(out, sum) && report_write_cpuprofile(out, &set) &&
              report_write_pprof(out, &set);

    json_decref(json);
    report_profile_free(sum);
    return ok;
}

static void every_refused_allocation_is_reported(void)
{
    struct report_profile *part = rich_profile();
    FILE *out = must(fopen("/dev/null", "w"));

    /* As in the command, Jansson's own allocations do not fail. */
    json_set_alloc_funcs(__real_malloc, free);
    report_profile_list(part, &(struct report_sample){.time_ns = 1, .node = 1});
    report_profile_tag(part, 1, &(struct prof_tag_hits){.tag = 1, .hits = 1});
    allocations = 0;
    CU_ASSERT_TRUE(sum_and_write(out, part));

    size_t count = allocations;
    CU_ASSERT(count > 100);
    for (refused_allocation = 1; refused_allocation <= count; refused_allocation++) {
        allocations = 0;
        CU_ASSERT_FALSE(sum_and_write(out, part));
    }
    refused_allocation = 0;
    fclose(out);
    report_profile_free(part);
}

static bool read_and_compare(void)
{
    struct report_input inputs[] = {
        {.text = "a;b 1\nc 2"},
        {.text = "{\"samples\":[2],\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"\"}},"
                 "{\"id\":2,\"parent\":1,\"callFrame\":{\"functionName\":\"c\"}}]}"}};
    struct report_profile *sides[2];

    for (size_t i = 0; i < 2; i++) {
        inputs[i].size = strlen(inputs[i].text);
        sides[i] = report_read(report_reader_of(i ? "" : ".folded", inputs[i].text, inputs[i].size),
                               &inputs[i]);
        CU_ASSERT_STRING_EQUAL(inputs[i].error, "");
    }

    struct report_comparison *comparison =
        sides[0] && sides[1] ? report_compare(sides[0], sides[1], true) : NULL;
    bool ok = comparison != NULL;
    if (ok)
        report_comparison_free(comparison);
    report_profile_free(sides[0]);
    report_profile_free(sides[1]);
    return ok;
}

static void readers_do_not_blame_the_input(void)
{
    json_set_alloc_funcs(__real_malloc, free);
    allocations = 0;
    CU_ASSERT_TRUE(read_and_compare());
    for (refused_allocation = allocations; refused_allocation > 0; refused_allocation--) {
        allocations = 0;
        CU_ASSERT_FALSE(read_and_compare());
    }
}

SUITE(TEST(every_refused_allocation_is_reported), TEST(readers_do_not_blame_the_input))
