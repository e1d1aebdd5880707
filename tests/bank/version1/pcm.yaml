# Every feature of a version 1 bank but Vorbis. Each clip holds the tones that its name gives, at an amplitude of 0.25.
settings: {max_real_voices: 32, max_virtual_voices: 64, steal_fade: 0.02, handedness: right}

parameters:
  speed: {min: 0, max: 100, default: 50, unit: km/h}
  eased: {ease: {up: 0.1, down: 0.2}, bypass_slew_while: limited}
  limited: {rate: {up: 2, down: 4}}
  range: {source: distance}
  closing: {source: approach_speed}
  bearing: {source: angle}

switches:
  surface: {values: [asphalt, grass, sand], default: asphalt}
  gear: {values: [low, high], driven_by: speed, ranges: {low: 0, high: 40}, hysteresis: 2}
  weather: {}

attenuations:
  near:
    max_distance: 20
    volume_db: [[0, 0], [20, -12]]
    low_pass_hz: [[10, 22000], [20, 2000]]
    high_pass_hz: [[10, 10], [20, 200]]
    spread: [[0, 0], [20, 0.5]]

buses:
  world: {volume_db: -2, max_real_voices: 8, while_paused: hold}
  music:
    parent: world
    volume_db: -4
    curves: [{parameter: limited, volume_db: [[0, 0], [1, -6]], low_pass_hz: [[0, 22000], [1, 8000]]}]
  voice: {ducks: {music: -12}, duck_attack: 0.01, duck_release: 0.1, duck_time: unscaled}
  shaped:
    effects:
      - {type: low_pass, cutoff_hz: 12000}
      - {type: high_pass, cutoff_hz: 20}
      - {type: peak, name: bump, frequency_hz: 400, gain_db: 6, q: 2}
      - {type: low_shelf, frequency_hz: 20, gain_db: -3}
      - {type: high_shelf, frequency_hz: 15000, gain_db: -3}
      - {type: compressor, threshold_db: -30, ratio: 2, attack: 0.005, release: 0.05, sidechain: voice}
  echo: {effects: [{type: delay, time: 0.4, feedback: 0.5, mix: 1}]}
  room: {effects: [{type: reverb, decay: 1, damping: 0.3, pre_delay: 0.02}]}
  hall:
    sends: [{to: room, level_db: -3, pre_fader: true, curves: [{parameter: eased, volume_db: [[0, 0], [1, -6]]}]}]

containers:
  low: {clip: 400.wav, loop: true}
  high: {clip: 800.wav, loop: true}

events:
  plain: {play: 400.wav, max_instances: 4, max_instances_per_emitter: 2, steal: quietest, priority: high}
  once: {play: low, cooldown: 5, cooldown_per_emitter: 1, persistent: true, time: unscaled}
  stereo: {play: {clip: 500_700_float.wav, loop: true}}
  float_streamed: {play: {clip: 500_float.wav, loop: true, stream: true}}
  surround: {play: {clip: surround.wav, loop: true}}
  intro: {play: {clip: 200_then_1000.wav, loop: true}}
  region: {play: {clip: 200_then_1000.wav, loop: true, loop_frames: [0, 800]}}
  streamed: {play: {clip: 300_then_900.wav, stream: true}}
  used: {play: {use: low, volume_db: -6, pitch_cents: 1200, pan: -1, pitch_limit_cents: 2400}}
  filtered: {play: {layers: [{use: low, low_pass_hz: 400}, {use: high, high_pass_hz: 800}]}}
  curved:
    play:
      use: low
      curves: [{parameter: speed, volume_db: [[0, 0], [100, -12]], pitch_cents: [[0, 0], [100, 2400]]}]
  weighted: {play: {random: [{clip: 400.wav, weight: 0}, {clip: 600.wav, weight: 2}], loop: true}}
  varied:
    play:
      random: [400.wav, 600.wav, 800.wav]
      avoid_repeat: 1
      random_volume_db: [-6, 0]
      random_pitch_cents: [-200, 200]
      scatter: [1, 3]
      attenuation: near
      doppler: 0.5
      doppler_max_cents: 600
      curves: [{parameter: range, low_pass_hz: [[0, 8000], [20, 1000]], high_pass_hz: [[0, 10], [20, 100]]}]
    delay: [0, 0.05]
    chance: 0.9
  ordered: {play: {sequence: [400.wav, {clip: 600.wav, delay_after: 0.2}, 800.wav], order: reverse}}
  stepped: {play: {sequence: [low, high], order: ping_pong, auto_advance: false}}
  switched:
    play: {switch: surface, cases: {asphalt: 400.wav, grass: 600.wav}, default: 800.wav, on_change: crossfade, loop: true}
  geared: {play: {switch: gear, cases: {low: low, high: high}, on_change: restart}}
  blended:
    play:
      blend:
        - {clip: 400.wav, level: [[0, 0], [100, 1]]}
        - {clip: 600.wav, region: [25, 125, 150, 200]}
      by: speed
      shape: linear
      loop: true
  followed: {play: {blend: [{use: low, root: 40, follow_range_cents: 700}], by: speed, follow: speed}}
  spatial: {play: {use: low, attenuation: default}}
  distant: {play: {use: low, attenuation: near}}
  on_music: {play: low, bus: music, fade: 0.05}
  on_shaped: {play: low, bus: shaped}
  on_hall: {play: 600.wav, bus: hall}
  echoed: {play: {clip: 800.wav, sends: [{to: echo, level_db: -6}]}}
  speech: {actions: [{play: high, bus: voice}, {duck: voice, hold: sound}]}
  interrupted: {actions: [{play: low}, {pause: low, delay: 0.2}]}
  released:
    actions:
      - {resume: all, event: interrupted, delay: 0.5}
      - {stop: low, event: interrupted, delay: 0.8, fade: 0.05}
  handed_over: {actions: [{play: low}, {crossfade: [low, high], delay: 0.2, over: 0.1, shape: s_curve}]}
  silence_music: {stop: all, event: on_music, scope: this_emitter}
  to_grass: {switch: surface, value: grass}
  to_rest: {set: speed, value: 0, over: 0.05}
  dive: {state: underwater, over: 0}
  surface_again: {clear_state: place, over: 0}

states:
  place:
    underwater:
      mode: offset
      buses: {music: -10}
      switches: {surface: sand, weather: rain}
      parameters: {speed: 100}
      effects: {shaped.bump.gain_db: -6}
      transition: 0.05
  menu:
    open: {buses: {music: -18}, transition: 0.05}
