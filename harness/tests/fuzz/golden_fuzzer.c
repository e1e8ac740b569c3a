/* Any bytes are refused with a cause, or can be compared with a run and shown beside it. */
#include "fuzzer.h"
#include "suite/diff.h"
#include "suite/golden.h"

static const char run[] = "profsim golden 1\nprofiler core\n"
                          "\nverdicts\n  exact 3\n  partial 0\n  declined 0\n  wrong 0\n"
                          "\ncounters\n  os_raised 3\n  zero: os_merged ring_full\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct sim_text text = {0}, errors = {0}, shown = {0};
    bool sound = golden_parse("g", (const char *)data, size, &text, &errors) == GOLDEN_SOUND;

    REQUIRE(sound == (errors.count == 0));
    if (sound && !golden_matches(text.items, run)) {
        diff_unified(&shown, "g", text.items, run);
        REQUIRE(shown.count > 0);
    }
    sim_text_free(&text);
    sim_text_free(&errors);
    sim_text_free(&shown);
    return 0;
}
