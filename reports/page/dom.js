// The only way into the document. Strings become text nodes, so no name is ever parsed as HTML.

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {...(Child | Child[])} children */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
}

/** @param {string} label @param {() => void} action */
export function button(label, action) {
  const made = element('button', { type: 'button' }, label);
  made.addEventListener('click', action);
  return made;
}

/** @param {string} label @param {string[]} options @param {(index: number) => void} chosen */
export function choice(label, options, chosen) {
  const select = element('select', {}, options.map((text) => element('option', {}, text)));
  select.addEventListener('change', () => chosen(select.selectedIndex));
  return { view: element('label', {}, `${label} `, select), select };
}

let listeners = new AbortController();

/**
 * For a target that outlives the view that listens to it.
 * @template {keyof WindowEventMap} Type
 * @param {EventTarget} target @param {Type} type @param {(event: WindowEventMap[Type]) => void} listener
 */
export function listen(target, type, listener) {
  target.addEventListener(type, /** @type {EventListener} */ (listener), { signal: listeners.signal });
}

/** Ends all that `listen` began, before other views take the page. */
export function stopListening() {
  listeners.abort();
  listeners = new AbortController();
}

/** @param {...(Child | Child[])} children */
export const legend = (...children) => element('p', { class: 'legend' }, ...children);

/** @param {string} id @param {string} title @param {Child[]} controls @param {...(Child | Child[])} body */
export function section(id, title, controls, ...body) {
  const bar = element('div', { class: 'bar' }, element('h2', {}, title), controls);
  return element('section', { id, 'aria-label': title }, bar, ...body);
}

/** @param {string} id @param {string} title @param {string} about @param {...(Child | Child[])} body */
export function panel(id, title, about, ...body) {
  return element('div', { id, class: 'panel' }, element('h3', {}, title), about && legend(about), ...body);
}

/** @param {Child[]} cells @param {string} [kind] */
export function tableRow(cells, kind = '') {
  return element('tr', { class: kind }, cells.map((cell) => element('td', {}, cell)));
}

/** @param {...(Child | Child[])} children */
export const scroller = (...children) => element('div', { class: 'scroll', tabindex: '0' }, ...children);

/** @param {string[]} headings @param {HTMLElement[]} rows */
export function table(headings, rows) {
  const head = element('tr', {}, headings.map((text) => element('th', { scope: 'col' }, text)));
  return scroller(element('table', {}, element('thead', {}, head), element('tbody', {}, rows)));
}

/** @param {HTMLElement} box @param {number} left @param {number} width as shares of its parent */
export function place(box, left, width) {
  box.style.left = `${100 * left}%`;
  box.style.width = `${100 * width}%`;
  return box;
}

/** Leaves the browser's own shortcuts, and keys typed into a field, alone. @param {KeyboardEvent} event */
export function isOurKey(event) {
  const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
}
