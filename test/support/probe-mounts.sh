#!/bin/sh
# Fails, and says why, where the test on a full disk cannot run. Its mount is seen only in a namespace of its own.
exec unshare --user --map-root-user --mount mount -t tmpfs -o size=2m tmpfs "${TMPDIR:-/tmp}"
