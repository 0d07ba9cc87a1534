// SPDX-License-Identifier: BSD-3-Clause
// Shows what the address names: the list, or "#RUN/VIEW".

/** @param {Run} run @param {string} viewId @returns {Child[]} */
function drawRun(run, viewId) {
  const head = [
    html('h1', {tabindex: -1}, run.name || run.id),
    html('p', {class: 'faint'}, [`${run.kind} ${run.id}`, dateOf(run), run.host, labelsOf(run)]
      .filter(Boolean).join(' · ')),
    run.command ? html('p', {}, html('code', {}, run.command)) : null,
  ];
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

addEventListener('DOMContentLoaded', () => {
  /** @type {Run[]} */
  const runs = JSON.parse(/** @type {HTMLElement} */ (document.getElementById('runs')).innerText);
  const main = document.getElementsByTagName('main')[0];
  let width = 0;
  const show = () => {
    const [id, viewId] = location.hash.slice(1).split('/');
    const run = runs.find(each => each.id === id);
    width = pageWidth();
    showTip(null);
    refill(main, run ? drawRun(run, viewId) : drawList(runs));
    document.title = run ? `${run.name} · wattif report` : 'wattif report';
  };
  addEventListener('hashchange', () => {
    show();
    /** @type {HTMLElement} */ (main.querySelector('[aria-current]') || main.firstChild).focus();
  });
  addEventListener('resize', () => width !== pageWidth() && show());
  addEventListener('focusout', () => showTip(null));
  show();
});
