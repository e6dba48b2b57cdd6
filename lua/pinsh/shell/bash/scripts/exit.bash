# shellcheck shell=bash
# Sourced by the exit trap, to save what the last command changed before the shell ended.
__pinsh=("$?" "" exit [6]="${__pinsh[6]-${BASHOPTS-}}" [7]="$-")
\builtin shopt -u expand_aliases localvar_unset
@LAPSE@

# A child that is asked to end just after its fork runs the trap too.
[[ ${BASHPID-$$} == "$$" ]] || \builtin return "${__pinsh[0]}"

# After `exit` in a function, its local variables hide the global ones, and bash cannot list those alone. So each global
# is marked with the attribute -t, which means nothing else for a variable. Unsetting an unmarked one from a deeper
# function then uncovers the next. state/locals.lua deals with those that cannot be unset, and with the marks.
__pinsh_uncover() {
  \builtin local __pinsh_word __pinsh_flags __pinsh_name __pinsh_found=1
  \builtin declare -p >|@VARIABLES@ || __pinsh[2]=lost # on a full disk; the wrong stamp voids the checkpoint
  while IFS=' =' \builtin read -r __pinsh_word __pinsh_flags __pinsh_name _; do
    [[ $__pinsh_word == declare && $__pinsh_name != _ ]] || \builtin continue
    [[ $__pinsh_flags != *[nt]* && $__pinsh_name != __pinsh* ]] || \builtin continue
    \builtin "$@" -- "$__pinsh_name" && __pinsh_found=0
  done <@VARIABLES@
  \builtin return "$__pinsh_found"
}
if [[ ${FUNCNAME[0]-} ]]; then
  __pinsh[7]+=/
  __pinsh_uncover declare -gt
  for __pinsh_level in "${FUNCNAME[@]::64}"; do
    __pinsh_uncover unset -v || \builtin break
  done
  \builtin : >|@VARIABLES@
fi
\builtin unset -f __pinsh_uncover

@WAY_BACK@
# Lists the open descriptors, also under `set -f`. The one that lists them is closed again by the time of its test.
\builtin set +f
for __pinsh_descriptor in /dev/fd/*; do
  [[ -e $__pinsh_descriptor ]] && __pinsh[4]+="$__pinsh_descriptor "
done
[[ ${__pinsh[7]} != *f* ]] || \builtin set -f
@SAVE@
\builtin return "${__pinsh[0]}"
