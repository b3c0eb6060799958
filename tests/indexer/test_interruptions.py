"""Whatever stops a write, the index is as before it or as after it, and the next write finishes the job."""

import errno
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from itertools import count

import pytest
from index_material import (
    TINY_MEMORY,
    bm25_state,
    exit_status,
    fork,
    kill,
    orphans,
    search,
    segments,
    whole_state,
    write,
    write_articles,
)

from xmlsift import XmlsiftError, build
from xmlsift.store.manifest import MANIFEST
from xmlsift.store.snapshot import find_damage
from xmlsift.text.terms import Analyzer


class Write:
    """One kind of write, ready to be tried again and again from the same start."""

    def __init__(self, folder, kind):
        self.docs, self.start, self.index = (
            write_articles(folder / "docs", 40),
            folder / "start",
            folder / "ix",
        )
        self.start.mkdir()
        self.options = {"memory": "1G"} if kind == "merge" else {"memory": "256K", "workers": 2}
        if kind != "build":
            build(self.docs, self.start)
            (self.docs / "d20.xml").unlink()
            write_articles(self.docs, 12 if kind == "update" else 1, seed=1)
        if kind == "merge":
            for number in range(2):
                build([], self.start, documents={f"note{number}": "zak vak"})
        self.reset()
        self.old, started = self.state(), time.monotonic()
        assert exit_status(fork(self.run)) == 0
        self.seconds, self.new = time.monotonic() - started, self.state()
        assert self.old != self.new
        assert kind != "merge" or len(segments(self.index)) < len(segments(self.start))

    def reset(self):
        shutil.rmtree(self.index, ignore_errors=True)
        shutil.copytree(self.start, self.index)

    def run(self):
        return build(self.docs, self.index, **self.options)

    def state(self):
        return bm25_state(self.index) if (self.index / MANIFEST).exists() else None

    def assert_recovers(self):
        assert self.state() in (self.old, self.new)
        self.options, options = {**self.options, "workers": 1}, self.options
        self.run()
        self.options = options
        assert (self.state(), orphans(self.index), find_damage(self.index)) == (self.new, set(), [])


@pytest.fixture(params=["build", "update", "merge"])
def job(request, tmp_path):
    return Write(tmp_path, request.param)


def test_a_kill_at_any_moment_leaves_the_old_state_or_the_new(job):
    rng, kills = random.Random(0), 0
    while kills < 34:
        job.reset()
        pid, delay = fork(job.run), rng.uniform(0, job.seconds)
        time.sleep(delay)
        status = kill(pid)
        assert status in (0, -signal.SIGKILL)
        kills += status != 0
        job.seconds = job.seconds if status else (job.seconds + delay) / 2
        job.assert_recovers()


def test_a_disk_that_fills_at_any_sync_leaves_the_old_state_or_the_new(job, monkeypatch):
    def fsync(_):
        if next(syncs_left) <= 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    job.options["workers"] = 1
    for last in count():
        job.reset()
        syncs_left = count(last, -1)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                job.run()
                break
            except XmlsiftError as error:
                assert f"{job.index}: No space left" in str(error)
        job.assert_recovers()
    assert last > 4


@pytest.mark.parametrize("size", [0, 300, 4000])
def test_a_file_that_cannot_grow_leaves_the_old_state(job, size):
    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        with pytest.raises(XmlsiftError, match="File too large"):
            job.run()

    job.reset()
    assert exit_status(fork(limited)) == 0
    assert job.state() == job.old
    job.assert_recovers()


def test_every_file_is_synced_before_the_manifest_names_it(tmp_path, monkeypatch):
    def replace(source, target, real=os.replace):
        real(source, target)
        events.append(os.path.basename(target))

    events, index = [], tmp_path / "index"
    monkeypatch.setattr(os, "fsync", lambda descriptor: events.append(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", replace)
    build(write_articles(tmp_path / "docs", 3), index)
    commit = events.index(MANIFEST)
    assert {path.stat().st_ino for path in index.iterdir() if path.suffix != ".lock"} <= set(events[:commit])
    assert events[commit - 1] == events[commit + 1] == index.stat().st_ino


@pytest.fixture
def interrupted(tmp_path):
    """A build that was killed when it had read all its files, and the segments that it left."""

    def die(progress):
        if progress.stage == "mining":
            os.kill(os.getpid(), signal.SIGKILL)

    docs, index = write_articles(tmp_path / "docs", 12), tmp_path / "index"
    assert exit_status(fork(lambda: build(docs, index, memory=TINY_MEMORY, progress=die))) == -signal.SIGKILL
    return docs, index, {path.name for path in index.glob("*.segment")}


def finish(docs, index, **options):
    build(docs, index, memory=TINY_MEMORY, **options)
    build(docs, index.with_name("fresh"), **options)
    assert whole_state(index) == whole_state(index.with_name("fresh"))
    assert not orphans(index)
    return set(segments(index))


def test_a_build_resumes_from_its_finished_segments(interrupted):
    docs, index, left = interrupted
    assert finish(docs, index) == left


@pytest.mark.parametrize("spoilt", ["source", "segment", "journal"])
def test_resuming_reads_again_what_has_changed_or_is_damaged(interrupted, spoilt):
    docs, index, left = interrupted
    if spoilt == "source":
        write(docs / "d3.xml", "<p>zak quince</p>")
    else:
        path = min(index.glob(f"*.{spoilt}"))
        path.write_bytes(path.read_bytes().replace(b'"runs": [[0, 1]', b'"runs": [[0, 2]').replace(b"keys", b"kegs"))
    assert set() < finish(docs, index) & left < left


def test_nothing_is_resumed_under_other_settings(interrupted):
    docs, index, left = interrupted
    assert not finish(docs, index, language="de") & left


def test_nothing_is_resumed_under_another_stemmer(interrupted, monkeypatch):
    docs, index, left = interrupted
    monkeypatch.setattr(Analyzer, "fingerprint", lambda _: "another")
    assert not finish(docs, index) & left


def test_ctrl_c_ends_a_build_and_its_workers_quietly(tmp_path):
    docs, index = write_articles(tmp_path / "docs", 400), tmp_path / "index"
    arguments = ["index", str(docs), "--index", str(index), "--workers", "2"]
    command = [sys.executable, "-m", "xmlsift", *arguments, "--memory", TINY_MEMORY]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while process.poll() is None and not any(index.glob("*.journal")):
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGINT)
    # The pipe closes only when every worker has gone.
    assert (process.communicate(timeout=60)[1].strip(), process.returncode) == ("", 130)
    assert "400 documents" in search(*arguments).stderr
    assert not orphans(index)
