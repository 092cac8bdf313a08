"""`--ray-address`, against a real Ray.

Ray listens on every interface and calls cloud metadata addresses, so it runs only in a network
namespace that has nothing but loopback. A PID namespace ends all its processes with the test.
"""

import subprocess
import sys

import pytest
from helpers import ROOT, needs, write

ISOLATED = ["unshare", "-rn", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-ec"]
SCRIPT = """
ip link set lo up
test "$(ip -o link show up | wc -l)" = 1
export RAY_USAGE_STATS_ENABLED=0 RAY_TMPDIR=$(mktemp -d)
export RAY_AUTH_MODE=token RAY_AUTH_TOKEN=$("$0" -c 'import secrets; print(secrets.token_hex())')
trap 'rm -rf "$RAY_TMPDIR"' EXIT
"$0" -m ray.scripts.scripts start --head --node-ip-address 127.0.0.1 --port 6379 --num-cpus 2 \
    --include-dashboard false --object-store-memory 100000000 >ray.log 2>&1
"$0" "$1" translate in -o out --model scripted --translator "$0 $PWD/killer.py" \
    --ray-address 127.0.0.1:6379 2>messages || echo $? >status
"""
# It kills its worker once, and fails on one line.
KILLER = """
import os, pathlib, sys
text, marker = sys.stdin.buffer.read(), pathlib.Path(__file__).with_name("killed")
if not marker.exists():
    marker.touch()
    os.kill(os.getppid(), 9)
sys.stdout.buffer.write(text)
sys.exit(b"bad" in text)
"""


def can_isolate():
    try:
        return subprocess.run([*ISOLATED, "ip link set lo up"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


@needs("ray")
@pytest.mark.skipif(not can_isolate(), reason="Ray needs a network namespace: unshare -rn, and ip")
def test_a_folder_runs_on_the_cluster_that_is_named(tmp_path):
    (tmp_path / "in").mkdir()
    for name, line in (("1", "妈妈来了"), ("2", "不知道"), ("3", "坏 bad")):
        write(tmp_path / "in" / name, [line])
    write(tmp_path / "killer.py", [KILLER])
    command = [*ISOLATED, SCRIPT, sys.executable, ROOT / "tests/scripted.py"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=300)

    messages = (tmp_path / "messages").read_text()
    assert "1 of 3 shards failed: 3." in messages and "Traceback" not in messages
    assert (tmp_path / "status").read_text() == "1\n" and (tmp_path / "killed").exists()
    outputs = [path.read_text("utf-8") for path in sorted(tmp_path.glob("out/[0-9]"))]
    assert outputs == ["妈妈来了\n", "她不知道\n"]
