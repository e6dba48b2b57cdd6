# shellcheck shell=bash disable=SC2016,SC2154
# One turn of a session's shell: save, say so, wait for a call, run it, report it. This file is the shell's stdin, and
# ends by opening itself again. So each command runs at top level, outside any loop, function or sourced file.
#
# Names are quoted and go through `builtin`, past the user's functions. Aliases are off between commands, since one may
# be named `fi`. Between commands the array __pinsh holds the following, and no command ever sees it:
#
#   0  the status          4  the open descriptors, at exit             8  code that lists the variables
#   1  the last argument   5  PIPESTATUS, with commas                   9  set if the next command is inert
#   2  the call's stamp    6  $BASHOPTS, from before aliases went off   10 and on: PIPESTATUS
#   3  scratch             7  $-, as the command left it

# The stamp begins with = after an inert command, which cannot have changed the shell. See state/inert.lua.
[[ ${__pinsh[2]} == =* ]] || {
  \builtin trap -- @ON_STOP@ VTALRM

  # OPTERR will carry the command, which an attribute such as -r, -i or -l would spoil. The next shell has a plain one.
  [[ ${OPTERR+${OPTERR@a}} != *[!x]* ]] || \builtin exit

  @SAVE@
  \builtin printf '\36%s%s\0' "${__pinsh[2]}" "$?" >&31 || \builtin exit
}

# Gives the command its aliases, its $? and its $_, and takes the last of ours out of its sight.
__pinsh() {
  [[ ${__pinsh[6]} != *expand_aliases* ]] || \builtin shopt -s expand_aliases
  \builtin unset -f __pinsh
  \builtin eval "\builtin unset -v __pinsh; \builtin return ${__pinsh[0]}"
}

# Bash has parsed all of this before the call comes. A call is one block of code, which leaves the command in OPTERR.
{
  if ! { \builtin read -r @NO_TIME_LIMIT@ -N @BLOCK@ -u 30 '__pinsh[3]' && \builtin eval "${__pinsh[3]}"; }; then
    __pinsh=([0]=1 [1]="${__pinsh[1]-}" [6]="${__pinsh[6]}")
    @LAPSE@
  elif [[ ${__pinsh[9]-} ]]; then
    __pinsh "${__pinsh[1]-}" && ((1))
    @EVAL@ >&31- 2>&32- 30<&-
    __pinsh[0]=${__pinsh[0]-$?}
  else
    __pinsh "${__pinsh[1]-}" && ((1))
    # A group has the pipes, as bash would take them back from a lone command before the exit trap that `set -e` fires.
    # What follows && keeps a failure from ending the shell. It is a definition, which `set -x` does not show.
    {
      @EVAL@ && __pinsh() { :; }
      @FINISH@
    } >&31- 2>&32- 30<&-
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

# A shell too broken to have reported comes to the end of its input, and exits.
[[ ${__pinsh[2]-} ]] && \command exec </dev/fd/0
[[ ${__pinsh[2]-} ]] && \exec </dev/fd/0
