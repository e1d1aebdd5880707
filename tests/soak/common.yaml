# Every feature, with pools and limits small enough that the soak keeps running into them.
settings: {max_real_voices: 24, max_virtual_voices: 100}

parameters:
  rpm: {min: 0, max: 9000, default: 900, ease: {up: 0.05, down: 0.2}, bypass_slew_while: shifting}
  shifting: {}
  wet: {rate: {up: 2, down: 1}}
  range: {source: distance}
  closing: {source: approach_speed}
  bearing: {source: angle}
switches:
  surface: {values: [road, grass, ice], default: road}
  gear: {driven_by: rpm, ranges: {road: 0, grass: 3000, ice: 6000}, hysteresis: 100}
attenuations:
  near:
    max_distance: 30
    low_pass_hz: [[0, 22000], [30, 500]]
    high_pass_hz: [[0, 10], [30, 300]]
    spread: [[0, 1], [10, 0]]

containers:
  hum: {clip: short.wav, loop: true, attenuation: near, curves: [{parameter: closing, pitch_cents: [[-50, -300], [50, 300]]}]}
  song: {clip: long.wav, stream: true, loop: true, loop_frames: [3000, 90000]}
  packed_song: {clip: packed.wav, stream: true, encoding: vorbis}
  step:
    random: [short.wav, tiny.wav, {clip: wide.wav, weight: 2}]
    random_pitch_cents: [-1200, 1200]
    random_volume_db: [-6, 0]
    scatter: [0, 5]
    attenuation: default
    sends: [{to: hall, curves: [{parameter: wet, volume_db: [[0, -80], [1, 0]]}]}]
  lines: {sequence: [short.wav, step, tiny.wav], auto_advance: false}

events:
  step: {play: step, bus: near, max_instances: 8, max_instances_per_emitter: 2, steal: quietest}
  hum: {play: hum, bus: sfx, fade: 0.1, max_instances: 12, steal: furthest}
  song: {play: song, bus: music, priority: critical, max_instances: 2, persistent: true}
  medley: {play: {sequence: [packed_song, {clip: tiny.wav, delay_after: [0, 0.05]}, song]}, bus: music, max_instances: 3}
  buzz: {play: {sequence: [tiny.wav, short.wav, step], order: random, loop: true}, priority: low, time: unscaled}
  line:
    cooldown: 0.02
    cooldown_per_emitter: 0.1
    max_instances: 2
    steal: none
    actions: [{play: lines, bus: voice}, {duck: voice, hold: sound}]
  engine:
    bus: sfx
    max_instances: 6
    steal: lowest_priority
    play:
      blend: [{clip: short.wav, root: 1000}, {use: song, root: 4000}, {clip: wide.wav, root: 8000}]
      by: rpm
      follow: rpm
      loop: true
      attenuation: default
      curves: [{parameter: range, low_pass_hz: [[0, 22000], [50, 800]]}, {parameter: bearing, volume_db: [[0, 0], [180, -6]]}]
  tyres:
    bus: near
    play:
      layers:
        - {switch: surface, cases: {road: hum, grass: song}, on_change: crossfade}
        - {switch: gear, cases: {road: step, ice: hum}, default: tiny.wav, on_change: restart}
  script:
    actions:
      - {play: hum, delay: [0, 0.2]}
      - {pause: hum, delay: 0.1, scope: this_emitter}
      - {resume: all, delay: 0.2}
      - {crossfade: [hum, song], over: 0.2, delay: 0.3}
      - {stop: song, fade: 0.1, delay: 0.7}
      - {stop: all, event: buzz, chance: 0.3}
      - {set: rpm, value: 7000, over: 0.3, scope: this_emitter}
      - {switch: surface, value: grass, scope: this_sound}
      - {state: tunnel, chance: 0.5}
      - {clear_state: place, delay: 0.4}
