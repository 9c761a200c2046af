// The address says in which role a tournament is shown. With none it is the spectators' link, whoever's browser it is.

import { rewrite } from "../shell/address.js";
import { tab } from "../shell/memory.js";

/** `manage` and `player` are no secrets: they pick among those that this browser keeps. */
export function addressOf(id, { manage, invite, player } = {}) {
  const parts = [
    manage && "manage",
    invite && `invite=${invite}`,
    player != null && `player=${encodeURIComponent(player)}`,
  ];
  return [`tournament=${id}`, ...parts.filter(Boolean)].join("&");
}

/** Puts the role in the address bar, which may be on a wall, in place of any key or token. */
export function settleAddress(id, role) {
  tab.put(`role:${id}`, role);
  rewrite(addressOf(id, role));
}

/** From a match to its tournament, as this tab last showed it. A spectator has no `side`. */
export function wayBack({ tournament, seats }, side) {
  return `#${addressOf(tournament, { ...tab.get(`role:${tournament}`), ...(side && { player: seats[side].player }) })}`;
}
