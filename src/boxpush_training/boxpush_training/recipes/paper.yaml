# The paper's Table 1 and nothing more: independent windows, no augmentation. It wants a GPU.
base: paper # The same values are the defaults in recipe.py.
input: {width: 96, height: 72}
network:
  encoder: mobilenet
  embedding: 36
  history: 5
  experts: 2
  hidden: 128
  router_hidden: 64
loss:
  huber_delta: 1.0
  routing: 0.005
  world: 0.0005
  horizon: 2
training:
  epochs: 30
  batch: 128
  run: 1
  learning_rate: 1e-4
  weight_decay: 1e-4
