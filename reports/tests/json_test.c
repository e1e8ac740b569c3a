#include "fixture.h"

/* The expected text has ' for ". */
static void expect_json(const json_t *value, const char *expected)
{
    char *text = must(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));

    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    expect_string(text, expected);
}

static void json_has_every_count(void)
{
    struct report_profile *profile = rich_profile();
    json_t *json = must(report_json(profile, NULL)), *nodes = json_object_get(json, "nodes");

    CU_ASSERT_EQUAL(json_array_size(nodes), 4);
    expect_json(json_array_get(nodes, 1),
                "{'id':1,'parent':0,'name':'main','script':'a.js','line':1,'column':0,"
                "'call_line':0,'self':1,'total':8,'inlined':false,'bailout':'too big',"
                "'requests':0,'lines':[],'deopts':[],'allocations':[]}");
    expect_json(json_array_get(nodes, 3),
                "{'id':3,'parent':1,'name':'parse','script':'b.js','line':40,'column':0,"
                "'call_line':3,'self':2,'total':2,'inlined':true,'bailout':null,'requests':0,"
                "'lines':[{'line':42,'hits':2}],"
                "'deopts':[{'reason':'wrong map','frames':[{'script':'b.js','position':42},"
                "{'script':'a.js','position':3}],'count':1},"
                "{'reason':'overflow','frames':[{'script':'','position':9}],'count':2}],"
                "'allocations':[{'class':'String','count':1,'bytes':8},"
                "{'class':'Array','count':2,'bytes':64}]}");
    json_array_clear(nodes);
    expect_json(json, "{'title':'boot','isolate':'app','interval_ns':1000000,'start_ns':0,"
                      "'end_ns':8050000,'hits':8,'lost':0,'nodes':[],"
                      "'states':[{'id':0,'name':null,'hits':6},{'id':3,'name':null,'hits':2}],"
                      "'tags':[{'id':0,'name':'default','hits':6},{'id':1,'name':'io','hits':2}]}");
    json_decref(json);
    report_profile_free(profile);
}

static void the_truth_is_in_nanoseconds(void)
{
    struct report_profile *profile = new_profile("p"), *truth = new_profile("p");

    add(truth, REPORT_ROOT, "f\xff", UINT64_MAX);

    json_t *json = must(report_json(profile, truth));
    expect_json(json_object_get(json, "truth"),
                "[{'id':0,'parent':null,'name':'(root)','script':'','line':0,'column':0,"
                "'call_line':0,'self_ns':0,'total_ns':9223372036854775807},"
                "{'id':1,'parent':0,'name':'f\ufffd','script':'','line':0,'column':0,"
                "'call_line':0,'self_ns':9223372036854775807,'total_ns':9223372036854775807}]");
    json_decref(json);
    report_profile_free(profile);
    report_profile_free(truth);
}

static void bytes_that_are_not_utf8_are_replaced(void)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"aé名\U0010ffff", "aé名\U0010ffff"},
        {"\x80z", "\ufffdz"},                             /* no first byte */
        {"\xe5\x90", "\ufffd\ufffd"},                     /* cut short */
        {"\xc0\xaf", "\ufffd\ufffd"},                     /* overlong */
        {"\xed\xa0\x80", "\ufffd\ufffd\ufffd"},           /* a surrogate */
        {"\xf4\x90\x80\x80", "\ufffd\ufffd\ufffd\ufffd"}, /* past U+10FFFF */
    };

    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        json_t *string = must(report_json_string(cases[i][0]));

        CU_ASSERT_STRING_EQUAL(json_string_value(string), cases[i][1]);
        json_decref(string);
    }
}

SUITE(TEST(json_has_every_count), TEST(the_truth_is_in_nanoseconds),
      TEST(bytes_that_are_not_utf8_are_replaced))
