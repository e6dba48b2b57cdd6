# shellcheck shell=bash
# How every bash begins. Comment lines are dropped before bash reads these scripts, and protocol.lua fills in each @NAME@.
BASH_ARGV0=bash
HISTSIZE=500
trap -- @ON_STOP@ VTALRM
((BASH_VERSINFO >= 5)) || {
  echo "pinsh needs bash 5.0 or later, and this is $BASH_VERSION. Upgrade it, and run: pinsh payload pin" >&2
  exit 1
}
