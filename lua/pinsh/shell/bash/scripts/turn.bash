# shellcheck shell=bash disable=SC2016,SC2154
# One turn of a session's shell: save, say so, wait for a call, run it, report it. This file is the shell's stdin, and
# ends by opening itself again. So each command runs at top level, outside any loop, function or sourced file. Only
# inert commands, which cannot tell, run in a loop within one turn: see state/inert.lua.
#
# Names are quoted and go through `builtin`, past the user's functions. Aliases are off between commands, since one may
# be named `fi`. Between commands the array __pinsh holds the following, and no command can list it:
#
#   0  the status          4  the open descriptors, at exit             8  code that lists the variables
#   1  the last argument   5  PIPESTATUS, with commas                   9  set when a command waits in OPTERR
#   2  the call's stamp    6  $BASHOPTS, from before aliases went off   10 and on: PIPESTATUS
#   3  scratch             7  $-, as the command left it
\builtin trap -- @ON_STOP@ VTALRM

# OPTERR will carry the command, which an attribute such as -r, -i or -l would spoil. The next shell has a plain one.
[[ ${OPTERR+${OPTERR@a}} != *[!x]* ]] || \builtin exit

@SAVE@
\builtin printf '\36%s%s\0' "${__pinsh[2]}" "$?" >&31 || \builtin exit

# Gives the command its aliases, its $? and its $_, and takes the last of ours out of its sight.
__pinsh() {
  [[ ${__pinsh[6]} != *expand_aliases* ]] || \builtin shopt -s expand_aliases
  \builtin unset -f __pinsh
  \builtin eval "\builtin unset -v __pinsh; \builtin return ${__pinsh[0]}"
}

# Bash has parsed all of this before the call comes. A call is one block of code. It leaves an inert command in element
# 0, with its stamp in element 2, and any other command in OPTERR.
{
  while @READ_BLOCK@ && [[ ! ${__pinsh[9]-} ]]; do
    {
      \builtin : "${__pinsh[1]-}"
      \builtin eval -- "$__pinsh"$'\n__pinsh="$? ${PIPESTATUS[@]}" __pinsh[1]=$_'"${-:LINENO=1:0}" || __pinsh=$?
      \builtin printf '\36%s\0' "${__pinsh[2]}" >&2
      \builtin printf '\36%s%s\0' "${__pinsh[2]}" "$__pinsh"
    } >&31- 2>&32- 30<&-
  done
  if [[ ${__pinsh[9]-} ]]; then
    __pinsh "${__pinsh[1]-}" && ((1))
    # A group has the pipes, as bash would take them back from a lone command before the exit trap that `set -e` fires.
    # What follows && keeps a failure from ending the shell. It is a definition, which `set -x` does not show.
    {
      @EVAL@ && __pinsh() { :; }
      @FINISH@
    } >&31- 2>&32- 30<&-
  else
    __pinsh=([0]=1 [1]="${__pinsh[1]-}" [6]="${__pinsh[6]}")
    @LAPSE@
  fi
  @REPORT@
} </dev/null

# Some errors, such as `shift 1 2`, make bash drop the rest of the group above. Aliases are then still on.
__pinsh[0]=${__pinsh[0]-$?} __pinsh[6]=${__pinsh[6]-${BASHOPTS-}}
\builtin shopt -u expand_aliases
[[ ${__pinsh[2]-} ]] || {
  \builtin trap - DEBUG RETURN
  \builtin . @RECOVER@
}

# A shell too broken to have reported comes to the end of its input, and exits. An inert command's stamp begins with =.
[[ ${__pinsh[2]-} == [!=]* ]] && \command exec </dev/fd/0
[[ ${__pinsh[2]-} == [!=]* ]] && \exec </dev/fd/0
