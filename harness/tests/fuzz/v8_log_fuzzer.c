/* Any bytes are refused with a cause, or give a profile that has every tick and can be written. */
#include "fuzzer.h"
#include "report/write.h"
#include "v8log/read/import.h"

#include <jansson.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_profile(const struct import_result *result)
{
    FILE *nowhere = fopen("/dev/null", "w");
    json_t *json = report_json(result->profile, NULL);
    uint64_t hits = 0;

    for (uint32_t id = 0; id < result->profile->node_count; id++)
        hits += result->profile->nodes[id].self;
    REQUIRE(hits == result->ticks && result->profile->listed_count == result->ticks);
    REQUIRE(json && nowhere && report_write_text(nowhere, result->profile, NULL));
    json_decref(json);
    fclose(nowhere);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("log", 0);
    struct line_reader reader;
    struct import_request request = {
        .reader = &reader, .title = "log", .no_inline = size % 2, .list_samples = true};
    struct import_result result;

    REQUIRE(pwrite(fd, data, size, 0) == (ssize_t)size);
    lines_open(&reader, fd);
    (void)import_recognizes(lines_peek(&reader, 0));
    import_v8_log(&request, &result);
    lines_close(&reader);
    REQUIRE((result.profile == NULL) == (result.error.count > 0));
    if (result.profile)
        check_profile(&result);
    import_result_free(&result);
    close(fd);
    return 0;
}
