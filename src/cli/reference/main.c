// SPDX-License-Identifier: BSD-3-Clause
// wattif-reference COMPLETION.sh SHARE: a step of the build, which fills the folders under SHARE.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "cli/reference/reference.h"

static void require(bool is_done, const char *path)
{
    if (!is_done) {
        say("%s: %s", path, strerror(errno));
        exit(EXIT_FAILED);
    }
}

static FILE *create(const char *folder, const char *name)
{
    struct path path = path_join(folder, name);
    FILE *file = fopen(path.text, "we");
    require(file, path.text);
    return file;
}

static void finish(FILE *file, bool is_whole, const char *folder)
{
    is_whole &= !ferror(file);
    require(fclose(file) == 0 && is_whole, folder);
}

static void copy(const char *path, FILE *out)
{
    FILE *in = fopen(path, "re");
    require(in, path);
    for (int c; (c = fgetc(in)) != EOF;) {
        fputc(c, out);
    }
    finish(in, true, path);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        say("usage: wattif-reference COMPLETION.sh SHARE");
        return EXIT_USAGE;
    }
    const char *share = argv[2];
    for (size_t i = 0; *topic_at(i).title.text; i++) {
        struct topic topic = topic_at(i);
        struct label name = label_format("man/man%d/%s.%d", topic.section,
                                         topic_file_name(&topic).text, topic.section);
        FILE *page = create(share, name.text);
        finish(page, roff_write(&topic, page), share);
    }
    FILE *bash = create(share, "bash-completion/completions/wattif");
    copy(argv[1], bash);
    bash_write_choices(bash);
    finish(bash, true, share);

    FILE *zsh = create(share, "zsh/site-functions/_wattif");
    zsh_write(zsh);
    finish(zsh, true, share);

    // Last, as the build takes it for the sign that all is written.
    FILE *reference = create(share, "reference.md");
    finish(reference, markdown_write(reference), share);
    return EXIT_DONE;
}
