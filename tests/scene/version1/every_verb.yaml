# Every verb and key of version 1. Each later release must play it as it stands.
project: earshot.yaml
duration: 6
seed: 7
update_rate: 50
rate: 48000
channels: 2
emitters:
  car:
    position: [-6, 0, 4]
    forward: [1, 0, 0]
    up: [0, 1, 0]
    scale: 2
    points: {exhaust: [0, 0, -1]}
    seed: 3
    volume_db: -1
    pitch_cents: 20
    when_disabled: pause
    stop_fade: 0.2
listeners:
  one: {position: [0, 0, 0], forward: [0, 0, 1], up: [0, 1, 0], weight: 1, width: 1}
  two: {position: [40, 0, 0], weight: 0.5, width: 0.5}
steps:
  - {post: engine, from: car, point: exhaust, as: motor, values: {rpm: 2000}, priority: high}
  - {emitter: car, position: [6, 0, 4], over: 1}
  - {set: rpm, value: 7000 RPM, scope: motor, over: 0.5}
  - {at: 0.25, slew: rpm, scope: motor, rate: {up: 4000, down: 4000}}
  - {at: 0.5, slew: rpm, scope: motor, ease: {up: 0.3, down: 0.3}}
  - {at: 0.5, snap: rpm, scope: motor}
  - {at: 0.6, slew: rpm, scope: motor}
  - {at: 0.6, set: rpm, value: 4000, scope: car}
  - {at: 0.6, clear: rpm, scope: motor}
  - {at: 0.7, snap: all, scope: car}
  - {at: 0.75, sound: motor, volume_db: -3, pitch_cents: 100, offset: [0, 0, 1]}
  - {at: 1, emitter: car, enabled: false}
  - {at: 1.25, emitter: car, enabled: true, position: [-2, 0, 0], teleport: true, velocity: [10, 0, 0]}
  - {at: 1.5, emitter: car, velocity: measured, forward: [0, 0, 1], scale: [1, 1, 1], volume_db: -6, pitch_cents: 0}
  - {at: 1.5, sound: motor, position: [4, 0, 0], attenuation: flat}
  - {at: 1.75, emitter: car, seed: none, points: {nose: [0, 0, 2]}, when_disabled: stop, stop_fade: 0.05, destroy: true}

  - {at: 2, post: theme, as: tune, volume_db: -2, pitch_cents: 700, start: 2.1, start_offset: 0.1}
  - {at: 2.25, duck: dialogue, hold: 0.1}
  - {at: 2.5, apply_duck: music, db: -12, attack: 0.02, hold: 0.1, release: 0.1}
  - {at: 2.5, bus: music, duck_time: unscaled, while_paused: hold, max_real_voices: 4}
  - {at: 2.75, state: cave, over: 0.1}
  - {at: 3, clear_state: place, over: 0.1}
  - {at: 3, effect: music.low_pass.cutoff_hz, value: 8 kHz, over: 0.1}
  - {at: 3.25, bus: music, volume_db: -3, over: 0.1, player_volume_db: -3, multiplier: 0.5, solo: true}
  - {at: 3.4, bus: music, mute: true, paused: true}
  - {at: 3.45, bus: music, mute: false, paused: false, solo: false}
  - {at: 3.5, pause: tune}
  - {at: 3.6, resume: tune}
  - {at: 3.6, seek: tune, to: 0.2}
  - {at: 3.75, post: tyres, as: roll, crossfade_from: tune, over: 0.2, shape: linear, values: {surface: grass}}
  - {at: 4, clear: surface, scope: roll}
  - {at: 4.1, switch: surface, value: grass}
  - {at: 4.25, stop: roll, fade: 0.05}

  - {at: 4.5, post: engine, as: speakers, positions: [[-3, 0, 1], [3, 0, 1], [38, 0, 0]], mode: synchronized}
  - {at: 4.6, sound: speakers, index: 0, volume_db: -6, pitch_cents: 300, position: [-2, 0, 0]}
  - {at: 4.75, pause: speakers, index: 1}
  - {at: 4.9, resume: speakers, index: 1}
  - {at: 5, stop: speakers, index: 2, fade: 0.05}
  - {at: 5, listener: one, position: [0, 0, -2], over: 0.2, forward: [1, 0, 0], up: [0, 1, 0], width: 0.8}
  - {at: 5, listener: two, position: [50, 0, 0], teleport: true, velocity: [0, 0, 0], weight: 1}
  - {at: 5.2, listener_count: 1}
  - {at: 5.25, pause: all}
  - {at: 5.3, resume: all}
  - {at: 5.3, time_scale: 0.5}
  - {at: 5.3, reload: earshot.yaml}
  - {at: 5.4, create: dog, position: [0, 0, 1], seed: 5}
  - {at: 5.4, cursor: scale, step: 2, from: dog}
  - {at: 5.4, post: note, from: dog, bus: world, start: 5.3, start_offset: 0.1, when_late: play}
  - {at: 5.5, post: bark, from: dog, offset: [1, 0, 0], seed: 11}
  - {at: 5.5, post: tick, position: [0, 0, 0], every: 0.05, count: 3}
  - {at: 5.75, stop: all, fade: 0.1}
