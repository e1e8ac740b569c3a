#include "files.h"

#include <stdio.h>

#ifdef HAVE_PROFREPORT

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns 0 or an errno. The file appears whole or not at all. */
static int write_file(const struct prof_profile *profile, enum profreport_format format,
                      const char *path)
{
    char partial[PATH_MAX];

    if (snprintf(partial, sizeof partial, "%s.%d", path, getpid()) >= (int)sizeof partial)
        return ENAMETOOLONG;

    FILE *file = fopen(partial, "wbx");
    if (!file)
        return errno;

    int error = profreport_write(file, &(struct profreport_input){.profile = profile}, 1,
                                 &(struct profreport_options){.format = format});
    if (fclose(file) != 0 && !error)
        error = errno;
    if (!error && rename(partial, path) != 0)
        error = errno;
    if (error)
        remove(partial);
    return error;
}

bool save_profile_as(const struct prof_profile *profile, enum profreport_format format,
                     const char *path)
{
    struct stat status;

    if (!path)
        return true;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        fprintf(stderr, "%s: will not replace %s, which is not a regular file\n",
                program_invocation_short_name, path);
        return false;
    }

    int error = write_file(profile, format, path);
    if (error)
        fprintf(stderr, "%s: cannot write %s: %s\n", program_invocation_short_name, path,
                strerror(error));
    return !error;
}

bool save_profile(const struct prof_profile *profile, const char *cpuprofile_path,
                  const char *pprof_path)
{
    return save_profile_as(profile, PROFREPORT_CPUPROFILE, cpuprofile_path) &&
           save_profile_as(profile, PROFREPORT_PPROF, pprof_path);
}

#else

bool save_profile(const struct prof_profile *profile, const char *cpuprofile_path,
                  const char *pprof_path)
{
    (void)profile;
    if (cpuprofile_path || pprof_path)
        fputs("jit_host: writing a file needs libprofreport, which this build lacks\n", stderr);
    return !cpuprofile_path && !pprof_path;
}

#endif
