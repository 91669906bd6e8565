# Better than donkeycar.yaml within the first 800 frames, where it was chosen, but worse after them.
base: mobilenet
network:
  blocks: 3
  pooling: none
  crop_top: 0.33 # the hall, above the horizon
  history: 8 # these frames follow each other much faster than a robot's five a second
loss: {huber_delta: 0.3, world: 0}
training: {epochs: 50, min_steps: 0, batch: 64, run: 8, validation: 0.02}
# Wide sideways shifts keep the network from learning single frames by heart.
augmentation: {shift_x: 0.2, shift_y: 0.01, roll_deg: 0, floor: 0, blur_px: 0, brightness: 0.15}
