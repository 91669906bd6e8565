# The paper's box-collection task (Appendix A). Metres from the arena's centre; colours are RGB.
# The paper gives no colour values, nor the heights of the walls and the tower: those are ours.
version: 1
size_m: [3.5, 3.5]
floor_colour: [176, 172, 164]
wall_colour: [240, 240, 236]
wall_height_m: 0.3

boxes:
  - name: orange
    count: 28
    size_m: [0.08, 0.08, 0.10]
    colour: [245, 125, 25]

goals:
  - accepts: [orange]
    centre_m: [0, 0]
    size_m: [1.0, 1.0]
    colour: [36, 36, 40]
    hole:
      size_m: [0.5, 0.5]
      depth_m: 0.145
    tower:
      size_m: [0.24, 0.24]  # 13 cm from the hole's edge
      height_m: 0.3         # above the floor
      colours: [[205, 35, 40], [30, 85, 200], [245, 215, 40]]  # from the bottom up

defaults:
  robots: [10]
  seconds: 120
  demonstration_robots: 10
