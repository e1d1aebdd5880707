# Every key of format version 1. Each later release must load this project as it is, so never edit it.
$schema: earshot.schema.json
earshot: 1
include: [more/*.yaml]

settings:
  max_real_voices: 64
  max_virtual_voices: 512
  steal_fade: 30 ms
  limiter: off
  handedness: right
  encoding: pcm
  vorbis_quality: 4

parameters:
  rpm: {min: 800, max: 9000, default: 900 RPM, unit: RPM, ease: {up: 0.05, down: 0.2}, bypass_slew_while: shifting}
  shifting:
  slip: {source: game, rate: {up: 4, down: 1}}
  range: {source: distance}
  closing: {source: approach_speed}
  side: {source: angle}

switches:
  surface: {values: [asphalt, grass, no], default: asphalt}
  grip: {driven_by: slip, ranges: {hold: 0, skid: 0.6}, hysteresis: 0.05}

attenuations:
  car:
    max_distance: 200 m
    volume_db: [[0, 0], [200, -60]]
    low_pass_hz: [[10, 22 kHz], [200, 2 kHz]]
    high_pass_hz: [[0, 10], [200, 300]]
    spread: [[0, 1], [10, 0]]

containers:
  steps: {random: ['*.wav', {clip: tone.wav, weight: 2}], avoid_repeat: 1}
  intro: tone.wav
  theme: {clip: tone.wav, loop: true, loop_frames: [48, 480], stream: true, encoding: vorbis}
  chime:
    sequence: [{use: intro, delay_after: [0.1, 0.2]}, {use: intro, delay_after: 0.1}]
    order: ping_pong
    auto_advance: true
  tyres: {switch: surface, cases: {asphalt: steps, grass: intro}, default: chime, on_change: crossfade, crossfade: 0.3}
  engine:
    blend:
      - {clip: tone.wav, root: 2000, follow_range_cents: 1800}
      - {clip: tone.wav, root: 6000}
      - {clip: tone.wav, region: [3000, 4000, 5000, 6000]}
      - {clip: tone.wav, level: [[7000, 0], [9000, 1]]}
    by: rpm
    follow: rpm
    shape: s_curve
    overlap: 0.25
  car:
    layers: [engine, {use: tyres, attenuation: {max_distance: 100}}, {use: intro, attenuation: none, pan: -0.5}]
    volume_db: −3 dB
    pitch_cents: +20
    random_volume_db: [-2, 0]
    random_pitch_cents: [-50, 50]
    low_pass_hz: 12 kHz
    high_pass_hz: 40
    scatter: [0, 2]
    curves:
      - parameter: range
        volume_db: [[0, 0], [100, -6]]
        pitch_cents: [[0, 0], [100, -10]]
        low_pass_hz: [[0, 22000], [100, 8000]]
        high_pass_hz: [[0, 10], [100, 100]]
    sends: [{to: hall, level_db: -12, curves: [{parameter: range, volume_db: [[0, -12], [50, 0]]}]}]
    attenuation: car
    doppler: 0.5
    doppler_max_cents: 600
    pitch_limit_cents: 2400

events:
  car:
    play: car
    bus: world
    fade: 0.1
    priority: critical
    persistent: yes
    max_instances: 8
    max_instances_per_emitter: 1
    steal: furthest
    cooldown: 0.01
    cooldown_per_emitter: 0.5
    time: unscaled
  music:
    actions:
      - {play: intro, bus: music, delay: [0, 0.1], chance: 0.9}
      - {crossfade: [intro, theme], event: music, bus: music, over: 2, shape: linear, delay: 1}
  everything_else:
    actions:
      - {stop: car, event: car, scope: this_emitter, fade: 0.2}
      - {pause: all, event: music, scope: all}
      - {resume: theme, event: music}
      - {switch: surface, value: no, scope: this_emitter}
      - {set: rpm, value: 3000, over: 1, scope: this_sound}
      - {state: tunnel, over: 0.25}
      - {clear_state: place, over: 1}
      - {duck: voice, hold: sound}
      - {duck: voice, hold: 2 s}
