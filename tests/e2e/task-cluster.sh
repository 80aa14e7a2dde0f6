#!/usr/bin/env bash
# Tasks and subscriptions whose route is a cluster's.
. "$(dirname "$0")/lib.sh"
managers F1 F2 A B
cluster C F1 F2 A B
for manager in A B; do mqsc $manager <<<"DEFINE TOPIC(T) TOPICSTR('t')"; done
for manager in F1 F2; do mqsc $manager <<<"DEFINE QLOCAL(WORK) CLUSTER(C) DEFBIND(NOTFIXED)"; done
mqsc B <<<"DEFINE SUB(WORK) TOPICSTR('t/#') DEST(WORK)"

qmput --topic t A --body low --priority 0
qmput --topic t/x A --body high --priority 9
exits 0 qmtask create sync -m A --source-topic t --target-unit B --target-topic t --start min --confirm 30s
for body in 1 2; do qmput --topic t A --body $body; done
same "through the cluster" "low high 1 2" "$(qmbrowse --topic t B --bodies | paste -sd' ')"
same "a cluster queue shares out a subscription's copies" "2 2" "$(depth WORK F1) $(depth WORK F2)"
says 69 "unit NOBODY is unknown" qmtask create x -m A --source-topic t --target-unit NOBODY --target-topic t --start min
