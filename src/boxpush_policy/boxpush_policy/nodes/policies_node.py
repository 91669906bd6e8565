"""One policy node for each of several robots, in one process and on one interpreter."""

from rclpy.node import Node

from boxpush_core.errors import UserError
from boxpush_core.names import check_namespace
from boxpush_policy.nodes.policy_node import PolicyNode
from boxpush_policy.nodes.serving import serve
from boxpush_policy.pilot import load_for_driving


def _make_nodes() -> list[PolicyNode]:
    reader = Node("policies", automatically_declare_parameters_from_overrides=True)
    parameters = reader.get_parameters_by_prefix("")
    reader.destroy_node()
    namespaces = parameters["namespaces"].value if "namespaces" in parameters else None
    if not isinstance(namespaces, list) or not all(isinstance(name, str) for name in namespaces):
        raise UserError("set the parameter 'namespaces' to a list, such as [robot0,robot1].")
    model = str(parameters["model"].value) if "model" in parameters else ""
    turned = "upside_down" in parameters and parameters["upside_down"].value is True
    policy = load_for_driving(model, turned)
    return [
        PolicyNode(
            policy.fork(),
            namespace=namespace,
            parameter_overrides=list(parameters.values()),
            use_global_arguments=False,
        )
        for namespace in dict.fromkeys(map(check_namespace, namespaces))
    ]


def main() -> int:
    return serve("policies_node", _make_nodes)
