# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that the other scripts need, and the way to get them.

build_packages=(g++ cmake ninja-build pkg-config libcli11-dev libedit-dev libfmt-dev libpcre2-dev libprotozero-dev
  libsodium-dev libsqlite3-dev libutfcpp-dev libxxhash-dev rapidjson-dev doctest-dev)
test_packages=(jq)
# The library is for the benchmark's RabbitMQ client, which is linted with the rest.
lint_packages=(clang-format clang-tidy git pyflakes3 shellcheck librabbitmq-dev)
sanitizer_packages=(clang-14 libclang-rt-14-dev llvm-14)
release_packages=(dpkg-dev file git)
# Without these, qmrelay is not built, or the tests that need them are skipped.
optional_build_packages=(libnats-dev)
optional_test_packages=(fish libfaketime mandoc python3 rsync sqlite3 strace zsh)
# Installing this starts a service, so only CI asks for it.
ci_packages=(nats-server)

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif [ -t 0 ]; then
    command -v sudo >/dev/null && sudo "$@"
  else
    sudo -n "$@" 2>/dev/null
  fi
}

# need PACKAGE...: installs those that are missing. If it cannot, it names them and fails.
need() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Going on as if it had the equivalents of: $*" >&2
    return
  fi
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null && return
  echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
  return 1
}

# want PACKAGE...: as need, but goes on without them.
want() { need "$@" || echo "They are optional: going on without them." >&2; }
