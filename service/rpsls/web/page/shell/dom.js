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

export const button = (label, onclick, kind = "") => h(`button${kind}`, { type: "button", onclick }, label);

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
