#include "suite.h"

#include "sim/input.h"
#include "sim/map.h"
#include "sim/random.h"
#include "sim/text.h"

#include <errno.h>

static void a_map_agrees_with_an_array(void)
{
    struct sim_random random = sim_random_stream(1, SIM_FOR_JUNK, 0);
    struct sim_map map = {0};
    uint64_t model[200] = {0};
    unsigned disagreements = 0;

    for (uint64_t round = 1; round <= 20000; round++) {
        uint64_t key = 1 + sim_random_below(&random, 199);
        const uint64_t *found = sim_map_find(&map, key);

        disagreements += (found ? *found : 0) != model[key];
        if (sim_random_below(&random, 2)) {
            *sim_map_at(&map, key) = model[key] = round;
        } else {
            disagreements += sim_map_remove(&map, key) != (model[key] != 0);
            model[key] = 0;
        }
    }
    CU_ASSERT_EQUAL(disagreements, 0);
    sim_map_free(&map);
}

static void names_are_numbered_in_order(void)
{
    struct sim_names names = {0};

    CU_ASSERT_EQUAL(sim_names_add(&names, "b"), 0);
    CU_ASSERT_EQUAL(sim_names_add(&names, "a"), 1);
    CU_ASSERT_EQUAL(sim_names_add(&names, "b"), 0);
    CU_ASSERT_EQUAL(sim_names_find(&names, "a"), 1);
    CU_ASSERT_EQUAL(sim_names_find(&names, "c"), SIM_NO_NAME);
    sim_names_free(&names);
}

static void durations_print_exactly(void)
{
    struct sim_text text = {0};
    const uint64_t durations[] = {0, 999, 1500, 1000001, 3000000000};

    for (size_t i = 0; i < 5; i++)
        sim_text_printf(&text, "%s ", sim_duration(durations[i]).text);
    CU_ASSERT_STRING_EQUAL(sim_text_string(&text), "0ns 999ns 1.5us 1.000001ms 3s ");
    sim_text_free(&text);
}

static void users_text_stays_text(void)
{
    struct sim_text text = {0};

    sim_text_add_shell_word(&text, "it's $(a)\n");
    CU_ASSERT_STRING_EQUAL(sim_text_string(&text), "'it'\\''s $(a)'$'\\x0a'''");
    sim_text_clear(&text);
    sim_text_add_printable(&text, "a\n\033[2J");
    CU_ASSERT_STRING_EQUAL(sim_text_string(&text), "a\\n\\x1b[2J");
    sim_text_free(&text);
}

static void numbers_are_plain_digits(void)
{
    static const char *const bad[] = {"", "+1", "-1", " 1", "1 ", "0x1", "18446744073709551616"};
    uint64_t number;

    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CU_ASSERT_PTR_NOT_NULL(sim_parse_number(bad[i], &number));
    CU_ASSERT(!sim_parse_number("018446744073709551615", &number) && number == UINT64_MAX);
    CU_ASSERT(sim_parse_digits("12/3", &number, NULL) == 2 && number == 12);
}

static void reading_a_file_ends(void)
{
    struct sim_text bytes = {0};

    CU_ASSERT(sim_read_file("/dev/null", 0, &bytes) == 0 && bytes.count == 0);
    CU_ASSERT_EQUAL(sim_read_file("/", 1 << 20, &bytes), EISDIR);
    CU_ASSERT_EQUAL(sim_read_file("/dev/zero", 100, &bytes), EFBIG);
    sim_text_free(&bytes);
}

static void only_well_formed_utf8_is_read(void)
{
    static const char *const bad[] = {"\x80",
                                      "\xc0\x80",
                                      "\xe2\x82",
                                      "\xe2\x82z",
                                      "\xed\xa0\x80",
                                      "\xf4\x90\x80\x80",
                                      "\xf8\x88\x80\x80\x80"};
    uint32_t code;

    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CU_ASSERT(sim_utf8_read(bad[i], &code) == 0 && code == (unsigned char)*bad[i]);
    CU_ASSERT(sim_utf8_read("\xc3\xa9\xc3\xa9", &code) == 2 && code == 0xe9);
    CU_ASSERT(sim_utf8_read("\xf4\x8f\xbf\xbf", &code) == 4 && code == 0x10ffff);
}

SUITE(TEST(only_well_formed_utf8_is_read), TEST(numbers_are_plain_digits),
      TEST(reading_a_file_ends), TEST(a_map_agrees_with_an_array),
      TEST(names_are_numbered_in_order), TEST(durations_print_exactly), TEST(users_text_stays_text))
