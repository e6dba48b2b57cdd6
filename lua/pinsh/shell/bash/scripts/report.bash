# shellcheck shell=bash disable=SC2154
# Ends a call, with a frame on each stream. A frame is one short write, so no other process's output can enter it.
__pinsh[6]=${__pinsh[6]-${BASHOPTS-}}
\builtin shopt -u expand_aliases

# The stamp is read only now, so no dump of the shell's state can hold it. It begins with w after a workdir.
\builtin read -r @IGNORE_TMOUT@ -N @STAMP_SIZE@ -u 30 '__pinsh[2]' || \builtin exit "${__pinsh[0]}"
[[ ${__pinsh[2]-} != w* ]] || \builtin . @LEAVE@
__pinsh[3]=${PWD-}
[[ ${#__pinsh[3]} -le 120 && ${__pinsh[3]} != *$'\n'* ]] || __pinsh[3]=
[[ ! ${__pinsh[11]-} ]] || \builtin printf -v '__pinsh[5]' '%s,' "${__pinsh[@]:10:32}"
\builtin printf '\36%s\0' "${__pinsh[2]}" >&32 || \builtin exit "${__pinsh[0]}"
\builtin printf '\36%s%s %s %s %s\0' "${__pinsh[2]}" "${__pinsh[0]}" "${__pinsh[7]-}${POSIXLY_CORRECT+:}" \
  "${__pinsh[5]-}" "${__pinsh[3]}" >&31
