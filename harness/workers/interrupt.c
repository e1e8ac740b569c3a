#include "workers/interrupt.h"

#include "sim/os.h"
#include "workers/pool.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t *seen; /* in shared memory */
static pid_t owner;

/* A terminal signals the workers too, which leave it to their parent. */
static void on_interrupt(int number)
{
    bool was_guest = sim_host_enter();

    if (getpid() == owner) {
        *seen = 1;
        signal(number, SIG_DFL);
    }
    sim_host_leave(was_guest);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};

    seen = pool_share(sizeof *seen);
    owner = getpid();
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
}

bool interrupt_seen(void)
{
    return seen && *seen;
}
