# shellcheck shell=bash disable=SC2154
# Ends a call, with a frame on each stream. A frame is one short write, so no other process's output can enter it.
__pinsh=([0]=${__pinsh[0]-$?} [1]=${__pinsh[1]-})
\builtin set +euxv

# An unclosed `$(` leaves bash 5.2.15 writing outside its heap at each quote that it reads, until it aborts. Another
# syntax error resets its parser.
((__pinsh == 2)) && \builtin command eval \)

# The stamp is read only now, so no dump of the shell's state can hold it. It begins with w after a workdir.
\builtin read -r ${TMOUT:+"-t99999999"} -N @STAMP_SIZE@ -u 30 '__pinsh[2]' || \builtin exit "${__pinsh[0]}"
[[ ${__pinsh[2]-} != w* ]] || \builtin . @LEAVE@
__pinsh[3]=${PWD-}
[[ ${#__pinsh[3]} -le 120 && ${__pinsh[3]} != *$'\n'* ]] || __pinsh[3]=
\builtin printf '\36%s\0' "${__pinsh[2]}" >&32 || \builtin exit "${__pinsh[0]}"
\builtin printf '\36%s%s %s\0' "${__pinsh[2]}" "${__pinsh[0]}" "${__pinsh[3]}" >&31
