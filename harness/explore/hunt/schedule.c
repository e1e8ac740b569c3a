/* A token is "v1-" and then numbers, each in base 32 with four bits to a digit and a fifth that
 * says that more follow: the flags, the refused resource, the count of deviations, four numbers for
 * each, and a sum. If any deviation is at a minor point, a flag says so, and each has a fifth
 * number. */
#include "explore/hunt/schedule.h"

#include <string.h>

static const char prefix[] = "v1-";
static const char digits[] = "0123456789abcdefghijklmnopqrstuv";

enum {
    HAS_BLOCKS = 1,
    HAS_MINORS = 2,
    MORE = 16,
    SUM_MODULUS = 4093
};

void schedule_copy(struct schedule *to, const struct schedule *from)
{
    memcpy(to, from,
           offsetof(struct schedule, deviations) + from->count * sizeof *from->deviations);
}

static uint64_t add_to_sum(uint64_t sum, uint64_t number)
{
    return (sum * 31 + number % SUM_MODULUS + 1) % SUM_MODULUS;
}

static void put(struct sim_text *out, uint64_t *sum, uint64_t number)
{
    *sum = add_to_sum(*sum, number);
    for (; number >= MORE; number /= MORE)
        sim_text_append(out, &digits[MORE + number % MORE], 1);
    sim_text_append(out, &digits[number], 1);
}

void schedule_add_token(struct sim_text *out, const struct schedule *schedule)
{
    uint64_t sum = 0, point = 0;
    bool minors = false;

    for (size_t i = 0; i < schedule->count; i++)
        minors |= schedule->deviations[i].minor > 0;
    sim_text_add(out, prefix);
    put(out, &sum, (schedule->blocks ? HAS_BLOCKS : 0) | (minors ? HAS_MINORS : 0));
    put(out, &sum, schedule->refused);
    put(out, &sum, schedule->count);
    for (size_t i = 0; i < schedule->count; i++) {
        const struct deviation *deviation = &schedule->deviations[i];

        put(out, &sum, deviation->point - point - !minors);
        if (minors)
            put(out, &sum, deviation->minor);
        put(out, &sum, deviation->move);
        put(out, &sum, deviation->target);
        put(out, &sum, deviation->fingerprint);
        point = deviation->point;
    }
    put(out, &sum, sum);
}

struct reader {
    const char *at;
    uint64_t sum;
    bool damaged;
};

static uint64_t get(struct reader *reader, uint64_t max)
{
    uint64_t number = 0;

    for (unsigned shift = 0; shift < 64 && *reader->at; shift += 4) {
        const char *digit = strchr(digits, *reader->at++);

        if (!digit)
            break;
        number |= (uint64_t)(digit - digits) % MORE << shift;
        if (digit - digits >= MORE)
            continue;
        if (number > max)
            break;
        reader->sum = add_to_sum(reader->sum, number);
        return number;
    }
    reader->damaged = true;
    return 0;
}

bool schedule_token_is_foreign(const char *token)
{
    size_t version_digits = *token == 'v' ? strspn(token + 1, "0123456789") : 0;

    return version_digits && token[1 + version_digits] == '-' &&
           strncmp(token, prefix, strlen(prefix)) != 0;
}

const char *schedule_parse_token(const char *token, struct schedule *schedule)
{
    if (schedule_token_is_foreign(token))
        return "it is of a version that this profsim does not read";
    if (strncmp(token, prefix, strlen(prefix)) != 0)
        return "it does not begin with 'v1-', as those that a hunt prints do";

    struct reader reader = {.at = token + strlen(prefix)};
    uint64_t point = 0, flags = get(&reader, HAS_BLOCKS | HAS_MINORS);
    bool minors = flags & HAS_MINORS;

    schedule->blocks = flags & HAS_BLOCKS;
    schedule->refused = get(&reader, UINT64_MAX);
    schedule->count = get(&reader, DEVIATIONS_MAX);
    for (size_t i = 0; i < schedule->count; i++) {
        struct deviation *deviation = &schedule->deviations[i];

        *deviation =
            (struct deviation){.point = point += get(&reader, UINT64_C(1) << 48) + !minors};
        deviation->minor = minors ? (uint32_t)get(&reader, UINT32_MAX) : 0;
        deviation->move = (enum sim_move)get(&reader, minors ? SIM_STALE : SIM_EXPIRE);
        deviation->target = (uint32_t)get(&reader, UINT32_MAX);
        deviation->fingerprint = (uint16_t)get(&reader, UINT16_MAX);
    }

    uint64_t sum = reader.sum;
    bool whole = get(&reader, SUM_MODULUS) == sum && !reader.damaged && !*reader.at;
    return whole ? NULL : "it is damaged or cut short";
}
