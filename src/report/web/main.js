// SPDX-License-Identifier: BSD-3-Clause
// Shows what the address names: the list, "#RUN/VIEW", or "#KIND/TOPIC".

/** @param {Run} run @param {string} viewId @param {Listed[]} topics @returns {Child[]} */
function drawRun(run, viewId, topics) {
  const head = [
    html('h1', {tabindex: -1}, run.name || run.id),
    html('p', {class: 'faint'}, [`${run.kind} ${run.id}`, dateOf(run), run.host, labelsOf(run)]
      .filter(Boolean).join(' · ')),
    run.command ? html('p', {}, html('code', {}, run.command)) : null,
    topicLinks(topics, run),
  ];
  if (!run.left_out && location.protocol === 'http:' && location.search.includes('token=')) {
    const query = new URLSearchParams(location.search);
    if (query.get('run') !== run.id) {
      query.set('run', run.id);
      location.replace(`?${query}${location.hash}`);
      return [...head, html('p', {}, 'Loading…')];
    }
  }
  if (!run.left_out) {
    return [...head, advice('This report had no room for its details. To see them, run',
      `wattif report ${run.id}`)];
  }
  const offered = views.filter(view => view.applies(run));
  const shown = offered.find(view => view.id === viewId) || offered[0];
  const {values, series, spans} = run.left_out;
  const cuts = [values && `${counted(values, 'value')} of threads and high ranks`,
    series && `${series} series`, spans && `the shortest ${counted(spans, 'span')}`]
    .filter(Boolean);
  return [
    ...head,
    html('nav', {}, html('a', {href: '#'}, '← Runs'), ...offered.map(view => html('a',
      {'href': `#${run.id}/${view.id}`, 'aria-current': view === shown ? 'page' : null},
      view.title))),
    ...shown.draw(run),
    cuts.length ? advice(`This page leaves out ${cuts.join(', and ')}. All is in`,
      `wattif export --where id=${run.id} --format json`) : null,
  ];
}

/**
 * One that is garbled, as in a link that was cut short, counts as no choice.
 * @param {string} text
 */
function decodedChoice(text) {
  try {
    return decodeURIComponent(text);
  } catch (_) {
    return '';
  }
}

/** @param {Run[]} runs @param {Listed[]} topics @returns {Child[]} */
function drawAddress(runs, topics) {
  const [first, second, ...choices] = location.hash.slice(1).split('/');
  const run = runs.find(each => each.id === first);
  if (run) return drawRun(run, second, topics);
  // A page of NORC's results has one topic and no runs.
  const listed = topics.find(({address}) => address === `#${first}/${second}` || !runs.length);
  if (listed) return drawTopic(listed, runs, choices.map(decodedChoice));
  const [heading, ...list] = drawList(runs, topics);
  return [heading, first ? html('p', {class: 'advice'}, 'What the address names is not here.') :
    null, ...list];
}

/** @param {string} id */
function embedded(id) {
  return JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById(id)).textContent));
}

addEventListener('DOMContentLoaded', () => {
  const runs = embedded('runs').map((/** @type {object} */ run) => ({attachments: {}, ...run}));
  const topics = listedTopics(embedded('topics'));
  const main = document.getElementsByTagName('main')[0];
  let width = 0;
  const show = () => {
    width = pageWidth();
    showTip(null);
    // It stays if drawing fails, as it may for a run that was edited before its import.
    refill(main, [advice('This view cannot be drawn. Its data are in', 'wattif export')]);
    refill(main, drawAddress(runs, topics));
    document.title = `${main.getElementsByTagName('h1')[0].textContent} · wattif report`;
  };
  addEventListener('hashchange', () => {
    show();
    /** @type {HTMLElement} */ (main.querySelector('[aria-current]') || main.firstChild).focus();
  });
  addEventListener('resize', () => width !== pageWidth() && show());
  addEventListener('focusout', () => showTip(null));
  show();
});
