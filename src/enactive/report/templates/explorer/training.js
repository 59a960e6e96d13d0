// The agent's code for the same frames at each checkpoint.

const CHECKPOINT_MILLISECONDS = 700;
const GLIDE_MILLISECONDS = 350;

/** A curve over the checkpoints with its present value. Returns the function that shows a checkpoint. */
function curveFigure(container, { name, share, values }) {
  const [chart, number] = [element("div"), element("b")];
  const moveCursor = lineChart(chart, values, { fromZero: true });
  container.append(element("figure", {}, chart, element("figcaption", {}, number, element("span", {}, name))));
  return (stage) => {
    moveCursor(stage);
    const value = values[stage];
    number.textContent = Number.isNaN(value) ? "–" : share ? percent(value) : rounded(value, value < 1 ? 2 : 3);
  };
}

function trainingView(parts, app) {
  const { scene } = app;
  const [code, { checkpoints, curves }] = [scene.codes[0], scene.training];
  const [frames, last] = [Array.from(scene.training.frames), checkpoints.length - 1];
  const layouts = checkpoints.map(({ places }) => fitted(places));
  const [drawNow, drawShares] = [unitGrid(parts.now), unitGrid(parts.shares)];
  const showCurves = curves.map((curve) => curveFigure(parts.curves, curve));
  const [showCard, groupsFor] = [frameCard(parts.card, app), colouringChoice(parts.colouring, app)];
  const showLegend = legend(parts.legend, colour);
  let [stage, points, groups, picked, gliding] = [0, layouts[0], [], -1, 0];

  const plot = scatter(parts.points, frames, (place) => {
    const { activations } = checkpoints[stage];
    showCard(frames[place]);
    drawNow(unitColours(scene, activations, place));
    parts.count.textContent = `${whole(activations.active[place])} of ${whole(code.width)} units active in this frame`;
  });

  /** Move the points to the present checkpoint's places slowly enough for the eye to follow. */
  function glide() {
    const [from, start] = [points, performance.now()];
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const move = () => {
      const share = still ? 1 : Math.min((performance.now() - start) / GLIDE_MILLISECONDS, 1);
      points = layouts[stage].map((to, place) => to.map((end, axis) => share * end + (1 - share) * from[place][axis]));
      plot.draw(points, groups, groups[picked]);
      if (share < 1) gliding = requestAnimationFrame(move);
    };
    cancelAnimationFrame(gliding);
    move();
  }

  function show(wanted) {
    parts.stage.value = stage = wanted;
    const { step, activations } = checkpoints[stage];
    parts.step.textContent = parts.stage.ariaValueText = `${code.name} after ${whole(step)} steps`;
    showCurves.forEach((showCurve) => showCurve(stage));
    drawShares(Array.from(activations.shares, signedColour));
    glide();
  }

  function colour(place) {
    [groups, picked] = [groupsFor(code), place];
    showLegend(groups, frames, picked);
    show(stage);
  }

  const pause = playButton(
    parts.play,
    () => CHECKPOINT_MILLISECONDS,
    () => stage === last && show(0),
    () => {
      show(Math.min(stage + 1, last));
      return stage < last;
    },
  );
  parts.stage.max = last;
  parts.stage.oninput = () => {
    pause();
    show(parts.stage.valueAsNumber);
  };
  parts.colouring.onchange = () => colour(-1);
  return { enter: () => colour(picked), leave: pause };
}
