# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Sourced by the example scripts.
set -euo pipefail

# The checkout's own build, unless the caller has chosen another.
: "${GST_PLUGIN_PATH:=$(dirname "${BASH_SOURCE[0]}")/../build/plugins}"
export GST_PLUGIN_PATH
# The command of that build, or else the installed one.
PATH=${GST_PLUGIN_PATH%%:*}/../tools:$PATH

# Prints the script's opening comment, and fails.
usage() {
  sed -n '3,/^[^#]/{/shellcheck/d;s/^# \?//p}' "$0" >&2
  exit 2
}

# property NAME VALUE: one setting for a launch line, whatever characters the value holds.
property() {
  local value=${2//\\/\\\\}
  printf '%s="%s"' "$1" "${value//\"/\\\"}"
}

# require_video FILE: fails if it has none, for which a launch line would wait. Describes it in $streams.
require_video() {
  streams=$(gst-discoverer-1.0 --timeout=60 -- "$1" 2>&1) || true
  if ! grep -qE '^ +video( #[0-9]+)?:' <<<"$streams"; then
    printf 'Found no video in %s.\n%s\n' "$1" "$streams" >&2
    exit 1
  fi
}
