import { h } from "../shell/dom.js";

/** Links that save a match's transcript and, once it has finished, the server's signed receipt. */
export function downloads({ id, result }) {
  const link = (label, part) =>
    h("a", { href: `v1/matches/${encodeURIComponent(id)}/${part}`, download: `${part}-${id}.json` }, label);
  return h("span.downloads.small", link("Transcript", "transcript"), result && link("Receipt", "receipt"));
}
