# shellcheck shell=bash disable=SC2154
# Logs the codes of each pipeline in a command, from a DEBUG trap, which bash runs before each simple command and which
# leaves $? and PIPESTATUS alone. The trap passes PIPESTATUS, and then $_ so that the call leaves that as it was.
#
# __pinsh_trail holds: 0 how many commands have started, 1 the process, 2 the last codes, 3 the size of a ring of the
# last commands, and from 4 on that ring. pipes/trace.lua tells from that ring which pipeline the codes belong to.
__pinsh_trail=(0 "$BASHPID" "" @RING@)
__pinsh_step() {
  case ${FUNCNAME[1]-} in
    @FUNCTIONS@) ;;
    *)
      # Other functions and sourced scripts run at full speed, and their own traps on RETURN are not inherited.
      \builtin set +T
      \builtin return 0
      ;;
  esac
  [[ $- == *T* ]] || {
    \builtin set -T
    \builtin trap -- '{ ((1)); } 2>&-' RETURN
  }

  # A subshell starts with its parent's codes, which the parent may have logged.
  if (($# > 2)) && [[ $BASHPID == "${__pinsh_trail[1]}" || ${*:1:$#-1} != "${__pinsh_trail[2]}" ]]; then
    \builtin printf '%s\0' $'\36'"${__pinsh_trail[0]}" "${FUNCNAME[1]-}" "$(($# - 1))" "${@:1:$#-1}" \
      "${__pinsh_trail[@]:4}" >>@LOG@ || ((1))
  fi

  # The traps on RETURN and EXIT do nothing but fire this one, for a pipeline that ends a function or a subshell.
  [[ $BASHPID == "${__pinsh_trail[1]}" ]] || \builtin trap -- '{ ((1)); } 2>&-' EXIT
  __pinsh_trail[1]=$BASHPID __pinsh_trail[2]=${*:1:$#-1}
  __pinsh_trail[4 + __pinsh_trail[0]++ % __pinsh_trail[3]]=${BASH_COMMAND::1000}
}
\builtin trap -- '{ __pinsh_step "${PIPESTATUS[@]}" "$_"; } 2>&-' DEBUG
