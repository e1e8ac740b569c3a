#include "explore/hunt/story.h"

#include "explore/hunt/director.h"
#include "views/violation.h"
#include "workers/pool.h"
#include "workers/source_lines.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    NOTES_MAX = 1 << 15, /* the last ones are kept */
    SHOWN_BEFORE = 5,    /* each deviation, violation and the end */
    SHOWN_AFTER = 12,
    SHOWN_MAX = 200,
};

struct note {
    struct story_line line;
    const void *site;
    uint64_t tick; /* that lands here, or 0 */
    uint32_t scenario_line;
    bool is_step, is_wait, salient;
};

/* Shared with the fork, so that it outlasts a crash. */
struct notebook {
    struct director director;
    struct tape tape;
    struct note last_points[COUNTED_THREADS]; /* worded to follow "lands" */
    int signal;                               /* the one that samples */
    uint64_t ticks;
    bool just_raised; /* a signal, with no point since */
    uint64_t count;
    struct note notes[NOTES_MAX];
};

struct telling {
    struct story *story;
    const struct subject *subject;
    const struct schedule *schedule;
    const char *repeat_command;
    struct notebook *notebook;
};

/* ---- In the fork ---- */

static struct note *note_at(struct notebook *notebook, uint64_t index)
{
    return &notebook->notes[index % NOTES_MAX];
}

SIM_PRINTF(2, 3) static void set_text(struct note *note, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    vsnprintf(note->line.text, sizeof note->line.text, format, values);
    va_end(values);
}

static struct note begin_note(enum story_mark mark, const char *thread, struct sim_place place)
{
    struct note note = {.line = {.mark = mark, .time_ns = sim_now()}, .scenario_line = place.line};

    snprintf(note.line.thread, sizeof note.line.thread, "%s", *thread ? thread : "(process)");
    return note;
}

static void add_note(struct notebook *notebook, const struct note *note)
{
    const struct note *last = note_at(notebook, notebook->count - 1);

    /* Of a run of steps, only where it ends is of interest. */
    if (notebook->count > 0 && note->is_step && last->is_step &&
        strcmp(last->line.thread, note->line.thread) == 0)
        notebook->count--;
    *note_at(notebook, notebook->count++) = *note;
}

static void describe_deviation(struct note *note, const struct sim_choice *choice,
                               const struct sim_option *option)
{
    static const char *const tricks[] = {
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
        set_text(note, "%s", tricks[option->move]);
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
    landing->site = note->site;
    landing->is_wait = choice->point == SIM_AT_WAIT;
}

static size_t on_choice(void *data, const struct sim_choice *choice)
{
    struct notebook *notebook = data;
    size_t option = director_choose(&notebook->director, choice);
    struct note note =
        begin_note(STORY_POINT, sim_thread_name(choice->thread), run_current_place());

    notebook->just_raised = false;
    note.site = choice->site;
    note.is_step = choice->point == SIM_AT_STEP;
    describe_point(&note, &notebook->last_points[choice->thread_id % COUNTED_THREADS], choice);
    if (choice->point != SIM_AT_WAIT || option)
        add_note(notebook, &note);
    if (option) {
        note.line.mark = STORY_DEVIATION;
        note.is_step = false;
        note.salient = true;
        describe_deviation(&note, choice, &choice->options[option]);
        add_note(notebook, &note);
    }
    return option;
}

static void describe_landing(struct notebook *notebook, struct note *note, const char *signal_name)
{
    const struct sim_vm_thread *vm = sim_vm_thread_of(sim_thread_self());
    struct note *point = &notebook->last_points[sim_thread_id(sim_thread_self()) % COUNTED_THREADS];

    /* A signal that the script places is taken at once, and so ahead of its step's point. */
    if (vm && notebook->just_raised && !point->is_wait) {
        point->site = NULL;
        set_text(point, "at a VM step (%s)", sim_step_names[vm->step]);
    }

    const char *where = *point->line.text ? point->line.text : "as the thread starts";

    note->site = point->site;
    if (strcmp(signal_name + strlen("SIG"), sigabbrev_np(notebook->signal)) == 0) {
        note->tick = ++notebook->ticks;
        set_text(note, "%s lands %s: tick %" PRIu64, signal_name, where, note->tick);
    } else {
        set_text(note, "%s lands %s", signal_name, where);
    }
}

/* Leaves out verdicts that say nothing, and the line that a violation only repeats. */
static void add_event(struct notebook *notebook, const struct note *note,
                      const struct run_event *event)
{
    const struct note *last = note_at(notebook, notebook->count - 1);

    if (strcmp(event->kind, "verdict") == 0 && strstr(event->detail, " is exact"))
        return;
    if (note->salient && notebook->count > 0 && last->line.mark == STORY_EVENT && !last->salient &&
        strncmp(event->detail, last->line.text, sizeof last->line.text - 1) == 0)
        notebook->count--;
    add_note(notebook, note);
}

static void on_event(void *data, const struct run_event *event)
{
    struct notebook *notebook = data;
    bool is_violation = strcmp(event->kind, "violation") == 0;
    const char *thread = event->thread;

    /* One that is about no thread goes to the thread that came upon it. */
    if (is_violation && !*thread && sim_thread_self())
        thread = sim_thread_name(sim_thread_self());

    struct note note = begin_note(STORY_EVENT, thread, event->place);
    if (strcmp(event->kind, "handler-entered") == 0) {
        describe_landing(notebook, &note, event->detail);
    } else {
        notebook->just_raised |= strcmp(event->kind, "signal-raised") == 0;
        note.salient = is_violation || strcmp(event->kind, "resource-refused") == 0;
        set_text(&note, "%s%s%s", event->kind, *event->detail ? ": " : "", event->detail);
    }
    add_event(notebook, &note, event);
}

/* A tick may be judged long after it landed. */
static void mark_landing(struct notebook *notebook, uint64_t tick)
{
    for (uint64_t i = 0; tick && i < notebook->count && i < NOTES_MAX; i++)
        notebook->notes[i].salient |= notebook->notes[i].tick == tick;
}

static void replay(void *data, size_t job, struct sim_text *reply)
{
    const struct telling *telling = data;
    const struct schedule *schedule = telling->schedule;
    struct notebook *notebook = telling->notebook;
    struct plan plan = {
        .script = schedule, .blocks = schedule->blocks, .refused = schedule->refused};
    struct run_result result;

    (void)job;
    notebook->signal =
        telling->subject->adapter->signal ? telling->subject->adapter->signal : SIGPROF;
    director_begin(&notebook->director, &plan, &notebook->tape);

    struct run_request request = {.on_event = on_event, .data = notebook};
    director_steer(&notebook->director, &request);
    request.choose = on_choice;
    request.chooser = notebook;
    subject_run(telling->subject, request, telling->repeat_command, &result);
    director_end(&notebook->director);
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        mark_landing(notebook, result.violations[check].tick);
        violation_describe(reply, telling->subject, check, &result.violations[check],
                           telling->repeat_command);
    }
    run_result_free(&result);
}

/* ---- Afterwards ---- */

static bool collect(void *data, size_t job, const struct pool_result *result)
{
    struct telling *telling = data;
    struct story *story = telling->story;

    (void)job;
    story->failed = result->end != POOL_DONE || result->reply.count > 0;
    sim_text_add(&story->failure, sim_text_string(&result->log));
    if (result->end == POOL_DONE) {
        sim_text_add(&story->failure, sim_text_string(&result->reply));
    } else if (!strstr(sim_text_string(&result->log), telling->repeat_command)) {
        struct sim_text end = {0};

        pool_describe_end(&end, &(struct pool){0}, result);
        file_error(&story->failure, telling->subject->path, "the run %s", end.items);
        sim_text_printf(&story->failure, "  to repeat: %s\n", telling->repeat_command);
        sim_text_free(&end);
    }
    return true;
}

/* Marks the notes near those that matter, and near the end, from the last backwards. */
static bool *choose_notes(struct notebook *notebook, uint64_t first)
{
    uint64_t count = notebook->count - first, shown_count = 0;
    bool *shown = sim_alloc(count, sizeof *shown);

    for (uint64_t i = count; i-- > 0 && shown_count < SHOWN_MAX;) {
        if (!note_at(notebook, first + i)->salient && i + 1 < count)
            continue;
        for (uint64_t near = i > SHOWN_BEFORE ? i - SHOWN_BEFORE : 0;
             near <= i + SHOWN_AFTER && near < count; near++) {
            shown_count += !shown[near];
            shown[near] = true;
        }
    }
    return shown;
}

static void name_source(struct story_line *line, const struct note *note, const char *scenario_path)
{
    const char *name = strrchr(scenario_path, '/');

    if (note->site) /* a return address, which is past its call */
        source_line_of((uintptr_t)note->site - 1, line->source, sizeof line->source);
    else if (note->scenario_line)
        snprintf(line->source, sizeof line->source, "%.50s:%" PRIu32,
                 name ? name + 1 : scenario_path, note->scenario_line);
}

static void gather(struct story *story, struct notebook *notebook, const char *scenario_path)
{
    uint64_t first = notebook->count > NOTES_MAX ? notebook->count - NOTES_MAX : 0;
    uint64_t skipped = first;
    bool *shown = choose_notes(notebook, first);

    for (uint64_t i = first; i < notebook->count; i++) {
        const struct note *note = note_at(notebook, i);

        if (!shown[i - first]) {
            skipped++;
            continue;
        }
        if (skipped) {
            struct story_line *gap = SIM_PUSH(story->lines);

            *gap = (struct story_line){.mark = STORY_GAP, .time_ns = note->line.time_ns};
            snprintf(gap->text, sizeof gap->text, "... %" PRIu64 " more", skipped);
            skipped = 0;
        }
        *SIM_PUSH(story->lines) = note->line;
        name_source(SIM_LAST(story->lines), note, scenario_path);
    }
    free(shown);
    source_lines_close();
}

void story_replay(struct story *story, const struct subject *subject,
                  const struct schedule *schedule, const char *repeat_command)
{
    struct notebook *notebook = pool_share(sizeof *notebook);
    struct telling telling = {story, subject, schedule, repeat_command, notebook};

    *story = (struct story){0};
    pool_run(&(struct pool){.job_count = 1, .work = replay, .collect = collect, .data = &telling});
    story->fits = !notebook->tape.misfit;
    if (story->failed)
        gather(story, notebook, subject->path);
    munmap(notebook, sizeof *notebook);
}

static void add_column(struct sim_text *out, const char *text, size_t width)
{
    size_t start = out->count;

    sim_text_add_printable(out, text);
    do
        sim_text_add(out, " ");
    while (out->count - start < width + 2);
}

void story_describe(struct sim_text *out, const struct story *story)
{
    size_t thread_width = 0, source_width = 0;

    SIM_EACH (line, story->lines) {
        thread_width = strlen(line->thread) > thread_width ? strlen(line->thread) : thread_width;
        source_width = strlen(line->source) > source_width ? strlen(line->source) : source_width;
    }
    SIM_EACH (line, story->lines) {
        struct sim_text time = {0};

        if (line->mark != STORY_GAP)
            sim_text_add_duration(&time, line->time_ns);
        sim_text_printf(out, "%c %9s  ", line->mark == STORY_DEVIATION ? '>' : ' ',
                        sim_text_string(&time));
        add_column(out, line->thread, thread_width);
        add_column(out, line->source, source_width);
        sim_text_add_printable(out, line->text);
        sim_text_add(out, "\n");
        sim_text_free(&time);
    }
}

void story_free(struct story *story)
{
    free(story->lines.items);
    sim_text_free(&story->failure);
}
