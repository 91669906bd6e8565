# Any pad, through joy's game_controller_node. The left stick both drives and steers.
enable_button: 9  # LB
axis_linear: {x: 1}
axis_angular: {yaw: 0}
buttons:
  start: 6  # Start
  save: 0  # A
  discard: 1  # B
  erase: 2  # X
  kind: 3  # Y
