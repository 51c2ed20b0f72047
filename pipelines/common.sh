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
