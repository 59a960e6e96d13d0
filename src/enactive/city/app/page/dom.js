// Building the page. Text from the lab only ever becomes text nodes.

export const labels = {};
export const main = document.querySelector("main");

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const fill = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
export const nextFrame = () => new Promise(requestAnimationFrame);
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** Paragraphs, with "# " for a heading and "- " for an item of a list. */
export function prose(text) {
  const nodes = [];
  let open = null;
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (line.startsWith("- ")) {
      if (nodes.at(-1)?.tagName !== "UL") nodes.push(html("ul"));
      nodes.at(-1).append((open = html("li", {}, line.slice(2))));
    } else if (!line || line.startsWith("# ")) {
      if (line) nodes.push(html("h1", {}, line.slice(2)));
      open = null;
    } else if (open) open.append(` ${line}`);
    else nodes.push((open = html("p", {}, line)));
  }
  return nodes;
}

export function show(screen, ...nodes) {
  main.dataset.screen = screen;
  main.replaceChildren(...nodes);
  scrollTo(0, 0);
}

export const card = (...nodes) => html("section", { class: "card" }, ...nodes);
export const button = (label, onclick, look = "") => html("button", { type: "button", class: look, onclick }, label);
export const actions = (...buttons) => html("div", { class: "actions" }, ...buttons);

/** Shows a card until its button is pressed. */
export function read(screen, ...nodes) {
  return new Promise((resolve) => {
    const onward = button(labels.continue, resolve);
    show(screen, card(...nodes, actions(onward)));
    onward.focus({ preventScroll: true });
  });
}

export function notice(text) {
  Object.assign(document.querySelector("#notice"), { textContent: text ?? "", hidden: !text });
}

/** A picture that is decoded, and so can be drawn in the very next frame. */
export async function picture(blob) {
  const image = html("img", { src: URL.createObjectURL(blob), alt: "", draggable: "false" });
  await image.decode();
  return image;
}
