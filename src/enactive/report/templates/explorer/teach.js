// Teach a concept from a few frames, and see which others each network finds.

const MOST_EXAMPLES = 5;
const [OFFERED, FOUND] = [24, 12]; // Frames on a page.

const newConcept = (number) => ({ name: "", standIn: `concept ${number}`, examples: [], refused: false });
const conceptName = (concept) => concept.name.trim() || concept.standIn;

function addExample(concept, frame) {
  if (concept.examples.includes(frame)) return;
  concept.refused = concept.examples.length === MOST_EXAMPLES;
  if (!concept.refused) concept.examples.push(frame);
}

/** Those of the ranked frames that are neither next to an example or a better frame, nor the same picture. */
function keptApart(scene, ranked, examples) {
  const [near, kinds, kept] = [new Set(), new Set(), []];
  const cover = (frame) => {
    kinds.add(scene.kinds[frame]);
    for (let lag = 1 - scene.spacing; lag < scene.spacing; lag++) near.add(scene.frames[frame] + lag);
  };
  examples.forEach(cover);
  for (const frame of ranked) {
    if (near.has(scene.frames[frame]) || kinds.has(scene.kinds[frame])) continue;
    kept.push(frame);
    cover(frame);
  }
  return kept;
}

/** How many of the sample a network finds, or how many with a label and without. The examples do not count. */
function tally(scene, finds, examples, label) {
  const others = Array.from(scene.sample).filter((frame) => !examples.includes(frame));
  const count = (frames) => `${whole(frames.filter(finds).length)} of ${whole(frames.length)}`;
  const share = (frames) => (frames.length ? ` (${percent(frames.filter(finds).length / frames.length)})` : "");
  if (!label) return `finds ${count(others)} frames`;
  const [shown, rest] = [others.filter(label.has), others.filter((frame) => !label.has(frame))];
  return `finds ${count(shown)} frames with ${label.name}${share(shown)}, and ${count(rest)} without${share(rest)}`;
}

function teachView(parts, app) {
  const { scene } = app;
  const [mixed, labels] = [mixedSample(scene), labelGroups(scene)];
  const isExample = (frame) => app.concept.examples.includes(frame);
  const [showExamples, showOffer] = [gallery(parts.examples, scene, toggle), gallery(parts.offer, scene, toggle)];
  const [offerPages, foundPages] = [pager(parts["offer-pager"], OFFERED, update), pager(parts.pager, FOUND, update)];
  const rows = scene.codes.map((code) => {
    const [summary, frames] = [element("span"), element("div")];
    parts.found.append(element("div", {}, element("p", {}, element("b", {}, code.name), " ", summary), frames));
    return { code, summary, show: gallery(frames, scene, toggle) };
  });

  function toggle(frame) {
    const { concept } = app;
    const fromExamples = parts.examples.contains(document.activeElement);
    if (isExample(frame)) concept.examples = concept.examples.filter((example) => example !== frame);
    else addExample(concept, frame);
    foundPages.page = 0;
    update();
    if (fromExamples && !concept.examples.length) parts.offer.querySelector("[tabindex='0']")?.focus();
  }

  function showNames() {
    setOptions(parts.concept, app.concepts.map(conceptName), app.concepts.indexOf(app.concept));
    parts["concept-choice"].hidden = app.concepts.length === 1;
    parts.title.textContent = `What each network takes for “${conceptName(app.concept)}”, best first`;
  }

  function showFound(examples) {
    const label = labels[parts.check.selectedIndex - 1];
    const caption = (frame) => (label ? (label.has(frame) ? "✓" : "✕") : "");
    const lists = rows.map(({ code, summary }) => {
      const { likeness, finds } = recognise(scene, code.features, examples);
      summary.textContent = tally(scene, finds, examples, label);
      const ranked = Array.from(scene.sample).filter(finds).sort((one, other) => likeness[other] - likeness[one]);
      return keptApart(scene, ranked, examples);
    });
    const longest = highest(lists.map((list) => list.length));
    rows.forEach(({ show }, place) => show(foundPages.of(lists[place], longest), { caption }));
  }

  function update() {
    const { concept } = app;
    const { examples } = concept;
    const filter = labels[parts.filter.selectedIndex - 1];
    Object.assign(parts.name, { value: concept.name, placeholder: concept.standIn });
    parts.status.textContent = concept.refused
      ? "Five examples are the most. Click one to remove it first."
      : examples.length
        ? `${examples.length} of at most ${MOST_EXAMPLES} examples. Click one to remove it.`
        : "Click one to five frames that show the same thing, and give it a name.";
    concept.refused = false;
    showNames();
    showExamples(examples, { pressed: isExample });
    showOffer(offerPages.of(filter ? mixed.filter(filter.has) : mixed), { pressed: isExample });
    parts.answer.hidden = !examples.length;
    if (examples.length) showFound(examples);
  }

  function open(concept) {
    [app.concept, foundPages.page] = [concept, 0];
    update();
  }

  setOptions(parts.filter, ["all frames", ...scene.labels.map((name) => `frames with ${name}`)]);
  setOptions(parts.check, ["no label", ...scene.labels]);
  parts.filter.parentElement.hidden = parts["check-choice"].hidden = !labels.length;
  parts.filter.onchange = () => {
    offerPages.page = 0;
    update();
  };
  parts.check.onchange = update;
  parts.concept.onchange = () => open(app.concepts[parts.concept.selectedIndex]);
  parts.name.oninput = () => {
    app.concept.name = parts.name.value;
    showNames();
  };
  parts.new.onclick = () => {
    app.concepts.push(newConcept(app.concepts.length + 1));
    open(app.concepts.at(-1));
    parts.name.focus();
  };
  return {
    enter({ frame }) {
      if (frame !== undefined) addExample(app.concept, frame);
      open(app.concept);
    },
  };
}
