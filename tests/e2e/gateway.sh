#!/usr/bin/env bash
# A gateway that hosts no queue spreads puts over the cluster, also for a manager outside it.
source "$(dirname "$0")/lib.sh"
managers FR1 FR2 GWQM APP
cluster TEST FR1 FR2 GWQM
for host in FR1 FR2; do mqsc $host <<<'define ql(QL1) cluster(Test) defbind(notfixed)'; done

members=$(runmqsc FR1 <<<'dis clusqmgr(*)')
same "cluster members" 3 "$(grep -c '^AMQ8441I: Display Cluster Queue Manager details.' <<<"$members")"
for word in 'CLUSQMGR(GWQM)' 'CHANNEL(TO.GWQM)' 'CLUSTER(TEST)'; do has "dis clusqmgr" "$word" "$members"; done

for i in $(seq 10); do echo "Test MSG $i" | amqsput QL1 GWQM >/dev/null; done
transcript() {
  echo "Sample AMQSGET0 start"
  printf 'message <Test MSG %s>\n' "$@"
  printf 'no more messages\nSample AMQSGET0 end\n'
}
odd=$(transcript 1 3 5 7 9) even=$(transcript 2 4 6 8 10)
got=$(amqsget QL1 FR1)$(amqsget QL1 FR2)
[ "$got" = "$odd$even" ] || same "odd messages on one host, even on the other" "$even$odd" "$got"

mqsc GWQM <<<"DEFINE QREMOTE(ANY.TEST) RNAME(' ') RQMNAME(' ') DEFBIND(NOTFIXED)"
connect APP GWQM
mqsc APP <<<'DEFINE QREMOTE(OUT) RNAME(QL1) RQMNAME(ANY.TEST) XMITQ(GWQM)'
put OUT APP a b c d e f
same "from outside the cluster" "3 3" "$(depth QL1 FR1) $(depth QL1 FR2)"
