/* Any bytes are refused with a cause, or give stacks whose weights add up to their total. READER is
 * the reader of folded stacks or that of .cpuprofile. */
#include "cli/compare/weights.h"
#include "fuzzer.h"
#include "sim/encoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct sim_source source = {.path = "p"};
    struct sim_arena arena = {0};
    struct sim_text errors = {0};
    struct weights weights;
    uint64_t sum = 0;

    sim_decode(&source, &arena, (const char *)data, size);
    weights_init(&weights);
    REQUIRE(READER(&weights, &source, &errors) == (errors.count == 0));
    for (uint32_t id = 0; id < weights.profile->node_count; id++)
        REQUIRE(!__builtin_add_overflow(sum, weights.profile->nodes[id].self, &sum));
    REQUIRE(sum == weights.total);
    weights_free(&weights);
    sim_text_free(&errors);
    sim_arena_free(&arena);
    return 0;
}
