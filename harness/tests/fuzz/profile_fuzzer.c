/* Any bytes are refused with a cause and a place, or give a profile whose hits can be added up,
 * that does not differ from itself, and that can be filtered and made a scenario. EXTENSION picks
 * the reader. */
#include "fuzzer.h"
#include "report/distance.h"
#include "report/filter.h"
#include "report/read.h"
#include "sim/encoding.h"
#include "views/as_scenario.h"

static void check_profile(const struct report_profile *profile, size_t size)
{
    uint64_t hits;

    REQUIRE(report_profile_hits(profile, &hits));
    if (hits == 0)
        return;

    struct report_comparison *comparison = report_compare(profile, profile, true);
    REQUIRE(comparison && comparison->difference_count == 0);
    REQUIRE(comparison->stacks->items[REPORT_ROOT].total == hits);
    report_comparison_free(comparison);

    struct report_profile *leaves = report_filter(profile, &(struct report_filter){.leaves = true});
    uint64_t leaf_hits;
    REQUIRE(leaves && report_profile_hits(leaves, &leaf_hits) && leaf_hits == hits);
    REQUIRE(leaves->listed_count == profile->listed_count);
    report_profile_free(leaves);

    /* Nothing this small comes near the limits of a scenario. */
    SIM_AUTO struct sim_text yaml = {0}, messages = {0};
    if (size < 4096)
        REQUIRE(as_scenario(&yaml, profile, "p", false, &messages) && messages.count == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct report_reader *reader = report_reader_of(EXTENSION, "", 0);
    struct sim_source source = {.path = "p"};
    struct sim_arena arena = {0};
    SIM_AUTO char *bytes = memcpy(sim_alloc(size + 1, 1), size ? data : (const uint8_t *)"", size);

    (void)report_reader_of("", bytes, size);
    (void)report_other_kind(bytes, size);
    sim_decode(&source, &arena, bytes, size);

    struct report_input input = {.text = reader->binary ? bytes : source.text,
                                 .size = reader->binary ? size : source.size};
    struct report_profile *profile = report_read(reader, &input);
    REQUIRE((profile || *input.error) && input.error_offset <= input.size);
    if (profile)
        check_profile(profile, size);
    report_profile_free(profile);
    sim_arena_free(&arena);
    return 0;
}
