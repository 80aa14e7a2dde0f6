# shellcheck shell=bash
# Sourced by the tests that follow a page as a reader would. Its ```sh blocks must succeed, and its ```console blocks must
# print what they show.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
needs jq

# A prompt such as `east$` names a host, which here is a home folder. These stand in for ssh and scp between such folders.
mkdir "$scratch/bin"
cat >"$scratch/bin/ssh" <<'SH'
#!/bin/sh
export HOME="$HOSTS/$1"
shift
mkdir -p "$HOME" && cd && exec sh -c "$*"
SH
cat >"$scratch/bin/scp" <<'SH'
#!/bin/sh
exec rsync "$@"
SH
chmod +x "$scratch"/bin/*

# session PAGE: a script that types the page's blocks in order, and prints each console block as it turns out. The block that
# builds qmkit is left out. A command may fail only if the page shows what it says.
session() {
  awk '
    function finish() {
      if (command == "") return
      print "cat <<\\TYPED\n" typed "TYPED"
      if (host != "") print "export HOME=$HOSTS/" host "; mkdir -p \"$HOME\"; cd"
      print "{\n" command "} 2>&1" (has_output ? " || true" : "")
      command = typed = has_output = ""
    }
    /^```/ {
      finish()
      if (block !~ /^(scripts\/build|$)/) print "{\n" block "} >>\"$HOSTS/log\" 2>&1"
      kind = substr($0, 4); block = ""; next
    }
    kind == "sh" { block = block $0 "\n" }
    kind != "console" { next }
    in_document { typed = typed $0 "\n"; command = command $0 "\n"; in_document = $0 != "END"; next }
    match($0, /^[a-z]*\$ /) {
      finish()
      host = substr($0, 1, RLENGTH - 2); command = substr($0, RLENGTH + 1) "\n"; typed = $0 "\n"; in_document = /<<.END.$/
      next
    }
    { has_output = 1 }' "$1"
}
shown() { awk '/^```/ { inside = /^```console$/; next } inside' "$1"; }
# What differs from run to run: ids, keys, times, ages, sizes, the user and the folder, and so the widths of columns.
steady() {
  sed -E "s/[0-9a-f]{48,}/ID/g; s/block [0-9]+/BLOCK/; s/[0-9-]*T?[0-9]{2}:[0-9]{2}:[0-9.]+Z/TIME/g; s/\b[0-9][0-9.ms]*s\b/AGE/g; s/[0-9.]+ [KM]iB/SIZE/g
    s/\b(ann|$(id -un))\b/USER/g; s|/[^ ]*/qmgrs/|HOME/qmgrs/|; s/ +/ /g"
}

# follow PAGE [FILE...]: in a folder of its own, which holds those files.
follow() (
  export HOSTS=$scratch/${1##*/}
  export HOME=$HOSTS/here TMPDIR=$HOSTS PATH=$scratch/bin:$PATH
  unset QM_HOME QM_GET_WAIT XDG_DATA_HOME RSYNC_RSH
  mkdir -p "$HOME"
  cd
  (($# == 1)) || cp "${@:2}" .
  timeout 100 bash -e -c "$(session "$project/$1")" >"$HOSTS/printed" </dev/null ||
    fail "$1 ends with status $? after:"$'\n'"$(tail -n 5 "$HOSTS"/{printed,log})"
  [ -s "$HOSTS/printed" ] || fail "$1 shows no command"
  diff <(shown "$project/$1" | steady) <(steady <"$HOSTS/printed") || fail "$1 does not show what its commands print"
)
