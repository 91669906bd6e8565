"""From a robot's YAML file to the nodes that onboard.launch.py starts."""
