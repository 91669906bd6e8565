"""Robots behind real sshd on loopback. Each has a scratch home and a stand-in for systemd."""

import contextlib
import getpass
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from programs import ROOT
from ros_harness import node_command, wait_for

SSHD = "/usr/sbin/sshd"
_INHERITED = "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "AMENT_PREFIX_PATH"

# `restart` starts deploy/robot/start, whose `ros2` starts the real policy node.
SYSTEMCTL = """
echo "${0##*/} $*" >>"$HOME/systemd.log"
[ ! -e "$HOME/pid" ] || { kill -KILL "$(cat "$HOME/pid")"; rm "$HOME/pid"; }
if [ "$1" = restart ]; then
  setsid %s >"$HOME/service.log" 2>&1 </dev/null &
  echo $! >"$HOME/pid"
fi
"""
ROS2 = """
echo "$*" >"$HOME/launched"
exec %s -p "model:=$(printf '%%s\\n' "$@" | sed -n 's/^model:=//p')"
"""


def _script(path, text):
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o755)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class SshFleet(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self._hosts = folder, {}
        self._key = folder / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self._key], check=True)
        self._sockets = self.enter_context(tempfile.TemporaryDirectory())  # A short path.

    def _add(self, name, held):
        self._hosts[name] = {
            "ansible_host": "127.0.0.1",
            "ansible_port": held.getsockname()[1],
            "boxpush_prefix": str(self.folder / name / "opt"),
            "boxpush_home": str(self.folder / name),
            "ansible_remote_tmp": str(Path(self._sockets, name)),
        }

    def dead(self, name, hangs=False):
        """A robot that refuses the connection, or takes it and never speaks."""
        held = self.enter_context(socket.socket())
        held.bind(("127.0.0.1", 0))
        if hangs:
            held.listen()
        self._add(name, held)
        return held

    def robot(self, name, believes_it_is=None, **settings):
        """Gives the robot's home. `settings` go into the fleet's file."""
        home = self.folder / name
        self._install(home, believes_it_is or name)
        with socket.create_server(("127.0.0.1", 0)) as held:
            self._add(name, held)
        self._hosts[name] |= settings
        port = self._hosts[name]["ansible_port"]
        (home / "sshd_config").write_text(
            f'ListenAddress 127.0.0.1:{port}\nHostKey "{self._key}"\nPidFile none\n'
            f'AuthorizedKeysFile "{self._key}.pub"\nStrictModes no\nPasswordAuthentication no\n'
            f'Subsystem sftp internal-sftp\nSetEnv "HOME={home}"\n'
        )
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # As root, sshd will not start without it.
        server = subprocess.Popen([SSHD, "-D", "-f", home / "sshd_config", "-E", home / "sshd.log"])
        self.callback(self._end, server, home)
        wait_for(lambda: _listens(port), "for sshd")
        return home

    def _install(self, home, name):
        for folder in "opt/bin", "models", "bags":
            (home / folder).mkdir(parents=True)
        (home / "opt/source").symlink_to(ROOT)
        start = shlex.quote(str(ROOT / "deploy/robot/start"))
        _script(home / "opt/bin/systemctl", SYSTEMCTL % start)
        _script(home / "opt/bin/systemd-run", SYSTEMCTL % start)
        # These robots share the network of the machine that tests, so no rule may be loaded.
        _script(home / "opt/bin/nft", 'cp "$2" "$HOME/loaded.nft"')
        _script(home / "opt/bin/ros2", ROS2 % shlex.join(node_command("policy_node", f"/{name}")))
        settings = {
            key: value
            for key, value in os.environ.items()
            if key in _INHERITED or key.startswith("ROS_")
        }
        settings |= {"HOME": home, "BOXPUSH_NAMESPACE": name}
        settings["PATH"] = f"{home}/opt/bin:{settings['PATH']}"
        words = shlex.join(f"{key}={value}" for key, value in settings.items())
        _script(home / "opt/exec", f'export {words}\nexec "$@"')

    @staticmethod
    def _end(server, home):
        pids = [child.pid for child in psutil.Process(server.pid).children(recursive=True)]
        if (home / "pid").exists():
            pids.append(int((home / "pid").read_text()))
        for pid in [server.pid, *pids]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        server.wait()

    def start(self, *arguments):
        shared = {
            "ansible_user": getpass.getuser(),
            "ansible_become": False,
            "ansible_python_interpreter": sys.executable,
            "ansible_ssh_private_key_file": str(self._key),
            "ansible_ssh_common_args": "-F none -o UserKnownHostsFile=/dev/null -o LogLevel=error",
        }
        inventory = {"robots": {"vars": shared, "hosts": self._hosts}}
        (self.folder / "fleet.yaml").write_text(json.dumps(inventory))
        own = {"ANSIBLE_HOME": self._sockets, "ANSIBLE_SSH_CONTROL_PATH_DIR": self._sockets}
        return subprocess.Popen(
            [ROOT / "deploy/rollout", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | own,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, code=0):
        return self.outcomes(self.start(*arguments), code)

    def outcomes(self, process, code):
        """Each robot's line of the closing table."""
        table, self.messages = process.communicate()
        assert process.returncode == code, table + self.messages
        assert "Traceback" not in self.messages
        rows = [line.split() for line in table.splitlines()[:-1]]
        return {name: " ".join(words) for name, *words in rows}
