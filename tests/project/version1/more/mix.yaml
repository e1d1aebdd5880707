buses:
  master: {volume_db: -1}
  music: &quiet
    volume_db: -6
    mute: no
    solo: false
    while_paused: hold
    effects:
      - {type: compressor, threshold_db: -24, ratio: 3, attack: 5 ms, release: 0.2, makeup_db: 2, sidechain: voice}
  voice: {ducks: {music: -10}, duck_attack: 0.1, duck_release: 0.8, duck_time: unscaled}
  world:
    <<: *quiet
    parent: master
    max_real_voices: 32
    curves: [{parameter: slip, volume_db: [[0, 0], [1, 3]], low_pass_hz: [[0, 22000]], high_pass_hz: [[0, 10]]}]
    sends: [{to: hall, level_db: -18, pre_fader: true}]
    effects:
      - {type: low_pass, cutoff_hz: 18000, q: 1}
      - {type: high_pass, cutoff_hz: 30, q: 0.5}
      - {type: peak, name: mud, frequency_hz: 300, gain_db: -3, q: 2}
      - {type: low_shelf, frequency_hz: 100, gain_db: 2}
      - {type: high_shelf, frequency_hz: 8000, gain_db: -2}
  hall:
    effects:
      - {type: delay, time: 0.1, feedback: 0.3, mix: 0.2}
      - {type: reverb, decay: 2, damping: 0.3, pre_delay: 20 ms, mix: 1}

states:
  place:
    open: {mode: level, buses: {hall: -20}, transition: 1}
    tunnel:
      mode: offset
      buses: {hall: 12}
      switches: {surface: asphalt}
      parameters: {shifting: 1}
      effects: {hall.reverb.decay: 5}
