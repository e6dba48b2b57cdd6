# shellcheck shell=bash
# Goes back after a call that had a workdir. The way back is in a file, where the command does not see it.
\builtin mapfile -d '' -n 2 __pinsh_return <@RETURN@ && [[ ${__pinsh_return[0]-} ]] &&
  \builtin cd -- "${__pinsh_return[0]}" && OLDPWD=${__pinsh_return[1]}
\builtin unset -v __pinsh_return
\builtin printf '\0' 1<>@RETURN@
