/* Thread-local storage for fibers. Each has a thread control block and the storage below it, as the
 * C library would give a real thread, and a switch loads the processor's thread pointer. */
#ifndef SIM_OS_TLS_H
#define SIM_OS_TLS_H

#include <link.h>
#include <stdbool.h>

struct sim_tls {
    char *pointer; /* NULL until it is first renewed */
    bool used;
    struct sim_tls *older;
};

char *sim_tls_real_pointer(void);
/* Gives every variable its initial value. */
void sim_tls_renew(struct sim_tls *tls);
/* Call it once the thread pointer has been loaded, before any other function of the C library. */
void sim_tls_begin(struct sim_tls *tls);
/* Its thread has ended. */
void sim_tls_forget(const struct sim_tls *tls);
/* Copies the real thread's one variable that holds this value. */
void sim_tls_copy_variable(const struct sim_tls *tls, const void *value);
/* Until this says that a guest or a sanitizer has some, storage is used again as it is. */
void sim_tls_note_variables(void);
/* For a library that has just been loaded: the loader has prepared only the real thread. */
void sim_tls_add_library(const struct dl_phdr_info *library, const Elf64_Phdr *segment);

/* The loader's call that finds a variable of the running thread's. */
void *__tls_get_addr(const size_t module_and_offset[2]);
/* Says whether such a variable lies in the storage that the thread began with. */
bool sim_tls_is_static(const void *variable);

#endif
