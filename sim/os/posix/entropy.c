#include "entropy.h"

#include "sim/random.h"
#include "stand_in.h"

#include <string.h>
#include <sys/random.h>

enum {
    MOST_ENTROPY_BYTES = 256
};

static uint64_t requests;

static struct sim_random next_stream(void)
{
    return sim_random_stream(sim_kernel.config.seed, SIM_FOR_ENTROPY, requests++);
}

void sim_random_bytes(void *bytes, size_t size)
{
    struct sim_random random = next_stream();

    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = sim_random_next(&random);

        memcpy((char *)bytes + done, &word, SIM_MIN(sizeof word, size - done));
    }
}

SIM_STAND_IN(SIM_NO_POINT, ssize_t, getrandom, (void *bytes, size_t size, unsigned flags),
             (bytes, size, flags))
{
    unsigned source = flags & ~(unsigned)GRND_NONBLOCK;

    if (source && source != GRND_RANDOM && source != GRND_INSECURE)
        return sim_errno_result(EINVAL);
    if (size && !bytes)
        return sim_errno_result(EFAULT);
    sim_random_bytes(bytes, size);
    return (ssize_t)size;
}

SIM_STAND_IN(SIM_NO_POINT, int, getentropy, (void *bytes, size_t size), (bytes, size))
{
    if (size > MOST_ENTROPY_BYTES)
        return sim_errno_result(EIO);
    return simulated_getrandom(bytes, size, 0) < 0 ? -1 : 0;
}

/* Weak, since glibc has these only from version 2.36. */
#pragma weak __real_arc4random
#pragma weak __real_arc4random_buf
#pragma weak __real_arc4random_uniform

SIM_STAND_IN(SIM_NO_POINT, uint32_t, arc4random, (void), ())
{
    uint32_t word;

    sim_random_bytes(&word, sizeof word);
    return word;
}

SIM_STAND_IN(SIM_NO_POINT, uint32_t, arc4random_uniform, (uint32_t bound), (bound))
{
    struct sim_random random = next_stream();

    return (uint32_t)sim_random_below(&random, bound);
}

SIM_WRAPPER(void, arc4random_buf, (void *bytes, size_t size))
{
    if (sim_mode == SIM_GUEST)
        __wrap_getrandom(bytes, size, 0);
    else
        __real_arc4random_buf(bytes, size);
}

void sim_entropy_reset(void)
{
    requests = 0;
}
