#include "rig.h"

#include "sim/random.h"
#include "suite.h"

#include <signal.h>
#include <stdio.h>

struct rig rig;
static void (*also_on_event)(void *, const struct sim_os_event *);
static void (*guest_main)(void);

static void record(void *data, const struct sim_os_event *event)
{
    uint64_t index = rig.counts[event->kind];

    if (event->kind == SIM_HANDLER_ENTERED && index < RIG_TICKS_KEPT) {
        rig.ticks[index].at_ns = sim_now();
        rig.ticks[index].thread_id = sim_thread_id(event->thread);
    }
    rig.counts[event->kind] += event->count;
    if (event->text)
        snprintf(rig.texts[event->kind], sizeof rig.texts[0], "%s", event->text);
    if (also_on_event)
        also_on_event(data, event);
}

static void call(void *function)
{
    ((void (*)(void))function)();
}

void rig_run(struct sim_os_config config, void (*host)(void))
{
    rig = (struct rig){0};
    also_on_event = config.on_event;
    config.on_event = record;
    sim_os_run(&config, call, (void *)host, &rig.result);
    CU_ASSERT_EQUAL(rig.counts[SIM_SIGNAL_RAISED],
                    rig.counts[SIM_SIGNAL_MERGED] + rig.counts[SIM_SIGNAL_DISCARDED] +
                        rig.counts[SIM_SIGNAL_ACCEPTED] + rig.counts[SIM_HANDLER_ENTERED] +
                        rig.counts[SIM_DEFAULT_ACTION] + rig.result.signals_pending);
}

static void enter_guest(void)
{
    GUEST(guest_main());
}

void rig_run_guest(struct sim_os_config config, void (*guest)(void))
{
    guest_main = guest;
    rig_run(config, enter_guest);
}

/* Takes any option but those that change what a correct guest sees. */
static size_t choose_at_random(void *random, const struct sim_choice *choice)
{
    size_t index = sim_random_below(random, choice->count);
    enum sim_move move = choice->options[index].move;

    return move == SIM_INTERRUPT || move == SIM_CLOCK ? 0 : index;
}

void rig_run_guest_every_way(void (*guest)(void))
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct sim_random random = sim_random_stream(seed, SIM_FOR_SCHEDULES, 0);

        rig_run_guest((struct sim_os_config){.choose = seed ? choose_at_random : NULL,
                                             .chooser = &random,
                                             .block_points = true},
                      guest);
        CU_ASSERT_FATAL(rig.result.finished);
        CU_ASSERT_EQUAL(rig.result.threads_left + rig.result.timers_left + rig.result.blocks_left,
                        0);
    }
}

size_t rig_count_calls(void *count, const struct sim_choice *choice)
{
    *(int *)count += choice->point == SIM_AT_CALL;
    return 0;
}

struct sim_thread *rig_spawn(const char *name, void (*host)(void))
{
    return sim_thread_spawn(name, 128 << 10, call, (void *)host);
}

static void do_nothing(int signal)
{
    (void)signal;
}

void rig_handle(void (*handler)(int))
{
    GUEST(sigaction(SIGPROF, &(struct sigaction){.sa_handler = handler ? handler : do_nothing},
                    NULL));
}
