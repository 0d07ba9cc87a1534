// SPDX-License-Identifier: BSD-3-Clause
// Sharing: who held each worker over time, and why it moved.

/** @param {Span} span */
function isStay(span) {
  return span.kind === 'decision' && span.thread !== null;
}

/**
 * A stay is named "HOLDER: REASON".
 * @param {Span} stay
 */
function holderOf(stay) {
  return stay.part.split(': ')[0];
}

views.push({
  id: 'sharing',
  title: 'Sharing',
  applies: run => run.spans.some(isStay),
  draw(run) {
    const stays = run.spans.filter(isStay);
    /** @param {Span} stay */
    const processOf = stay => placeOf({...stay, thread: null});
    const hasSeveral = new Set(stays.map(processOf)).size > 1;
    /** @param {Span} stay */
    const workerOf = stay => `${hasSeveral ? `${processOf(stay)} ` : ''}worker ${stay.thread}`;
    const holders = longestTotals(stays, holderOf);
    const reasons = grouped(stays, stay => stay.part);
    return [
      html('p', {}, `${counted(new Set(stays.map(workerOf)).size, 'worker')} had ` +
        `${counted(stays.length, 'recorded stay')}. The most time went to ${holders[0][0]}: ` +
        `${quantity('seconds', holders[0][1])} over all workers.`),
      zoomable(stays.map(stay => stay.end_seconds),
        range => [laneChart('Who held each worker', stays, range, workerOf, holderOf)]),
      html('h2', {}, 'Why workers moved'),
      table(['To', 'Because', 'Stays', 'Time'],
        longestTotals(stays, stay => stay.part).map(([part, seconds]) => {
          const [holder, ...reason] = part.split(': ');
          return [holder, reason.join(': '), String((reasons.get(part) || []).length),
            quantity('seconds', seconds)];
        }), 'lpnn'),
    ];
  },
});
