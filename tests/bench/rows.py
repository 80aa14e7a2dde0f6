"""The rows of the table: a job of qmkit's, what it is compared with, and the highest ratio that meets the goal."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A method of a contender, and the entry to take if it returns several figures."""

    contender: str
    job: str
    entry: str = ""


@dataclass(frozen=True)
class Row:
    name: str  # for --only
    title: str
    ours: Figure
    against: Figure | float  # a number is in `unit`
    goal: float | None
    unit: str = "s"
    against_fastest: bool = False  # Otherwise a goal against the peers is a ratio to Valkey.
    slow_goal: float | None = None  # with --slow-syncs

    def contenders(self) -> set[str]:
        return {figure.contender for figure in (self.ours, self.against) if isinstance(figure, Figure)}


def ours(job, entry=""):
    return Figure("qmkit", job, entry)


def growth_in(job: str, entry: str = "") -> tuple[Figure, Figure]:
    """A figure of the estate's for many, and the same for few."""
    return Figure("estate", job, f"{entry} many".strip()), Figure("estate", job, f"{entry} few".strip())


def crowded(job: str, entry: str) -> Figure:
    return Figure("crowded", job, entry)


def peer(job, entry=""):
    """Each of the peers."""
    return Figure("peer", job, entry)


LOCAL_MOVE = peer("move_all")
SMALL_COMMANDS = ("put", "get", "get by id", "get by correlation id", "depth")
DEAD_LETTER_JOBS = ("summary", "retry", "handler")
BULK_JOBS = {"put_all": "put all", "put_described": "put all with own descriptors", "get_all": "get all",
             "get_every_second": "get every second one", "move_all": "reroute all", "transfer": "transfer all",
             "large_in_and_out": "a 100 MB message in and out"}
# Each has its name, its title, qmkit's job, Valkey's job, and the goal.
MQI_JOBS = (("single", "persistent, one at a time", "calls", "calls", 0.9),
            ("units", "in units of 100", "calls_in_units", "calls", 0.2),
            ("non-persistent", "non-persistent", "calls_not_persistent", "calls", 0.2),
            ("parallel", "persistent, 8 processes", "calls_in_parallel", "calls_in_parallel", None))

ROWS = [
    Row("put-one.qmput", "One put, `qmput`", ours("put_one"), peer("put_one"), 0.65, slow_goal=0.9),
    Row("put-one.amqsput", "One put, `amqsput`", ours("amqsput_one"), peer("put_one"), 0.65, slow_goal=0.9),
    Row("put-one.disk", "One put, against the disk", ours("put_one"), Figure("disk", "put_one"), None),
    Row("put-one.remote", "One put to another manager", ours("put_one_remotely"), peer("put_one"), 1.5, slow_goal=2),
    Row("get-one.qmget", "One get, `qmget`", ours("get_one"), peer("get_one"), 0.65, slow_goal=0.9),
    Row("get-one.amqsget", "One get, `amqsget`", ours("amqsget_one"), peer("get_one"), 0.65, slow_goal=0.9),
    Row("loops.all", "8 shell loops putting at once", ours("put_in_parallel"), peer("put_in_parallel"), 0.75,
        slow_goal=0.9),
    Row("loops.longest", "8 loops: the longest single put",
        ours("put_in_parallel", "longest"), peer("put_in_parallel", "longest"), None),
    Row("loops.fairness", "8 loops: the last to end, against the first", ours("put_in_parallel", "slowest"),
        ours("put_in_parallel", "quickest"), 1.5),
    Row("first-message", "Create a manager, define, put, get", ours("first_message"), 0.05, 1),
    Row("put-all.qmput", "Put all, `qmput`", ours("put_all"), peer("put_all"), 0.5, slow_goal=0.5),
    Row("put-all.amqsput", "Put all, `amqsput`", ours("amqsput_all"), peer("put_all"), 0.5, slow_goal=0.5),
    Row("put-all.disk", "Put all, against the disk", ours("put_all"), Figure("disk", "put_all"), None),
    Row("get-all", "Get all, to a synced file", ours("get_all"), peer("get_all"), 0.5, slow_goal=0.5),
    Row("every-second", "Get every second one", ours("get_every_second"), peer("get_every_second"), 0.5,
        against_fastest=True),
    Row("descriptors.json", "Put all with own descriptors, `qmput --json`",
        ours("put_described"), peer("put_described"), 0.5, against_fastest=True),
    Row("descriptors.dump", "Put all with own descriptors, `dmpmqmsg`", ours("load_dump"), peer("put_described"), None),
    Row("dump.load", "A `dmpmqmsg` load, against 400 MB of dump a second",
        Figure("bulk", "load", "time"), Figure("bulk", "load", "at 400 MB a second"), 1),
    Row("dump.files", "A file for each message, `dmpmqmsg` against `qmget --dir`",
        Figure("bulk", "file_for_each", "dmpmqmsg"), Figure("bulk", "file_for_each", "qmget"), 1.5),
    Row("where", "Select by `--where`, against `--property`",
        ours("select_described", "where"), ours("select_described", "property"), 1.3),
    Row("reroute", "Reroute all locally", ours("move_all"), LOCAL_MOVE, 0.01),
    Row("transfer", "Transfer all to another manager", ours("transfer"), peer("transfer"), 0.5, slow_goal=0.5),
    Row("large", "A 100 MB message in and out", ours("large_in_and_out"), Figure("disk", "large_in_and_out"), 1.5),
    Row("disk.put", "Disk after a bulk put, against the bodies", ours("bytes_after_put"), ours("body_bytes"), 1.2, "B"),
    Row("disk.cycles", "Disk after three more cycles", ours("bytes_after_cycles"), ours("bytes_after_put"), 1.01, "B"),
    Row("consumers.pipe", "Get all, through a pipe to a synced file", ours("get_through_pipe"), peer("get_all"), 0.33),
    Row("consumers.put", "Put all, from a pipe", ours("put_through_pipe"), peer("put_all"), 0.5),
    Row("consumers.exec", "`--exec true`, against a loop of `sh -c true`",
        ours("run_commands", "worker"), ours("run_commands", "loop"), 1.5),
    Row("consumers.follow", "A selective follower behind a bulk job, against none",
        ours("follow_selectively", "deep"), ours("follow_selectively", "empty"), 1.5),
    Row("consumers.reply", "Request and reply across a channel, against 0.1.0",
        ours("request_reply"), Figure("earlier", "request_reply_by_hand"), 0.33),
    *(Row(f"earlier.{job.replace('_', '-')}", f"Against 0.1.0: {title}", ours(job), Figure("earlier", job), 1.5)
      for job, title in BULK_JOBS.items()),
    *(Row(f"mqi.{verb}-{name}", f"MQ{verb.upper()}, {title}, against `valkey-benchmark`",
          ours(job, verb), Figure("valkey", theirs, verb), goal)
      for name, title, job, theirs, goal in MQI_JOBS for verb in ("put", "get")),
    Row("mqsc.script", "MQSC script of 10,000 commands", ours("script_of_10000"), 1.0, 1),
    Row("mqsc.growth", "MQSC, a tenth of 100,000 commands",
        ours("tenth_of_script_of_100000"), ours("script_of_10000"), 1.3),
    *(Row(f"deep.{name.replace(' ', '-')}", f"Flat at ten times the messages: {name}",
          ours("when_deep", name), ours("when_empty", name), 1.3)
      for name in SMALL_COMMANDS),
    Row("deep.own-correlation-ids", "Get by correlation id, behind a bulk job of others",
        ours("when_deep_in_ids", "get by correlation id"), ours("when_empty", "get by correlation id"), 1.3),
    *(Row(f"wide.{name.replace(' ', '-')}", f"Flat with 10,000 queues: {name}",
          ours("when_wide", name), ours("when_empty", name), 1.3)
      for name in SMALL_COMMANDS),
    *(Row(f"dead-bulk.{name}", f"Dead letters from a bulk put: {name}",
          ours("dead_letters_in_bulk", name), LOCAL_MOVE, 0.1)
      for name in DEAD_LETTER_JOBS),
    *(Row(f"dead-own.{name}", f"Dead letters with own descriptors: {name}",
          ours("dead_letters_described", name), LOCAL_MOVE, 0.5)
      for name in DEAD_LETTER_JOBS),
    Row("dead-unlike.summary", "Dead letters with own reasons: a summary's memory",
        Figure("bulk", "many_reasons", "memory"), 64e6, 1, "B"),
    # 5 s for a million, where Valkey takes 2.8 s.
    Row("dead-unlike.retry", "Dead letters with own missing queues: retry",
        Figure("bulk", "many_reasons", "retry"), LOCAL_MOVE, 1.8),
    Row("cluster.gateway", "Cluster: all through a gateway, against one channel",
        ours("put_through_gateway"), ours("put_through_channel"), 3),
    Row("cluster.form", "Cluster: forming 50 members, against 3",
        ours("cluster_of_50", "form"), ours("cluster_of_3", "form"), None),
    Row("cluster.form-50", "Cluster: forming 50 members", ours("cluster_of_50", "form"), 1.0, 1),
    Row("cluster.form-200", "Cluster: forming 200 members, against 50",
        Figure("estate", "form_large_cluster"), ours("cluster_of_50", "form"), 16),
    Row("cluster.put", "Cluster: one put with 50 members, against 3",
        ours("cluster_of_50", "put"), ours("cluster_of_3", "put"), 2),
    Row("estate.define", "A DEFINE beside 200 stalled managers, against none",
        *growth_in("among_stalled_managers", "define"), 1.5),
    Row("estate.get", "A get beside 200 stalled managers, against none", *growth_in("among_stalled_managers", "get"), 1.5),
    Row("estate.follow-idle", "Following 200 idle managers: processor time in a second",
        Figure("estate", "following", "idle many"), 1.0, 0.01),
    Row("estate.follow-busy", "Following 200 managers at ten puts a second, against 2", *growth_in("following", "busy"), 1.5),
    Row("estate.channels", "A remote put with 1,000 channels, against one", *growth_in("among_channels"), 1.3),
    *(Row(f"estate.stray-{verb}", f"A {verb} among 100,000 stray spool files, against 2,000",
          *growth_in("among_stray_files", verb), 1.5)
      for verb in ("put", "get")),
    Row("estate.silent-peer", "The first put after SHORTTMR to a silent peer, against one before",
        Figure("estate", "to_silent_peer", "after"), Figure("estate", "to_silent_peer", "before"), 3),
    Row("estate.full-queue", "Written in 4 s while the target is full, against what waits",
        Figure("estate", "to_full_queue", "written"), Figure("estate", "to_full_queue", "waiting"), 0.001, "B"),
    Row("crowded.publish-lock", "The longest put beside 20,000 publications to 1,000 subscribers",
        crowded("publish_to_many", "longest put"), 0.1, 1),
    Row("crowded.publish-time", "Those publications, against a bulk put with own descriptors",
        crowded("publish_to_many", "time"), ours("put_described"), None),
    Row("crowded.publish-disk", "Their disk, against their input",
        crowded("publish_to_many", "bytes"), crowded("publish_to_many", "input"), 10, "B"),
    *(Row(f"crowded.{job}-lock", f"The longest put beside a bulk {job}", crowded("large_jobs", job), 0.1, 1)
      for job in ("put", "reroute", "purge", "clear", "expiry")),
    Row("crowded.consumers", "A put beside 200 idle consumers, against none",
        crowded("put_beside_consumers", "beside"), crowded("put_beside_consumers", "alone"), 1.5),
    Row("crowded.correlation-id", "A get behind a bulk job of random correlation ids, against a plain get",
        crowded("get_behind_other_ids", "by id"), crowded("get_behind_other_ids", "plain"), 1.5),
    *(Row(f"crowded.expiring-{job}", f"{title} while a bulk job expires in turn, against one message",
          crowded("when_expiring", job), crowded("when_expiring", f"empty {job}"), 1.3)
      for job, title in (("qmstat", "`qmstat`"), ("put", "A refused put"))),
    Row("topic.put", "Topic: ten subscribers, against a put", ours("publish_to_ten", "time"), ours("put_all"), 2),
    Row("topic.disk", "Topic: their disk, against a put's",
        ours("publish_to_ten", "bytes"), ours("bytes_after_put"), 2, "B"),
    Row("topic.task", "Topic: a task's catch-up, against a transfer", ours("task_catches_up"), ours("transfer"), 1.5),
    Row("relay.all", "Relay: all between two homes, against publishing each",
        Figure("nats", "relay_all"), Figure("nats", "publish_all"), 0.5),
    Row("relay.one", "Relay: one message's delay, against one publish",
        Figure("nats", "relay_one"), Figure("nats", "publish_one"), None),
]
