"""What drives a robot: frame conversion, the policy, the gate and the watchdog."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boxpush_policy.policy import Policy

__all__ = ["Policy"]


def __getattr__(name: str) -> Any:
    # On demand, so that the gate, the watchdog and --help do not load the interpreter.
    if name == "Policy":
        from boxpush_policy.policy import Policy

        return Policy
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
