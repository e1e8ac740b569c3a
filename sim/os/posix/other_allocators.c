/* The rest of the calls that give their caller a block to free. The block is tracked, but the call
 * is the real one: it is no point and is never refused, since either would renumber the choices in
 * a saved token. */
#include "accesses.h"
#include "heap.h"
#include "libraries.h"
#include "proc.h"
#include "stand_in.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

#define SITE __builtin_return_address(0)

/* `size` is that of `block`, and is worked out only if `is_new` holds and there is one. */
#define ALLOCATOR(type, name, parameters, arguments, is_new, size)           \
    SIM_WRAPPER(type, name, parameters)                                      \
    {                                                                        \
        sim_call_note(#name, SITE, SIM_ALLOCATES);                           \
        type block = __real_##name arguments;                                \
        return block && (is_new) ? sim_heap_note(block, size, SITE) : block; \
    }

static size_t symbols_bytes(char *const *symbols, int count)
{
    size_t bytes = 0;

    for (int i = 0; i < count; i++)
        bytes += sizeof *symbols + strlen(symbols[i]) + 1;
    return bytes;
}

ALLOCATOR(void *, memalign, (size_t alignment, size_t bytes), (alignment, bytes), true, bytes)
ALLOCATOR(void *, valloc, (size_t bytes), (bytes), true, bytes)
ALLOCATOR(void *, pvalloc, (size_t bytes), (bytes), true, bytes)
ALLOCATOR(wchar_t *, wcsdup, (const wchar_t *text), (text), true, (wcslen(text) + 1) * sizeof *text)
ALLOCATOR(char *, realpath, (const char *path, char *out), (SIM_REAL_PATH(path), out), !out,
          strlen(block) + 1)
ALLOCATOR(char *, canonicalize_file_name, (const char *path), (SIM_REAL_PATH(path)), true,
          strlen(block) + 1)
ALLOCATOR(char *, get_current_dir_name, (void), (), true, strlen(block) + 1)
ALLOCATOR(char **, backtrace_symbols, (void *const *addresses, int count), (addresses, count), true,
          symbols_bytes(block, count))

/* Into the caller's buffer, it is a plain system call. */
SIM_WRAPPER(char *, getcwd, (char *out, size_t size))
{
    if (out)
        return __real_getcwd(out, size);
    sim_call_note("getcwd", SITE, SIM_ALLOCATES);
    out = __real_getcwd(NULL, size);
    return out ? sim_heap_note(out, size ? size : strlen(out) + 1, SITE) : NULL;
}

SIM_WRAPPER(int, munmap, (void *start, size_t bytes))
{
    if (sim_mode == SIM_GUEST && !sim_is_linked_sanitizer(SITE)) {
        sim_accesses_free(start, bytes, SITE);
        sim_accesses_forget(start, bytes);
    }
    return __real_munmap(start, bytes);
}

/* ---- asprintf ---- */

static int note_text(char **text, int length, const void *site)
{
    if (length >= 0)
        sim_heap_note(*text, (size_t)length + 1, site);
    return length;
}

#define UNPACK(...) __VA_ARGS__
#define ASPRINTF(name, list_name, parameters, arguments)                                    \
    SIM_WRAPPER(int, list_name, (UNPACK parameters, const char *format, va_list values))    \
    {                                                                                       \
        sim_call_note(#list_name, SITE, SIM_ALLOCATES);                                     \
        return note_text(text, __real_##list_name(UNPACK arguments, format, values), SITE); \
    }                                                                                       \
    SIM_WRAPPER(int, name, (UNPACK parameters, const char *format, ...))                    \
    {                                                                                       \
        va_list values;                                                                     \
        sim_call_note(#name, SITE, SIM_ALLOCATES);                                          \
        va_start(values, format);                                                           \
        int length = __real_##list_name(UNPACK arguments, format, values);                  \
        va_end(values);                                                                     \
        return note_text(text, length, SITE);                                               \
    }

ASPRINTF(asprintf, vasprintf, (char **text), (text))
ASPRINTF(__asprintf_chk, __vasprintf_chk, (char **text, int flag), (text, flag))

/* ---- Calls that may replace the caller's block with a larger one ---- */

/* A block that the guest did not allocate stays untracked, as it does through realloc. */
static void note_growth(const void *given, void *block, size_t bytes, const void *site)
{
    struct sim_block old = sim_heap_forget(given);

    if (!given || old.address)
        sim_heap_note(block, bytes, block == given ? old.site : site);
}

#define GETLINE(name, parameters, arguments)           \
    SIM_WRAPPER(ssize_t, name, parameters)             \
    {                                                  \
        sim_call_note(#name, SITE, SIM_ALLOCATES);     \
        if (sim_mode == SIM_OUTSIDE || !line || !size) \
            return __real_##name arguments;            \
        const char *given = *line;                     \
        ssize_t length = __real_##name arguments;      \
        note_growth(given, *line, *size, SITE);        \
        return length;                                 \
    }

GETLINE(getline, (char **line, size_t *size, FILE *file), (line, size, file))
GETLINE(getdelim, (char **line, size_t *size, int end, FILE *file), (line, size, end, file))
GETLINE(__getdelim, (char **line, size_t *size, int end, FILE *file), (line, size, end, file))

typedef char *demangle_fn(const char *name, char *out, size_t *size, int *status);

/* The real one is weak, since a program in C has none. So the linker drops libstdc++ from a program
 * that wants nothing else of it, and it has to be loaded here. */
__attribute__((weak))
SIM_WRAPPER(char *, __cxa_demangle, (const char *name, char *out, size_t *size, int *status))
{
    demangle_fn *real = __real___cxa_demangle;

    sim_call_note("__cxa_demangle", SITE, SIM_ALLOCATES);
    if (!real) {
        bool was_guest = sim_host_enter();
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY);

        real = library ? (demangle_fn *)dlsym(library, "__cxa_demangle") : NULL;
        sim_host_leave(was_guest);
    }

    char *text = real ? real(name, out, size, status) : NULL;
    if (text)
        note_growth(out, text, size ? *size : strlen(text) + 1, SITE);
    else if (!real && status)
        *status = -1;
    return text;
}
