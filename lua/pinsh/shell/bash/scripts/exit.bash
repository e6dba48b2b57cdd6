# shellcheck shell=bash
# Sourced by the exit trap, to save what the last command changed before the shell ended.
__pinsh=("$?" "" exit)
\builtin set +euxv

# A child that is asked to end just after its fork runs the trap too.
[[ ${BASHPID-$$} == "$$" ]] || \builtin return "${__pinsh[0]}"
@WAY_BACK@
# Lists the open descriptors, also under `set -f`. The one that lists them is closed again by the time of its test.
__pinsh[3]=$-
\builtin set +f
for __pinsh_descriptor in /dev/fd/*; do
  [[ -e $__pinsh_descriptor ]] && __pinsh[4]+="$__pinsh_descriptor "
done
[[ ${__pinsh[3]} != *f* ]] || \builtin set -f
@SAVE@
\builtin return "${__pinsh[0]}"
