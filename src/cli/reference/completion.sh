# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Completion of wattif for bash. The build appends `_wattif_choices PLACE`, which sets `words` and
# `paths` (an option of compgen), or fails if there is no such place. A place is a command, alone
# or followed by a flag that takes a value, by - for its flags, or by -- if it starts a program.

# _wattif_offer PREFIX
_wattif_offer() {
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$1")
  if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
  if [[ $paths ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$paths" -- "${1//\\/}")
  fi
  return 0
}

# _wattif_program INDEX: completes the command line that starts at that word.
_wattif_program() {
  if declare -F _command_offset >/dev/null; then
    _command_offset "$1"
    return
  fi
  words='' paths=-f
  (($1 < COMP_CWORD)) || paths=-c
  _wattif_offer "${COMP_WORDS[COMP_CWORD]}"
}

_wattif() {
  local words paths place=wattif i word
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  COMPREPLY=()
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if [[ $word == -- ]] && _wattif_choices "$place --"; then
      _wattif_program $((i + 1))
      return
    elif [[ $word != -* ]] && _wattif_choices "$place $word"; then
      place+=" $word"
    fi
  done
  # Bash makes a word of each = and :, so --model=flow is three.
  if [[ $current == = ]]; then
    current=''
    _wattif_choices "$place $previous" || return 0
  elif [[ $previous == [=:] ]]; then
    _wattif_choices "$place ${COMP_WORDS[COMP_CWORD - 2]}" || words='' paths=-f
  elif [[ $previous == --?* ]] && _wattif_choices "$place $previous"; then
    :
  elif [[ $current == -* ]]; then
    _wattif_choices "$place -"
  else
    _wattif_choices "$place"
  fi
  # A program or a policy may be given by its path.
  [[ $paths || $current != */* ]] || paths=-f
  _wattif_offer "$current"
}

complete -F _wattif wattif
