# Labs on which tuning is allowed. lab.py describes the keys.

practice-1: # A tidy room with a sand-coloured floor.
  seed: 201
  floor: {pattern: speckled, colours: [[176, 166, 140], [200, 192, 170]], gloss: 0.2, stains: 5, tapes: [[60, 150, 90]]}
  paints: {walls: [0.94, 0.96, 0.98], boxes: [0.98, 1.05, 1.2], pusher: [50, 160, 170], mast: [205, 205, 200]}
  room:
    colour: [210, 205, 215]
    people: 3
    furniture: 10
    lookalikes: 3
    ambient: [0.48, 0.48, 0.5]
    lamps:
      - {position_m: [1.2, 0.2, 2.7], light: [0.3, 0.3, 0.3]}
      - {position_m: [-1.2, 1.0, 2.7], light: [0.24, 0.24, 0.25]}

practice-2: # Brick-red tiles in low, bluish light, with a patch of sun.
  seed: 202
  floor: {pattern: tiles, colours: [[128, 84, 72], [165, 118, 100]], pitch_m: 0.25, gloss: 0.45, stains: 15, tapes: [[220, 220, 215]]}
  paints: {walls: [0.85, 0.85, 0.8], carpets: [1.4, 1.4, 1.4], pusher: [225, 120, 45], mast: [50, 50, 55]}
  room:
    colour: [160, 170, 160]
    people: 6
    furniture: 12
    lookalikes: 8
    ambient: [0.22, 0.26, 0.33]
    lamps:
      - {position_m: [10, -14, 16], light: [1.3, 1.25, 1.1], window: true}
      - {position_m: [-0.8, -1.5, 2.3], light: [0.16, 0.19, 0.24]}
  optics: {noise: 5, exposure_s: 0.02, saturation: 1.15, jpeg_quality: 75}
  mechanics: {box_friction: 0.5, delay_s: 0.1}

practice-3: # A green floor, cameras that sit high and look up, and sluggish bases.
  seed: 203
  floor: {pattern: chequered, colours: [[105, 140, 115], [150, 175, 150]], pitch_m: 0.35, stains: 8}
  paints: {towers: [1.0, 0.9, 0.9], pusher: [215, 110, 160], mast: [230, 210, 70]}
  room:
    colour: [230, 220, 195]
    people: 2
    furniture: 13
    lookalikes: 4
    ambient: [0.6, 0.57, 0.52]
    lamps:
      - {position_m: [0.3, -0.9, 2.4], light: [0.55, 0.52, 0.47]}
  optics: {tilt_error_deg: -4, roll_error_deg: -1.5, height_error_m: 0.01, view_error_deg: 3, scatter_deg: 2.5, blur_px: 1.0}
  mechanics: {box_kg_per_m3: 120, speed: 0.88, motor_lag_s: 0.1, delay_s: 0.14}
