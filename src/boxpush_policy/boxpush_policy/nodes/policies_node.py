"""One policy node for each of several robots, in one process and on one interpreter."""

from rclpy.node import Node

from boxpush_core.errors import UserError
from boxpush_policy.driving.pilot import load_for_driving
from boxpush_policy.nodes.parameters import PoliciesParameters
from boxpush_policy.nodes.policy_node import PolicyNode
from boxpush_policy.onboard.robot import load_robot
from boxpush_ros.names import check_namespace
from boxpush_ros.node.parameters import read_parameters
from boxpush_ros.node.running import run_nodes


def make_nodes() -> list[PolicyNode]:
    reader = Node("policies")
    parameters = read_parameters(reader, PoliciesParameters)
    given = [it for it in reader.get_parameters_by_prefix("").values() if it.value is not None]
    reader.destroy_node()
    if not parameters.namespaces:
        raise UserError("set the parameter 'namespaces' to a list, such as [robot0,robot1].")
    full_range_yuv = load_robot(parameters.robot).full_range_yuv
    policy = load_for_driving(parameters.model, bool(parameters.upside_down), full_range_yuv)
    return [
        PolicyNode(
            policy.fork(),
            namespace=namespace,
            parameter_overrides=given,
            use_global_arguments=False,
        )
        for namespace in dict.fromkeys(map(check_namespace, parameters.namespaces))
    ]


def main() -> int:
    return run_nodes(make_nodes)
