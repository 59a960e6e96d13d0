// A network's t-SNE map of the sample, and the frames of one group on it.

const MEMBERS = 24;
const NAMED_CONTENTS = 3;

/** Such as "62% move forward, 20% jump": the groups that most of the frames are in. */
function commonest(groups, frames) {
  return groups
    .map(({ name, has }) => ({ name, share: frames.filter(has).length / frames.length }))
    .filter(({ share }) => share > 0)
    .sort((one, other) => other.share - one.share)
    .slice(0, NAMED_CONTENTS)
    .map(({ name, share }) => `${percent(share)} ${name}`)
    .join(", ");
}

function embeddingView(parts, app) {
  const { scene } = app;
  const [sample, mixed] = [Array.from(scene.sample), mixedSample(scene)];
  let picked = -1;
  const showCard = frameCard(parts.card, app);
  const plot = scatter(parts.points, sample, (place) =>
    showCard(sample[place], [["Cluster", app.code.clusters[sample[place]]]]),
  );
  const showMembers = gallery(parts.members, scene, plot.choose);
  const pages = pager(parts.pager, MEMBERS, update);
  const pick = (place) => {
    [picked, pages.page] = [place, 0];
    update();
  };
  const showLegend = legend(parts.legend, pick);
  const groupsFor = colouringChoice(parts.colouring, app);
  const showNetwork = networkChoice(parts.network, app, () => pick(picked));
  parts.colouring.onchange = () => pick(-1);

  function update() {
    showNetwork();
    const groups = groupsFor(app.code);
    const group = groups[picked];
    const members = group ? mixed.filter(group.has) : mixed;
    plot.draw(fitted(app.code.places), groups, group);
    showLegend(groups, sample, picked);
    showMembers(pages.of(members));
    parts.group.textContent = `${group?.name ?? "The whole sample"}: ${whole(members.length)} frames`;
    const [actions, concepts] = [actionGroups(scene), labelGroups(scene)].map((each) => commonest(each, members));
    parts.contents.textContent = [actions && `Actions: ${actions}.`, concepts && `Concepts: ${concepts}.`].join(" ");
  }
  return { enter: update };
}
