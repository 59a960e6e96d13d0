// The drawings that views share. A canvas is square, has a fixed number of pixels, and is drawn on from 0 to 1.

const ARROWHEAD = [[0, -1.3], [0.85, 0.85], [0, 0.35], [-0.85, 0.85]];
const UNIT_GAP = 0.1; // Of a cell.
const MARGIN = 0.03; // Around the points of a scatter plot.
const REACH = 0.04; // How near the pointer must come to a point.

function penOf(canvas, pixels) {
  canvas.width = canvas.height = pixels;
  const pen = canvas.getContext("2d");
  pen.scale(pixels, pixels);
  return pen;
}

function pointerOn(canvas, event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

function outline(pen, shape, [x, y, turn = 0], size) {
  const [sin, cos] = [Math.sin(turn) * size, Math.cos(turn) * size];
  pen.beginPath();
  for (const [right, down] of shape) pen.lineTo(x + right * cos - down * sin, y + right * sin + down * cos);
  pen.closePath();
}

function mark(pen, shape, pose, size, colour) {
  outline(pen, shape, pose, size);
  pen.fillStyle = colour;
  pen.fill();
}

/** Stroke the present path so that it shows on light and on dark. */
function highlight(pen, width) {
  for (const [colour, times] of [["white", 2.4], [INK, 1]]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width * times, lineJoin: "round" });
    pen.stroke();
  }
}

/** The place of the lowest cost, or -1 if none is below `limit`. */
function cheapest(costs, limit = Infinity) {
  return lowest(costs) < limit ? costs.indexOf(lowest(costs)) : -1;
}

const nearest = (points, [x, y]) => cheapest(points.map((point) => Math.hypot(point[0] - x, point[1] - y)), REACH);

/** Let a canvas take the focus. `onArrow` gets the direction of each arrow key. */
function steerable(canvas, onArrow) {
  canvas.tabIndex = 0;
  canvas.setAttribute("role", "application");
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey) return;
    event.preventDefault();
    onArrow(...ARROWS[event.key]);
  });
}

/** Units as squares. Returns the function that draws their colours. A click calls `onOpen`, as Enter does. */
function unitGrid(canvas, { onMove, onOpen } = {}) {
  const pen = penOf(canvas, 640);
  let [colours, chosen, side] = [[], -1, 1];
  function draw(newColours = colours, newChosen = chosen) {
    [colours, chosen, side] = [newColours, newChosen, Math.ceil(Math.sqrt(newColours.length))];
    const cell = 1 / (side + UNIT_GAP);
    const size = (1 - UNIT_GAP) * cell;
    const edge = (place) => (Math.floor(place) + UNIT_GAP) * cell;
    const square = (unit) => [edge(unit % side), edge(unit / side), size, size];
    pen.fillStyle = "#080d14";
    pen.fillRect(0, 0, 1, 1);
    colours.forEach((colour, unit) => {
      pen.fillStyle = colour;
      pen.fillRect(...square(unit));
    });
    pen.beginPath();
    if (chosen >= 0) pen.rect(...square(chosen));
    highlight(pen, 0.007);
  }
  if (!onOpen) return draw;
  const unitAt = (event) => {
    const [column, row] = pointerOn(canvas, event).map((share) => clamp(Math.floor(share * side), 0, side - 1));
    return row * side + column;
  };
  canvas.onclick = (event) => {
    if (unitAt(event) < colours.length) onOpen(unitAt(event));
  };
  canvas.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    onOpen(Math.max(chosen, 0));
  };
  steerable(canvas, (across, down) => {
    const unit = Math.max(chosen, 0) + across + down * side;
    if (unit < 0 || unit >= colours.length) return;
    draw(colours, unit);
    onMove?.(unit);
  });
  return draw;
}

/** Points [x, y], moved and scaled alike to fill a canvas, with y up. `extent` are the points that must fit. */
function fitted(points, extent = points) {
  const [xs, ys] = [0, 1].map((axis) => extent.map((point) => point[axis]));
  const span = Math.max(highest(xs) - lowest(xs), highest(ys) - lowest(ys)) / (1 - 2 * MARGIN) || 1;
  const [middleX, middleY] = [xs, ys].map((each) => (highest(each) + lowest(each)) / 2);
  return points.map(([x, y]) => [0.5 + (x - middleX) / span, 0.5 - (y - middleY) / span]);
}

/** One point for each of `frames`. `onShow` gets the place of the one pointed at, or else of the one chosen. */
function scatter(canvas, frames, onShow) {
  const [pen, layer] = [penOf(canvas, 1200), penOf(element("canvas"), 1200)];
  const size = clamp(0.22 / Math.sqrt(frames.length), 0.005, 0.011);
  let [points, chosen] = [[], 0];
  function point(place) {
    pen.clearRect(0, 0, 1, 1);
    pen.drawImage(layer.canvas, 0, 0, 1, 1);
    outline(pen, SHAPES[0], points[place], size + 0.009);
    highlight(pen, 0.004);
    onShow(place);
  }
  const choose = (place) => point((chosen = place < 0 ? chosen : place));
  canvas.onpointermove = (event) => {
    const place = nearest(points, pointerOn(canvas, event));
    point(place < 0 ? chosen : place);
  };
  canvas.onpointerleave = () => point(chosen);
  canvas.onclick = (event) => choose(nearest(points, pointerOn(canvas, event)));
  steerable(canvas, (across, down) => {
    const costs = points.map(([x, y]) => {
      const [right, below] = [x - points[chosen][0], y - points[chosen][1]];
      const ahead = right * across + below * down;
      return ahead > 0 ? ahead + 2 * Math.abs(right * down - below * across) : Infinity;
    });
    choose(cheapest(costs));
  });
  return {
    choose: (frame) => choose(frames.indexOf(frame)),
    /** A frame takes the look of the last group that has it. If one group is `picked`, the others fade. */
    draw(newPoints, groups, picked) {
      points = newPoints;
      const own = frames.map((frame) => (picked ? [picked] : groups).findLast((group) => group.has(frame)));
      layer.clearRect(0, 0, 1, 1);
      own.forEach((group, place) => group || mark(layer, SHAPES[0], points[place], size, picked ? FADED : NO_GROUP));
      own.forEach((group, place) => group && mark(layer, group.shape, points[place], size, group.colour));
      point(chosen);
    },
  };
}

/** Each floor's plan as a decoded image, or null. */
function loadPlans(floors) {
  const load = async (_, place) => {
    const source = pictureOf(floors.plans, place);
    const image = source && element("img", { src: source });
    await image?.decode();
    return image;
  };
  return Promise.all(floors?.titles.map(load) ?? []);
}

function drawPlan(pen, plan, strength = 1) {
  pen.fillStyle = "#f4f6f8";
  pen.fillRect(0, 0, 1, 1);
  pen.globalAlpha = strength;
  if (plan) pen.drawImage(plan, 0, 0, 1, 1);
  pen.globalAlpha = 1;
}

/** A line of `values` with upright `marks`, at even steps. Returns the function that puts a cursor on one step. */
function lineChart(container, values, { marks = [], fromZero = false }) {
  const chart = document.getElementById("line-chart").content.firstElementChild.cloneNode(true);
  const [low, high] = [Math.min(lowest(values), fromZero ? 0 : Infinity), highest(values)];
  const x = (place) => place / Math.max(values.length - 1, 1);
  const y = (value) => 0.95 - (0.9 * (value - low)) / (high - low || 1);
  const known = range(values.length).filter((place) => Number.isFinite(values[place]));
  const trace = (name, path) => chart.querySelector(name).setAttribute("d", path);
  trace(".curve", known.map((place, count) => `${count ? "L" : "M"}${x(place)} ${y(values[place])}`).join(""));
  trace(".marks", marks.map((place) => `M${x(place)} 0V1`).join(""));
  container.replaceChildren(chart);
  return (place) => trace(".cursor", `M${x(place)} 0V1`);
}
