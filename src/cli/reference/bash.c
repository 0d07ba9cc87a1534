// SPDX-License-Identifier: BSD-3-Clause
// The table of bash's completion.
#include "cli/reference/reference.h"

static void write_case(FILE *out, const char *place, const struct choices *choices)
{
    fprintf(out, "    '%s') words='%s'%s ;;\n", place, choices->words + (*choices->words != '\0'),
            choices->has_files     ? " paths=-f"
            : choices->has_folders ? " paths=-d"
                                   : "");
}

static void write_command(FILE *out, const struct command *command)
{
    struct choices choices = choices_of_words(command);
    write_case(out, label_format("wattif %s", command->name).text, &choices);
    if (command_takes_program(command)) {
        fprintf(out, "    'wattif %s --') ;;\n", command->name);
    }
    fprintf(out, "    'wattif %s -') words='", command->name);
    for (size_t i = 0; i < command->flag_count; i++) {
        if (command->flags[i].help) {
            fprintf(out, "--%s ", command->flags[i].name);
        }
    }
    fputs("--help' ;;\n", out);
    for (size_t i = 0; i < command->flag_count; i++) {
        const struct flag *flag = &command->flags[i];
        if (flag->help && flag->argument) {
            choices = choices_of_flag(command, flag);
            write_case(out, label_format("wattif %s --%s", command->name, flag->name).text,
                       &choices);
        }
    }
}

void bash_write_choices(FILE *out)
{
    fputs("\n_wattif_choices() {\n  words='' paths=''\n  case $1 in\n", out);
    fprintf(out, "    'wattif') words='help%s' ;;\n", choices_of_words(NULL).words);
    fputs("    'wattif -') words='--help --version' ;;\n", out);
    for (size_t i = 0; any_command_at(i); i++) {
        write_command(out, any_command_at(i));
    }
    fputs("    *) return 1 ;;\n  esac\n}\n", out);
}
