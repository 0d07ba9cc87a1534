// SPDX-License-Identifier: BSD-3-Clause
// What can be told of a command from its words.
#include "campaign/command_line.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

static bool is_program(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0;
}

struct path command_locate(const char *word)
{
    const char *search = strchr(word, '/') ? NULL : getenv("PATH");
    while (search && *search) {
        int length = (int)strcspn(search, ":");
        struct path folder;
        snprintf(folder.text, sizeof folder.text, "%.*s", length, search);
        struct path candidate = path_join(folder.text, word);
        if (is_program(candidate.text)) {
            return candidate;
        }
        search += length + (search[length] == ':');
    }
    return path_join("", word);
}

bool command_is_launcher(const char *word)
{
    static const char *const launchers[] = {"mpirun", "mpiexec", "orterun", "prterun",
                                            "srun",   "aprun",   "jsrun",   "ibrun"};
    const char *name = basename(word);
    // Debian has mpirun.mpich and its like.
    size_t length = text_ends_with(name, ".sh") ? 0 : strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        if (length == strlen(launchers[i]) && strncmp(name, launchers[i], length) == 0) {
            return true;
        }
    }
    return false;
}

static char *const *find_launcher(char *const *command)
{
    while (*command && !command_is_launcher(*command)) {
        command++;
    }
    return *command ? command : NULL;
}

bool command_has_launcher(char *const *command)
{
    return find_launcher(command) != NULL;
}

bool command_has_srun(char *const *command)
{
    while (*command && strcmp(basename(*command), "srun") != 0) {
        command++;
    }
    return *command;
}

static const char *name_at(char *const *word)
{
    bool is_benchmark = strcmp(basename(word[0]), "wattif") == 0 && word[1] &&
                        strcmp(word[1], "bench") == 0 && word[2] && word[2][0] != '-';
    return is_benchmark ? word[2] : basename(word[0]);
}

const char *command_program_name(char *const *command)
{
    for (char *const *word = find_launcher(command); word && *++word;) {
        if (**word != '-' && is_program(command_locate(*word).text)) {
            return name_at(word);
        }
    }
    return name_at(command);
}

// An ELF program that names no dynamic linker.
static bool is_static(const char *path)
{
    int file = is_program(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return false;
    }
    ElfW(Ehdr) header;
    bool stands_alone = read(file, &header, sizeof header) == sizeof header &&
                        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                        header.e_phentsize == sizeof(ElfW(Phdr));
    for (size_t i = 0; stands_alone && i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t offset = (off_t)(header.e_phoff + i * sizeof segment);
        stands_alone = pread(file, &segment, sizeof segment, offset) == sizeof segment &&
                       segment.p_type != PT_INTERP;
    }
    close(file);
    return stands_alone;
}

void command_explain_silence(char *const *command, struct process_end end, struct notes *reasons)
{
    for (char *const *word = command; *word; word++) {
        if (is_static(command_locate(*word).text)) {
            notes_add(reasons,
                      "%s is statically linked, so no probe can be loaded into it; link it with a "
                      "shared MPI library",
                      *word);
            return;
        }
    }
    if (end.exit_status != 0) {
        notes_add(reasons, "the command failed before any process had finished MPI_Init");
    } else {
        notes_add(reasons,
                  "no process called MPI_Init in a shared MPI library; if this is an MPI "
                  "program, check that it links MPI dynamically, that LD_PRELOAD reaches it, "
                  "and that its hosts see the spool (WATTIF_SPOOL)");
    }
}
