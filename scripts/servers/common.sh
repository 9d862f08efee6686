# shellcheck shell=bash
# What the start scripts share. Each of them is used as
#
#   scripts/servers/NAME [PORT]    run on loopback until stopped, with data that is then deleted
#   scripts/servers/NAME install   only install under .tools/, which a run also does when needed
set -euo pipefail

tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools

fail() {
  echo "$0: $*" >&2
  exit 1
}

from_conda() {
  command -v micromamba >/dev/null ||
    fail "installing $1 needs micromamba; or put $1 $2 in $prefix/bin yourself"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]:-$1=$2}"
}

from_npm() {
  command -v npm >/dev/null || fail "installing $1 needs Node.js and npm"
  npm install --global --prefix "$prefix" --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel error "$1@$2"
}

# from_debian unpacks $packages and all that they need. Installing them would need root, and would
# start each server as a service on every address.
from_debian() {
  command -v apt-get >/dev/null || fail "installing $1 needs Debian's apt-get"
  local state=$prefix/apt package
  local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::Cache=$state" -o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  "${apt[@]}" update && "${apt[@]}" install --yes --download-only --no-install-recommends "${packages[@]}" || return
  rm -f "$state"/archives/libc6_*.deb # The C library has to be the one that fits the system's loader.
  for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$prefix" || return
  done
  rm -rf "$state"
}

# debian_libraries prints the LD_LIBRARY_PATH for what from_debian has unpacked.
debian_libraries() {
  printf '%s\n' "$prefix"/{usr/,}lib/*-linux-gnu | paste -s -d : -
}

# prepare INSTALLER NAME VERSION PORT [PROGRAM] sets $prefix, $program and $port, and enters the new
# folder $data. PROGRAM is bin/NAME by default. Set $packages first if they are others than NAME.
prepare() {
  local installer=$1 name=$2 version=$3
  port=$4
  [[ $port =~ ^([0-9]+|install)$ ]] || fail "usage: $0 [PORT | install]"
  prefix=$tools/$name-$version
  program=$prefix/${5:-bin/$name}
  if [ ! -x "$program" ]; then
    echo "Installing $name $version in $prefix" >&2
    rm -rf "$prefix"
    "$installer" "$name" "$version" >&2 || { rm -rf "$prefix"; exit 1; }
  fi
  [ "$port" != install ] || exit 0

  # Not under TMPDIR, which may be closed to the user that a server runs as.
  data=$(mktemp -d "/tmp/$name.XXXXXX")
  server=
  trap clean_up EXIT
  trap 'exit 0' INT TERM HUP
  cd "$data"
}

# The data is not kept, so the server needs no time to save it.
clean_up() {
  if [ -n "$server" ] && kill -KILL "$server" 2>/dev/null; then
    wait "$server" 2>/dev/null || true
  fi
  rm -rf "$data"
}

# serve COMMAND runs the server in the background, because bash holds signals back while it waits
# for a command in the foreground.
serve() {
  "$@" &
  server=$!
  wait "$server"
}
