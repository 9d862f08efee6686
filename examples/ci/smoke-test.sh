#!/bin/sh
# Tries a change to a configuration offline, and fails if it would destroy anything:
#
#   smoke-test.sh BASE PROPOSED [FLAG...]
#
# BASE and PROPOSED are folders: the root module before and after the change. The flags go to
# "customctl smoke", which does all the work. Its report is all that reaches standard output. The exit
# status is 2 for a destroy that is not allowed, and 1 for any failure. Set TF=tofu for OpenTofu.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 BASE PROPOSED [FLAG...]" >&2; exit 1; }
base=$1
shift
exec customctl smoke --cli "${TF:-terraform}" --base "$base" "$@"
