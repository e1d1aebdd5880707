# The demo's project. Its clips are synthesised by the program in ../synth.
earshot: 1

parameters:
  rpm: {min: 800, max: 8200, default: 1100, unit: RPM, ease: {up: 0.08, down: 0.12}}
  load: {ease: {up: 0.06, down: 0.1}}
  speed: {max: 90, unit: m/s, ease: {up: 0.2, down: 0.2}}
  enclosure: {ease: {up: 0.35, down: 0.5}}

switches:
  surface: {values: [asphalt, kerb, gravel], default: asphalt}

attenuations:
  car:
    max_distance: 300
    volume_db: [[3, 0], [6, -4], [12, -9], [25, -15], [50, -21], [100, -28], [200, -40], [300, -80]]
    low_pass_hz: [[6, 20000], [60, 6000], [300, 1200]]
    spread: [[0, 0.6], [8, 0.15]]
  near:
    max_distance: 60
    volume_db: [[3, 0], [6, -5], [12, -11], [25, -20], [45, -36], [60, -80]]
    spread: [[0, 0.6], [8, 0.15]]
  stand:
    max_distance: 250
    volume_db: [[15, 0], [60, -12], [150, -32], [250, -80]]
    spread: [[0, 0.7], [100, 0.2]]

buses:
  master:
    volume_db: -2
    effects: [{type: high_pass, cutoff_hz: 28}]
  world:
    while_paused: hold
  cars:
    parent: world
    sends:
      - {to: tunnel, curves: [{parameter: enclosure, volume_db: [[0, -80], [0.15, -22], [1, 1]]}]}
  engines: {parent: cars}
  tyres: {parent: cars, volume_db: -8}
  bursts: {parent: cars}
  crowd: {parent: world, volume_db: -11}
  tunnel:
    parent: world
    effects:
      - {type: delay, time: 0.055, feedback: 0.35, mix: 0.35}
      - {type: reverb, decay: 2.2, damping: 0.45, pre_delay: 0.015}
  commentary:
    parent: world
    ducks: {cars: -8, crowd: -6, music: -9}
    duck_attack: 0.08
    duck_release: 0.45
    effects:
      - {type: high_pass, cutoff_hz: 220}
      - {type: peak, frequency_hz: 2400, gain_db: 6}
      - {type: compressor, threshold_db: -24, ratio: 3, attack: 0.003, makeup_db: 9}
  music:
    volume_db: -12
    effects: [{type: low_pass}]
  menu: {volume_db: -2}

containers:
  # Five recordings of the engine pulling and five of it coasting. RPM crossfades and pitches each set, and load
  # crossfades between the two.
  engine:
    blend:
      - level: [[0, 0], [0.5, 0.75], [1, 1]]
        by: rpm
        follow: rpm
        blend:
          - {clip: clips/engine_on_1200.wav, root: 1200}
          - {clip: clips/engine_on_2400.wav, root: 2400}
          - {clip: clips/engine_on_3600.wav, root: 3600}
          - {clip: clips/engine_on_5000.wav, root: 5000}
          - {clip: clips/engine_on_7200.wav, root: 7200}
      - level: [[0, 1], [0.5, 0.65], [1, 0]]
        volume_db: -5
        by: rpm
        follow: rpm
        blend:
          - {clip: clips/engine_off_1200.wav, root: 1200}
          - {clip: clips/engine_off_2400.wav, root: 2400}
          - {clip: clips/engine_off_3600.wav, root: 3600}
          - {clip: clips/engine_off_5000.wav, root: 5000}
          - {clip: clips/engine_off_7200.wav, root: 7200}
    by: load
    loop: true
    attenuation: car
    random_pitch_cents: [-60, 60]
    curves: [{parameter: rpm, volume_db: [[1000, -8], [4000, -3], [8000, 0]]}]

  tyres:
    switch: surface
    cases:
      asphalt: clips/tyres_asphalt.wav
      kerb: {clip: clips/tyres_kerb.wav, volume_db: 4}
      gravel: {clip: clips/tyres_gravel.wav, volume_db: 6}
    on_change: crossfade
    crossfade: 0.08
    loop: true
    attenuation: near
    random_pitch_cents: [-100, 100]
    curves:
      - parameter: speed
        volume_db: [[0, -80], [3, -24], [20, -6], [70, 0]]
        pitch_cents: [[0, -700], [40, 0], [90, 500]]

events:
  car:
    priority: high
    actions:
      - {play: engine, bus: engines}
      - {play: tyres, bus: tyres}
  shift:
    play: {random: [clips/shift_*.wav], random_pitch_cents: [-100, 100], attenuation: near, volume_db: -4}
    bus: bursts
  afterfire:
    max_instances: 6
    cooldown_per_emitter: 0.05
    play:
      random: [clips/afterfire_*.wav]
      random_volume_db: [-7, -1]
      random_pitch_cents: [-300, 200]
      attenuation: car
    delay: [0, 0.07]
    chance: 0.8
    bus: bursts
  skid:
    play: {clip: clips/skid.wav, attenuation: near}
    bus: tyres
  pass_by:
    play: {clip: clips/pass_by.wav, attenuation: near, doppler: 0, volume_db: -2}
    bus: bursts
  nitro:
    actions:
      - {play: {clip: clips/nitro_start.wav, volume_db: -3}, bus: bursts}
      - {play: {clip: clips/nitro_burn.wav, loop: true, volume_db: -8}, bus: bursts, fade: 0.3}
      - {state: nitro}
  crowd:
    play: {clip: clips/crowd.wav, loop: true, attenuation: stand, doppler: 0}
    fade: 0.6
    bus: crowd
  light_red: {play: clips/light_red.wav, bus: world}
  light_green: {play: clips/light_green.wav, bus: world}

  say_away: {actions: [{play: clips/say_away.wav, bus: commentary}, &duck {duck: commentary, hold: sound}]}
  say_gravel: {actions: [{play: clips/say_gravel.wav, bus: commentary}, *duck]}
  say_tunnel: {actions: [{play: clips/say_tunnel.wav, bus: commentary}, *duck]}
  say_nitro: {actions: [{play: clips/say_nitro.wav, bus: commentary}, *duck]}
  say_wins: {actions: [{play: clips/say_wins.wav, bus: commentary}, *duck]}

  music:
    persistent: true
    play: {clip: clips/music.wav, loop: true}
    bus: music
  # The game's clock stands still in the menu, so its sounds keep real time.
  menu_open: {play: clips/menu_open.wav, bus: menu, time: unscaled}
  menu_move: {play: clips/menu_move.wav, bus: menu, time: unscaled, cooldown: 0.05}
  menu_close: {play: clips/menu_close.wav, bus: menu, time: unscaled}

states:
  place:
    outside: {mode: offset, parameters: {enclosure: 0}, transition: 0.5}
    tunnel: {mode: offset, parameters: {enclosure: 1}, buses: {music: -5, engines: -2}, transition: 0.35}
  boost:
    cruising: {mode: offset, transition: 0.8}
    nitro: {mode: offset, buses: {engines: 2, tyres: -5, music: -6}, transition: 0.2}
  camera:
    trackside: {mode: offset, buses: {cars: 9, music: -3}, transition: 0.4}
  screen:
    racing: {mode: offset, effects: {music.low_pass.cutoff_hz: 22000}, transition: 0.3}
    paused: {mode: offset, effects: {music.low_pass.cutoff_hz: 700}, buses: {music: 5}, transition: 0.3}
