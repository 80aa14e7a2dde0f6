#!/usr/bin/env bash
# In qmput --json, an escape, a quote or a control character counts at any place in a string.
source "$(dirname "$0")/lib.sh"
needs jq
cd "$scratch"
managers QM
mqsc QM <<<'DEFINE QLOCAL(Q)'
jq -nc 'range(18) as $n | ("", "\"", "\\", "\n", "\u001f", "é", "😀") as $odd | (("x" * $n) // "") + $odd + "y z!#[]12" |
  {properties: {text: ., number: 1234567890123}, body: .}' >given
qmput Q QM --json <given
same "every string is as it was" "$(<given)" "$(qmget Q QM --all --json | jq -c '{properties, body}')"
for place in 0 7 8 15; do
  says 65 "malformed JSON" qmput Q QM --json < <(printf '{"body":"%*s\037 and some more text"}\n' $place '')
done
