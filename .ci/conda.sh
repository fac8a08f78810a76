# shellcheck shell=bash
# Sourced by the scripts that need programs from conda-forge.

# conda_prefix NAME ARGUMENTS...
# Installs the packages once, and prints the prefix directory. Its name has a checksum of ARGUMENTS,
# so a changed version takes effect on a machine that has the old one.
conda_prefix() {
  local name=$1 prefix
  shift
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/snake-lsp-ci/$name-$(echo "$*" | cksum | cut -d' ' -f1)
  if [ ! -e "$prefix/complete" ]; then
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2 || return
    touch "$prefix/complete"
  fi
  echo "$prefix"
}

# Puts actionlint and shellcheck on the PATH.
use_linters() {
  local prefix
  prefix=$(conda_prefix linters actionlint=1.7.12 shellcheck=0.11.0)
  export PATH=$prefix/bin:$PATH
}
