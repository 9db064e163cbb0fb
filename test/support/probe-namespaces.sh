#!/bin/sh
# Fails, and says why, where the test across network namespaces cannot run. It touches only a namespace of its own.
PATH="$PATH:/usr/sbin:/sbin"
if [ "$(id -u)" != 0 ]; then
  echo 'this is not root' >&2
  exit 1
fi
exec unshare --net sh -ec '
  ip link add name hub type bridge
  ip link add name near type veth peer name far
  nsenter --target $$ --net nft "add table inet probe; add chain inet probe in { type filter hook input priority 0; }"
'
