/* Stands in for libFuzzer under any compiler: runs a target on each file of a folder, and on the
 * same few thousand mutations of it every time. */
#include "fuzzer.h"
#include "sim/memory.h"
#include "sim/random.h"
#include "sim/text.h"

#include <glob.h>
#include <unistd.h>

enum {
    MUTANTS_PER_SEED = 2000,
    EDITS_MAX = 6,
    PIECE_BYTES_MAX = 40,
    SEED_BYTES_MAX = 1 << 16
};

/* Replaces a short piece with nothing, a byte, a large number or another piece. */
static void edit(struct sim_text *text, struct sim_random *random)
{
    const char *old = sim_text_string(text);
    size_t at = sim_random_below(random, text->count + 1);
    size_t from = sim_random_below(random, text->count + 1);
    size_t length = sim_random_below(random, PIECE_BYTES_MAX);
    size_t rest = at + (sim_random_below(random, 4) ? sim_random_below(random, 2) : length);
    char byte = (char)sim_random_next(random);
    struct sim_text next = {0};

    sim_text_append(&next, old, at);
    switch (sim_random_below(random, 5)) {
    case 0:
        sim_text_append(&next, &byte, 1);
        break;
    case 1:
        sim_text_append(&next, old + from, from < text->count);
        break;
    case 2:
        sim_text_append(&next, old + from, from + length < text->count ? length : 0);
        break;
    case 3:
        sim_text_add(&next, "2147483647");
        break;
    default:
        break;
    }
    if (rest < text->count)
        sim_text_append(&next, old + rest, text->count - rest);
    sim_text_free(text);
    *text = next;
}

static void try_seed(const char *path)
{
    static char seed[SEED_BYTES_MAX];
    FILE *file = fopen(path, "rb");

    REQUIRE(file);
    size_t size = fread(seed, 1, sizeof seed, file);
    fclose(file);
    for (uint64_t mutant = 0; mutant < MUTANTS_PER_SEED; mutant++) {
        struct sim_random random = {mutant};
        struct sim_text text = {0};

        sim_text_append(&text, seed, size);
        for (uint64_t edits = mutant % (EDITS_MAX + 1); edits > 0; edits--)
            edit(&text, &random);
        LLVMFuzzerTestOneInput((const uint8_t *)sim_text_string(&text), text.count);
        sim_text_free(&text);
    }
}

int main(int argc, char **argv)
{
    glob_t seeds;

    REQUIRE(argc == 2 && chdir(argv[1]) == 0 && glob("*", 0, NULL, &seeds) == 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++)
        try_seed(seeds.gl_pathv[i]);
    globfree(&seeds);
    return 0;
}
