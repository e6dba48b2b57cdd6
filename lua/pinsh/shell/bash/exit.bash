# shellcheck shell=bash
# Sourced by the exit trap, to save what the last command changed before the shell ended.
__pinsh=("$?" "" exit)
\builtin set +euxv

# A child that is asked to end just after its fork runs the trap too.
[[ ${BASHPID-$$} == "$$" ]] || \builtin return "${__pinsh[0]}"
@WAY_BACK@
for __pinsh_descriptor in 3 4 5 6 7 8 9; do
  [[ -e /dev/fd/$__pinsh_descriptor ]] && __pinsh[4]+=" $__pinsh_descriptor"
done
@SAVE@
\builtin return "${__pinsh[0]}"
