#include "entropy.h"

#include "sim/random.h"
#include "stand_in.h"

#include <string.h>

static uint64_t requests;

void sim_random_bytes(void *bytes, size_t size)
{
    struct sim_random random =
        sim_random_stream(sim_kernel.config.seed, SIM_FOR_ENTROPY, requests++);

    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = sim_random_next(&random);

        memcpy((char *)bytes + done, &word, SIM_MIN(sizeof word, size - done));
    }
}

void sim_entropy_reset(void)
{
    requests = 0;
}
