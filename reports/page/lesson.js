// Below a lesson's text: its controls, and the run that was made beforehand for each setting.
import { remember, remembered } from './address.js';
import { choice, element, fill, legend, stopListening } from './dom.js';
import { huntPage } from './lanes.js';
import { runPage } from './run.js';

/** @param {Lesson} lesson */
export function showLesson({ tick, controls, runs }) {
  const result = element('div');
  const choosers = controls.map(([name, values]) => choice(name.replaceAll('_', ' '), values, (index) => {
    remember({ [name]: values[index], tick: '', profile: '' });
    follow();
  }));
  let current = '';

  function follow() {
    const asked = controls.map(([name, values]) => remembered(name) ?? values[0]);
    if (asked.join(' ') === current) return;
    current = asked.join(' ');
    const settings = controls.map(([, values], i) => (values.includes(asked[i]) ? asked[i] : values[0]));
    const unknown = controls.flatMap(([name], i) => (asked[i] === settings[i] ? [] : [`${name} “${asked[i]}”`]));
    const { command, page } = runs[settings.join(' ')];
    choosers.forEach(({ select }, i) => (select.value = settings[i]));
    stopListening();
    // The lesson has asked its question already.
    const { tools, body, shown } = page.kind === 'hunt' ? huntPage(page) : runPage({ ...page, run: page.run && { ...page.run, about: '', settings: [] } }, true);
    fill(result, unknown.length > 0 && element('p', { class: 'note' }, `This page has no run with ${unknown.join(' or ')}.`),
      legend('This is the result of ', element('code', { id: 'command' }, command)), element('nav', {}, tools), body);
    result.querySelector('#counters')?.setAttribute('open', '');
    shown?.();
  }

  document.getElementById('try')?.append(
    element('div', { id: 'controls', class: 'bar' }, element('h2', {}, 'Try it'), choosers.map(({ view }) => view)), result);
  if (tick && !location.hash) remember({ tick });
  addEventListener('hashchange', follow);
  follow();
}
