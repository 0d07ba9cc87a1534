// SPDX-License-Identifier: BSD-3-Clause
// Topics, which are about several runs: their cards on the opening page, and their own pages.

/** @typedef {{view: TopicView, topic: Topic, address: string, place: number}} Listed */

const FIRST_CARDS = 6;

/**
 * Each kind of topic adds itself.
 * @type {TopicView[]}
 */
const topicViews = [];

/** @param {string} kind @param {Topic} topic @param {string[]} choices */
function topicAddress(kind, topic, ...choices) {
  return `#${[kind, topic.id || topic.name, ...choices].map(part =>
    encodeURIComponent(part).replace(/'/g, '%27')).join('/')}`;
}

/** @param {Record<string, Topic[]>} byKind @returns {Listed[]} */
function listedTopics(byKind) {
  return topicViews.flatMap(view => byKind[view.kind].map((topic, place) =>
    ({view, topic, place, address: topicAddress(view.kind, topic)})));
}

/** @param {Listed} listed @param {Run} run */
function topicHolds({view, topic}, run) {
  return view.holds ? view.holds(topic, run) : topic.name === run.name;
}

/** @param {string} href @param {string} title @param {string} name @param {string} words */
function card(href, title, name, words) {
  return html('a', {href}, html('span', {class: 'faint'}, `${title} `),
    html('b', {}, shortened(name, 560)), html('p', {}, words));
}

/** @param {Listed[]} topics @param {Run[]} runs @param {boolean} isAll @returns {Child[]} */
function drawFindings(topics, runs, isAll) {
  const ofRuns = views.flatMap(({id, title, conclude}) => !conclude ? [] :
    runs.filter(run => run.left_out && conclude(run)).slice(0, FIRST_CARDS).map((run, place) =>
      ({place, draw: () => card(`#${run.id}/${id}`, title, run.name, conclude(run))})));
  const ofTopics = topics.filter(listed => isAll || runs.some(run => topicHolds(listed, run)))
    .map(({view, topic, address, place}) =>
      ({place, draw: () => card(address, view.title, topic.name, view.describe(topic))}));
  // The first of each kind, then the second of each, and so on.
  const wanted = [...ofRuns, ...ofTopics].sort((a, b) => a.place - b.place);
  const cards = html('div', {class: 'findings'},
    ...wanted.slice(0, FIRST_CARDS).map(({draw}) => draw()));
  const more = html('button', {click: () => {
    cards.append(...wanted.slice(FIRST_CARDS).map(({draw}) => draw()));
    /** @type {HTMLElement} */ (cards.children[FIRST_CARDS]).focus();
    more.remove();
  }}, `Show ${wanted.length - FIRST_CARDS} more`);
  return wanted.length ? [cards, wanted.length > FIRST_CARDS ? html('p', {}, more) : null] : [];
}

/** @param {Listed[]} topics @param {Run} run */
function topicLinks(topics, run) {
  const links = topics.filter(listed => topicHolds(listed, run)).slice(0, FIRST_CARDS)
    .map(({view, topic}) => html('a', {href: topicAddress(view.kind, topic,
      ...view.choicesFor ? view.choicesFor(topic, run) : [])}, view.title));
  return links.length ? html('p', {class: 'faint'}, 'See also: ',
    ...links.flatMap((link, i) => [i ? ' · ' : '', link])) : null;
}

/** @param {Listed} listed @param {Run[]} runs @param {string[]} choices @returns {Child[]} */
function drawTopic({view, topic, address}, runs, choices) {
  return [
    html('h1', {tabindex: -1}, topic.name),
    html('nav', {}, runs.length ? html('a', {href: '#'}, '← Runs') : null,
      html('a', {'href': address, 'aria-current': 'page'}, view.title)),
    ...view.draw(topic, runs, choices),
  ];
}
