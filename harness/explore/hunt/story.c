#include "explore/hunt/story.h"

#include "explore/hunt/chooser.h"
#include "views/event_text.h"
#include "views/violation.h"
#include "workers/guard.h"
#include "workers/pool.h"
#include "workers/source_lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    NOTES_MAX = 1 << 15, /* the last ones are kept */
    SHOWN_BEFORE = 5,    /* each deviation, violation and the end */
    SHOWN_AFTER = 12,
    SHOWN_MAX = 200,
    SITES_KEPT = 6,
};

struct note {
    struct story_line line;
    const void *sites[SITES_KEPT]; /* a return address in the profiler, and those of its callers */
    uint32_t thread_id;
    uint64_t thread_point; /* of an atomic operation, or 0 */
    uint64_t tick;         /* that lands here, or 0 */
    uint32_t scenario_line;
    bool is_step, is_wait, ends_run, salient;
};

/* Shared with the fork, so that it outlasts a crash. */
struct shared_notes {
    struct chooser chooser;
    struct recorded_choices choices;
    struct note last_points[COUNTED_THREADS]; /* worded to follow "lands" */
    bool just_raised;                         /* a signal, with no point since */
    bool guard_reported;
    uint64_t count;
    struct note notes[NOTES_MAX];
    bool has_sources; /* of the notes that are shown, in order */
    char sources[SHOWN_MAX + SHOWN_BEFORE + SHOWN_AFTER][SOURCE_BYTES];
};

struct replaying {
    struct story *story;
    const struct subject *subject;
    const struct schedule *schedule;
    const char *repeat_command;
    struct shared_notes *shared;
};

/* ---- In the fork ---- */

static struct note *note_at(struct shared_notes *shared, uint64_t index)
{
    return &shared->notes[index % NOTES_MAX];
}

SIM_PRINTF(2, 3) static void set_text(struct note *note, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    vsnprintf(note->line.text, sizeof note->line.text, format, values);
    va_end(values);
}

static struct note begin_note(enum story_mark mark, const struct sim_thread *thread,
                              struct sim_place place)
{
    struct note note = {.line = {.mark = mark, .time_ns = sim_now()}, .scenario_line = place.line};

    snprintf(note.line.thread, sizeof note.line.thread, "%s",
             thread ? sim_thread_name(thread) : "(process)");
    return note;
}

static void add_note(struct shared_notes *shared, const struct note *note)
{
    const struct note *last = note_at(shared, shared->count - 1);

    /* Of a run of steps, only where it ends is of interest. */
    if (shared->count > 0 && note->is_step && last->is_step &&
        strcmp(last->line.thread, note->line.thread) == 0)
        shared->count--;
    *note_at(shared, shared->count++) = *note;
}

static void describe_deviation(struct note *note, const struct sim_choice *choice,
                               const struct sim_option *option)
{
    static const char *const disturbances[] = {
        [SIM_DELAY] = "the signal that is due is held back",
        [SIM_DELIVER] = "the signal that was held back is let through",
        [SIM_SPURIOUS] = "the wait ends for no reason",
        [SIM_INTERRUPT] = "the wait ends with EINTR",
        [SIM_EXPIRE] = "has by now used so much CPU time that its timer expires",
    };
    const char *other = sim_thread_name(option->thread);

    if (option->move == SIM_CLOCK)
        set_text(note, "is held up here until the timer of '%s' fires", other);
    else if (option->move == SIM_RUN && choice->point == SIM_AT_WAIT)
        set_text(note, "'%s' runs next, out of turn", other);
    else if (option->move == SIM_RUN)
        set_text(note, "is preempted here by '%s'", other);
    else
        set_text(note, "%s", disturbances[option->move]);
}

/* Returns what a thread that passes virtual time is doing, or NULL at any other point. */
static const char *activity_at(const struct sim_choice *choice)
{
    if (strcmp(choice->what, "sim_spend") == 0)
        return "working";
    return strcmp(choice->what, "sim_sleep") == 0 ? "idle" : NULL;
}

static void describe_point(struct note *note, struct note *landing, const struct sim_choice *choice)
{
    const char *activity = activity_at(choice);

    if (activity) {
        set_text(note, "is %s", activity);
        set_text(landing, "while the thread is %s", activity);
    } else {
        set_text(note, note->is_step ? "a VM step (%s)" : "%s", choice->what);
        set_text(landing, "at %s", note->line.text);
    }
    memcpy(landing->sites, note->sites, sizeof note->sites);
    landing->is_wait = choice->point == SIM_AT_WAIT;
}

/* glibc's own. `backtrace` may be libunwind's, whose locks and caches are the profiler's. */
int __backtrace(void **frames, int count);

/* The chooser runs on the profiler's stack. */
static void find_sites(struct note *note, const void *site)
{
    void *frames[32];
    int count = site ? __backtrace(frames, SIM_COUNT(frames)) : 0, first = 0;

    note->sites[0] = site;
    while (first < count && frames[first] != site)
        first++;
    for (int i = 1; i < SITES_KEPT && first + i < count; i++)
        note->sites[i] = frames[first + i];
}

static const char *const orders[] = {"relaxed", "consume", "acquire",
                                     "release", "acq_rel", "seq_cst"};

/* Adds a line that stands where the store was made. */
static void add_store(struct shared_notes *shared, struct note note, const char *lead,
                      const struct sim_store *store)
{
    const struct note *made = NULL;
    char value[sizeof "0xffffffffffffffff"];

    /* A large one is likely an address. */
    snprintf(value, sizeof value, store->value > UINT32_MAX ? "%#" PRIx64 : "%" PRIu64,
             store->value);
    for (uint64_t i = 0; store->thread_point && i < shared->count && i < NOTES_MAX; i++)
        if (shared->notes[i].thread_point == store->thread_point &&
            shared->notes[i].thread_id == store->thread_id)
            made = &shared->notes[i];
    note.line.mark = STORY_EVENT;
    note.sites[0] = NULL;
    note.scenario_line = 0;
    if (made)
        memcpy(note.sites, made->sites, sizeof note.sites);
    if (store->thread_point)
        set_text(&note, "  %s %s, from this %s store by '%s'", lead, value, orders[store->order],
                 made ? made->line.thread : "a thread");
    else
        set_text(&note, "  %s %s, the value that it started with", lead, value);
    add_note(shared, &note);
}

static void add_deviation(struct shared_notes *shared, struct note *note,
                          const struct sim_choice *choice, size_t option)
{
    note->line.mark = STORY_DEVIATION;
    note->is_step = false;
    note->thread_point = 0;
    note->salient = true;
    if (choice->load)
        set_text(note, "this %s load is stale", orders[choice->load->order]);
    else
        describe_deviation(note, choice, &choice->options[option]);
    add_note(shared, note);
    if (choice->load) {
        add_store(shared, *note, "it sees", &choice->load->stores[option]);
        add_store(shared, *note, "and not", &choice->load->stores[0]);
    }
}

static size_t on_choice(void *data, const struct sim_choice *choice)
{
    struct shared_notes *shared = data;
    size_t option = chooser_choose(&shared->chooser, choice);

    if (choice->minor && !option)
        return 0;

    struct note note = begin_note(STORY_POINT, choice->thread, run_place_of(sim_thread_self()));

    shared->just_raised = false;
    find_sites(&note, choice->site);
    note.is_step = choice->point == SIM_AT_STEP;
    note.thread_id = choice->thread_id;
    note.thread_point = choice->point == SIM_AT_ATOMIC ? choice->thread_point : 0;
    describe_point(&note, &shared->last_points[choice->thread_id % COUNTED_THREADS], choice);
    if (!choice->load && (choice->point != SIM_AT_WAIT || option))
        add_note(shared, &note);
    if (option)
        add_deviation(shared, &note, choice, option);
    return option;
}

static void describe_landing(struct shared_notes *shared, struct note *note,
                             const struct run_event *event, const char *signal_name)
{
    const struct sim_vm_thread *vm = sim_vm_thread_of(sim_thread_self());
    struct note *point = &shared->last_points[sim_thread_id(sim_thread_self()) % COUNTED_THREADS];

    /* A signal that the script places is taken at once, and so ahead of its step's point. */
    if (vm && shared->just_raised && !point->is_wait) {
        point->sites[0] = NULL;
        set_text(point, "at a VM step (%s)", sim_step_names[vm->step]);
    }

    const char *where = *point->line.text ? point->line.text : "as the thread starts";

    memcpy(note->sites, point->sites, sizeof note->sites);
    if (event->os_event->signal == event->run->signal) {
        note->tick = event->run->tick_count + 1;
        set_text(note, "%s lands %s: tick %" PRIu64, signal_name, where, note->tick);
    } else {
        set_text(note, "%s lands %s", signal_name, where);
    }
}

static void on_event(void *data, const struct run_event *event)
{
    struct shared_notes *shared = data;
    bool is_violation = event->kind == EVENT_VIOLATION;
    SIM_AUTO struct sim_text detail = {0};

    if (event->kind == EVENT_VERDICT && event->judgement->verdict == VERDICT_EXACT)
        return;

    const char *kind = event_describe(event, &detail);
    /* A violation that is about no thread goes to the thread that came upon it. */
    struct note note = begin_note(is_violation ? STORY_VIOLATION : STORY_EVENT,
                                  is_violation && !event->os ? sim_thread_self() : event->os,
                                  run_place_of(event->os));

    if (event->kind == SIM_HANDLER_ENTERED)
        describe_landing(shared, &note, event, detail.items);
    else
        set_text(&note, "%s%s%s", kind, detail.count ? ": " : "", sim_text_string(&detail));
    if (event->kind == EVENT_FLAGGED)
        note.tick = event->run->tick_count;
    shared->just_raised |= event->kind == SIM_SIGNAL_RAISED;
    note.salient = is_violation || event->kind == SIM_RESOURCE_REFUSED;
    note.ends_run = event->kind >= SIM_DEFAULT_ACTION && event->kind < SIM_OS_EVENT_COUNT;
    if (is_violation && note_at(shared, shared->count - 1)->ends_run)
        shared->count--; /* The violation says the same. */
    add_note(shared, &note);
}

/* A tick may be judged long after it landed. */
static void mark_landing(struct shared_notes *shared, uint64_t tick)
{
    for (uint64_t i = 0; tick && i < shared->count && i < NOTES_MAX; i++)
        shared->notes[i].salient |= shared->notes[i].tick == tick;
}

/* ---- In the fork if it lasts, since only that has the libraries that the run opened ---- */

static uint64_t first_kept(const struct shared_notes *shared)
{
    return shared->count > NOTES_MAX ? shared->count - NOTES_MAX : 0;
}

/* Marks the notes near those that matter, and near the end, from the last backwards. */
static bool *choose_notes(struct shared_notes *shared, uint64_t first)
{
    uint64_t count = shared->count - first, shown_count = 0;
    bool *shown = sim_alloc(count, sizeof *shown);

    for (uint64_t i = count; i-- > 0 && shown_count < SHOWN_MAX;) {
        if (!note_at(shared, first + i)->salient && i + 1 < count)
            continue;
        for (uint64_t near = i > SHOWN_BEFORE ? i - SHOWN_BEFORE : 0;
             near <= i + SHOWN_AFTER && near < count; near++) {
            shown_count += !shown[near];
            shown[near] = true;
        }
    }
    return shown;
}

static void name_source(char source[SOURCE_BYTES], const struct note *note,
                        const char *scenario_path)
{
    const void *const *site = note->sites;

    /* A return address is past its call. */
    while (*site && site + 1 < note->sites + SITES_KEPT && site[1] &&
           source_is_in_system_header((uintptr_t)*site - 1))
        site++;

    uintptr_t call = (uintptr_t)*site - 1;

    *source = '\0';
    if (*site)
        source_line_of(call, source, SOURCE_BYTES);
    else if (note->scenario_line)
        snprintf(source, SOURCE_BYTES, "%s:%" PRIu32, basename(scenario_path), note->scenario_line);
    if (*site && !*source)
        source_object_of(call, source, SOURCE_BYTES);
}

static void name_sources(struct shared_notes *shared, const char *scenario_path)
{
    uint64_t first = first_kept(shared), named = 0;
    SIM_AUTO bool *shown = choose_notes(shared, first);

    for (uint64_t i = first; i < shared->count; i++)
        if (shown[i - first])
            name_source(shared->sources[named++], note_at(shared, i), scenario_path);
    source_lines_close();
    shared->has_sources = true;
}

static void replay(void *data, size_t job, struct sim_text *reply)
{
    const struct replaying *replaying = data;
    struct shared_notes *shared = replaying->shared;
    struct run_request request = {.listener = {EVENTS_IN_WORDS, on_event, shared},
                                  .listens_to_children = true};
    struct run_result result;

    (void)job;
    guard_flag_report(&shared->guard_reported);
    chooser_begin_replay(&shared->chooser, replaying->schedule, &shared->choices);
    chooser_steer(&shared->chooser, &request);
    request.choose = on_choice;
    request.chooser = shared;
    subject_run(replaying->subject, request, replaying->repeat_command, &result);
    chooser_end(&shared->chooser);
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (!(excused_checks(replaying->subject) & CHECK_BIT(check)))
            mark_landing(shared, result.violations[check].tick);
    violations_describe(reply, replaying->subject, &result, replaying->repeat_command);
    if (reply->count > 0)
        name_sources(shared, replaying->subject->path);
    run_result_free(&result);
}

/* ---- Afterwards ---- */

static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct replaying *replaying = data;
    struct story *story = replaying->story;

    (void)job;
    story->failed = result->end != POOL_DONE || result->reply.count > 0;
    sim_text_add(&story->failure, sim_text_string(&result->log));
    if (result->end == POOL_DONE)
        sim_text_add(&story->failure, sim_text_string(&result->reply));
    else if (!replaying->shared->guard_reported)
        pool_describe_loss(&story->failure, result, replaying->subject->path, "the run",
                           replaying->repeat_command);
    return true;
}

static void gather(struct story *story, struct shared_notes *shared, const char *scenario_path)
{
    uint64_t first = first_kept(shared), skipped = first, named = 0;
    SIM_AUTO bool *shown = choose_notes(shared, first);

    if (!shared->has_sources)
        name_sources(shared, scenario_path);
    for (uint64_t i = first; i < shared->count; i++) {
        const struct note *note = note_at(shared, i);

        if (!shown[i - first]) {
            skipped++;
            continue;
        }
        if (skipped) {
            struct story_line *gap = SIM_PUSH(story->lines);

            *gap = (struct story_line){
                .mark = STORY_GAP, .time_ns = note->line.time_ns, .source = sim_copy_string("")};
            snprintf(gap->text, sizeof gap->text, "... %" PRIu64 " more", skipped);
            skipped = 0;
        }
        *SIM_PUSH(story->lines) = note->line;
        SIM_LAST(story->lines)->source = sim_copy_string(shared->sources[named++]);
    }
}

void story_replay(struct story *story, const struct subject *subject,
                  const struct schedule *schedule, const char *repeat_command)
{
    struct shared_notes *shared = pool_share(sizeof *shared);
    struct replaying replaying = {story, subject, schedule, repeat_command, shared};

    *story = (struct story){0};
    pool_run(
        &(struct pool){.job_count = 1, .work = replay, .collect = collect, .data = &replaying});
    story->fits = !shared->choices.misfit;
    if (story->failed)
        gather(story, shared, subject->path);
    munmap(shared, sizeof *shared);
}

void story_free(struct story *story)
{
    SIM_EACH (line, story->lines)
        free(line->source);
    free(story->lines.items);
    sim_text_free(&story->failure);
    sim_text_free(&story->saved);
}
