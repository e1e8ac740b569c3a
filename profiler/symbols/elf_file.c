/* The functions of an ELF file, sorted by their place in it. Nothing in the file is trusted. */
#include "profsymbols.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct function {
    uint64_t offset, size;
    const char *name;
};

struct profsymbols_file {
    char *names;
    struct function *functions;
    size_t count;
};

struct input {
    int descriptor;
    uint64_t size;
    Elf64_Shdr *sections;
    size_t section_count;
};

static bool refuse(void)
{
    errno = ENOEXEC;
    return false;
}

/* The part is followed by a NUL, so that no name in it runs on. Sets errno if it fails. */
static void *read_part(const struct input *input, uint64_t offset, uint64_t bytes)
{
    bool inside = offset <= input->size && bytes <= input->size - offset;
    char *part = inside ? calloc(1, bytes + 1) : NULL;

    if (part && pread(input->descriptor, part, bytes, (off_t)offset) == (ssize_t)bytes)
        return part;
    errno = inside && !part ? ENOMEM : ENOEXEC;
    free(part);
    return NULL;
}

static bool read_sections(struct input *input)
{
    struct stat status;
    Elf64_Ehdr header;

    if (fstat(input->descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        read(input->descriptor, &header, sizeof header) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB)
        return refuse();
    input->size = (uint64_t)status.st_size;
    input->section_count = header.e_shnum;
    input->sections = read_part(input, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    return input->sections;
}

/* A stripped file still has the symbols that it exports. */
static const Elf64_Shdr *find_symbols(const struct input *input)
{
    const Elf64_Shdr *exported = NULL;

    for (size_t i = 0; i < input->section_count; i++) {
        if (input->sections[i].sh_type == SHT_SYMTAB)
            return &input->sections[i];
        if (input->sections[i].sh_type == SHT_DYNSYM)
            exported = &input->sections[i];
    }
    return exported;
}

/* Of several names for one function the shortest comes last, where a search ends. */
static int compare_functions(const void *left, const void *right)
{
    const struct function *a = left, *b = right;

    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;

    size_t a_length = strlen(a->name), b_length = strlen(b->name);
    if (a_length != b_length)
        return a_length > b_length ? -1 : 1;
    return strcmp(b->name, a->name);
}

static void add_function(struct profsymbols_file *file, const struct input *input,
                         const Elf64_Sym *symbol, uint64_t name_bytes)
{
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_size == 0 ||
        symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= input->section_count ||
        symbol->st_name >= name_bytes)
        return;

    const Elf64_Shdr *home = &input->sections[symbol->st_shndx];
    file->functions[file->count++] =
        (struct function){symbol->st_value - home->sh_addr + home->sh_offset, symbol->st_size,
                          file->names + symbol->st_name};
}

static bool read_functions(struct profsymbols_file *file, const struct input *input)
{
    const Elf64_Shdr *table = find_symbols(input);

    if (!table)
        return true;
    if (table->sh_link >= input->section_count)
        return refuse();

    const Elf64_Shdr *names = &input->sections[table->sh_link];
    size_t count = table->sh_size / sizeof(Elf64_Sym);
    Elf64_Sym *symbols = read_part(input, table->sh_offset, table->sh_size);
    bool has_all = symbols && (file->names = read_part(input, names->sh_offset, names->sh_size)) &&
                   (file->functions = calloc(count + 1, sizeof *file->functions));

    if (has_all) {
        for (size_t i = 0; i < count; i++)
            add_function(file, input, &symbols[i], names->sh_size);
        qsort(file->functions, file->count, sizeof *file->functions, compare_functions);
    }
    free(symbols);
    return has_all;
}

struct profsymbols_file *profsymbols_open(const char *path)
{
    /* Without O_NONBLOCK, a pipe would wait for its writer. */
    struct input input = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)};

    if (input.descriptor < 0)
        return NULL;

    struct profsymbols_file *file = calloc(1, sizeof *file);
    bool is_read = file && read_sections(&input) && read_functions(file, &input);
    int error = errno;

    free(input.sections);
    close(input.descriptor);
    if (is_read)
        return file;
    profsymbols_close(file);
    errno = error;
    return NULL;
}

void profsymbols_close(struct profsymbols_file *file)
{
    if (!file)
        return;
    free(file->names);
    free(file->functions);
    free(file);
}

const char *profsymbols_find(const struct profsymbols_file *file, uint64_t offset)
{
    size_t low = 0, high = file ? file->count : 0;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (file->functions[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;

    const struct function *function = &file->functions[low - 1];
    return offset - function->offset < function->size ? function->name : NULL;
}
