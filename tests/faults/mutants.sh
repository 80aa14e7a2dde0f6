# shellcheck shell=bash
# The safeguards that scripts/mutants takes out.
#
#   mutant NAME SAFEGUARD TEST FILE TEXT REPLACEMENT
#
# The replacement takes the place of the first TEXT in the file. In it, ORIGINAL stands for that text, and MUTATED is
# true only while this mutant is in force.
left_out='if (!MUTATED) ORIGINAL'
never='(!MUTATED && ORIGINAL)'
unsynced='tx.commit(MUTATED ? Sync::later : Sync::now);'
log=storage/commit/log.cpp

# The store.
mutant commit-sync "the sync that follows a commit" power_loss:put $log 'file.sync_data();' "$left_out"
mutant checkpoint-syncs "SQLite's syncs in a checkpoint" power_loss:checkpoint storage/commit/open_store.cpp \
  'opened->database.execute(writer_settings);' 'ORIGINAL if (MUTATED) opened->database.execute("PRAGMA synchronous=OFF");'
mutant reader-sync "a reader's sync of what a killed writer left" "power_loss:first reader" storage/transaction.cpp \
  'access == Access::read && sync == Sync::now' "$never"
mutant log-rewrite "writing the log again after a failed sync" io_errors:checkpoint $log \
  'file_.write_at(frame.offset, frame.bytes);' "$left_out"
mutant dead-syncer "noticing a writer that died in its sync" io_errors:checkpoint $log \
  'attempted.lineage == seen_.lineage' "$never"
mutant log-folders "the sync of a new log's folders" "power_loss:create a manager" $log \
  'sync_folder(file_.path().parent_path().parent_path());' "$left_out"
mutant rename-sync "the sync of a folder after a rename" "power_loss:create a manager" storage/files/file.cpp \
  'sync_folder(folder_of(target));' "$left_out"

# A full disk.
mutant log-reserve "the room that the log holds back" full-disk.sh $log 'file_.reserve(log_reserve);' "$left_out"
mutant page-reserve "the room that a commit sets aside for its checkpoint" full-disk.sh $log \
  'reserve_pages(reserve);' "$left_out"
mutant reserve-for-gets "keeping puts out of the spare room" full-disk.sh $log \
  'reserve == Reserve::kept && !leaves_enough' "$never"
mutant claim-reserve "the room for consumers' claims" full-disk.sh storage/store.cpp \
  'ClaimBoard{store.locks().file()}.reserve();' "$left_out"

# Replacing a database.
mutant old-log "removing the old log before a swap" power_loss:restore storage/commit/swap.cpp \
  'remove_file(companion);' 'if (!MUTATED || companion != log_path(database)) ORIGINAL'
mutant swap-finished "finishing a swap that a crash has cut short" power_loss:restore storage/commit/open_store.cpp \
  $'if (file_status(next_path(folder)))\n' 'if (!MUTATED) ORIGINAL'
mutant draft-sync "the sync of a new database" power_loss:migration storage/upkeep/rebuild.cpp \
  'begin_draft(draft, FileKind::store);' \
  'ORIGINAL if (MUTATED) draft.execute("COMMIT;PRAGMA synchronous=OFF;BEGIN");'
mutant hot-journal "rolling back a store of format 1" power_loss:migration storage/upkeep/migration.cpp \
  'Database{path}.number("PRAGMA user_version");' 'if (MUTATED) remove_file(journal_path(path)); ORIGINAL'
mutant damaged-kept "the sync of the files that a salvage keeps" power_loss:salvage storage/upkeep/salvage.cpp \
  'sync_folder(keep);' "$left_out"
mutant missing-commits "refusing a store whose log has lost commits" damage.sh storage/commit/hold.cpp \
  'if (!marks.synced.commit.is_after(counters.commit)) return;' 'ORIGINAL if (MUTATED) return;'
mutant past-bad-frame "salvaging the commits that follow a damaged frame" damage.sh storage/upkeep/salvage.cpp \
  'dropped_by_sqlite > 0' "$never"

# Channels.
mutant sender-sync "the sender's sync before a packet is posted" "power_loss:local channel" libqm/transport/sending.cpp \
  $'take_load(tx));\n        tx.commit();' $'take_load(tx));\n'"$unsynced"
mutant receiver-sync "the receiver's sync before it acknowledges" "power_loss:local channel" libqm/transport/intake.cpp \
  'tx.commit();' "$unsynced"
mutant new-hints "new hints after a restart" "power_loss:put that is not forwarded" libqm/manager/backlog_note.cpp \
  'renew_after_restart(home_);' "$left_out"
mutant duplicate-check "the receiver's check for repeats" "power_loss:carried channel" libqm/transport/receiving.cpp \
  'if (had >= shipment.count || !follows_on) return Fate::used;' \
  'if (MUTATED && (had >= shipment.count || !follows_on)) {
     receipt.accepted = shipment.first - 1; receipt.token = shipment.previous;
     return take_shipment({shipment.first, shipment.count, shipment.token, shipment.previous}, unpack);
   } ORIGINAL'
mutant sender-check "the check of a sender's key" simulation libqm/transport/intake.cpp \
  'known->second->key == packet.sender' '(MUTATED || ORIGINAL)'
mutant reallocation "passing on the messages of a failed cluster channel" simulation libqm/jobs/reallocate.cpp \
  'return header->destination;' '{ if (MUTATED) return Discard{}; ORIGINAL }'

# Consumers.
mutant saved-body "the sync of a body that a get has saved" power_loss:get libqm/formats/message_folder.cpp \
  'unnamed.files[index].first.sync();' "$left_out"
mutant read-ahead "removing a chunk only once it is delivered" "power_loss:threaded get that settles first" \
  libqm/messages/get.cpp 'background.beside(' \
  'if (MUTATED) { background.wait(); remove(current.chunk); deliver(current.chunk); continue; } ORIGINAL'
mutant one-commit "one commit for a request and its reply" power_loss:reply libqm/messages/unit.cpp 'store_puts(tx);' \
  'if (MUTATED) { tx.commit(); Transaction next{manager_}; store_puts(next); next.commit(); return clear(); } ORIGINAL'
mutant unit-sync "the sync of a unit of work" "power_loss:unit of work" libqm/messages/unit.cpp \
  'manager_.store().sync(number);' "$left_out"
mutant backout-sync "the sync of a backout" power_loss:backout libqm/messages/get.cpp \
  $'chunk.batches());\n    tx.commit();' "chunk.batches()); $unsynced"
mutant delay "holding a delayed message back" "power_loss:delayed put" libqm/messages/get.cpp \
  'options.takes_delayed ?' 'MUTATED || ORIGINAL'
mutant trigger-again "triggering anew what a dead program has left" power_loss:trigger libqm/delivery/triggers.cpp \
  'occasion_.monitor_is_new && !has_consumer_' "$never"

# Reports.
mutant expiry-kept "keeping an expired message until its report is made" "power_loss:expiry report" \
  libqm/queues/expiry.cpp 'keep_for_expiry_report(tx, batch);' "$left_out"
mutant one-arrival "one report of arrival, however often a message moves" "power_loss:arrival report" \
  libqm/delivery/delivery.cpp '!std::exchange(descriptor.arrival_reported, true)' '(ORIGINAL || MUTATED)'
mutant report-kept "keeping a report that every queue refuses" simulation libqm/delivery/reporter.cpp \
  'stuck && !keep_as_last_resort' '!MUTATED && ORIGINAL'

# The MQI.
mutant mqput-sync "the sync of a persistent put" "power_loss:MQI put" libqm/mqi/syncpoint.cpp \
  'admission.is_persistent ?' '!MUTATED && ORIGINAL'
mutant mqget-sync "the sync of a persistent get" "power_loss:MQI get" libqm/mqi/get.cpp \
  'attempt.has_removed_persistent()' "$never"
mutant mqcmit-sync "the sync of a persistent unit" "power_loss:MQI unit of work" libqm/mqi/syncpoint.cpp \
  'session.pending.is_persistent ?' '!MUTATED && ORIGINAL'
mutant mqdisc-sync "the sync of all else in MQDISC" "power_loss:MQI put" libqm/mqi/connect.cpp \
  'Snapshot{session.manager, Manager::Need::any_state}.commit();' "$left_out"
mutant mqcmit-failed "backing out a unit whose commit has failed" "io_errors:MQI unit of work" libqm/mqi/syncpoint.cpp \
  'refuse_to_commit(session, current_error());' '{ if (MUTATED) throw; ORIGINAL }'
mutant mqi-in-doubt "telling a program that its put may be stored" "io_errors:MQI put" libqm/mqi/arguments.cpp \
  'failure.kind() == storage::Failure::Kind::unsynced' "$never"
mutant mqget-delay "holding a delayed message back from MQGET" simulation libqm/mqi/find.cpp \
  'message.due > tx_.now()' "$never"
