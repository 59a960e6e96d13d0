(() => {
  const FRAME_MILLISECONDS = 100;
  const GRID_PIXELS = 640;
  const GAP = 0.1; // Of a cell.
  const [BACKDROP, INACTIVE, DIMMEST, BRIGHTEST] = ["#0d1520", "#1a2635", [44, 110, 170], [255, 236, 130]];

  const clip = JSON.parse(document.getElementById("clip").textContent);
  const [view, place, action, play, scrub, trace] = ["view", "place", "action", "play", "scrub", "trace"].map(
    (id) => document.getElementById(id),
  );
  const frames = clip.pictures.length;
  const colours = Array.from({ length: 256 }, (_, shade) =>
    shade ? `rgb(${DIMMEST.map((low, channel) => low + ((BRIGHTEST[channel] - low) * shade) / 255)})` : INACTIVE,
  );
  const grids = clip.networks.map((network, number) => {
    const canvas = document.querySelectorAll("canvas.units")[number];
    canvas.width = canvas.height = GRID_PIXELS;
    return {
      ...network,
      shades: Uint8Array.from(atob(network.shades), (character) => character.charCodeAt(0)),
      context: canvas.getContext("2d"),
      count: document.querySelectorAll(".count")[number],
    };
  });

  function drawUnits({ units, shades, context, count }, frame) {
    const side = Math.ceil(Math.sqrt(units));
    const cell = GRID_PIXELS / (side + GAP);
    const own = shades.subarray(frame * units, (frame + 1) * units);
    context.fillStyle = BACKDROP;
    context.fillRect(0, 0, GRID_PIXELS, GRID_PIXELS);
    own.forEach((shade, unit) => {
      const [column, row] = [unit % side, Math.floor(unit / side)];
      context.fillStyle = colours[shade];
      context.fillRect((column + GAP) * cell, (row + GAP) * cell, (1 - GAP) * cell, (1 - GAP) * cell);
    });
    count.textContent = `${own.filter(Boolean).length} of ${units} units active`;
  }

  function drawTrace(frame) {
    const scale = window.devicePixelRatio;
    const [width, height] = [trace.clientWidth, trace.clientHeight];
    [trace.width, trace.height] = [width * scale, height * scale];
    const context = trace.getContext("2d");
    context.scale(scale, scale);
    const [low, high] = [Math.min(...clip.value), Math.max(...clip.value)];
    const x = (at) => (at / Math.max(frames - 1, 1)) * (width - 2) + 1;
    const y = (value) => height - 3 - ((value - low) / (high - low || 1)) * (height - 6);
    context.fillStyle = "#e69f00";
    clip.exit.forEach((taken, at) => taken && context.fillRect(x(at) - 1, 0, 2, height));
    context.strokeStyle = "#0072b2";
    context.lineWidth = 1.5;
    context.beginPath();
    clip.value.forEach((value, at) => context.lineTo(x(at), y(value)));
    context.stroke();
    context.fillStyle = "#1f2933";
    context.fillRect(x(frame) - 0.5, 0, 1, height);
  }

  function show(frame) {
    scrub.value = frame;
    view.src = clip.pictures[frame];
    const value = clip.value.length ? `, value ${clip.value[frame].toFixed(2)}` : "";
    place.textContent = `Frame ${frame}, floor ${clip.floor[frame]}${value}`;
    action.textContent = clip.action[frame];
    grids.forEach((grid) => drawUnits(grid, frame));
    drawTrace(frame);
  }

  let timer = null;
  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(() => show((scrub.valueAsNumber + 1) % frames), FRAME_MILLISECONDS) : null;
    play.textContent = playing ? "Pause" : "Play";
  }

  play.addEventListener("click", () => setPlaying(timer === null));
  scrub.addEventListener("input", () => {
    setPlaying(false);
    show(scrub.valueAsNumber);
  });
  show(0);
  setPlaying(!window.matchMedia("(prefers-reduced-motion: reduce)").matches);
})();
