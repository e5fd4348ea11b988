# shellcheck shell=bash
# Sourced by ./dev. Each need_* function uses what is already there, and installs what is not into a cache
# outside the checkout: with a conda client if there is one, else with rustup and cargo.

RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
MATURIN_VERSION=1.17.2
TOOLCHAIN=${XDG_CACHE_HOME:-$HOME/.cache}/firstfault/toolchain
export PATH=$TOOLCHAIN/bin:$PATH

has() { command -v "$1" >/dev/null; }

fail() {
  echo "dev: $*" >&2
  exit 1
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

has_conda() { conda_client >/dev/null; }

conda_install() {
  local verb=install
  if [ ! -d "$TOOLCHAIN/conda-meta" ]; then
    # A conda client refuses a folder that it did not make. All that is in it can be installed again.
    rm -rf "$TOOLCHAIN"
    verb=create
  fi
  "$(conda_client)" "$verb" --yes --quiet --prefix "$TOOLCHAIN" --override-channels --channel conda-forge "$@"
  hash -r
}

# Installs a package from the system's own collection, where that needs no password.
apt_install() {
  local as_root=(env)
  if [ "$(id -u)" != 0 ]; then as_root=(sudo --non-interactive); fi
  has apt-get && "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -y -qq "$@"
}

rust_is_complete() {
  local wanted found
  wanted=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)
  found=$(rustc --version 2>/dev/null | cut -d. -f2) && [ "$found" -ge "$wanted" ] &&
    [ -d "$(rustc --print target-libdir ${1:+--target "$1"})" ] &&
    cargo clippy --version &>/dev/null && cargo fmt --version &>/dev/null
}

# need_rust [TARGET]: Rust with clippy and rustfmt, which can also build for TARGET.
need_rust() {
  if rust_is_complete "$@"; then return; fi
  if has_conda; then
    conda_install "rust=$RUST_VERSION" "rust-std-wasm32-unknown-unknown=$RUST_VERSION"
  elif has rustup; then
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
    rust_is_complete "$@" || rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal \
      --component clippy,rustfmt --target wasm32-unknown-unknown
  else
    fail "install rustup (https://rustup.rs) or micromamba, then run this again"
  fi
}

need_site_tools() {
  need_rust wasm32-unknown-unknown
  if has_conda; then
    if ! has trunk || ! has wasm-opt; then conda_install "trunk=$TRUNK_VERSION" binaryen=121; fi
    # It must match the library exactly, and conda-forge does not have every version.
    local bindgen
    bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
      cargo install wasm-bindgen-cli --version "$bindgen" --debug --force --bin wasm-bindgen --root "$TOOLCHAIN"
    fi
  elif ! has trunk; then
    # Trunk downloads wasm-bindgen and wasm-opt itself.
    cargo install trunk --version "$TRUNK_VERSION" --locked --root "$TOOLCHAIN"
  fi
}

has_venv() { python3 -c 'import ensurepip, venv' 2>/dev/null; }

# The machine's cc links the command, so it must have glibc's static library.
need_release_tools() {
  need_rust
  has_venv || apt_install python3-venv || fail "install Python 3 with its venv module"
  if ! has readelf || [ ! -f "$(cc -print-file-name=libc.a 2>/dev/null)" ]; then
    apt_install gcc libc6-dev binutils || fail "install gcc, binutils and glibc's static library (glibc-static)"
  fi
  if [ "$(maturin --version 2>/dev/null)" != "maturin $MATURIN_VERSION" ]; then
    python3 -m venv "$TOOLCHAIN/maturin"
    "$TOOLCHAIN/maturin/bin/pip" install --quiet --disable-pip-version-check "maturin==$MATURIN_VERSION"
    mkdir -p "$TOOLCHAIN/bin"
    ln -sf ../maturin/bin/maturin "$TOOLCHAIN/bin"
    hash -r
  fi
}

need_linters() {
  if ! has shellcheck; then
    if has_conda; then conda_install shellcheck; else apt_install shellcheck || fail "install shellcheck"; fi
  fi
  if [ -d .github/workflows ] && ! has actionlint; then
    if has_conda; then
      conda_install actionlint
    elif has go; then
      GOBIN=$TOOLCHAIN/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
    else
      fail "install actionlint"
    fi
  fi
}

need_node_modules() {
  if ! node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null; then
    if has_conda; then conda_install nodejs=22; else fail "install Node.js 20 or later"; fi
  fi
  if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then npm ci --loglevel=error --no-audit --no-fund; fi
}

# The tests of symbols build ELF programs and crash them, so they run on Linux alone.
lacks_compilers() { [ "$(uname)" = Linux ] && ! { has gcc && has g++ && has gfortran && has addr2line; }; }

need_compilers() {
  if lacks_compilers; then apt_install gcc g++ gfortran binutils || fail "install gcc, g++, gfortran and binutils"; fi
}

# The tests of core files hold the frames to gdb's. Those for aarch64 are skipped where its tools cannot be had.
lacks_debugger() { [ "$(uname)" = Linux ] && ! has gdb; }

need_debuggers() {
  if lacks_debugger; then apt_install gdb || fail "install gdb"; fi
  if [ "$(uname -sm)" = "Linux x86_64" ] && ! { has qemu-aarch64 && has aarch64-linux-gnu-gcc && has gdb-multiarch; }; then
    apt_install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gdb-multiarch ||
      echo "dev: skipping the test of aarch64 cores, which needs qemu-user, a cross compiler and gdb-multiarch" >&2
  fi
}

find_chromium() {
  local name
  for name in chromium google-chrome chromium-browser "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if command -v "$name"; then return; fi
  done
  return 1
}

need_chromium() {
  if [ -z "${CHROMIUM:-}" ]; then
    find_chromium >/dev/null || apt_install chromium || fail "install Chromium or Chrome, or set CHROMIUM to its path"
    CHROMIUM=$(find_chromium)
  fi
  export CHROMIUM
}

# Chromium's headless shell is the same engine without the windows, and opens a page for a fraction of the work.
need_test_browser() {
  if [ -z "${CHROMIUM:-}" ] && has chromium-headless-shell; then CHROMIUM=$(command -v chromium-headless-shell); fi
  need_chromium
}

find_firefox() {
  local name path
  for name in firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox; do
    path=$(command -v "$name") || continue
    # Ubuntu's is a snap, or a script that starts one. A snap cannot read the driver's profile or the tests' files.
    if [[ $path = /snap/* ]] || grep -qsI /snap/bin/firefox "$path"; then continue; fi
    echo "$path"
    return
  done
  return 1
}

get_firefox() { [ -n "${FIREFOX:-}" ] || find_firefox >/dev/null || { apt_install firefox-esr && find_firefox >/dev/null; }; }

need_firefox() {
  get_firefox || fail "install a Firefox that is no snap, or set FIREFOX to its path"
  FIREFOX=${FIREFOX:-$(find_firefox)}
  export FIREFOX
  if has geckodriver; then return; fi
  if has_conda; then conda_install geckodriver; else cargo install geckodriver --locked --root "$TOOLCHAIN"; fi
}

has_webkit() { has WebKitWebDriver && has xvfb-run && has xauth; }

# The engines of tests/browser/engines.test.js. Unless ENGINES names them, they are those of Firefox and WebKit
# that the system has or can install.
need_other_engines() {
  if [ -z "${ENGINES+set}" ]; then
    ENGINES=
    if get_firefox; then
      ENGINES=firefox
    else
      echo "dev: skipping the tests in Firefox, which need one that is no snap" >&2
    fi
    if has_webkit || apt_install webkit2gtk-driver xvfb xauth; then
      ENGINES+=" webkit"
    else
      echo "dev: skipping the tests in WebKit, which need WebKitWebDriver and xvfb-run" >&2
    fi
  fi
  export ENGINES
  if [[ $ENGINES = *firefox* ]]; then need_firefox; fi
}
