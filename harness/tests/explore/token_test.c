#include "explore/hunt/schedule.h"
#include "sim/memory.h"
#include "sim/random.h"
#include "suite.h"

static struct schedule written, parsed;

static struct sim_text token_of_random_schedule(size_t count)
{
    struct sim_random random = sim_random_stream(1, SIM_FOR_SCHEDULES, count);
    struct sim_text token = {0};
    uint64_t point = 0;

    written.blocks = count % 2;
    written.refused = count % 3 ? count : UINT64_MAX;
    written.count = count;
    for (size_t i = 0; i < count; i++) {
        struct deviation *deviation = &written.deviations[i];

        deviation->point = point += 1 + sim_random_below(&random, UINT64_C(1) << i % 40);
        deviation->minor = count % 5 == 0 && i % 2 == 0 ? UINT32_MAX >> i % 32 : 0;
        deviation->move =
            (enum sim_move)(deviation->minor && i % 4 ? SIM_STALE : i % (SIM_EXPIRE + 1));
        deviation->target = (uint32_t)sim_random_below(&random, 4000);
        deviation->fingerprint = (uint16_t)sim_random_below(&random, UINT16_MAX + 1);
    }
    schedule_add_token(&token, &written);
    return token;
}

static bool parsed_as_written(void)
{
    bool same = parsed.blocks == written.blocks && parsed.refused == written.refused &&
                parsed.count == written.count;

    for (size_t i = 0; same && i < written.count; i++) {
        const struct deviation *a = &written.deviations[i], *b = &parsed.deviations[i];

        same = a->point == b->point && a->minor == b->minor && a->move == b->move &&
               a->target == b->target && a->fingerprint == b->fingerprint;
    }
    return same;
}

static void a_token_is_one_plain_word_that_gives_its_schedule_back(void)
{
    static const size_t counts[] = {0, 1, 2, 15, 16, 17, 300, DEVIATIONS_MAX};

    for (size_t i = 0; i < SIM_COUNT(counts); i++) {
        struct sim_text token = token_of_random_schedule(counts[i]);

        CU_ASSERT_EQUAL(strspn(token.items, "-0123456789abcdefghijklmnopqrstuv"), token.count);
        CU_ASSERT_PTR_NULL(schedule_parse_token(token.items, &parsed));
        CU_ASSERT(parsed_as_written());
        sim_text_free(&token);
    }
}

/* The numbers are 1 0 1 and 17 0 2 3, and their sum is worked out apart from the code. */
static void the_spelling_of_version_one_is_fixed(void)
{
    CU_ASSERT_PTR_NULL(schedule_parse_token("v1-101h1023ts3", &parsed));
    CU_ASSERT(parsed.blocks && parsed.refused == 0 && parsed.count == 1);
    CU_ASSERT(parsed.deviations[0].point == 18 && parsed.deviations[0].move == SIM_RUN);
    CU_ASSERT(parsed.deviations[0].target == 2 && parsed.deviations[0].fingerprint == 3);
}

/* The numbers are 2 0 2, 17 4 0 2 3 and 0 1 7 2 5: a switch at the fourth plain access after point
 * 17, and then a load there that sees the store two back. */
static void the_spelling_of_minor_points_is_fixed(void)
{
    const struct deviation *access = &parsed.deviations[0], *load = &parsed.deviations[1];

    CU_ASSERT_PTR_NULL(schedule_parse_token("v1-202h1402301725nnf", &parsed));
    CU_ASSERT(!parsed.blocks && parsed.count == 2);
    CU_ASSERT(access->point == 17 && access->minor == 4 && access->move == SIM_RUN);
    CU_ASSERT(load->point == 17 && load->minor == 1 && load->move == SIM_STALE);
    CU_ASSERT(load->target == 2 && load->fingerprint == 5);
}

static void a_token_cut_short_or_run_on_is_refused(void)
{
    struct sim_text token = token_of_random_schedule(5);

    sim_text_add(&token, "0");
    CU_ASSERT_PTR_NOT_NULL(schedule_parse_token(token.items, &parsed));
    for (size_t length = token.count - 1; length-- > 0;) {
        token.items[length] = '\0';
        CU_ASSERT_PTR_NOT_NULL(schedule_parse_token(token.items, &parsed));
    }
    sim_text_free(&token);
}

static void any_one_wrong_character_is_refused(void)
{
    struct sim_text token = token_of_random_schedule(5);

    for (size_t i = 0; i < token.count; i++) {
        char right = token.items[i];

        for (int wrong = 1; wrong < 256; wrong++) {
            token.items[i] = (char)wrong;
            if (token.items[i] != right)
                CU_ASSERT_PTR_NOT_NULL(schedule_parse_token(token.items, &parsed));
        }
        token.items[i] = right;
    }
    sim_text_free(&token);
}

static bool is_refused_with(const char *token, const char *words)
{
    const char *problem = schedule_parse_token(token, &parsed);

    return problem && strstr(problem, words);
}

static void a_refusal_says_why(void)
{
    CU_ASSERT(is_refused_with("v2-0000", "version"));
    CU_ASSERT(is_refused_with("v10-0000", "version"));
    CU_ASSERT(is_refused_with("", "does not begin"));
    CU_ASSERT(is_refused_with("v1-00vvvv1", "damaged")); /* too many deviations */
    CU_ASSERT(is_refused_with("v1-0vvvvvvvvvvvvvvvvvvvv100", "damaged"));
    CU_ASSERT(is_refused_with("v1-400ou2", "damaged")); /* an unknown flag */
    CU_ASSERT(
        is_refused_with("v1-001h1713hr5", "damaged")); /* a stale load, with no minor points */
}

SUITE(TEST(a_token_is_one_plain_word_that_gives_its_schedule_back),
      TEST(the_spelling_of_version_one_is_fixed), TEST(the_spelling_of_minor_points_is_fixed),
      TEST(a_token_cut_short_or_run_on_is_refused), TEST(any_one_wrong_character_is_refused),
      TEST(a_refusal_says_why))
