// Building elements. A string only ever becomes a text node or an attribute, so users' text stays text.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.primary", {onclick}, "Play")`. The attributes are optional, and empty children are left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  if (rest[0]?.constructor === Object) set(element, rest.shift());
  return fill(element, rest);
}

/** `onclick` adds a listener, and `--x` sets a CSS variable, which the content security policy allows. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Like `fill`, for what is shown again and again. It changes nothing needlessly, and a link keeps the focus. */
export function refill(element, ...children) {
  const fresh = fill(element.cloneNode(), children);
  if (fresh.isEqualNode(element)) return;
  const href = element.contains(document.activeElement) && document.activeElement.href;
  fill(element, [...fresh.childNodes]);
  if (href) [...element.querySelectorAll("a")].find((link) => link.href === href)?.focus({ preventScroll: true });
}

/** Makes `child` the only child, unless it is already. An element that is put in again loses the focus. */
export function place(holder, child) {
  if (holder.firstChild !== child) fill(holder, child);
}

/** A button that ignores clicks while it is still at work on the last one. */
export function button(label, act, kind = "") {
  let working = false;
  async function onclick(event) {
    if (working) return;
    working = true;
    try {
      await act(event);
    } finally {
      working = false;
    }
  }
  return h(`button${kind}`, { type: "button", onclick }, label);
}

export const field = (label, control) => h("label.field", h("span", label), control);

/** `choices` are pairs of a value and its label. */
export const select = (attributes, choices, chosen) =>
  h(
    "select",
    attributes,
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** A form that is handled here, one submission at a time. `submit` gets its fields by name. */
export function form(submit, ...children) {
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await submit(Object.fromEntries(new FormData(element, event.submitter)));
    } finally {
      element.ariaBusy = null;
    }
  }
  const element = h("form", { onsubmit }, children);
  return element;
}
