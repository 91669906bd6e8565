# The paper's colour classification task (section 5.7, Appendix A). Metres from the arena's centre;
# colours are RGB. The paper gives no colour values, no wall height, and not how near to its block
# a box must be: those are ours.
version: 1
size_m: [2.0, 2.0]
floor_colour: [42, 42, 46]
wall_colour: [240, 240, 236]
wall_height_m: 0.3

boxes:
  - name: red
    count: 5
    size_m: [0.08, 0.12, 0.10]
    colour: [205, 35, 40]
  - name: yellow
    count: 5
    size_m: [0.08, 0.08, 0.10]
    colour: [245, 215, 40]

# Each goal reaches 12 cm beyond its block: one box's depth, and half a box to its centre.
goals:
  - accepts: [red]
    centre_m: [-0.82, 0.86]
    size_m: [0.36, 0.28]
    tower: {centre_m: [-0.88, 0.92], size_m: [0.24, 0.16], height_m: 0.1, colours: [[205, 35, 40]]}
  - accepts: [yellow]
    centre_m: [0.82, 0.86]
    size_m: [0.36, 0.28]
    tower: {centre_m: [0.88, 0.92], size_m: [0.24, 0.16], height_m: 0.1, colours: [[245, 215, 40]]}
  - accepts: [red]
    centre_m: [0.82, -0.86]
    size_m: [0.36, 0.28]
    tower: {centre_m: [0.88, -0.92], size_m: [0.24, 0.16], height_m: 0.1, colours: [[205, 35, 40]]}
  - accepts: [yellow]
    centre_m: [-0.82, -0.86]
    size_m: [0.36, 0.28]
    tower: {centre_m: [-0.88, -0.92], size_m: [0.24, 0.16], height_m: 0.1, colours: [[245, 215, 40]]}

defaults:
  robots: [3, 6]
  seconds: 180
  demonstration_robots: 5
