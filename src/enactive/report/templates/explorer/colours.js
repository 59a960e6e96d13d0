// Colours for activations and for groups of frames. None sets red against green, and groups also differ in shape.

const PALETTE = {{ palette[:7] | tojson }}; // The figures', less the yellow that is lost on white.
const [INK, NO_GROUP, FADED] = ["#1f2933", "#c3c9d0", "#e6e9ed"];
const ZERO = [22, 32, 46];
const ABOVE = [ZERO, [178, 116, 18], [255, 240, 150]];
const BELOW = [ZERO, [30, 90, 160], [110, 180, 250]];
const IN_ORDER = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [220, 200, 20]]; // After viridis.
const SHAPES = [
  range(12).map((corner) => [Math.cos((corner * Math.PI) / 6), Math.sin((corner * Math.PI) / 6)]),
  [[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
  [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
  [[0, -1.3], [1.1, 0], [0, 1.3], [-1.1, 0]],
  [[0, 1.3], [1.2, -0.9], [-1.2, -0.9]],
];

function along(stops, share) {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const [from, to] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
  return `rgb(${from.map((channel, number) => Math.round(channel + (to[number] - channel) * (place % 1)))})`;
}

/** For a number from -1 to 1. */
const signedColour = (number) => along(number < 0 ? BELOW : ABOVE, Math.abs(number) || 0);

/** Each unit's colour in one frame. The square root lets weak activations show. */
function unitColours(scene, activations, frame) {
  return activations.levels.map((_, unit) => {
    const share = activationOf(scene, activations, unit, frame) / activations.brightest;
    return signedColour(Math.sign(share) * Math.sqrt(Math.abs(share)));
  });
}

function groupsOf(names, has, colourOf = (place) => PALETTE[place % PALETTE.length]) {
  return names.map((name, place) => ({
    name,
    colour: colourOf(place),
    shape: SHAPES[place % SHAPES.length],
    has: (frame) => Boolean(has(place, frame)),
  }));
}

const labelGroups = ({ labels, shown }) => groupsOf(labels, (label, frame) => shown[label][frame]);

function actionGroups({ timeline }) {
  const { names, which } = timeline?.action_classes ?? { names: [] };
  const colourOf = (action) => (action === names.length - 1 ? NO_GROUP : PALETTE[action]); // The last is the rest.
  return groupsOf(names, (action, frame) => which[frame] === action, colourOf);
}

function clusterGroups(code) {
  const names = range(highest(code.clusters) + 1).map((cluster) => `cluster ${cluster}`);
  return groupsOf(names, (cluster, frame) => code.clusters[frame] === cluster);
}

function floorGroups({ timeline }) {
  const floors = [...new Set(timeline?.floor ?? [])].sort((one, other) => one - other);
  const colourOf = (place) => along(IN_ORDER, place / Math.max(floors.length - 1, 1));
  const names = floors.map((floor) => `floor ${floor}`);
  return groupsOf(names, (place, frame) => timeline.floor[frame] === floors[place], colourOf);
}

/** Tie a list to the ways to group frames. Returns a function that renews it and gives the chosen one's groups. */
function colouringChoice(select, app) {
  return (code) => {
    const { scene } = app;
    const taught = app.concepts.filter((concept) => concept.examples.length).map((concept) => [
      `taught: ${conceptName(concept)}`,
      () => {
        const { finds } = recognise(scene, code.features, concept.examples);
        return groupsOf([conceptName(concept)], (_, frame) => finds(frame));
      },
    ]);
    const ways = [
      scene.timeline && ["action", () => actionGroups(scene)],
      scene.labels.length && ["concept", () => labelGroups(scene)],
      ["cluster", () => clusterGroups(code)],
      scene.timeline?.floor && ["floor", () => floorGroups(scene)],
      ...taught,
    ].filter(Boolean);
    setOptions(select, ways.map(([name]) => name), select.selectedIndex);
    return ways[select.selectedIndex][1]();
  };
}

/** Buttons that each pick out one group. Returns the function that lists groups, with how many of `frames` each has. */
function legend(container, onChoose) {
  roving(container);
  return (groups, frames, chosen) => {
    const entries = groups.map((group, place) => {
      const swatch = element("i");
      swatch.style.background = group.colour;
      swatch.style.clipPath = `polygon(${group.shape.map(([x, y]) => `${50 + 38 * x}% ${50 + 38 * y}%`)})`;
      const entry = button(swatch, () => onChoose(place === chosen ? -1 : place));
      entry.append(element("span", {}, group.name), element("small", {}, whole(frames.filter(group.has).length)));
      entry.setAttribute("aria-pressed", place === chosen);
      return entry;
    });
    refill(container, entries);
  };
}
