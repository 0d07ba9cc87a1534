// SPDX-License-Identifier: BSD-3-Clause
// Zsh's completion: a function for each command.
#include <string.h>

#include "cli/commands.h"
#include "cli/reference/reference.h"

// Inside single quotes.
static void put_quoted(FILE *out, const char *text, const char *special)
{
    for (; *text; text++) {
        fputs(strchr(special, *text) ? "\\" : "", out);
        fputs(*text == '\'' ? "'\\''" : (char[]){*text, '\0'}, out);
    }
}

static struct label function_of(const struct command *command)
{
    struct label name = label_format("_wattif_%s", command->name);
    for (char *space; (space = strchr(name.text, ' '));) {
        *space = '_';
    }
    return name;
}

static void write_action(FILE *out, const struct choices *choices)
{
    const char *paths = choices->has_files ? "_files" : choices->has_folders ? "_files -/" : "";
    if (*choices->words) {
        bool takes_value = text_ends_with(choices->words, "=");
        fprintf(out, "{compadd%s --%s; %s}", takes_value ? " -S \"\"" : "", choices->words, paths);
    } else {
        fputs(*paths ? paths : " ", out);
    }
}

static void write_flag(FILE *out, const struct command *command, const struct flag *flag)
{
    fprintf(out, " \\\n    '%s--%s%s[", strstr(flag->help, "may be repeated") ? "*" : "",
            flag->name, flag->argument ? "=" : "");
    put_quoted(out, flag->help, "[]\\");
    fputc(']', out);
    if (flag->argument) {
        struct choices choices = choices_of_flag(command, flag);
        fprintf(out, ":%s:", flag->argument);
        write_action(out, &choices);
    }
    fputc('\'', out);
}

static void write_leaf(FILE *out, const struct command *command)
{
    if (command_takes_program(command)) {
        fputs("  _wattif_program && return\n", out);
    }
    fputs("  _arguments -S '--help[Show the help]'", out);
    for (size_t i = 0; i < command->flag_count; i++) {
        if (command->flags[i].help) {
            write_flag(out, command, &command->flags[i]);
        }
    }
    struct choices choices = choices_of_words(command);
    if (*choices.words || choices.has_files || choices.has_folders) {
        fputs(" \\\n    '*:argument:", out);
        write_action(out, &choices);
        fputc('\'', out);
    }
    fputc('\n', out);
}

static void write_entry(FILE *out, const struct command *command)
{
    fprintf(out, " \\\n    '%s:", command_last_word(command));
    put_quoted(out, command->summary, "\\");
    fputc('\'', out);
}

static const char HELPERS[] =
    "#compdef wattif\n"
    "# SPDX-License-Identifier: BSD-3-Clause\n"
    "# Completion of wattif for zsh, written from its tables of commands.\n\n"
    "# _wattif_choose FUNCTION NAME:SUMMARY...: offers the names, or goes on in FUNCTION_NAME.\n"
    "_wattif_choose() {\n"
    "  local next=${1}_$words[2]\n"
    "  local -a names=(\"${@:2}\")\n"
    "  if (( CURRENT == 2 )); then\n"
    "    _describe command names\n"
    "  elif (( $+functions[$next] && ${names[(I)$words[2]:*]} )); then\n"
    "    shift words\n"
    "    (( CURRENT-- ))\n"
    "    $next\n"
    "  fi\n"
    "}\n\n"
    "# After --, completes another program's command line; fails before it.\n"
    "_wattif_program() {\n"
    "  local dashes=$words[(ie)--]\n"
    "  (( dashes < CURRENT )) || return\n"
    "  shift $dashes words\n"
    "  (( CURRENT -= dashes ))\n"
    "  _normal\n"
    "  return 0\n"
    "}\n\n"
    "_wattif_help() {\n"
    "  _wattif_commands\n"
    "}\n";

void zsh_write(FILE *out)
{
    fputs(HELPERS, out);
    for (size_t i = 0; any_command_at(i); i++) {
        const struct command *command = any_command_at(i);
        fprintf(out, "\n%s() {\n", function_of(command).text);
        if (command->subcommands) {
            fprintf(out, "  _wattif_choose %s", function_of(command).text);
            for (size_t j = 0; command->subcommands[j]; j++) {
                write_entry(out, command->subcommands[j]);
            }
            fputc('\n', out);
        } else {
            write_leaf(out, command);
        }
        fputs("}\n", out);
    }
    fputs("\n_wattif_commands() {\n  _wattif_choose _wattif 'help:Show the help of a command'",
          out);
    for (size_t i = 0; command_at(i); i++) {
        write_entry(out, command_at(i));
    }
    fputs("\n}\n\n"
          "_wattif() {\n"
          "  if [[ $CURRENT == 2 && $PREFIX == -* ]]; then\n"
          "    _arguments '--help[Show the help]' '--version[Show the version and the features]'\n"
          "  else\n"
          "    _wattif_commands\n"
          "  fi\n"
          "}\n\n"
          "_wattif \"$@\"\n",
          out);
}
