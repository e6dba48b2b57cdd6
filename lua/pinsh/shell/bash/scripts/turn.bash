# shellcheck shell=bash disable=SC2016,SC2154
# One turn of a session's shell: save, say so, wait for a call, run it, report it. This file is the shell's stdin, and
# ends by opening itself again. So each command runs at top level, outside any loop, function or sourced file.
#
# Names are quoted and go through `builtin`, past the user's aliases and functions. Between commands the array __pinsh
# holds: 0 the status, 1 the last argument, 2 the call's stamp, and 3 scratch. No command ever sees it.

# Our traps go back in, in front of an exit trap that the command set.
\builtin trap -- @ON_STOP@ VTALRM
{ \builtin trap -p EXIT && \builtin printf '\0'; } 1<>@TRAP@ && \builtin mapfile -d '' -n 1 -O 3 __pinsh <@TRAP@ &&
  [[ ${__pinsh[3]} != *__pinsh_exit* ]] && {
  \builtin eval "__pinsh_trap=(${__pinsh[3]})"
  [[ ${__pinsh_trap[2]-} != - ]] || __pinsh_trap[2]= # how POSIX mode prints none
  \builtin trap -- @ON_EXIT@$'\n'"${__pinsh_trap[2]-}" EXIT
  \builtin unset -v __pinsh_trap
}

# OPTERR will carry the command, which an attribute such as -r, -i or -l would spoil. The next shell has a plain one.
[[ ${OPTERR+${OPTERR@a}} != *[!x]* ]] || \builtin exit

@SAVE@
\builtin printf '\36%s%s\0' "${__pinsh[2]}" "$?" >&31 || \builtin exit

# Gives the command its $? and $_, and takes the last of ours out of its sight.
__pinsh() {
  \builtin unset -f __pinsh
  \builtin eval "\builtin unset -v __pinsh; \builtin return ${__pinsh[0]}"
}

# Bash has parsed all of this before the call comes. A call is one block of code, which leaves the command in OPTERR.
{
  if \builtin read -r @NO_TIME_LIMIT@ -N @BLOCK@ -u 30 '__pinsh[3]' && \builtin eval "${__pinsh[3]}"; then
    __pinsh "${__pinsh[1]}" && ((1))
    @EVAL@ >&31- 2>&32- 30<&- && ((1))
  else
    __pinsh=([0]=1 [1]="${__pinsh[1]}")
  fi
  @REPORT@
} </dev/null

# Some errors, such as `shift 1 2`, make bash drop the rest of the group above.
__pinsh[0]=${__pinsh[0]-$?}
[[ ${__pinsh[2]-} ]] || {
  @REPORT@
}

# A shell too broken to have reported comes to the end of its input, and exits.
[[ ${__pinsh[2]-} ]] && \command exec </dev/fd/0
[[ ${__pinsh[2]-} ]] && \exec </dev/fd/0
