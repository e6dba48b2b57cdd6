# shellcheck shell=bash
# How every bash begins. Comment lines are dropped before bash reads these scripts, and protocol.lua fills in each @NAME@.
BASH_ARGV0=bash
HISTSIZE=500
trap -- @ON_STOP@ VTALRM
