/* Files as people write them, and the writer. A scenario is made from the tree alone, so equal
 * trees give equal scenarios. */
#include "loading.h"
#include "sim/document.h"
#include "sim/random.h"

#include <uchar.h>

static const char clean[] = "functions:\n"
                            "  no:\n"
                            "    - call: null\n"
                            "      line: 1\n"
                            "  null: []\n"
                            "isolates:\n"
                            "  é𝄞:\n"
                            "    - call: null\n"
                            "      line: 2\n";

static bool read_text(struct sim_document *document, const char *text)
{
    struct sim_source source = {.path = "s", .text = text, .size = strlen(text)};
    struct sim_text errors = {0};
    bool valid = sim_document_read(document, &source, &errors);

    CU_ASSERT_EQUAL(valid, errors.count == 0);
    sim_text_free(&errors);
    return valid;
}

static void assert_written(const struct sim_node *root, const char *expected)
{
    struct sim_text written = {0};

    sim_document_write(&written, root);
    assert_text(sim_text_string(&written), expected);
    sim_text_free(&written);
}

static void assert_same_as_clean(const char *bytes, size_t size)
{
    struct sim_text errors = {0};
    struct sim_scenario *scenario = sim_scenario_parse("s", bytes, size, NULL, &errors);
    struct sim_document document;

    assert_text(sim_text_string(&errors), "");
    sim_text_free(&errors);
    CU_ASSERT_PTR_NOT_NULL(scenario);
    if (!scenario)
        return;
    assert_text(scenario->isolates[0].name, "é𝄞");
    CU_ASSERT(read_text(&document, scenario->source.text));
    assert_written(&document.root, clean);
    sim_document_free(&document);
    sim_scenario_free(scenario);
}

static void styles_make_no_difference(void)
{
    static const char *const variants[] = {
        clean,
        "\xef\xbb\xbf# note\r\nfunctions:\r\n no:\r\n - {call: 'null', line: \"1\"}\r\n null: "
        "[]\r\n"
        "isolates: {é𝄞: [{call: !!str null, line: 2}]} # note",
        "%YAML 1.1\n---\n{\n\t\"functions\": {\"no\": [{\"call\": \"null\", \"line\": 1}], "
        "\"null\": []},\n"
        "\t\"isolates\":{\"\\u00e9𝄞\":[{\"call\":null,\"line\":2}]}\n}\n...\n---\n",
        "functions: {no: [&a {call: &n null, line: 1}], *n : []}\n"
        "<<: [{isolates: {é𝄞: [{call: *n, <<: [{line: 2}, *a]}]}}, {functions: }]",
    };

    for (size_t i = 0; i < SIM_COUNT(variants); i++)
        assert_same_as_clean(variants[i], strlen(variants[i]));
}

static void a_surrogate_pair_is_an_escape_only_in_double_quotes(void)
{
    static const char *const texts[] = {"😀𝄞!", "\\ud83d\\ude00", "a\\uD83D\\uDE00b", "\\😀",
                                        "\\ud83d\\ude00"};
    struct sim_document document;

    CU_ASSERT_FATAL(read_text(&document, "[\"\\ud83d\\ude00\\uD834\\uDD1E!\", '\\ud83d\\ude00', "
                                         "a\\uD83D\\uDE00b,\n \"\\\\\\ud83d\\ude00\", "
                                         "\"\\\\ud83d\\\\ude00\"] # \\ud83d\\ude00"));
    for (size_t i = 0; i < SIM_COUNT(texts); i++)
        assert_text(document.root.items[i].text, texts[i]);
    CU_ASSERT_EQUAL(document.root.items[1].place.column, 31);
    sim_document_free(&document);
    CU_ASSERT_FALSE(read_text(&document, "\"\\ud83d\\u0041\""));
    sim_document_free(&document);
}

static void utf16_makes_no_difference(void)
{
    static const char16_t text[] = u"\ufefffunctions: {no: [{call: null, line: 1}], null: []}\n"
                                   u"isolates: {é𝄞: [{call: null, line: 2}]}";
    char bytes[sizeof text - 2];

    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(text[i / 2] >> (i % 2 == big_endian ? 0 : 8));
        assert_same_as_clean(bytes, sizeof bytes);
        assert_same_as_clean(bytes + 2, sizeof bytes - 2);
    }
}

static void assert_round_trip(const struct sim_node *root)
{
    struct sim_text written = {0};
    struct sim_document again;

    sim_document_write(&written, root);
    CU_ASSERT(read_text(&again, sim_text_string(&written)) && sim_node_equal(root, &again.root));
    sim_document_free(&again);
    sim_text_free(&written);
}

static void any_text_is_written_back(void)
{
    static const char *const pieces[] = {
        "a", " ", ":",  "#", "-",        "\n",           "\"",           "'",   "\\",   "<<",
        "[", "*", "\t", "é", "\xc2\x85", "\xe2\x80\xa8", "\xef\xbb\xbf", "...", "%TAG", "?"};
    struct sim_random random = {1};

    for (int round = 0; round < 2000; round++) {
        struct sim_text text = {0};

        for (uint64_t left = round % 100 ? sim_random_below(&random, 5) : 1000; left > 0; left--)
            sim_text_add(&text, pieces[sim_random_below(&random, SIM_COUNT(pieces))]);

        struct sim_node scalar = {.text = sim_text_string(&text)};
        struct sim_entry entry = {scalar, scalar};
        struct sim_node items[] = {scalar,
                                   {.kind = SIM_NODE_MAPPING, .count = 1, .entries = &entry}};
        assert_round_trip(&items[1]);
        assert_round_trip(&(struct sim_node){.kind = SIM_NODE_LIST, .count = 2, .items = items});
        sim_text_free(&text);
    }
}

static void an_alias_is_a_copy(void)
{
    struct sim_document document;

    CU_ASSERT_FATAL(read_text(&document, "{a: &x [1, 2], b: *x, c: 3}"));
    sim_node_remove(&document.root, 2);
    sim_node_remove(sim_node_find(&document.root, "b"), 0);
    assert_written(&document.root, "a:\n  - 1\n  - 2\nb:\n  - 2\n");
    CU_ASSERT(
        !sim_node_equal(sim_node_find(&document.root, "a"), sim_node_find(&document.root, "b")));
    sim_document_free(&document);
}

static void mutate(char *text, size_t size, struct sim_random *random)
{
    static const char marks[] = "[]{}:,-&*#'\"\n\t 0.9\xff";
    size_t at = sim_random_below(random, size), from = sim_random_below(random, size);
    size_t length = sim_random_below(random, 12);

    if (length < 6)
        text[at] = marks[sim_random_below(random, sizeof marks)];
    else if (at + length <= size && from + length <= size)
        memmove(text + at, text + from, length);
}

static void a_damaged_file_loads_or_has_a_located_error(void)
{
    struct sim_random random = {2};
    int loaded = 0, rounds = 3000;

    for (int round = 0; round < rounds; round++) {
        char *text = sim_copy_string(every_feature);
        size_t size = strlen(text);
        struct sim_text errors = {0};
        struct sim_document document;

        for (int i = 0; i <= round % 3; i++)
            mutate(text, size, &random);

        struct sim_scenario *scenario = sim_scenario_parse("s", text, size, NULL, &errors);
        CU_ASSERT(scenario ? errors.count == 0
                           : strspn(sim_text_string(&errors), "s:0123456789") >= 6);
        loaded += scenario != NULL;
        if (read_text(&document, text))
            assert_round_trip(&document.root);
        sim_document_free(&document);
        sim_scenario_free(scenario);
        sim_text_free(&errors);
        free(text);
    }
    CU_ASSERT(loaded > 0 && loaded < rounds);
}

SUITE(TEST(styles_make_no_difference), TEST(utf16_makes_no_difference),
      TEST(a_surrogate_pair_is_an_escape_only_in_double_quotes), TEST(any_text_is_written_back),
      TEST(an_alias_is_a_copy), TEST(a_damaged_file_loads_or_has_a_located_error))
