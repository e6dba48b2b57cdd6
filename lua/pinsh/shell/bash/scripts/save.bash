# shellcheck shell=bash disable=SC2050,SC2154
# Writes a checkpoint: sections that end with a NUL, between two copies of the stamp, whose last character chooses
# the file. It overwrites in place, as truncating a file makes some file systems flush it.
#
# The shell is sent the code that lists its variables: see state/inherited.lua.
[[ @LISTING_SIZE@ == 0 || ${__pinsh[2]} == exit ]] ||
  \builtin read -r @IGNORE_TMOUT@ -N @LISTING_SIZE@ -u 30 '__pinsh[8]' || \builtin exit
{
  \builtin printf '%s\0' "${__pinsh[2]}" && { \builtin @PWD@ || ((1)); } &&
    \builtin printf '\0%s' "${BASH_VERSION-}" "${SHELLOPTS-}" "${__pinsh[6]-}" "${__pinsh[7]-}" "${__pinsh[4]-}" "" &&
    \builtin printf '%q ' -- "$@" && \builtin printf '\0' &&
    { \builtin dirs -l -p || ((1)); } && \builtin printf '\0' &&
    \builtin umask && \builtin printf '\0' &&
    \builtin trap && \builtin printf '\0' &&
    \builtin eval "${__pinsh[8]-\\builtin declare -p}" && \builtin printf '\0' &&
    \builtin declare -f && \builtin printf '\0' &&
    \builtin alias -p && \builtin printf '\0%s\0' "${__pinsh[2]}"
} 1<>@STATE@"${__pinsh[2]: -1}"
