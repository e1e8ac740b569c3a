/* Any bytes are refused with a cause and a place, or give a profile whose hits can be added up and
 * that does not differ from itself. EXTENSION picks the reader. */
#include "fuzzer.h"
#include "report/distance.h"
#include "report/read.h"
#include "sim/encoding.h"

static void check_profile(const struct report_profile *profile)
{
    uint64_t hits;

    REQUIRE(report_profile_hits(profile, &hits));
    if (hits == 0)
        return;

    struct report_comparison *comparison = report_compare(profile, profile);
    REQUIRE(comparison && comparison->difference_count == 0);
    REQUIRE(comparison->stacks->items[REPORT_ROOT].total == hits);
    report_comparison_free(comparison);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct sim_source source = {.path = "p"};
    struct sim_arena arena = {0};

    sim_decode(&source, &arena, (const char *)data, size);

    struct report_input input = {.text = source.text, .size = source.size};
    struct report_profile *profile = report_read(report_reader_of(EXTENSION, ""), &input);
    REQUIRE(!profile == (*input.error != '\0') && input.error_offset <= input.size);
    if (profile)
        check_profile(profile);
    report_profile_free(profile);
    sim_arena_free(&arena);
    return 0;
}
