# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Set-up steps for the scripts that must work on a fresh Debian 12. Source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "There is no sudo, so run this as root: $*" >&2
    return 1
  fi
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so these or their like must be installed already: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# install_lists FILE...: the same for lists in the source tree, with a package on each line.
install_lists() {
  local packages
  mapfile -t packages < <(cd "$root" && grep -hvE '^(#|$)' "$@")
  install_packages "${packages[@]}"
}

# The analytics meta came with GStreamer 1.24: Debian 13 has it, and Debian 12 has not. Its package
# brings all of OpenCV's headers, so it is installed only where it is of use.
install_analytics() {
  if pkg-config --atleast-version=1.24 gstreamer-1.0; then
    install_packages libgstreamer-plugins-bad1.0-dev
  fi
}

# Everything works without the models, on cascades.
fetch_models() {
  "$root/tools/fetch-models" || echo "Going on without them." >&2
}

# Sets $samples to the folder of OpenCV's sample footage.
find_samples() {
  samples=/usr/share/doc/opencv-doc/examples/data
  [[ -e $samples/Megamind.avi ]] || install_packages opencv-doc
  [[ ! -e $samples/Megamind.avi ]] || return 0
  # Slim container images leave out /usr/share/doc when they install a package.
  samples=$root/.cache$samples
  [[ ! -e $samples/Megamind.avi ]] || return 0
  mkdir -p "$root/.cache"
  (cd "$root/.cache" && apt-get download -qq opencv-doc && dpkg-deb -x opencv-doc_*.deb .)
}

# configure FOLDER OPTION...: makes a build folder, or brings its options up to date.
configure() {
  local folder=$1
  shift
  if [[ -e $folder/build.ninja ]]; then
    meson setup --reconfigure "$@" "$folder" "$root"
  else
    meson setup "$@" "$folder" "$root"
  fi | { grep -E 'ERROR|WARNING' || true; }
}

# Installs all that the tests need, and sets $test_options to their build's options.
prepare_tests() {
  install_lists packages.txt tests/packages.txt
  install_analytics
  find_samples
  test_options=(-Dtests=enabled -Dmqtt=enabled -Dsamples="$samples")
  ! pkg-config --atleast-version=1.24 gstreamer-1.0 || test_options+=(-Danalytics=enabled)
}

# Makes build/ ready for the tests, after prepare_tests. The demo shares it, and a change of
# -Werror would compile everything again, so that is chosen only for a new folder.
configure_tests() {
  local strict=()
  [[ -e $root/build/build.ninja ]] || strict=(-Dwerror=true)
  configure "$root/build" "${test_options[@]}" "${strict[@]}"
}

# run_tests FOLDER OPTION...: builds and runs a build folder's tests, and counts their cases.
run_tests() {
  local folder=$1 status=0 report cases failed skipped
  shift
  report=$folder/meson-logs/testlog.junit.xml
  rm -f "$report"
  meson test -C "$folder" --print-errorlogs "$@" || status=$?
  touch "$report"
  cases=$(grep -so '<testcase ' "$report" | wc -l) || true
  failed=$(tr -d '\n' <"$report" | sed 's/<testcase /\n&/g' | grep -cE '<(failure|error)[ >/]') || true
  skipped=$(grep -so '<skipped' "$report" | wc -l) || true
  # A program that does not build, or crashes, reports no case.
  echo "$((cases - failed - skipped)) passed, $((failed > 0 || status == 0 ? failed : 1)) failed"
  return "$status"
}
