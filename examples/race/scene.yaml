# The demo: a race of eight cars, from the grid to the flag.
project: earshot.yaml
duration: 37

# Until the last straight the camera rides with the hero. So the hero stays put, and all else moves as seen from there.
emitters:
  hero: {position: [0, -1, 3], points: &points {exhaust: [0, 0, -2]}}
  red: {position: [-3, -1, 25], points: *points}
  blue: {position: [3, -1, 19], points: *points}
  green: {position: [-3, -1, 11], points: *points}
  gold: {position: [-3, -1, -3], points: *points}
  white: {position: [3, -1, -7], points: *points}
  black: {position: [-3, -1, -13], points: *points}
  silver: {position: [3, -1, -19], points: *points}
  stand: {}

steps:
  # The grid: engines idle and rev, and the lights count down.
  - {post: crowd, from: stand, as: cheering, mode: decorrelated, positions: [[-18, 3, 10], [18, 3, -5], [18, 3, 30]]}
  - {bus: cars, volume_db: -40}
  - {bus: cars, volume_db: 0, over: 0.4}
  - {post: car, from: hero}
  - {post: car, from: red, volume_db: -3, start_offset: 0.29}
  - {post: car, from: blue, volume_db: -3, start_offset: 0.58}
  - {post: car, from: green, volume_db: -3, start_offset: 0.87}
  - {post: car, from: gold, volume_db: -3, start_offset: 1.16}
  - {post: car, from: white, volume_db: -3, start_offset: 1.45}
  - {post: car, from: black, volume_db: -3, start_offset: 1.74}
  - {post: car, from: silver, volume_db: -3, start_offset: 2.03}
  - {at: 0.8, set: load, value: 1, scope: hero, every: 1, count: 3}
  - {at: 0.8, set: rpm, value: 5200, scope: hero, over: 0.25, every: 1, count: 3}
  - {at: 1.05, set: load, value: 0, scope: hero, every: 1, count: 3}
  - {at: 1.05, set: rpm, value: 1500, scope: hero, over: 0.7, every: 1, count: 3}
  - {at: 1.2, post: afterfire, from: hero, point: exhaust, volume_db: -6, every: 1, count: 3}
  - {at: 1.4, set: rpm, value: 4200, scope: green, over: 0.3, every: 0.9, count: 2}
  - {at: 1.75, set: rpm, value: 1400, scope: green, over: 0.5, every: 0.9, count: 2}
  - {at: 1, post: light_red, every: 1, count: 3}
  - {at: 3.1, set: load, value: 1}
  - {at: 3.1, set: rpm, value: 4600, over: 0.7}
  - {at: 3.1, clear: rpm, scope: green}
  - {at: 3.6, set: load, value: 1, scope: hero}
  - {at: 3.6, set: rpm, value: 5000, scope: hero, over: 0.3}
  - {at: 4, post: light_green}

  # The start. A value with no scope is every car's, unless it has its own.
  - {at: 4, post: music}
  - {at: 4, post: skid, from: hero}
  - {at: 4, set: speed, value: 58, over: 7}
  - {at: 4, emitter: stand, position: [0, 0, -300], over: 8}
  - {at: 4.6, post: say_away}
  - {at: 4, set: rpm, value: 3800, scope: hero}
  - {at: 4.1, set: rpm, value: 7800, scope: hero, over: 1.5}
  - {at: 5.6, set: rpm, value: 5000, scope: hero}
  - {at: 5.7, set: rpm, value: 7800, scope: hero, over: 2.2}
  - {at: 7.9, set: rpm, value: 5600, scope: hero}
  - {at: 8, set: rpm, value: 7700, scope: hero, over: 3}
  - {at: 5.6, post: shift, from: hero, every: 2.3, count: 2}
  - {at: 5.6, set: load, value: 0, scope: hero, every: 2.3, count: 2}
  - {at: 5.7, set: load, value: 1, scope: hero, every: 2.3, count: 2}

  # Each rival climbs through its gears at its own pace.
  - {at: 4, set: rpm, value: 4700, scope: red, every: 2.9, count: 9}
  - {at: 4.1, set: rpm, value: 7200, scope: red, over: 2.8, every: 2.9, count: 9}
  - {at: 4.06, set: rpm, value: 5000, scope: blue, every: 3.3, count: 8}
  - {at: 4.16, set: rpm, value: 7700, scope: blue, over: 3.2, every: 3.3, count: 8}
  - {at: 4.12, set: rpm, value: 5300, scope: green, every: 2.5, count: 10}
  - {at: 4.22, set: rpm, value: 7500, scope: green, over: 2.4, every: 2.5, count: 10}
  - {at: 4.18, set: rpm, value: 4900, scope: gold, every: 3.1, count: 8}
  - {at: 4.28, set: rpm, value: 7300, scope: gold, over: 3, every: 3.1, count: 8}
  - {at: 4.24, set: rpm, value: 5200, scope: white, every: 2.7, count: 9}
  - {at: 4.34, set: rpm, value: 7800, scope: white, over: 2.6, every: 2.7, count: 9}
  - {at: 4.3, set: rpm, value: 4800, scope: black, every: 3.7, count: 7}
  - {at: 4.4, set: rpm, value: 7600, scope: black, over: 3.6, every: 3.7, count: 7}
  - {at: 4.36, set: rpm, value: 5100, scope: silver, every: 3.5, count: 7}
  - {at: 4.46, set: rpm, value: 7400, scope: silver, over: 3.4, every: 3.5, count: 7}
  - {at: 4, emitter: red, position: [-2, -1, 48], over: 7}
  - {at: 4, emitter: blue, position: [2, -1, 32], over: 7}
  - {at: 4, emitter: green, position: [-4, -1, -12], over: 7}
  - {at: 4, emitter: gold, position: [5, -1, 14], over: 7}
  - {at: 4, emitter: white, position: [3, -1, -28], over: 7}
  - {at: 4, emitter: black, position: [-3, -1, -45], over: 7}
  - {at: 4, emitter: silver, position: [2, -1, -70], over: 7}

  # Hard on the brakes, over the kerb and through the gravel.
  - {at: 11, set: load, value: 0, scope: hero}
  - {at: 11, set: rpm, value: 3200, scope: hero, over: 1.9}
  - {at: 11, set: speed, value: 30, over: 1.9}
  - {at: 11.05, post: afterfire, from: hero, point: exhaust, every: 0.13, count: 9}
  - {at: 11.5, post: skid, from: hero, volume_db: 2}
  - {at: 11, emitter: green, position: [-4, -1, 20], over: 4}
  - {at: 12.3, switch: surface, value: kerb, scope: hero}
  - {at: 12.8, switch: surface, value: gravel, scope: hero}
  - {at: 12.9, set: load, value: 0.4, scope: hero}
  - {at: 13.4, post: say_gravel}
  - {at: 14.5, switch: surface, value: kerb, scope: hero}
  - {at: 14.8, switch: surface, value: asphalt, scope: hero}
  - {at: 14.6, set: load, value: 1, scope: hero}
  - {at: 14.6, set: rpm, value: 7800, scope: hero, over: 2.9}
  - {at: 14.6, set: speed, value: 62, over: 6}

  # The tunnel.
  - {at: 15, post: say_tunnel}
  - {at: 16.2, state: tunnel}
  - {at: 16, emitter: gold, position: [4, -1, -25], over: 4}
  - {at: 17.5, post: shift, from: hero}
  - {at: 17.5, set: rpm, value: 5500, scope: hero}
  - {at: 17.6, set: rpm, value: 7000, scope: hero, over: 1}
  - {at: 18.6, set: load, value: 0, scope: hero}
  - {at: 18.6, set: rpm, value: 5400, scope: hero, over: 0.9}
  - {at: 18.65, post: afterfire, from: hero, point: exhaust, every: 0.2, count: 4}
  - {at: 19.5, set: load, value: 1, scope: hero}
  - {at: 19.5, set: rpm, value: 8100, scope: hero, over: 4.5}
  - {at: 20, state: outside}

  # Nitro, and three cars passed. Each rush of air is posted ahead, timed so that its peak, 0.8 s into the clip, falls
  # on the moment of passing. The last is posted late, and skips ahead to keep its time.
  - {at: 20.4, post: nitro, as: boost}
  - {at: 20.5, post: say_nitro}
  - {at: 20.4, set: speed, value: 85, scope: hero, over: 2}
  - {at: 20.5, emitter: green, position: [-4, -1, -50], over: 3.5}
  - {at: 20.5, emitter: blue, position: [4, -1, -24], over: 3.5}
  - {at: 20.5, emitter: red, position: [-4, -1, -12], over: 3.5}
  - {at: 20.5, post: pass_by, from: green, start: 20.7, start_offset: 0}
  - {at: 21.2, post: pass_by, from: blue, start: 21.7, start_offset: 0}
  - {at: 22.9, post: pass_by, from: red, start: 22.5, start_offset: 0}

  # The pause menu holds the world, and muffles the music.
  - {at: 24, bus: world, paused: true}
  - {at: 24, time_scale: 0}
  - {at: 24, state: paused}
  - {at: 24, post: menu_open}
  - {at: 24.9, post: menu_move, every: 0.35, count: 4}
  - {at: 26.8, post: menu_close}
  - {at: 26.8, state: racing}
  - {at: 26.8, time_scale: 1}
  - {at: 26.8, bus: world, paused: false}
  - {at: 27.6, stop: boost, fade: 0.5}
  - {at: 27.6, state: cruising}
  - {at: 27.6, post: shift, from: hero}
  - {at: 27.6, set: rpm, value: 6400, scope: hero}
  - {at: 27.7, set: rpm, value: 7600, scope: hero, over: 6}

  # The camera cuts to the finish line, and the field comes by.
  - {at: 28.5, state: trackside}
  - {at: 28.5, listener: main, position: [7, 1, 0], forward: [-1, 0, 0], teleport: true}
  - {at: 28.5, emitter: stand, position: [9, 0, 0], teleport: true}
  - {at: 28.5, emitter: hero, position: [2, 0, -140], teleport: true}
  - {at: 28.5, emitter: hero, position: [2, 0, 455], over: 8.5}
  - {at: 28.5, emitter: red, position: [-2, 0, -171], teleport: true}
  - {at: 28.5, emitter: red, position: [-2, 0, 411], over: 8.5}
  - {at: 28.5, emitter: blue, position: [3, 0, -194], teleport: true}
  - {at: 28.5, emitter: blue, position: [3, 0, 375], over: 8.5}
  - {at: 28.5, emitter: gold, position: [-1, 0, -236], teleport: true}
  - {at: 28.5, emitter: gold, position: [-1, 0, 321], over: 8.5}
  - {at: 28.5, emitter: green, position: [2, 0, -256], teleport: true}
  - {at: 28.5, emitter: green, position: [2, 0, 288], over: 8.5}
  - {at: 28.5, emitter: white, position: [-3, 0, -294], teleport: true}
  - {at: 28.5, emitter: white, position: [-3, 0, 238], over: 8.5}
  - {at: 28.5, emitter: black, position: [1, 0, -323], teleport: true}
  - {at: 28.5, emitter: black, position: [1, 0, 195], over: 8.5}
  - {at: 28.5, emitter: silver, position: [3, 0, -345], teleport: true}
  - {at: 28.5, emitter: silver, position: [3, 0, 161], over: 8.5}
  - {at: 30, sound: cheering, volume_db: 2}
  - {at: 34.6, post: say_wins}
  - {at: 35.6, stop: all, fade: 1.3}
