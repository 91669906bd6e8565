# The eight labs on which results are reported. They never change, and nothing is tuned on them.
# lab.py describes the keys.

tidy-1: # Grey-green linoleum under office lights.
  seed: 101
  floor: {pattern: speckled, colours: [[150, 160, 150], [178, 186, 176]], gloss: 0.25, stains: 4}
  paints: {pusher: [60, 115, 185], mast: [235, 130, 40]}
  room:
    colour: [225, 224, 215]
    people: 2
    furniture: 9
    lookalikes: 2
    ambient: [0.5, 0.5, 0.5]
    lamps:
      - {position_m: [-1.0, 0.6, 2.7], light: [0.27, 0.27, 0.27]}
      - {position_m: [1.1, -0.7, 2.7], light: [0.27, 0.27, 0.27]}

tidy-2: # Pale birch boards, and robots printed in white.
  seed: 102
  floor: {pattern: planks, colours: [[190, 168, 132], [218, 200, 168]], pitch_m: 0.19, gloss: 0.2}
  paints: {walls: [0.98, 0.96, 0.92], boxes: [1.0, 0.92, 1.3], pusher: [232, 232, 228], mast: [232, 232, 228]}
  room:
    colour: [205, 212, 220]
    people: 3
    furniture: 12
    lookalikes: 3
    ambient: [0.5, 0.48, 0.44]
    lamps:
      - {position_m: [0.2, 1.3, 2.6], light: [0.3, 0.28, 0.25]}
      - {position_m: [-0.4, -1.4, 2.6], light: [0.26, 0.24, 0.22]}
  optics: {tilt_error_deg: 1.0, saturation: 1.08}
  mechanics: {wheel_friction: 0.65, box_friction: 0.33, box_kg_per_m3: 100, delay_s: 0.08}

tidy-3: # Blue-grey carpet tiles, and robots printed in black.
  seed: 103
  floor: {pattern: tiles, colours: [[102, 114, 138], [132, 142, 162]], gloss: 0, stains: 3}
  paints: {carpets: [0.85, 0.85, 0.8], towers: [0.92, 1.0, 1.05], pusher: [40, 40, 44], mast: [40, 40, 44]}
  room:
    colour: [232, 228, 220]
    people: 2
    furniture: 14
    lookalikes: 2
    ambient: [0.46, 0.48, 0.52]
    lamps:
      - {position_m: [-1.3, -1.2, 2.8], light: [0.3, 0.31, 0.33]}
      - {position_m: [1.3, 1.2, 2.8], light: [0.3, 0.31, 0.33]}
  optics: {tilt_error_deg: -1.0, saturation: 0.92}
  mechanics: {wheel_friction: 0.85, box_friction: 0.55}

tidy-4: # Off-white vinyl tiles with some tape, and grey walls.
  seed: 104
  floor:
    pattern: tiles
    colours: [[196, 194, 186], [220, 218, 212]]
    pitch_m: 0.3
    gloss: 0.35
    stains: 6
    tapes: [[60, 100, 180], [225, 220, 195]]
  paints: {walls: [0.84, 0.85, 0.87], boxes: [0.97, 1.1, 1.6], carpets: [1.3, 1.3, 1.25], pusher: [60, 160, 90], mast: [135, 137, 140]}
  room:
    colour: [190, 198, 185]
    people: 4
    furniture: 10
    lookalikes: 4
    ambient: [0.52, 0.53, 0.52]
    lamps:
      - {position_m: [0.0, 0.3, 2.9], light: [0.3, 0.31, 0.3]}
      - {position_m: [3.2, 0.8, 1.9], light: [0.18, 0.2, 0.23]}
  optics: {view_error_deg: -2, roll_error_deg: 0.5}
  mechanics: {wheel_friction: 0.6, box_friction: 0.3, box_kg_per_m3: 65}

hard-1: # Afternoon sun through a window, on polished concrete.
  seed: 105
  floor: {pattern: speckled, colours: [[128, 126, 122], [172, 170, 163]], gloss: 0.6, stains: 25, tapes: [[225, 200, 50], [225, 200, 50]]}
  paints: {boxes: [0.98, 1.0, 1.2], pusher: [190, 45, 45], mast: [225, 225, 222]}
  room:
    colour: [215, 212, 205]
    people: 4
    furniture: 10
    lookalikes: 5
    ambient: [0.3, 0.33, 0.39]
    lamps:
      - {position_m: [-16, 9, 13], light: [2.3, 2.05, 1.6], window: true}
      - {position_m: [-3.4, 1.6, 2.0], light: [0.16, 0.18, 0.22]}
  optics: {vignette: 0.2, exposure_s: 0.005}
  mechanics: {box_friction: 0.35, delay_s: 0.08}

hard-2: # Honey-coloured parquet in the evening, under dim, warm lamps.
  seed: 106
  floor: {pattern: planks, colours: [[150, 100, 55], [200, 150, 92]], pitch_m: 0.09, gloss: 0.4, stains: 8}
  paints: {walls: [0.96, 0.94, 0.88], towers: [0.95, 0.95, 0.9], pusher: [45, 45, 48], mast: [235, 130, 40]}
  room:
    colour: [200, 185, 160]
    people: 3
    furniture: 14
    lookalikes: 6
    ambient: [0.2, 0.165, 0.115]
    lamps:
      - {position_m: [1.3, 1.0, 2.0], light: [0.26, 0.21, 0.14]}
      - {position_m: [-2.2, -0.8, 1.8], light: [0.12, 0.1, 0.065]}
  optics: {blur_px: 0.9, exposure_s: 0.03, noise: 7, vignette: 0.25, jpeg_quality: 80}
  mechanics: {wheel_friction: 0.65, box_kg_per_m3: 110, delay_s: 0.08}

hard-3: # Dark foam mats under greenish tubes, with plywood walls and an audience.
  seed: 107
  floor:
    pattern: chequered
    colours: [[62, 68, 74], [92, 100, 106]]
    pitch_m: 0.6
    gloss: 0.08
    stains: 10
    tapes: [[235, 235, 230], [235, 235, 230], [200, 60, 50]]
  paints: {walls: [0.9, 0.8, 0.64], boxes: [0.95, 1.05, 1.8], carpets: [0.9, 0.9, 0.9], pusher: [235, 205, 55], mast: [60, 115, 185]}
  room:
    colour: [170, 175, 180]
    people: 9
    furniture: 12
    lookalikes: 9
    ambient: [0.42, 0.5, 0.48]
    lamps:
      - {position_m: [-1.5, 0.0, 2.5], light: [0.3, 0.37, 0.35]}
      - {position_m: [1.6, 0.4, 2.5], light: [0.2, 0.25, 0.24]}
  optics: {saturation: 0.8, noise: 4, blur_px: 0.8, exposure_s: 0.02}
  mechanics: {wheel_friction: 0.9, box_friction: 0.6}

askew: # Built in a hurry: cameras low, tilted and rolled, slow bases and a long delay.
  seed: 108
  floor: {pattern: tiles, colours: [[165, 155, 140], [192, 184, 170]], pitch_m: 0.45, gloss: 0.2, stains: 12, tapes: [[50, 50, 52]]}
  paints: {boxes: [1.0, 0.95, 1.0], pusher: [140, 142, 146], mast: [110, 70, 160]}
  room:
    colour: [220, 220, 222]
    people: 3
    furniture: 11
    lookalikes: 3
    ambient: [0.45, 0.45, 0.46]
    lamps:
      - {position_m: [0.9, 0.9, 2.6], light: [0.32, 0.32, 0.32]}
      - {position_m: [-1.6, -0.3, 2.6], light: [0.2, 0.2, 0.2]}
  optics: {tilt_error_deg: 5, roll_error_deg: 2, height_error_m: -0.015, view_error_deg: -4, scatter_deg: 2, barrel: 0.12, blur_px: 1.1}
  mechanics: {wheel_friction: 0.55, speed: 0.8, motor_lag_s: 0.08, delay_s: 0.18}
