#include "run/children.h"

#include "run/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void children_exit(const struct children *children, const struct run_request *request,
                   const struct run_result *result)
{
    struct sim_text wire = {0};

    wire_put(&wire, &(size_t){0}, sizeof(size_t));
    wire_put(&wire, &children->forks, sizeof children->forks);
    wire_put_result(&wire, result);
    for (size_t i = 0; i < SIM_COUNT(request->chooser_memory); i++)
        wire_put(&wire, (const void *)request->chooser_memory[i].start,
                 request->chooser_memory[i].end - request->chooser_memory[i].start);
    wire_put(&wire, &result->profiles.count, sizeof result->profiles.count);
    SIM_EACH (profile, result->profiles) {
        wire_put_profile(&wire, profile->sampled);
        wire_put_profile(&wire, profile->truth);
    }
    memcpy(wire.items, &wire.count, sizeof(size_t));

    FILE *channel = fdopen(children->to_parent, "w");
    _exit(!channel || fwrite(wire.items, wire.count, 1, channel) != 1 || fclose(channel) != 0);
}

/* Says whether as much came as its first word announced. */
static bool receive(int fd, struct sim_text *wire)
{
    char bytes[16384];
    size_t announced = SIZE_MAX;

    for (ssize_t count; (count = read(fd, bytes, sizeof bytes)) != 0;)
        if (count > 0)
            sim_text_append(wire, bytes, (size_t)count);
        else if (errno != EINTR)
            break;
    close(fd);
    if (wire->count >= sizeof announced)
        memcpy(&announced, wire->items, sizeof announced);
    return wire->count == announced;
}

static void unpack(const char *at, struct children *children, const struct run_request *request)
{
    struct run_result *child = SIM_PUSH(children->results);
    size_t profile_count;

    wire_get(&at, &children->forks, sizeof children->forks);
    wire_get_result(&at, child);
    for (size_t i = 0; i < SIM_COUNT(request->chooser_memory); i++)
        if (request->chooser_memory[i].start)
            wire_get(&at, (void *)request->chooser_memory[i].start,
                     request->chooser_memory[i].end - request->chooser_memory[i].start);
    wire_get(&at, &profile_count, sizeof profile_count);
    while (child->profiles.count < profile_count) {
        struct report_profile *sampled = wire_get_profile(&at);

        *SIM_PUSH(child->profiles) = (struct run_profile){sampled, wire_get_profile(&at)};
    }
}

/* The child's guard has told of its crash, if it has one. A sanitizer would take _exit for a
 * second one. */
static _Noreturn void die_like(int status)
{
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    for (;;)
        syscall(SYS_exit_group, WEXITSTATUS(status) ? WEXITSTATUS(status) : 1);
}

bool children_fork(struct children *children, const struct run_request *request,
                   const char *isolate, struct run_result *result)
{
    SIM_AUTO struct sim_text wire = {0};
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        sim_out_of_memory();

    pid_t pid = sim_fork();

    close(ends[pid != 0]);
    if (pid == 0) {
        *children = (struct children){.forks = children->forks + 1, .to_parent = ends[1]};
        sim_text_printf(&children->isolate, "%s (child %zu)", isolate, children->forks);
        return true;
    }
    if (!receive(ends[0], &wire))
        die_like(sim_fork_wait(pid, 0));
    unpack(wire.items + sizeof(size_t), children, request);
    sim_fork_wait(pid, SIM_LAST(children->results)->resources);
    result->sweep_steps = SIM_LAST(children->results)->sweep_steps;
    return false;
}

static void add_violation(struct violation *sum, struct violation *more)
{
    if (!violation_merge(sum, more))
        return;

    SIM_AUTO struct sim_text message = sum->message;

    sum->message = (struct sim_text){0};
    sim_text_printf(&sum->message, "in the child of a fork, %s", sim_text_string(&message));
    sum->tick = 0; /* The parent has another of that number. */
}

void children_add(struct children *children, const struct run_request *request,
                  struct run_result *result)
{
    SIM_EACH (own, result->profiles)
        if (children->isolate.count > 0)
            own->sampled->isolate = own->truth->isolate = children->isolate.items;
    SIM_EACH (child, children->results) {
        for (size_t check = 0; check < CHECK_COUNT; check++)
            add_violation(&result->violations[check], &child->violations[check]);
        for (size_t i = 0; i < result->counters.count; i++)
            result->counters.items[i].count += child->counters.items[i].count;
        SIM_EACH (profile, child->profiles)
            *SIM_PUSH(result->profiles) = *profile;
        child->profiles.count = 0;
        /* Such a run counts its one swept sample alone. */
        if (!request->unswept_totals)
            verdict_counts_add(&result->verdicts, &child->verdicts);
        result->delays.samples += child->delays.samples;
        result->delays.total_ns += child->delays.total_ns;
        result->delays.displaced += child->delays.displaced;
        result->delays.max_ns = SIM_MAX(result->delays.max_ns, child->delays.max_ns);
        result->steps += child->steps;
        run_result_free(child);
    }
    free(children->results.items);
}
