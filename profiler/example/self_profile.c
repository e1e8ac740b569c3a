/* A program that profiles itself with real SIGPROF, through libprofcore alone.
 *
 * It plays a tiny VM. Its "compiled code" is written in assembly, because a JIT knows where each
 * prologue ends and a C program does not. `outer` calls `middle` and `leaf`, and `middle` calls
 * `leaf`. It prints the call tree, and fails if that holds a stack which cannot happen. */
#include <profcore.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLES_WANTED 500

#define FUNCTION(name, body)                                                   \
    __asm__(".pushsection .text\n" #name ": push %rbp\n mov %rsp, %rbp\n" body \
            "\n leave\n ret\n" #name "_end:\n .popsection");                   \
    extern const char name[] __attribute__((visibility("hidden")));            \
    extern const char name##_end[] __attribute__((visibility("hidden")))
#define SPIN(turns) "mov $" #turns ", %ecx\n 1: dec %ecx\n jnz 1b\n"

/* So short that many ticks fall in a prologue or an epilogue. */
FUNCTION(leaf, SPIN(6));
FUNCTION(middle, SPIN(4) "call leaf");
FUNCTION(outer, "mov $10000, %edx\n 2: call middle\n call leaf\n dec %edx\n jnz 2b");
/* The invocation stub. It saves the old entry_fp in its frame, publishes that frame and calls. */
FUNCTION(invoke, "push (%rdi)\n mov %rbp, (%rdi)\n call outer\n pop (%rdi)");

static volatile uintptr_t entry_fp;

static void check(enum prof_error error)
{
    if (error) {
        fprintf(stderr, "self_profile: %s\n", prof_error_text(error));
        exit(EXIT_FAILURE);
    }
}

static void announce(struct prof_isolate *isolate, const char *name, enum prof_kind kind,
                     const char *start, const char *end)
{
    uint32_t size = (uint32_t)((uintptr_t)end - (uintptr_t)start);
    struct prof_frame_row rows[] = {{0, PROF_FRAME_ABSENT},         /* push %rbp */
                                    {1, PROF_FRAME_PUSHED},         /* mov %rsp, %rbp */
                                    {4, PROF_FRAME_BUILT},          /* the body, and leave */
                                    {size - 1, PROF_FRAME_ABSENT}}; /* ret */
    struct prof_code code = {.start = (uintptr_t)start,
                             .size = size,
                             .function = {.name = name, .kind = kind},
                             .frame_rows = rows,
                             .frame_row_count = sizeof rows / sizeof rows[0]};

    check(prof_code_created(isolate, &code));
}

static struct prof_profile *run_profiled(struct prof_isolate *isolate)
{
    struct prof_thread *thread;
    struct prof_profile *profile;

    check(
        prof_thread_attach(isolate, &(struct prof_thread_fields){.entry_fp = &entry_fp}, &thread));
    check(prof_profile_start(isolate, "self", NULL));
    while (prof_counter(isolate, PROF_WALK_MANAGED) < SAMPLES_WANTED)
        ((void (*)(volatile uintptr_t *))(uintptr_t)invoke)(&entry_fp);
    check(prof_profile_stop(isolate, "self", &profile));
    prof_thread_detach(thread);
    return profile;
}

static bool can_call(const char *caller, const char *callee)
{
    static const char *const calls[][2] = {{"(root)", "(program)"},
                                           {"(root)", "outer"},
                                           {"outer", "middle"},
                                           {"outer", "leaf"},
                                           {"middle", "leaf"}};

    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++)
        if (strcmp(caller, calls[i][0]) == 0 && strcmp(callee, calls[i][1]) == 0)
            return true;
    return false;
}

/* Returns whether every call below the node is a possible one. */
static bool print_tree(const struct prof_profile *profile, uint32_t id, int indent)
{
    struct prof_node node, child;
    bool possible = true;

    prof_profile_node(profile, id, &node);
    printf("%6" PRIu64 "  %*s%s\n", node.hits, indent, "", node.function->name);
    for (uint32_t i = id + 1; i < prof_profile_info(profile)->node_count; i++) {
        prof_profile_node(profile, i, &child);
        if (child.parent == id) {
            possible &= can_call(node.function->name, child.function->name);
            possible &= print_tree(profile, i, indent + 2);
        }
    }
    return possible;
}

int main(void)
{
    struct prof_options options = {.layout.saved_entry_fp = -8, .interval_ns = 200000};
    struct prof_isolate *isolate;

    check(prof_isolate_create(&options, &isolate));
    announce(isolate, "invoke", PROF_HIDDEN, invoke, invoke_end);
    announce(isolate, "outer", PROF_FUNCTION, outer, outer_end);
    announce(isolate, "middle", PROF_FUNCTION, middle, middle_end);
    announce(isolate, "leaf", PROF_FUNCTION, leaf, leaf_end);

    struct prof_profile *profile = run_profiled(isolate);
    bool right = print_tree(profile, 0, 0);
    printf("%" PRIu64 " ticks found a function without its frame\n",
           prof_counter(isolate, PROF_CALLERS_RECOVERED));
    right &= prof_profile_info(profile)->hit_count == prof_counter(isolate, PROF_QUEUED);
    if (!right)
        fputs("self_profile: a tick was lost, or a stack is impossible\n", stderr);
    prof_profile_free(profile);
    prof_isolate_destroy(isolate);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
