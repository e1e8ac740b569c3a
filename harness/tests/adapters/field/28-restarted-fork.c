/* Its timer goes on signalling a thread that forks. */
#include "field.h"

static void mask(int how)
{
    sigset_t profiling;

    sigemptyset(&profiling);
    sigaddset(&profiling, SIGPROF);
    pthread_sigmask(how, &profiling, NULL);
}

static void block(void)
{
    mask(SIG_BLOCK);
}

static void unblock(void)
{
    mask(SIG_UNBLOCK);
}

int main(int argc, char **argv)
{
    struct profsim_adapter adapter = field_adapter();

    if (!field_bug)
        pthread_atfork(block, unblock, unblock);
    return profsim_main(argc, argv, &adapter);
}
