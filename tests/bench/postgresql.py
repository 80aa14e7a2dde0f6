"""PostgreSQL as a queue table, on a Unix socket: COPY in, DELETE RETURNING out."""

import glob
import os
import shutil

from harness import expect, expect_same_file, run

TAKE = "COPY (WITH gone AS (DELETE FROM q {} RETURNING id, body) SELECT body FROM gone ORDER BY id) TO STDOUT"


class Postgresql:
    name = "PostgreSQL"
    sync_mode = "fsync and synchronous_commit on"

    def __init__(self, folder, inputs, watch):
        self.inputs, self.watch = inputs, watch
        programs = os.path.dirname(max(glob.glob("/usr/lib/postgresql/*/bin/pg_ctl")))
        # The server refuses to run as root.
        self.control = f"{programs}/pg_ctl -s -D {folder}/data"
        if os.geteuid() == 0:
            os.chmod(os.path.dirname(folder), 0o711)
            shutil.chown(folder, "nobody")
            self.control = f"env -C / setpriv --reuid nobody --regid nogroup --clear-groups {self.control}"
        run(f"{self.control} init -o '-U bench -A trust --locale C --no-sync'")
        settings = f"-k {folder} -c listen_addresses= -c shared_buffers=1GB -c max_wal_size=8GB -c work_mem=512MB"
        run(f"{self.control} start -l {folder}/log -o '{settings}'")
        self.psql = f"{programs}/psql -XqAt -v ON_ERROR_STOP=1 -h {folder} -U bench postgres -c"

    def close(self):
        run(f"{self.control} stop -m immediate")

    def sql(self, statement):
        return f'{self.psql} "{statement}"'

    def empty(self):
        run(self.sql("DROP TABLE IF EXISTS q, r; CREATE TABLE q(id bigserial PRIMARY KEY, body text);"
                     "CREATE TABLE r(LIKE q INCLUDING INDEXES)"))

    def expect_rows(self, count, table="q"):
        expect("the rows", count, run(self.sql(f"SELECT count(*) FROM {table}")))

    def fill(self, source):
        self.empty()
        seconds = self.watch.once(self.sql("COPY q(body) FROM STDIN"), source)
        self.expect_rows(self.inputs.count)
        return seconds

    def take(self, condition, wanted):
        self.put_all()
        seconds = self.watch.once(self.sql(TAKE.format(condition)), stdout=self.inputs.output)
        expect_same_file(wanted, self.inputs.output)
        return seconds

    def put_one(self):
        self.empty()
        seconds = self.watch.typical([self.sql(f"INSERT INTO q(body) VALUES('{self.inputs.body}')")] * self.inputs.REPEATS)
        self.expect_rows(self.inputs.REPEATS)
        return seconds

    def get_one(self):
        self.put_one()
        seconds = self.watch.typical([self.sql(TAKE.format("WHERE id = (SELECT min(id) FROM q)"))] * self.inputs.REPEATS)
        self.expect_rows(0)
        return seconds

    def put_all(self):
        return self.fill(self.inputs.lines)

    def put_described(self):
        return self.fill(self.inputs.json_lines)

    def get_all(self):
        return self.take("", self.inputs.lines)

    def get_every_second(self):
        return self.take("WHERE body LIKE '% even %'", self.inputs.even_lines)

    def move_all(self):
        self.put_all()
        seconds = self.watch.once(self.sql("WITH gone AS (DELETE FROM q RETURNING *) INSERT INTO r SELECT * FROM gone"))
        self.expect_rows(self.inputs.count, "r")
        return seconds
