// The dials that answers are given on, and the diagrams that explain the tasks. Angles run clockwise from the top.

import { labels, svg } from "./dom.js";

const at = (x, y, angle, ...children) => svg("g", { transform: `translate(${x} ${y}) rotate(${angle})` }, ...children);
const words = (x, y, text, look = "") => svg("text", { x, y, class: look }, text);

export const arrow = (angle) => at(0, 0, angle, svg("path", { class: "arrow", d: "M-5 0V-46H-17L0-76 17-46H5V0Z" }));

/** The ground around the viewer from above. It is round, since an ellipse would bend the angles. */
export function dial(angle, top = labels.ahead, bottom = labels.behind) {
  return svg(
    "svg",
    { class: "dial", viewBox: "-105 -105 210 210" },
    svg("circle", { class: "face", r: 82 }),
    svg("path", { class: "cross", d: "M0-82V82M-82 0H82" }),
    words(0, -89, top),
    words(0, 100, bottom),
    arrow(angle),
    svg("circle", { class: "hub", r: 9 }),
  );
}

/** A place from which a photo is taken, and what it takes in. */
export const viewpoint = (reach) =>
  svg(
    "g",
    { class: "viewpoint" },
    svg("path", { d: `M0 0L${-0.55 * reach} ${-reach}H${0.55 * reach}Z` }),
    svg("circle", { r: reach / 8 }),
  );

export const compass = () =>
  svg("g", { class: "compass" }, svg("path", { d: "M0-16L9 14 0 7-9 14Z" }), words(0, -22, labels.north_letter));

/** From above, with its door toward the viewpoint. */
function house(colour, seen = true) {
  const roof = svg("path", { class: "roof", fill: colour, d: "M-28-18H28V18H-28ZM-28 0H28" });
  return svg("g", {}, seen && at(0, 62, 0, viewpoint(42)), roof, svg("path", { class: "door", d: "M-7 18H7V25H-7Z" }));
}

const answer = (angle) =>
  svg(
    "g",
    {},
    svg("g", { transform: "translate(500 95) scale(0.85)" }, ...dial(angle).children),
    words(500, 207, labels.correct, "good"),
  );

const DIAGRAMS = {
  // The viewer looks east, so north is on their left.
  absolute: () => [
    at(50, 60, 0, compass()),
    at(250, 110, 90, house("#c4593f")),
    words(180, 138, labels.you),
    answer(270),
  ],
  relative: () => [
    ...[
      [110, 60, "#c4593f"],
      [330, 60, "#558a78"],
      [500, 300, "#b8995a"],
    ].map(([x, angle, colour]) => at(x, 80, angle, house(colour))),
    words(100, 175, labels.first),
    words(320, 175, labels.correct, "good"),
  ],
  // The viewer looks up the page, and the first house is behind them on the right.
  pointing: () => [
    svg("path", { class: "sight", d: "M130 50L290 170" }),
    at(130, 50, 0, house("#558a78")),
    at(290, 170, 150, house("#c4593f", false)),
    words(130, 20, labels.second),
    words(130, 138, labels.you),
    words(290, 122, labels.first),
    answer(127),
  ],
};

export const diagram = (task) => svg("svg", { class: "diagram", viewBox: "0 0 620 220" }, ...DIAGRAMS[task]());
