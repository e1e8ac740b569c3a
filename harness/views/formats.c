#include "views/formats.h"

#include <strings.h>
#include <sys/stat.h>

#define ADDRESS_OF(view) &view,

static const struct view *const formats[] = {FORMATS(ADDRESS_OF)};

const char *format_name(size_t index)
{
    return index < SIM_COUNT(formats) ? formats[index]->name : NULL;
}

const char *format_profile_name(size_t index)
{
    for (size_t i = 0; i < SIM_COUNT(formats); i++)
        if (formats[i]->timing == VIEW_AT_END && index-- == 0)
            return formats[i]->name;
    return NULL;
}

const char *format_summary_name(size_t index)
{
    return index == 0 ? text_view.name : index == 1 ? json_view.name : NULL;
}

/* The longest extension wins, so that one such as .trace.json can stand beside .json. */
static const struct view *format_of_path(const char *path)
{
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < SIM_COUNT(formats); i++)
            for (size_t e = 0; e < SIM_COUNT(formats[i]->extensions); e++)
                if (formats[i]->extensions[e] && strcasecmp(dot, formats[i]->extensions[e]) == 0)
                    return formats[i];
    return NULL;
}

/* The dot of a hidden file begins none, and a device or a pipe may be called anything. */
static bool has_extension(const char *path)
{
    const char *name = basename(path);
    struct stat status;

    return *name && strchr(name + 1, '.') && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static const struct view *format_named(const char *name)
{
    for (size_t i = 0; i < SIM_COUNT(formats); i++)
        if (strcmp(name, formats[i]->name) == 0)
            return formats[i];
    return formats[0];
}

const struct view *format_choose(const char *name, const char *output_path, name_list_fn *offered,
                                 const char *html_advice, struct sim_text *errors)
{
    if (name || !output_path)
        return name ? format_named(name) : formats[0];

    const struct view *meant = format_of_path(output_path);
    SIM_AUTO struct sim_text message = {0};

    for (size_t i = 0; meant && offered(i); i++)
        if (strcmp(offered(i), meant->name) == 0)
            return meant;
    if (!has_extension(output_path))
        return formats[0];
    if (meant)
        sim_text_printf(&message, "'%s' names a file of %s, which this does not write", output_path,
                        meant->name);
    else
        sim_text_printf(&message, "no format has the extension '%s'", strrchr(output_path, '.'));
    if (meant == &html_view && html_advice) {
        sim_text_printf(&message, "; %s", html_advice);
    } else {
        sim_text_add(&message, "; give --format text, or use one of:");
        for (size_t i = 0; offered(i); i++)
            sim_text_printf(&message, "%s %s (%s)", i ? "," : "", offered(i),
                            format_named(offered(i))->extensions[0]);
    }
    (void)command_error(errors, "%s", message.items);
    return NULL;
}

bool format_summary_is_json(const char *name, const char *output_path)
{
    return (name ? format_named(name) : format_of_path(output_path ? output_path : "")) ==
           &json_view;
}
