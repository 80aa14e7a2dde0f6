#!/usr/bin/env bash
# Channels between hosts: trust, secrecy, bad files, recalls, and ends that have lost their state.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/hosts.lib.sh"
needs rsync
two_hosts
taken() { on b qmget IN B --all 2>/dev/null | paste -sd' '; }
state() { on a channel A A.B '.state, .backlog, .unacknowledged'; }

# The recipe in docs/hosts.md.
on b mqsc B <<<'DEFINE QLOCAL(SECRET.QUEUE)'
on a put SECRET.QUEUE@B A confidential
lacks "a spool file" confidential "$(tr -d '\0' <"$scratch"/a/spool/B/*)"
lacks "a spool file" SECRET "$(tr -d '\0' <"$scratch"/a/spool/B/*)"
cp "$scratch"/a/spool/B/* "$scratch/packet"
rsync -rt --remove-source-files "$scratch/a/spool/B/" "$scratch/b/spool/B/"
on b qmchannel run
rsync -rt --remove-source-files "$scratch/b/spool/A/" "$scratch/a/spool/A/"
on a qmchannel run
same rsync "confidential RUNNING 0 0" "$(on b qmget SECRET.QUEUE B) $(state)"
same "permissions" "" "$(find "$scratch/a" "$scratch/b" -perm /077)"

cp "$scratch/packet" "$scratch/b/spool/B/again"
same "a repeated packet" 0 "$(on b depth SECRET.QUEUE B)"

# Bad files are set aside, and do not block good ones.
aside() { on b says 0 "$1" qmchannel run; }
inbox=$scratch/b/spool/B
on a put IN@B A good
carry a b B
echo junk-junk >"$inbox/junk"
echo partial >"$inbox/.rsync-temporary"
mkfifo "$inbox/pipe"
aside "not a qmkit packet"
same "beside junk" good "$(taken)"
rm "$inbox/pipe" "$inbox/.rsync-temporary"
head -c 100 "$scratch/packet" >"$inbox/cut"
aside "cut short"
{ printf 'QMKP\2'; tail -c +6 "$scratch/packet"; } >"$inbox/newer"
aside "packet format 2"
cp "$scratch/packet" "$scratch/a/spool/A/reflected"
on a says 0 "for another manager" qmchannel run
for index in $(seq 270); do echo "junk $index" >"$inbox/$index"; done
truncate -s 40M "$inbox/large"
on b qmchannel run 2>/dev/null
same "what is set aside is bounded" "256 " \
  "$(find "$scratch/b/spool/.set-aside" -name '*.why' | wc -l) $(find "$scratch/b/spool/.set-aside" -size +32M)"
on b says 0 "has set aside" qmchannel status -m B

# Somebody else who calls themselves A.
on c managers A
on c qmchannel trust B "$(on b qmchannel key -m B)" -m A
on c mqsc A <<<$'DEFINE QLOCAL(B) USAGE(XMITQ)\nDEFINE CHANNEL(A.B) CHLTYPE(SDR) CONNAME(B) XMITQ(B)\nSTART CHANNEL(A.B)'
on c put IN@B A forged
carry c b B
aside "has another key"
on b qmchannel untrust A -m B
on a put IN@B A untrusted
carry a b B
aside "not trusted"
same "neither is delivered" "" "$(taken)"
introduce
on a qmchannel run --resend
exchange
same "once it is trusted" "untrusted RUNNING 0 0" "$(taken) $(state)"
on a says 65 "public key" qmchannel trust X 1234 -m A

# RESET recalls, and a late copy of a recalled packet delivers nothing.
on a put IN@B A recalled
mv "$scratch"/a/spool/B/* "$scratch/late"
on a mqsc A <<<$'STOP CHANNEL(A.B)\nRESET CHANNEL(A.B)\nRESOLVE CHANNEL(A.B) ACTION(COMMIT)'
same "nothing is discarded" "STOPPED 0 1" "$(state)"
exchange
cp "$scratch/late" "$inbox"
exchange
same "recalled" "STOPPED 1 0 " "$(state) $(taken)"
on a mqsc A <<<'START CHANNEL(A.B)'
on a says 0 "may arrive twice" runmqsc A <<<$'STOP CHANNEL(A.B)\nRESOLVE CHANNEL(A.B) ACTION(BACKOUT)'
same "freed" "recalled" "$(on a qmget B A)"
on a mqsc A <<<'START CHANNEL(A.B)'

# Either end may be put back to an earlier copy of its files.
rewind() { rm -r "$scratch/$1/qmgrs"; mv "$scratch/copy" "$scratch/$1/qmgrs"; }
send() { on a put IN@B A "$@" 2>/dev/null; exchange; }
send before
cp -a "$scratch/a/qmgrs" "$scratch/copy"
send one
rewind a
send two three
same "a rewound sender drops nothing" "before one RETRYING 0 2" "$(taken) $(state)"
on a says 75 "RESET CHANNEL" qmchannel status -m A
on a mqsc A <<<'RESET CHANNEL(A.B)'
exchange
same "after RESET" "two three" "$(taken)"
cp -a "$scratch/b/qmgrs" "$scratch/copy"
send four
rewind b
send five
on a says 75 "lacks messages" qmchannel status -m A
on a mqsc A <<<'RESET CHANNEL(A.B)'
exchange
same "a rewound receiver" "five" "$(taken)"

on a put IN@B A doubtful
rm -r "${scratch:?}/b"
on b managers B
on b mqsc B <<<$'DEFINE CHANNEL(A.B) CHLTYPE(RCVR)\nDEFINE QLOCAL(IN) MAXDEPTH(999999999)'
introduce
on a says 75 "created anew" qmchannel status -m A
on a mqsc A <<<'RESET CHANNEL(A.B)'
exchange
exchange
same "a re-created receiver" doubtful "$(taken)"

# A silent peer cannot fill the spool, however often packets are sent again.
head -c 45M /dev/zero | tr '\0' x | fold -w 100000 | on a qmput IN@B A
on a qmchannel run --resend
size=$(du -sm --apparent-size "$scratch/a/spool/B" | cut -f1)
((size >= 30 && size <= 38)) || fail "the window: $size MB in the spool"

# With a shared spool, followers need nothing else.
carry a b B
rm -r "$scratch/a/spool"
ln -s "$scratch/b/spool" "$scratch/a/spool"
QM_HOME=$scratch/a qmchannel run --follow &
QM_HOME=$scratch/b qmchannel run --follow &
on a qmput IN@B A --body last --confirm 60s
same "followers" 473 "$(on b depth IN B)"
