# shellcheck shell=bash
# Takes away what lasts one call. The traps go first, as the one of trace.bash turns -T on.
\builtin trap - DEBUG RETURN ERR
\builtin set +euxvET
[[ ! ${__pinsh_trail+set} ]] || \builtin unset __pinsh_trail __pinsh_step
