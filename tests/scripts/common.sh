# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# For tests that are scripts, which speak TAP. Meson gives them SPOT_BUILD and SPOT_SAMPLES.
set -uo pipefail

source_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export source_root
export GST_PLUGIN_PATH=$SPOT_BUILD/plugins GST_REGISTRY=$SPOT_BUILD/registry.bin
# No test reaches for the models' real addresses.
export SPOTTER_OFFLINE=1
scratch=$(mktemp -d)
checks=0
children=()

finish() {
  ((${#children[@]} == 0)) || kill "${children[@]}"
  rm -rf "$scratch"
  echo "1..$checks"
}
trap finish EXIT
cd "$scratch" || exit

# check NAME COMMAND...: one test case. The command's output is shown if it fails.
check() {
  local name=$1
  shift
  checks=$((checks + 1))
  if "$@" >"$scratch/.output" 2>&1 </dev/null; then
    echo "ok $checks - $name"
  else
    echo "not ok $checks - $name"
    { echo "$name:" && tail -n 30 "$scratch/.output"; } >&2
  fi
}

# make_clip FILE FRAMES: Megamind.avi with a tone, as an MP4 file. Its first cut is near frame 98.
make_clip() {
  gst-launch-1.0 -q filesrc location="$SPOT_SAMPLES/Megamind.avi" ! decodebin ! video/x-raw \
    ! identity eos-after=$(($2 + 1)) ! x264enc speed-preset=ultrafast tune=zerolatency ! mp4mux name=mux \
    ! filesink location="$1" \
    audiotestsrc num-buffers="$2" samplesperbuffer=1764 ! audioconvert ! avenc_aac ! mux. >&2
}

# runs ELEMENT...: whether a frame goes through that part of a launch line.
runs() {
  gst-launch-1.0 -q videotestsrc num-buffers=1 ! "$@" ! fakesink &>/dev/null </dev/null
}

have_models() { runs spotter find=faces+people detector=network ! spotidentify; }
