/* Where each verb may stand, and on what. Each rule returns NULL, or what is wrong. */
#include "routines.h"

static bool has_managed_frame(const struct sim_routine *routine)
{
    return routine->kind == SIM_ROUTINE_FUNCTION || routine->kind == SIM_ROUTINE_BUILTIN ||
           routine->kind == SIM_ROUTINE_REGEXP;
}

static bool is_framed_native(const struct sim_routine *routine)
{
    return routine->kind == SIM_ROUTINE_NATIVE && routine->exit == SIM_EXIT_FRAME;
}

/* Whether the verb leaves the stack and the VM's state alone. */
static bool is_plain(enum sim_verb verb)
{
    return verb == SIM_WORK || verb == SIM_REPEAT || verb == SIM_SIGNAL;
}

static const char *validate_surroundings(const struct sim_body *body, enum sim_verb verb)
{
    const struct sim_routine *routine = body->routine;

    if (is_plain(verb))
        return NULL;
    if (routine->kind == SIM_ROUTINE_STUB)
        return "a stub may hold only work, repeat and signal";
    if (routine->kind == SIM_ROUTINE_NATIVE && !is_framed_native(routine))
        return "a native with no exit frame may hold only work, repeat and signal";
    if (routine->kind == SIM_ROUTINE_INTERNAL && verb != SIM_CALL)
        return "an internal may hold only work, repeat, signal and calls to internals";
    if (body->in_corrupt && verb != SIM_SAMPLE && verb != SIM_ALLOCATE && verb != SIM_DUMP)
        return "a corrupt block may hold only work, repeat, signal, sample, allocate and dump";
    return NULL;
}

static const char *validate_call(const struct sim_body *body, const struct sim_action *action)
{
    const struct sim_routine *caller = body->routine, *callee = action->routine;
    bool from_internal = caller->kind == SIM_ROUTINE_INTERNAL;

    if (action->call.tail && !(has_managed_frame(caller) && body->at_end))
        return "a tail call must be the last action of a function, builtin or regexp, in no block";
    if (action->call.tail && action->call.depth > 0)
        return "a tail call cannot have a depth";
    if (!callee)
        return NULL;
    if (callee->kind == SIM_ROUTINE_INTERNAL && !from_internal && !is_framed_native(caller))
        return "only a native with an exit frame, or another internal, may call an internal";
    if (callee->kind != SIM_ROUTINE_INTERNAL && from_internal)
        return "an internal may call only internals";
    if (action->call.depth > 0 && !has_managed_frame(callee))
        return "a call to a stub or an internal cannot have a depth";
    return NULL;
}

static const char *validate_corrupt(const struct sim_routine *routine, enum sim_corrupted_word word)
{
    if (word == SIM_EXIT_FP)
        return is_framed_native(routine) ? NULL : "only a native has an exit-fp to corrupt";
    return has_managed_frame(routine) ? NULL
                                      : "only a function, builtin or regexp can corrupt this word";
}

static const char *validate_verb(const struct sim_body *body, const struct sim_action *action)
{
    const struct sim_routine *routine = body->routine;

    switch (action->verb) {
    case SIM_CALL:
        return validate_call(body, action);
    case SIM_NATIVE:
        return routine->kind != SIM_ROUTINE_SCRIPT
                   ? NULL
                   : "a native leaves managed code, so it must stand in a function";
    case SIM_IDLE:
        return has_managed_frame(routine)
                   ? "only the embedder idles: put this in an isolate's script or in a native"
                   : NULL;
    case SIM_CORRUPT:
        return validate_corrupt(routine, action->corrupt.word);
    default:
        return NULL;
    }
}

static void require_function(struct sim_loader *loader, const struct sim_action *action,
                             const struct sim_routine *routine, const char *key)
{
    if (routine && routine->kind != SIM_ROUTINE_FUNCTION)
        sim_error(loader, action->place, "'%s' needs the kind 'function', which '%s' does not have",
                  key, routine->name);
}

static void validate_target(struct sim_loader *loader, const struct sim_action *action)
{
    const char *verb = sim_verb_name(action->verb);

    switch (action->verb) {
    case SIM_OPTIMIZE:
        require_function(loader, action, action->routine, verb);
        for (uint32_t i = 0; i < action->optimize.inlined_count; i++)
            require_function(loader, action, action->optimize.inlined[i], "inline");
        break;
    case SIM_DEOPT:
    case SIM_BAILOUT:
        require_function(loader, action, action->routine, verb);
        break;
    case SIM_COMPILE:
    case SIM_MOVE:
    case SIM_FREE:
        if (action->routine && action->routine->kind == SIM_ROUTINE_INTERNAL)
            sim_error(loader, action->place, "'%s' needs managed code, but '%s' is an internal",
                      verb, action->routine->name);
        break;
    default:
        break;
    }
}

void sim_validate_placement(const struct sim_body *body, const struct sim_action *action)
{
    const char *problem = validate_surroundings(body, action->verb);

    if (!problem)
        problem = validate_verb(body, action);
    if (problem)
        sim_error(body->loader, action->place, "%s", problem);
    validate_target(body->loader, action);
}

void sim_validate_tail_callers(struct sim_loader *loader)
{
    SIM_EACH (routine, loader->routines) {
        for (uint32_t i = 0; i < (*routine)->action_count; i++) {
            const struct sim_action *action = &(*routine)->actions[i];

            if (action->verb == SIM_CALL && action->call.depth > 0 && action->routine &&
                action->routine->has_tail_call)
                sim_error(loader, action->place,
                          "'%s' ends in a tail call, so it cannot be called with a depth",
                          action->routine->name);
        }
    }
}
