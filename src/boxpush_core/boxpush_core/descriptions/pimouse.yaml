# A Raspberry Pi Mouse with the parts that hardware/attachments.scad prints.
# From the floor under the axle's middle: x forwards, y left and z up, in metres.
mass_kg: 0.8 # With its camera and pusher.
tread_m: 0.0925
radius_m: 0.135 # To a finger's tip.
top_speeds: [0.5, 6.283185307179586] # m/s, rad/s

pusher: # A plate across the front, with a finger at each end.
  width_m: 0.14
  plate_x_m: 0.065
  finger_m: 0.05
  finger_gap_m: 0.124
  z_m: [0.006, 0.05]
  colour: [70, 130, 190]

camera: # Above the axle, and high enough to see over a pushed box.
  height_m: 0.17
  tilt_deg: 18.0
  field_of_view_deg: [102.0, 67.0] # Camera Module 3 Wide.

marker: # For the overhead camera. It lies level, its arrow forwards.
  size_m: 0.1 # The black square.
  card_m: 0.125 # With its white border.
  height_m: 0.19
  behind_axle_m: 0.03

blocks: # What other robots' cameras see of it, besides the pusher and the marker plate.
  - {centre_m: [-0.006, 0], size_m: [0.126, 0.09], z_m: [0.006, 0.06], colour: [58, 62, 70]} # chassis
  - {centre_m: [0, 0], size_m: [0.048, 0.112], z_m: [0, 0.048], colour: [22, 22, 24]} # wheels
  - {centre_m: [-0.01, 0], size_m: [0.11, 0.112], z_m: [0.06, 0.072], colour: [25, 140, 90]} # boards
  - {centre_m: [-0.02, 0], size_m: [0.024, 0.03], z_m: [0.072, 0.188], colour: [25, 140, 90]} # mast
