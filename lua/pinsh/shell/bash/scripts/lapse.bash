# shellcheck shell=bash
# Takes away what lasts one call. The traps go first, as the one of trace.bash turns -T on.
\builtin trap - DEBUG RETURN ERR
\builtin set +euxvET
\builtin unset -f __pinsh __pinsh_step
\builtin unset -v __pinsh_trail
