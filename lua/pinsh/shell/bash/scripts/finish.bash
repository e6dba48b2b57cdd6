# shellcheck shell=bash disable=SC2154
# Ends a command as a script ends: its options and traps lapse, and its trap on EXIT runs. The command still has the
# pipes, so ours are closed around what `set -x` or a DEBUG trap would show.
{
  __pinsh[0]=${__pinsh[0]-$?} __pinsh[7]=$-
  @LAPSE@

  # An unclosed `$(` leaves bash 5.2.15 writing outside its heap at each quote that it reads, until it aborts. Another
  # syntax error resets its parser.
  ((__pinsh == 2)) && \builtin command eval \)

  # Reading the trap through a file saves a fork.
  { \builtin trap -p EXIT && \builtin printf '\0'; } 1<>@TRAP@ && \builtin mapfile -d '' -n 1 -O 3 __pinsh <@TRAP@ ||
    __pinsh[3]=$(\builtin trap -p EXIT)$'\n'
} >&- 2>&-

[[ ${__pinsh[3]} == @OUR_EXIT_TRAP@ ]] || {
  \builtin eval "__pinsh_trap=(${__pinsh[3]})"
  __pinsh[3]=${__pinsh_trap[2]-}
  \builtin unset -v __pinsh_trap

  # Ours comes first, in case the user's ends the shell. POSIX mode prints a `-` for none.
  \builtin trap -- @ON_EXIT@ EXIT
  [[ ${__pinsh[3]:--} == - ]] || {
    __pinsh_status() {
      \builtin unset -f __pinsh_status
      \builtin set "-${__pinsh[7]//[^eu]/}"
      \builtin return "${__pinsh[0]}"
    }
    __pinsh_status && ((1))
    \builtin eval -- "${__pinsh[3]}" && __pinsh() { :; }
    {
      @LAPSE@
      \builtin trap -- @ON_EXIT@ EXIT
    } >&- 2>&-
  }
}
