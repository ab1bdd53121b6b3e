#!/bin/sh
# Installs MemBridge. Nothing runs until the closing brace is read, so a download that is cut short does no harm.
{
set -eu

version='' # stamped
base_url='' # stamped
checksums='' # stamped

usage() {
  cat <<'EOF'
Installs MemBridge: the app and the CLI on a Mac with Apple silicon, and the CLI elsewhere.
In a checkout, with no --base-url, it builds from source.
On a terminal, it asks once whether to connect your agents.

  --prefix DIR     put the CLI in DIR/bin, and the app in DIR/Applications
  --base-url URL   fetch the release's files from this folder
  --no-launch      do not open the app
  --uninstall      take MemBridge out of your tools and projects, and delete it; your history is kept
EOF
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

read_arguments() {
  prefix='' launch=yes action=install
  while [ $# -gt 0 ]; do
    case $1 in
      --prefix=?*) prefix=${1#*=} ;;
      --base-url=?*) base_url=${1#*=} ;;
      --prefix | --base-url)
        [ -n "${2:-}" ] || fail "$1 needs a value" 2
        if [ "$1" = --prefix ]; then prefix=$2; else base_url=$2; fi
        shift
        ;;
      --no-launch) launch=no ;;
      --uninstall) action=uninstall ;;
      -h | --help) action=usage ;;
      *) fail "unknown option $1; see --help" 2 ;;
    esac
    shift
  done
  case $prefix in
    '' | /*) ;;
    \~/*) prefix=$HOME/${prefix#??} ;;
    *) prefix=$PWD/$prefix ;;
  esac
}

detect_system() {
  case $(uname -s) in
    Darwin) os=darwin ;;
    Linux) os=linux ;;
    *) fail "$(uname -s) is not supported. On Windows, use install.ps1." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=amd64 ;;
    arm64 | aarch64) arch=arm64 ;;
    *) fail "there is no MemBridge for the $(uname -m) processor" ;;
  esac
  if [ $os = darwin ]; then
    [ "$(sw_vers -productVersion | cut -d. -f1)" -ge 13 ] || fail "MemBridge needs macOS 13 or later"
    # A shell under Rosetta reports the wrong processor.
    [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" != 1 ] || arch=arm64
  fi
}

# choose NAME SYSTEM_DIR USER_DIR prints the folder that holds NAME already, or else the first that can be written.
choose() {
  if [ -e "$3/$1" ] || [ -L "$3/$1" ] || { [ ! -w "$2" ] && [ ! -e "$2/$1" ]; }; then printf %s "$3"; else printf %s "$2"; fi
}

choose_places() {
  if [ -n "$prefix" ]; then
    bin_dir=$prefix/bin app_dir=$prefix/Applications
  else
    bin_dir=$(choose membridge "${DESTDIR:-}/usr/local/bin" "$HOME/.local/bin")
    app_dir=$(choose MemBridge.app "${DESTDIR:-}/Applications" "$HOME/Applications")
  fi
  cli=$bin_dir/membridge app=''
  [ $os/$arch != darwin/arm64 ] || app=$app_dir/MemBridge.app
}

fetch() { # NAME
  url=${base_url%/}/$1
  if command -v curl >/dev/null; then
    curl -fsSL --retry 2 -o "$work/$1" "$url"
  elif command -v wget >/dev/null; then
    wget -q -O "$work/$1" "$url"
  else
    fail "curl or wget is needed"
  fi || fail "cannot download $url; nothing was changed"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d' ' -f1
}

download() {
  if [ -z "$checksums" ]; then
    fetch SHA256SUMS
    checksums=$(tr -d '\r' <"$work/SHA256SUMS")
  fi
  line=$(printf '%s\n' "$checksums" | grep " MemBridge-app_[0-9A-Za-z.+-]*_${os}_$arch\.zip$" | tail -n 1)
  if [ -z "$line" ]; then
    app=''
    line=$(printf '%s\n' "$checksums" | grep " membridge_[0-9A-Za-z.+-]*_${os}_$arch\.tar\.gz$" | tail -n 1)
  fi
  [ -n "$line" ] || fail "this release has no package for $os/$arch"
  package=${line##* }
  echo "Downloading $package"
  fetch "$package"
  [ "$(sha256 "$work/$package")" = "${line%% *}" ] || fail "the checksum of $package is wrong, so it was damaged or altered; nothing was changed"
}

build_from_source() {
  checkout=$(dirname "$0")
  if [ ! -f "$0" ] || [ ! -d "$checkout/app/membridge" ]; then
    fail "this copy names no release. Pass --base-url, or run it in a checkout."
  fi
  for tool in go npm make cc; do
    command -v $tool >/dev/null || fail "building from source needs $tool"
  done
  echo "Building from source"
  make -s -C "$checkout" dist-packages TARGETS=host DIST="$work" >"$work/log" 2>&1 || fail "the build failed; nothing was changed:
$(tail -n 30 "$work/log")"
  if [ -n "$app" ]; then set -- "$work"/MemBridge-app_*; else set -- "$work"/membridge_*; fi
  package=${1##*/}
}

# stage unpacks beside the installed copy, so that only renames are left to do, and tries the new program.
stage() {
  for dir in "$bin_dir" ${app:+"$app_dir"}; do
    { mkdir -p "$dir" && staging=$dir/.membridge-install-$$ && mkdir -p "$staging"; } 2>/dev/null ||
      fail "cannot write to $dir; choose another folder with --prefix. Nothing was changed."
  done
  if [ -n "$app" ]; then
    fresh=$staging/MemBridge.app/Contents/Helpers/membridge
    ditto -x -k "$work/$package" "$staging"
  else
    fresh=$staging/membridge
    tar -xzof "$work/$package" -C "$staging" membridge
  fi || fail "cannot unpack $package; nothing was changed"
  installed=$("$fresh" version) || fail "the new program does not run on this system; nothing was changed"
  [ ! -d "$cli" ] || fail "$cli is a folder; move it away. Nothing was changed."
}

replace() {
  was_running=no
  if [ -x "$cli" ]; then
    case $("$cli" stop --json 2>/dev/null) in *true*) was_running=yes ;; esac
  fi
  if [ -n "$app" ]; then
    [ ! -e "$app" ] || mv "$app" "$staging/old"
    if ! mv "$staging/MemBridge.app" "$app"; then
      [ ! -e "$staging/old" ] || mv "$staging/old" "$app"
      fail "cannot replace $app; nothing was changed"
    fi
    fresh=$bin_dir/.membridge-install-$$/membridge
    ln -s "$app/Contents/Helpers/membridge" "$fresh"
  fi
  mv -f "$fresh" "$cli"
}

# The script may be arriving on standard input, so the answer is read from the terminal itself.
# Under sudo, root would come to own the user's settings.
offer_to_connect() {
  if [ -z "${SUDO_USER:-}" ] && (: </dev/tty) 2>/dev/null; then
    "$cli" setup --ask </dev/tty || true
  fi
}

install() {
  work=$(mktemp -d)
  trap 'rm -rf "$work" "$bin_dir/.membridge-install-$$" "$app_dir/.membridge-install-$$" 2>/dev/null || true' EXIT
  trap 'exit 1' INT TERM HUP
  if [ -n "$base_url" ]; then
    download
  elif [ -n "$version" ]; then
    fail "this release was built with no address; pass --base-url"
  else
    build_from_source
  fi
  stage
  replace
  echo "Installed $installed: ${app:+$app and }$cli"
  case :$PATH: in
    *:"$bin_dir":*) ;;
    *) printf "Add it to your PATH, in your shell's profile:\n  export PATH=\"%s:\$PATH\"\n" "$bin_dir" ;;
  esac
  if [ -z "$app" ] && [ $was_running = yes ]; then "$cli" start; fi
  offer_to_connect
  if [ -n "$app" ]; then
    if [ $launch = yes ] && open "$app"; then echo "MemBridge is in your menu bar."; fi
  elif [ $was_running = no ]; then
    echo "Import your history and open the dashboard with: membridge dashboard"
  fi
}

uninstall() {
  program=$cli
  [ -x "$program" ] || program=$app/Contents/Helpers/membridge
  [ -x "$program" ] || fail "MemBridge is not in $bin_dir; if it is elsewhere, pass the same --prefix as before"
  [ ! -e "$cli" ] || [ -w "$bin_dir" ] || fail "cannot write to $bin_dir; nothing was changed"
  "$program" uninstall --yes || fail "not everything could be taken out, so the program was kept; mend that and run this again"
  rm -rf "$cli" ${app:+"$app"}
  echo "Deleted ${app:+$app and }$cli"
}

read_arguments "$@"
if [ $action = usage ]; then
  usage
  exit
fi
detect_system
choose_places
# No program that this starts may read the rest of a piped script.
if [ $action = install ]; then install; else uninstall; fi </dev/null
}
