/* Any word is refused, or gives a schedule that is the same when it is spelt and read again. */
#include "explore/hunt/schedule.h"
#include "fuzzer.h"

#include <string.h>

static void check_round_trip(const struct schedule *schedule)
{
    static struct schedule again;
    struct sim_text token = {0};

    schedule_add_token(&token, schedule);
    REQUIRE(!schedule_parse_token(token.items, &again));
    REQUIRE(again.blocks == schedule->blocks && again.refused == schedule->refused);
    REQUIRE(again.count == schedule->count);
    for (size_t i = 0; i < again.count; i++) {
        const struct deviation *a = &again.deviations[i], *b = &schedule->deviations[i];

        REQUIRE(a->point == b->point && a->move == b->move && a->target == b->target);
        REQUIRE(a->fingerprint == b->fingerprint && a->minor == b->minor);
        REQUIRE(a->point >= (i ? a[-1].point : 0));
    }
    sim_text_free(&token);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct schedule schedule;
    char *token = strndup((const char *)data, size);

    REQUIRE(token);
    token[strcspn(token, "\n")] = '\0';
    if (!schedule_parse_token(token, &schedule))
        check_round_trip(&schedule);
    free(token);
    return 0;
}
