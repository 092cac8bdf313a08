"""A run stays on its machine, and leaves nothing behind."""

import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import scripted
from helpers import CHAT, SCRIPTED, command_line, output_of, run, write

from pronoun_mt import Segment
from pronoun_mt.running.engine import Models
from pronoun_mt.running.processes import local_pool

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def sockets_opened(folder, *command):
    """The address families, by any process or library under the command."""
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", folder / "trace"]
    subprocess.run([*trace, *command], check=True, stdout=subprocess.DEVNULL)
    return set(re.findall(r"socket\((\w+)", (folder / "trace").read_text())) - {"AF_UNIX"}


@needs_strace
def test_the_trace_sees_a_socket_in_a_child(tmp_path):
    child = f"{sys.executable} -c 'import socket; socket.socket()'; true"
    assert sockets_opened(tmp_path, "sh", "-c", child) == {"AF_INET"}


@needs_strace
@pytest.mark.parametrize("command", ["recover", "translate"])
@pytest.mark.parametrize("is_folder", [False, True], ids=["file", "folder"])
def test_no_network_socket_is_opened(tmp_path, command, is_folder):
    (tmp_path / "in").mkdir()
    file = shutil.copy(CHAT, tmp_path / "in")
    arguments = command, tmp_path / "in" if is_folder else file, "-o", tmp_path / "out"
    assert sockets_opened(tmp_path, *command_line(*arguments)) == set()
    assert (tmp_path / "out/chat.zh" if is_folder else tmp_path / "out").stat().st_size


@pytest.mark.parametrize("command", [["recover"], ["translate", "--translator", "scripted"]])
def test_two_jobs_give_the_same_output(tmp_path, command):
    arguments = [*command, write(tmp_path / "a", ["妈妈来了", "好", "不知道"] * 3000), *SCRIPTED]
    assert run(*arguments, "--jobs", 2).stdout == output_of(tmp_path, *arguments)


def test_a_worker_reports_a_model_that_will_not_load():
    result = run("recover", CHAT, "--jobs", 2, "--model", "zh-en", check=False)
    assert result.returncode == 1 and re.fullmatch('Error: .* is of kind ".*\n', result.stderr)


def test_leaving_a_pool_ends_its_own_workers_and_no_other_child():
    bystander = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,))
    bystander.start()
    try:
        models = Models(scripted.Recoverer())
        with local_pool(models, 2) as pool:
            ((result,),) = pool.run_all(models.chunks([Segment("不知道")]))
            assert len(multiprocessing.active_children()) == 2
        assert result.segment.recovered == "我不知道"
        assert multiprocessing.active_children() == [bystander]
    finally:
        bystander.kill()


def processes_marked(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [path] * (mark.encode() in path.read_bytes())
        except OSError:  # it has just ended, or it is another user's
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="finds processes in /proc")
@pytest.mark.parametrize("name", ["in", "in/a"])
def test_nothing_outlives_a_driver_that_is_killed(tmp_path, name):
    (tmp_path / "in").mkdir()
    write(tmp_path / "in/a", ["好"])
    stuck = "sh -c 'sleep 300 & sleep 0.3; touch started; wait'"
    command = command_line("translate", name, "-o", "out", "--no-recover", "--translator", stuck)
    mark = f"run-in-{tmp_path}"
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"MARK": mark}) as driver:
        assert eventually((tmp_path / "started").exists) and len(processes_marked(mark)) > 2
        driver.send_signal(signal.SIGKILL)
    assert eventually(lambda: not processes_marked(mark))


def test_a_worker_that_is_still_starting_ignores_ctrl_c(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "if '--multiprocessing-fork' in sys.orig_argv:\n"
        "    open(__file__ + '.ran', 'w').close()\n"
        "    os.kill(os.getpid(), signal.SIGINT)\n"
    )
    path = os.pathsep.join([str(tmp_path), os.environ["PYTHONPATH"]])
    result = run("recover", CHAT, *SCRIPTED, "--jobs", 2, env=os.environ | {"PYTHONPATH": path})
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "sitecustomize.py.ran").exists()
