// One unit: its highest and lowest frames, its selectivity, and where on the floors it fires.

const FLOORS_A_PAGE = 6;
const MOST_BARS = 8;
const FIRING = [[240, 205, 130], [225, 125, 0], [120, 30, 0]]; // Darker is higher, on a pale plan.

/** Bars from -1 to 1 for the names that the unit is most selective for. */
function selectivityBars(title, names, selectivities) {
  const rows = names
    .map((name, place) => ({ name, number: selectivities[place] }))
    .filter(({ number }) => Number.isFinite(number))
    .sort((one, other) => Math.abs(other.number) - Math.abs(one.number))
    .slice(0, MOST_BARS)
    .sort((one, other) => other.number - one.number)
    .map(({ name, number }) => {
      const bar = element("i", { className: number < 0 ? "below" : "above" });
      bar.style.width = `${50 * Math.abs(number)}%`;
      const text = `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
      return element("tr", {}, element("th", { scope: "row" }, name), element("td", {}, bar), element("td", {}, text));
    });
  return rows.length ? element("div", {}, element("h4", {}, title), element("table", {}, ...rows)) : "";
}

/** One floor with a mark for each of its `frames`, sized by the unit's `levels`. */
function firingMap(app, floor, frames, levels, onChoose) {
  const { titles, poses } = app.scene.timeline.floors;
  const firing = frames.filter((frame) => levels[frame] > 0).sort((one, other) => levels[one] - levels[other]);
  const count = `active in ${whole(firing.length)} of ${whole(frames.length)}`;
  const canvas = element("canvas", { role: "img", ariaLabel: `${titles[floor]}: ${count}` });
  const pen = penOf(canvas, 512);
  drawPlan(pen, app.plans[floor], 0.45);
  for (const frame of frames) mark(pen, SHAPES[0], poses[frame], 0.005, "#6b7682");
  for (const frame of firing) {
    const share = levels[frame] / app.scene.levels;
    mark(pen, ARROWHEAD, poses[frame], 0.008 + 0.03 * share, along(FIRING, share));
  }
  canvas.onclick = (event) => {
    const place = nearest(frames.map((frame) => poses[frame]), pointerOn(canvas, event));
    if (place >= 0) onChoose(frames[place]);
  };
  return element("figure", {}, canvas, element("figcaption", {}, titles[floor], element("span", {}, count)));
}

function unitsView(parts, app) {
  const { scene } = app;
  const floors = scene.timeline?.floors;
  const actions = scene.timeline?.action_classes.names ?? [];
  const everyFrame = range(scene.frames.length);
  const onFloors = floors?.titles.map((_, floor) => everyFrame.filter((frame) => floors.which[frame] === floor));
  let unit = -1;

  const showCard = frameCard(parts.card, app);
  const showFrame = (frame) => showCard(frame, [[`Unit ${app.code.units[unit]}`, activation(frame)]]);
  const galleries = ["strongest", "weakest"].map((name) => [name, gallery(parts[name], scene, showFrame)]);
  const drawGrid = unitGrid(parts.grid, { onMove: choose, onOpen: choose });
  const pages = pager(parts.pager, FLOORS_A_PAGE, showFloors);
  const showNetwork = networkChoice(parts.network, app, () => enter({ unit: brightest() }));

  /** The unit's activation as text. It is exact only in its highest and lowest frames. */
  function activation(frame) {
    const { strongest, weakest, activations } = app.code;
    const listed = [strongest, weakest].find(({ frames }) => frames[unit].includes(frame));
    if (listed) return rounded(listed.values[unit][listed.frames[unit].indexOf(frame)]);
    return `about ${rounded(activationOf(scene, activations, unit, frame))}`;
  }

  /** The number that each unit is coloured by. */
  function colouring() {
    const event = parts.colouring.selectedIndex - 1;
    return event < 0 ? Array.from(app.code.activations.shares) : app.code.selectivity.map((row) => row[event]);
  }

  function brightest() {
    return Math.max(colouring().indexOf(highest(colouring())), 0);
  }

  function showFloors() {
    const levels = app.code.activations.levels[unit];
    const peaks = onFloors.map((frames) => highest(frames.map((frame) => levels[frame])));
    const order = range(peaks.length).sort((one, other) => peaks[other] - peaks[one]);
    const maps = pages.of(order).map((floor) => firingMap(app, floor, onFloors[floor], levels, showFrame));
    parts.floors.replaceChildren(...maps);
  }

  function choose(chosen) {
    [unit, pages.page, parts.unit.selectedIndex] = [chosen, 0, chosen];
    const { name, units, width, activations, selectivity, strongest } = app.code;
    const full = highest([0, ...colouring().map(Math.abs)]);
    drawGrid(colouring().map((number) => signedColour(number / full)), unit);
    parts.key.textContent = [
      parts.colouring.selectedIndex
        ? `Yellow units are higher with it and blue ones lower, by up to ${full.toFixed(2)}.`
        : `Brighter units are active more often, up to ${percent(full)}.`,
      units.length < width ? `These are the ${whole(units.length)} that vary most, of ${whole(width)}.` : "",
    ].join(" ");
    parts.summary.replaceChildren(
      element("b", {}, `Unit ${units[unit]} of ${name}`),
      ` is active in ${percent(activations.shares[unit])} of all frames.`,
    );
    for (const [kind, show] of galleries) {
      show(app.code[kind].frames[unit].filter((frame) => frame >= 0), { caption: activation });
    }
    parts.selectivity.replaceChildren(
      selectivityBars("Selectivity for concepts", scene.labels, selectivity[unit]),
      selectivityBars("Selectivity for actions", actions, selectivity[unit].slice(scene.labels.length)),
    );
    showFrame(strongest.frames[unit][0]);
    if (floors) showFloors();
  }

  function enter(wanted) {
    showNetwork();
    setOptions(parts.unit, Array.from(app.code.units, String));
    choose(wanted.unit ?? (unit in app.code.units ? unit : brightest()));
  }

  const events = [...scene.labels, ...actions].map((name) => `selectivity for ${name}`);
  setOptions(parts.colouring, ["share of frames active", ...events]);
  parts.colouring.onchange = () => choose(brightest());
  parts.unit.onchange = () => choose(parts.unit.selectedIndex);
  parts.places.hidden = !floors;
  return { enter };
}
