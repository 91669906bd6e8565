"""Ansible's output: progress on stderr, and at the end one line for every robot on stdout."""

from typing import Any

from ansible.plugins.callback import CallbackBase

from boxpush_core.cli.tables import printable


def _lines(result: dict[str, Any]) -> list[str]:
    """What a task said of its failure. The last line is the gist."""
    result = next((item for item in result.get("results", []) if item.get("failed")), result)
    if result.get("rc") == 2 and "/exec" in str(result.get("cmd")) and not result.get("stderr"):
        return ["boxpush is not installed on it: provision it first."]
    text = result.get("stderr") or result.get("module_stderr") or result.get("msg")
    text = str(text).rpartition("reached over ssh: ")[2].removeprefix("Task failed: ")
    return [printable(line) for line in text.strip().splitlines()] or ["no reason given"]


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "outcomes"

    def __init__(self) -> None:
        super().__init__()
        self._outcomes: dict[str, tuple[str, str]] = {}

    def v2_runner_on_ok(self, result: Any) -> None:
        if result.task_name == "Report":
            self._outcomes[result.host.name] = "ok", printable(result.result["msg"])
        else:
            self._display.display(f"{result.host.name}: done: {result.task_name}", stderr=True)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._fail(result, "FAILED")

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._fail(result, "UNREACHABLE")

    def _fail(self, result: Any, word: str) -> None:
        lines = _lines(result.result)
        self._outcomes[result.host.name] = word, lines[-1]
        heading = f"{result.host.name}: {word}: {result.task_name}"
        self._display.display("\n  ".join([heading, *lines[-30:]]), stderr=True)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        for robot in sorted(stats.processed):
            word, text = self._outcomes.get(robot, ("UNFINISHED", ""))
            self._display.display(f"{robot:<12} {word:<12} {text}")
        done = sum(word == "ok" for word, _ in self._outcomes.values())
        self._display.display(f"{done} of {len(stats.processed)} robots ok")
