#!/bin/sh
# Furnishes the lane's namespaces, then runs its arguments there as a user with no privileges.
set -eu

ip link set lo up
mount -t tmpfs tmpfs "$FAULTS"
mkdir "$FAULTS/small" "$FAULTS/few"
mount -t tmpfs -o size=1m tmpfs "$FAULTS/small"
mount -t tmpfs -o nr_inodes=200 tmpfs "$FAULTS/few"

# ssh takes the home folder from the list of users, and not from HOME.
echo "dev:x:1000:1000::$FAULTS/machine/home:/bin/sh" >"$FAULTS/passwd"
echo "127.0.0.1 localhost registry.test mirror.test git.test other.test" >"$FAULTS/hosts"
mount --bind "$FAULTS/passwd" /etc/passwd
mount --bind "$FAULTS/hosts" /etc/hosts

exec unshare --map-user=1000 --map-group=1000 "$@"
