"""The same work gives the same results in one process, in many, and on a Dask cluster."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from index_material import QUERIES, TINY_MEMORY, orphans, whole_state, write, write_articles

import xmlsift
from xmlsift import XmlsiftError, build
from xmlsift.workers import Workers


@pytest.fixture
def docs(tmp_path):
    return write_articles(tmp_path / "docs", 24)


def local_state(docs):
    build(docs, docs.with_name("local"), workers=1)
    return whole_state(docs.with_name("local"))


def build_in_parallel(docs):
    build(docs, docs.with_name("index"), workers=2, memory="256K")
    return docs.with_name("index")


def test_results_come_in_the_order_of_their_tasks():
    with Workers(3) as workers:
        assert workers.map(abs, range(0, -50, -1)) == list(range(50))


def test_an_error_in_one_task_ends_the_others():
    with pytest.raises(ValueError, match="non-negative"), Workers(2) as workers:
        workers.map(time.sleep, [3600, -1])
    assert not multiprocessing.active_children()


def test_an_error_ends_workers_that_are_sending_results():
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt), Workers(2) as workers:
            for _ in workers.as_finished(bytes, [1, *[1 << 24] * 20]):
                time.sleep(0.03)
                raise KeyboardInterrupt
        assert not multiprocessing.active_children()


def test_a_killed_worker_is_a_clear_error():
    with pytest.raises(XmlsiftError, match="worker process was killed"), Workers(2) as workers:
        workers.map(signal.raise_signal, [signal.SIGKILL] * 2)


def test_a_threaded_program_can_build(docs):
    with ThreadPoolExecutor() as threads:
        assert whole_state(threads.submit(build_in_parallel, docs).result()) == local_state(docs)


def test_a_process_that_may_have_no_children_can_build(docs):
    process = multiprocessing.get_context("fork").Process(target=build_in_parallel, args=[docs], daemon=True)
    process.start()
    process.join()
    assert whole_state(docs.with_name("index")) == local_state(docs)


@pytest.mark.parametrize("threads", [0, 1])
def test_a_script_needs_no_main_guard(tmp_path, docs, threads):
    script = f"""
import threading, time, xmlsift
print("started")
for _ in range({threads}):
    threading.Thread(target=time.sleep, args=[600], daemon=True).start()
print(xmlsift.build("docs", "index", workers=2, memory="256K").documents)
"""
    command = [sys.executable, write(tmp_path / "script.py", script)]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr) == ("started\n24\n", "")


@pytest.fixture
def cluster(tmp_path):
    """The address of a scheduler on loopback, its process, and those of its two workers."""
    distributed = pytest.importorskip("distributed")
    file = str(tmp_path / "scheduler.json")
    shared = ["--host", "127.0.0.1", "--scheduler-file", file, "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]

    def start(*arguments):
        process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *shared], cwd=tmp_path)
        exits.callback(process.wait)
        exits.callback(process.kill)
        return process

    with ExitStack() as exits:
        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=file, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, scheduler, workers


def killing(process, index):
    """A progress listener that kills a process once some files have been read."""

    def listen(progress):
        if progress.stage == "reading" and process.poll() is None and any(index.glob("*.journal")):
            os.kill(process.pid, signal.SIGKILL)

    return listen


def test_a_cluster_survives_losing_a_worker_and_reports_losing_its_scheduler(tmp_path, cluster):
    address, scheduler, workers = cluster
    docs, index = write_articles(tmp_path / "docs", 60), tmp_path / "index"
    build(docs, index, scheduler=address, memory=TINY_MEMORY, progress=killing(workers[0], index))
    assert workers[0].wait(10) == -signal.SIGKILL
    assert (whole_state(index), orphans(index)) == (local_state(docs), set())

    topics = {str(number): query for number, query in enumerate(QUERIES * 8)}
    for name, options in {"cluster": {"scheduler": address}, "here": {"workers": 1}}.items():
        xmlsift.write_run(xmlsift.run_topics(xmlsift.Index.open(index), topics, **options), tmp_path / name)
    assert (tmp_path / "cluster").read_text() == (tmp_path / "here").read_text() != ""

    other = tmp_path / "other"
    with pytest.raises(XmlsiftError, match="cluster"):
        build(docs, other, scheduler=address, memory=TINY_MEMORY, progress=killing(scheduler, other))


def test_a_wrong_address_is_a_clear_error_and_makes_no_folder(tmp_path, docs):
    pytest.importorskip("distributed")
    with pytest.raises(XmlsiftError, match="no Dask scheduler"):
        build(docs, tmp_path / "index", scheduler="nonsense://127.0.0.1:0")
    assert not (tmp_path / "index").exists()
